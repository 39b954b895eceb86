/* Tests that list themselves, each with a new world. A file that uses them needs no main. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "fixture.h"

#define UNUSED __attribute__((unused))

/* Begins a test. In its body, `world` comes from open_world. TEST_IN takes the def's fields. */
#define TEST(name) TEST_IN(name, 0)
#define TEST_IN(name, ...)                                                                         \
    static void name##_body(tk_world *world);                                                      \
    static void name(UNUSED void **state) {                                                        \
        tk_world *world = open_world(&(tk_world_def){__VA_ARGS__});                                \
        name##_body(world);                                                                        \
        close_world(world);                                                                        \
    }                                                                                              \
    __attribute__((constructor)) static void name##_enlist(void) {                                 \
        enlist_test(#name, name);                                                                  \
    }                                                                                              \
    static void name##_body(UNUSED tk_world *world)

void enlist_test(const char *name, CMUnitTestFunction test);

/* Begins a tk_task_fn whose body has `self`, `world` and `args`. */
#define TASK(name)                                                                                 \
    static void name##_body(tk_self *self, tk_world *world, void *args);                           \
    static void name(tk_self *self, void *args) {                                                  \
        name##_body(self, tk_world_of(self), args);                                                \
    }                                                                                              \
    static void name##_body(UNUSED tk_self *self, UNUSED tk_world *world, UNUSED void *args)

/* Begins a tk_handler whose body has `world` and `data`. */
#define HANDLER(name) static void name(UNUSED tk_world *world, UNUSED intptr_t data)

#define SPAWN(...) tk_spawn(world, &(tk_task_def){__VA_ARGS__})
#define START(...) tk_timer_start(world, &(tk_timer_def){__VA_ARGS__})

/* The fields of a timer that logs a word, and the last two arguments of a call that does. */
#define SAYING(word) .handler = log_handler, .data = (intptr_t)(word)
#define SAY(word) log_handler, (intptr_t)(word)

/* Fails unless the expression is true, makes this refusal, and leaves hash and usage alone. */
#define assert_harmless_refusal(expression, status, text)                                          \
    do {                                                                                           \
        uint32_t fingerprint_before = fingerprint(world);                                          \
        assert_true(expression);                                                                   \
        assert_refused(status, text);                                                              \
        assert_int_equal(fingerprint(world), fingerprint_before);                                  \
    } while (0)

/* An on_error for tests that make refusals by the thousand. */
void ignore_refusal(tk_world *world, tk_status status, const char *message);

/* tk_hash with tk_world_usage mixed in. */
uint32_t fingerprint(const tk_world *world);

/* Logs how the last wait ended, as "word:timed_out@12", with any abort code after the outcome.
 * Fails if the wait's result does not agree with tk_why. */
void log_wait(tk_self *self, const char *word, bool result);

/* Sleeps, then calls log_wait, then aborts if it has a code. Its deferred handler logs "~word". */
typedef struct {
    const char *word;
    int jiffies, abort_code;
} sleeper_args;
TK_DECLARE_TASK(sleeper, sleeper_args);

/* Logs its word at each of its turns, until it is dismissed. */
typedef struct {
    const char *word;
} ticker_args;
TK_DECLARE_TASK(ticker, ticker_args);

/* Joins a task, then calls log_wait. */
typedef struct {
    const char *word;
    tk_task task;
} joiner_args;
TK_DECLARE_TASK(joiner, joiner_args);

/* Adds one to the uint32_t that its data points at. */
void count_call(tk_world *world, intptr_t counter);

/* A number below `limit`, from a generator that owes nothing to the library. */
uint32_t roll(uint32_t *dice, uint32_t limit);

typedef struct saved_world {
    void *bytes; /* from malloc */
    size_t size;
} saved_world;

saved_world save_world(tk_world *world);
void restore_world(tk_world *world, saved_world saved);

#endif
