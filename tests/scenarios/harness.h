/* What the freestanding tests share. They need no libc, so they run on every port. */
#ifndef TICKLET_TESTS_HARNESS_H
#define TICKLET_TESTS_HARNESS_H

#include <ticklet/ticklet.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#ifdef __GNUC__
#define SAYS(at, first) __attribute__((format(__printf__, at, first)))
#else
#define SAYS(at, first)
#endif

/* Each board in tests/ports/boards has these two. */
void board_print(const char *line);
TK_NORETURN void board_exit(bool passed);

/* Print one line, the second after the world's time. They know %s, %d, %u and %x. */
void say(const char *format, ...) SAYS(1, 2);
void trace(const tk_world *world, const char *format, ...) SAYS(2, 3);
void trace_hash(const tk_world *world);

/* A handler that traces its data, which is a string. */
void trace_text(tk_world *world, intptr_t text);
#define TEXT(string) ((intptr_t)(string))

/* A failure is printed and counted, and the test goes on. */
#define CHECK(condition) check(condition, #condition, __LINE__)
void check(bool holds, const char *condition, int line);

/* Fills the def's zero pools with sizes that are the same on every port and fit a console. Refusals
 * are traced. On bare metal, the world lasts only until close_world. */
tk_world *open_world(tk_world_def def);
void close_world(tk_world *world);
void run_steps(tk_world *world, int count);

/* Room for snapshots and the like. */
#define SCRATCH_SIZE (TK_SMALL ? 20000 : TK_BARE_METAL ? 40000 : 1 << 17)
extern unsigned char scratch[SCRATCH_SIZE];

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Runs each under a heading, and prints "finished" with the count of failed checks. */
TK_NORETURN void run_cases(const test_case *cases, size_t count);

#endif
