/* The unit tests' main and list of cases, and the small tasks that many tests share. */
#include "cases.h"

#include <stdio.h>
#include <stdlib.h>

static struct CMUnitTest tests[128];
static size_t test_count;
static size_t started_count;

static int count_start(UNUSED void **state) {
    started_count++;
    return 0;
}

void enlist_test(const char *name, CMUnitTestFunction test) {
    if (test_count == COUNT_OF(tests)) {
        abort();
    }
    tests[test_count++] =
        (struct CMUnitTest){.name = name, .test_func = test, .setup_func = count_start};
}

/* An argument is a pattern, with * and ?, for the tests to run. */
int main(int argc, char **argv) {
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    int failures = _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL);
    if (started_count == 0) {
        (void)fprintf(stderr, "%s: no test matches %s\n", argv[0], argc > 1 ? argv[1] : "*");
        return 1;
    }
    return failures != 0;
}

void ignore_refusal(UNUSED tk_world *world, UNUSED tk_status status, UNUSED const char *message) {
}

uint32_t fingerprint(const tk_world *world) {
    tk_usage usage = tk_world_usage(world);
    uint32_t parts[] = {usage.tasks,
                        usage.timers,
                        usage.jobs,
                        usage.signals,
                        usage.groups,
                        usage.entities,
                        (uint32_t)usage.heap_bytes};
    uint32_t hash = tk_hash(world);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hash = hash * 31 + parts[i];
    }
    return hash;
}

void log_wait(tk_self *self, const char *word, bool result) {
    static const char *const names[] = {"done",   "dismissed", "timed_out", "aborted",
                                        "killed", "gone",      "refused"};
    assert_int_equal(result, tk_why(self) == TK_DONE);
    log_at(tk_world_of(self), "%s:%s%.0d", word, names[tk_why(self)], tk_abort_code(self));
}

static void log_clean_up(tk_world *world, intptr_t word) {
    log_at(world, "~%s", (const char *)word);
}

TK_DEFINE_TASK(sleeper) {
    tk_defer(self, log_clean_up, (intptr_t)args->word);
    log_wait(self, args->word, tk_wait(self, TK_JIFFIES(args->jiffies)));
    if (args->abort_code) {
        tk_abort(self, args->abort_code);
    }
}

TK_DEFINE_TASK(ticker) {
    while (tk_next(self)) {
        log_word("%s", args->word);
    }
}

TK_DEFINE_TASK(joiner) {
    log_wait(self, args->word, tk_join(self, args->task));
}

void count_call(tk_world *world, intptr_t counter) {
    (void)world;
    ++*(uint32_t *)counter;
}

uint32_t roll(uint32_t *dice, uint32_t limit) {
    uint32_t mixed = *dice += 0x9E3779B9U;
    mixed = (mixed ^ (mixed >> 16)) * 0x85EBCA6BU;
    mixed = (mixed ^ (mixed >> 13)) * 0xC2B2AE35U;
    return (mixed ^ (mixed >> 16)) % limit;
}

saved_world save_world(tk_world *world) {
    saved_world saved = {.size = tk_snapshot_size(world)};
    saved.bytes = malloc(saved.size);
    assert_int_equal(tk_snapshot(world, saved.bytes, saved.size), TK_OK);
    return saved;
}

void restore_world(tk_world *world, saved_world saved) {
    assert_int_equal(tk_restore(world, saved.bytes, saved.size), TK_OK);
}
