/* One small game that touches every part of the core. */
#include <stdlib.h>

#include "support/fixture.h"

typedef struct {
    const char *word;
    int jiffies;
} nap_args;

TK_TASK(nap, nap_args) {
    tk_defer(self, log_handler, (intptr_t)args->word);
    tk_wait(self, TK_JIFFIES(args->jiffies));
}

static void spinner(tk_self *self, void *args) {
    (void)args;
    int turns = 0;
    while (tk_next(self)) {
        turns++;
    }
    log_at(tk_world_of(self), "spun%d", turns);
}

static void director(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    TK_SPAWN_CHILD(self, spinner);
    TK_SPAWN_CHILD(self, spinner);
    tk_task_def runners[] = {{TK_WITH(nap, "slow", 90)}, {TK_WITH(nap, "quick", 12)}};
    size_t winner = 0;
    tk_race(self, runners, COUNT_OF(runners), &winner);
    log_at(world, "winner%zu", winner);
    TK_CALL(tk_within(self, TK_MS(30)), nap, .word = "late", .jiffies = 50);
    log_at(world, "%s", tk_outcome_name(tk_why(self)));
    TK_SET_DELAY_EVENT(world, 3, 10, mSec, log_handler, (intptr_t) "bell");
}

static void play_and_rewind(bool packed_stacks) {
    static const char story[] =
        "quick@12 slow@12 winner1@12 late@21 TK_TIMED_OUT@21 bell@24 spun3@25 spun3@25";
    tk_world *world =
        open_world(&(tk_world_def){.packed_stacks = packed_stacks, .stack_size = 32768});
    tk_scene_change(world, &(tk_scene_def){.name = "play", .main = director});
    run_steps(world, 2);
    size_t size = tk_snapshot_size(world);
    void *snapshot = malloc(size);
    assert_int_equal(tk_snapshot(world, snapshot, size), TK_OK);
    run_steps(world, 8);
    assert_log(story);
    uint32_t hash = tk_hash(world);

    assert_int_equal(tk_restore(world, snapshot, size), TK_OK);
    run_steps(world, 8);
    assert_log(story);
    assert_int_equal(tk_hash(world), hash);
    assert_int_equal(tk_world_usage(world).tasks, 0);
    assert_int_equal(tk_world_usage(world).heap_bytes, 0);
    free(snapshot);
    close_world(world);
}

static void plays_and_rewinds_on_guarded_stacks(void **state) {
    (void)state;
    play_and_rewind(false);
}

static void plays_and_rewinds_on_packed_stacks(void **state) {
    (void)state;
    play_and_rewind(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plays_and_rewinds_on_guarded_stacks),
        cmocka_unit_test(plays_and_rewinds_on_packed_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
