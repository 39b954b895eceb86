/* Spawning, dismissal, killing, clean-up and families. */
#include <string.h>

#include "support/cases.h"

static int sum_down(tk_self *self, int depth, const int *above) {
    int local = *above + 1;
    int below = depth ? sum_down(self, depth - 1, &local) : 0;
    tk_next(self);
    return local + below;
}

TK_TASK(climber, int) {
    log_word("%d", sum_down(self, 99, args));
}

TEST(tasks_of_one_function_wait_at_any_depth_with_their_own_args) {
    int start = 1;
    tk_task_def def = TK_TASK_DEF(climber, &start);
    tk_task first = tk_spawn(world, &def);
    start = 2;
    tk_spawn(world, &def);
    assert_string_equal(tk_task_name(world, first), "climber");
    run_steps(world, 101);
    assert_log("5150 5250");
    assert_string_equal(tk_task_name(world, first), "");
}

TASK(die_slowly) {
    log_wait(self, "a", tk_wait(self, TK_SEC(3600)));
    log_wait(self, "b", tk_wait(self, TK_JIFFIES(2)));
    log_wait(self, "c", tk_next(self));
    tk_accept_dismissal(self);
    tk_dismiss(world, tk_task_of(self));
    log_wait(self, "d", tk_wait(self, TK_JIFFIES(2)));
    log_wait(self, "e", tk_next(self));
    log_word("dismissed%d cause%d", tk_dismissed(self), tk_dismissal_cause(self));
}

TEST(a_dismissal_cuts_one_wait_short_and_marks_the_rest_until_accepted) {
    tk_task task = TK_SPAWN(world, die_slowly);
    run_steps(world, 1);
    tk_dismiss(world, task);
    assert_log("");
    run_steps(world, 4);
    assert_log("a:dismissed@5 b:dismissed@7 c:dismissed@15 d:done@17 e:done@25 dismissed1 cause1");
}

TEST(a_task_dismissed_before_it_starts_runs_to_its_first_wait) {
    tk_dismiss(world, TK_SPAWN(world, sleeper, .word = "s", .jiffies = 99));
    run_steps(world, 1);
    assert_log("s:dismissed@0 ~s@0");
}

TASK(log_cause) {
    while (tk_next(self)) {
    }
    log_at(world, "cause%d", tk_dismissal_cause(self));
}

TEST(a_time_limit_dismisses_and_can_be_replaced) {
    SPAWN(TK_WITH(log_cause), .time_limit = TK_JIFFIES(7));
    tk_task moved = SPAWN(TK_WITH(sleeper, "moved", 99, 0), .time_limit = TK_JIFFIES(7));
    tk_task freed = SPAWN(TK_WITH(sleeper, "freed", 14, 0), .time_limit = TK_JIFFIES(7));
    run_steps(world, 1);
    tk_task_set_time_limit(world, moved, TK_JIFFIES(8));
    tk_task_set_time_limit(world, freed, TK_JIFFIES(0));
    tk_timers_reset(world);
    run_steps(world, 2);
    assert_log("cause3@10 moved:dismissed@13 ~moved@13 freed:done@14 ~freed@14");
    assert_int_equal(tk_world_usage(world).heap_bytes, 0);
}

static tk_task spawn_sleeper(tk_world *world, const char *word, tk_task parent) {
    return SPAWN(TK_WITH(sleeper, .word = word, .jiffies = 99), .parent = parent);
}

TEST(a_kill_cleans_up_the_youngest_child_first_and_before_joiners) {
    tk_task root = spawn_sleeper(world, "root", (tk_task){0});
    tk_task elder = spawn_sleeper(world, "elder", root);
    spawn_sleeper(world, "younger", root);
    spawn_sleeper(world, "grandchild", elder);
    TK_SPAWN(world, joiner, "j", root);
    run_steps(world, 1);
    assert_int_equal(tk_task_parent(world, elder).slot, root.slot);
    tk_kill(world, root);
    assert_log("~younger@5 ~grandchild@5 ~elder@5 ~root@5");
    run_steps(world, 1);
    assert_log("j:killed@5");
}

HANDLER(kill_again) {
    tk_task *family = (tk_task *)data;
    log_word("alive%d%d", tk_task_alive(world, family[0]), tk_task_alive(world, family[1]));
    tk_kill(world, family[0]);
    tk_kill(world, family[2]);
    log_word("returned");
}

TASK(kill_parent) {
    tk_task own = tk_task_of(self);
    tk_task family[] = {tk_task_parent(world, own), own, *(tk_task *)args};
    tk_defer(self, kill_again, (intptr_t)family);
    tk_next(self);
    tk_kill(world, family[0]);
    log_word("unreachable");
}

TEST(killing_an_ancestor_does_not_return_except_in_clean_up) {
    tk_task other = spawn_sleeper(world, "other", (tk_task){0});
    SPAWN(TK_WITH(kill_parent), .pointer = &other,
          .parent = spawn_sleeper(world, "parent", (tk_task){0}));
    TK_SPAWN(world, ticker, "tick");
    run_steps(world, 2);
    assert_log("alive00 returned ~parent@10 ~other@10 tick");
}

