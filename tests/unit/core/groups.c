/* Tests of groups: pausing, speed, membership and destruction. */
#include "support/cases.h"

TEST(a_wait_keeps_its_time_through_a_pause) {
    tk_group group = tk_group_create(world, NULL);
    SPAWN(TK_WITH(sleeper, .word = "s", .jiffies = 75), .group = group);
    run_steps(world, 6);
    tk_group_pause(world, group);
    tk_group_pause(world, group);
    run_steps(world, 3600);
    assert_true(tk_group_paused(world, group));
    assert_int_equal(tk_group_now(world, group), 30);
    tk_group_resume(world, group);
    run_steps(world, 9);
    assert_log("s:done@18075 ~s@18075");
}

TASK(log_dt) {
    while (tk_next(self)) {
        log_word("dt%u/%u", (unsigned)tk_dt(self).num, (unsigned)tk_dt(self).den);
    }
}

TEST(speed_changes_only_the_groups_own_time) {
    tk_group slow = tk_group_create(world, NULL);
    tk_group fast = tk_group_create(world, NULL);
    tk_group_set_speed(world, slow, 1, 2);
    tk_group_set_speed(world, fast, 3, 1);
    SPAWN(TK_WITH(log_dt), .group = slow);
    SPAWN(TK_WITH(log_dt), .group = fast);
    TK_SPAWN(world, log_dt);
    SPAWN(TK_WITH(sleeper, .word = "slow", .jiffies = 4), .group = slow);
    START(.delay = TK_JIFFIES(4), SAYING("normal"));
    START(.delay = TK_JIFFIES(4), .group = fast, SAYING("fast"));
    run_steps(world, 2);
    assert_log("fast@2 normal@4 slow:done@8 ~slow@8 dt5/2 dt15/1 dt5/1");
}

TEST(a_member_dismissed_in_a_pause_runs_after_it) {
    tk_group group = tk_group_create(world, NULL);
    tk_task task = SPAWN(TK_WITH(sleeper, .word = "s", .jiffies = 99), .group = group);
    SPAWN(TK_WITH(ticker, "tick"), .group = group);
    run_steps(world, 1);
    tk_group_pause(world, group);
    tk_dismiss(world, task);
    run_steps(world, 2);
    tk_group_resume(world, group);
    run_steps(world, 1);
    assert_log("s:dismissed@15 ~s@15 tick");
}

TASK(pause_own_group) {
    tk_next(self);
    tk_group_pause(world, tk_group_current(world));
    log_word("on");
    tk_next(self);
    log_at(world, "back");
}

TEST(a_task_that_pauses_its_group_goes_on_to_its_next_wait) {
    tk_group group = tk_group_create(world, NULL);
    SPAWN(TK_WITH(pause_own_group), .group = group);
    SPAWN(TK_WITH(ticker, "mate"), .group = group);
    TK_SPAWN(world, ticker, "other");
    run_steps(world, 3);
    tk_group_resume(world, group);
    run_steps(world, 1);
    assert_log("on other other back@20 mate other");
}

TASK(pause_and_resume) {
    while (tk_next(self)) {
        tk_group_pause(world, *(tk_group *)args);
        tk_group_resume(world, *(tk_group *)args);
    }
}

TEST(a_pause_during_the_turns_costs_members_the_rest_of_them) {
    tk_group group = tk_group_create(world, NULL);
    SPAWN(TK_WITH(ticker, "before"), .group = group);
    SPAWN(TK_WITH(pause_and_resume), .pointer = &group);
    SPAWN(TK_WITH(ticker, "after"), .group = group);
    run_steps(world, 3);
    assert_log("before before");
}

TASK(create_then_destroy_group) {
    tk_task stranger = TK_SPAWN(world, sleeper, .word = "stranger", .jiffies = 99);
    tk_group own = tk_group_current(world);
    assert_int_equal(tk_task_group(world, stranger).slot, own.slot);
    START(.delay = TK_JIFFIES(4), SAYING("timer"));
    tk_wait(self, TK_JIFFIES(2));
    tk_post(world, 0, SAY("job"));
    tk_group_destroy(world, own);
    log_word("returned");
}

TEST_IN(what_a_task_creates_joins_its_group_and_ends_with_it, .max_groups = 1) {
    tk_group group = tk_group_create(world, NULL);
    SPAWN(TK_WITH(create_then_destroy_group), .group = group);
    run_steps(world, 2);
    assert_log("~stranger@2");

    tk_group heir = tk_group_create(world, NULL);
    uint32_t before = fingerprint(world);
    tk_group_pause(world, group);
    tk_group_set_speed(world, group, 2, 1);
    tk_group_destroy(world, group);
    assert_int_equal(fingerprint(world), before);
    assert_true(tk_group_alive(world, heir) && !tk_group_alive(world, group));
}