HANDLER(use_much_stack) {
    volatile char room[200000];
    for (size_t i = 0; i < sizeof room; i += 512) {
        room[i] = 1;
    }
    log_word("roomy%d", room[512]);
}

TASK(need_room) {
    tk_call_on_host(world, use_much_stack, 0);
    tk_defer(self, use_much_stack, 0);
    tk_defer_run(self, use_much_stack, 0);
    tk_defer(self, use_much_stack, 0);
    tk_kill(world, tk_task_of(self));
}

TEST(handlers_never_run_on_a_small_stack) {
    SPAWN(TK_WITH(need_room), .stack_size = 8192);
    run_steps(world, 1);
    assert_log("roomy1 roomy1 roomy1");
}

TASK(defer_many) {
    char word[] = "copy";
    tk_defer(self, SAY("first"));
    char *copy = tk_defer_copy(self, log_handler, word, sizeof word);
    copy[0] = 'C';
    word[1] = '!';
    static const char early[] = "early", dropped[] = "dropped";
    tk_defer(self, SAY(early));
    tk_defer(self, SAY(dropped));
    tk_defer(self, SAY("last"));
    assert_true(tk_defer_run(self, SAY(early)) && tk_defer_cancel(self, SAY(dropped)));
    assert_false(tk_defer_run(self, SAY(early)) || tk_defer_cancel(self, SAY(dropped)));
    if (strcmp(args, "abort") == 0) {
        tk_abort(self, 1);
    } else if (strcmp(args, "kill") == 0) {
        tk_kill(world, tk_task_of(self));
    }
}

TEST(deferred_handlers_run_once_and_last_first_however_a_task_ends) {
    static char endings[][8] = {"return", "abort", "kill"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        SPAWN(TK_WITH(defer_many), .pointer = endings[i]);
    }
    run_steps(world, 1);
    assert_log("early@0 last@0 Copy@0 first@0 early@0 last@0 Copy@0 first@0 "
               "early@0 last@0 Copy@0 first@0");
    assert_int_equal(tk_world_usage(world).heap_bytes, 0);
}

TK_TASK(short_lived, int) {
    TK_SPAWN_CHILD(self, log_cause);
    TK_SPAWN(tk_world_of(self), sleeper, .word = "free", .jiffies = 12);
    tk_wait(self, TK_JIFFIES(2));
    if (*args) {
        tk_abort(self, *args);
    }
}

TEST(a_return_or_an_abort_dismisses_children_and_spares_others) {
    TK_SPAWN(world, short_lived, 0);
    TK_SPAWN(world, short_lived, 1);
    run_steps(world, 3);
    assert_log("cause2@10 cause2@10 free:done@12 ~free@12 free:done@12 ~free@12");
}

TEST_IN(a_stale_task_handle_does_nothing, .max_tasks = 1) {
    tk_task stale = TK_SPAWN(world, ticker, "old");
    tk_kill(world, stale);
    assert_int_equal(TK_SPAWN(world, ticker, "new").slot, stale.slot);
    uint32_t before = fingerprint(world);
    tk_dismiss(world, stale);
    tk_kill(world, stale);
    tk_task_set_time_limit(world, stale, TK_JIFFIES(1));
    assert_false(tk_send(world, stale, 1) || tk_task_alive(world, stale));
    assert_true(TK_IS_NONE(tk_task_group(world, stale)) &&
                TK_IS_NONE(tk_task_parent(world, stale)));
    assert_int_equal(fingerprint(world), before);
}

#define CROWD 50000
#define CROWDED                                                                                    \
    .max_tasks = CROWD, .packed_stacks = true, .stack_size = 4096 /* enough for ASan               \
                                                                   */

static uint32_t cleaned;

TASK(call_deeper) {
    tk_defer(self, count_call, (intptr_t)&cleaned);
    if (tk_world_usage(world).tasks < CROWD) {
        TK_CALL(self, call_deeper);
    } else {
        tk_wait(self, TK_SEC(9));
    }
}

TASK(call_wider) {
    while (tk_world_usage(world).tasks < CROWD) {
        TK_SPAWN_CHILD(self, call_deeper);
    }
    tk_defer(self, count_call, (intptr_t)&cleaned);
    tk_wait(self, TK_SEC(9));
}

TEST_IN(very_deep_and_very_wide_families_end_whole, CROWDED) {
    for (int round = 0; round < 4; round++) {
        cleaned = 0;
        tk_task root = SPAWN(.fn = round < 2 ? call_deeper : call_wider);
        run_steps(world, 1);
        assert_int_equal(tk_world_usage(world).tasks, CROWD);
        (round % 2 ? tk_kill : tk_dismiss)(world, root);
        run_steps(world, 1);
        assert_int_equal(cleaned, CROWD);
        assert_int_equal(tk_world_usage(world).tasks, 0);
    }
}
