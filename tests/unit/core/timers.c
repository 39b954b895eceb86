/* Tests of timers, which must fire at their exact jiffies at every frame rate. */
#include "support/cases.h"

TEST(an_hour_has_the_same_firings_at_every_rate) {
    static const uint32_t rates[] = {50, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        tk_world *paced = open_world(&(tk_world_def){.frame = TK_HZ(rates[i])});
        uint32_t firings = 0;
        TK_SET_REPEAT_EVENT(paced, 0, 40, 40, mSec, count_call, (intptr_t)&firings);
        run_steps(paced, 3600 * rates[i]);
        assert_int_equal(firings, 90000);
        close_world(paced);
    }
}

typedef struct schedule {
    tk_duration delay, period;
    uint64_t firings;
} schedule;

static uint64_t next_due(const schedule *plan) {
    uint64_t den = (uint64_t)plan->delay.den * plan->period.den;
    return ((uint64_t)plan->delay.num * plan->period.den +
            plan->firings * plan->period.num * plan->delay.den + den - 1) /
           den;
}

HANDLER(check_schedule) {
    schedule *plan = (schedule *)data;
    assert_int_equal(tk_now(world), next_due(plan));
    plan->firings++;
}

TEST(any_delay_and_period_fire_at_their_exact_jiffies) {
    schedule plans[400];
    uint32_t dice = 1;
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        uint32_t den = 1 + roll(&dice, i % 2 ? 12 : 1000);
        plans[i].firings = 0;
        plans[i].delay = (tk_duration){roll(&dice, 300000), 1 + roll(&dice, 40)};
        plans[i].period = (tk_duration){1 + den / 4 + roll(&dice, den << i % 18), den};
        START(.delay = plans[i].delay, .period = plans[i].period, .handler = check_schedule,
              .data = (intptr_t)&plans[i]);
    }
    run_steps(world, 54000);
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        assert_true(next_due(&plans[i]) > tk_now(world));
    }
}

HANDLER(log_firings) {
    log_at(world, "x%u", (unsigned)tk_timer_firings(world));
}

TEST_IN(a_period_under_a_jiffy_fires_as_often_as_is_due, .max_runs = 10) {
    uint32_t firings = 0;
    START(.period = TK_KHZ(30), .handler = count_call, .data = (intptr_t)&firings);
    run_steps(world, 60);
    assert_int_equal(firings, 30001);
}

TEST(a_timer_can_ask_for_one_call_a_step) {
    START(.delay = TK_MS(1), .period = TK_MS(1), .handler = log_firings, .once_per_step = true);
    run_steps(world, 3);
    assert_log("x16@5 x17@10 x17@15");
    assert_int_equal(tk_timer_firings(world), 0);
    assert_true(TK_IS_NONE(tk_timer_current(world)));
}

HANDLER(reset_timers) {
    tk_timers_reset(world);
    log_at(world, "reset");
}

TEST(a_reset_stops_timers_due_in_the_same_jiffy) {
    START(.delay = TK_JIFFIES(3), .period = TK_JIFFIES(1), .handler = reset_timers);
    for (int i = 0; i < 3; i++) {
        START(.delay = TK_JIFFIES(3), .once_per_step = i == 2, SAYING("late"));
    }
    run_steps(world, 2);
    assert_log("reset@3");
    assert_int_equal(tk_world_usage(world).timers, 0);
}

HANDLER(cancel_other) {
    log_word("cancelled%d", tk_timer_cancel(world, *(tk_timer *)data));
    START(SAYING("new"));
}

TEST(a_handler_can_cancel_what_is_due_and_start_what_is_due_at_once) {
    tk_timer victim;
    START(.delay = TK_JIFFIES(3), .handler = cancel_other, .data = (intptr_t)&victim);
    victim = START(.delay = TK_JIFFIES(3), SAYING("victim"));
    START(.delay = TK_JIFFIES(3), SAYING("queued"));
    run_steps(world, 1);
    assert_log("cancelled1 queued@3 new@3");
}

HANDLER(cancel_own) {
    tk_timer own = tk_timer_current(world);
    log_word("active%d left%u", tk_timer_active(world, own),
             (unsigned)tk_duration_jiffies(tk_timer_time_left(world, own)));
    tk_timer_cancel(world, own);
}

TEST(a_timer_is_rearmed_or_freed_before_its_handler_runs) {
    START(.handler = cancel_own);
    START(.period = TK_JIFFIES(2), .handler = cancel_own);
    run_steps(world, 2);
    assert_log("active0 left0 active1 left2");
}

TEST(a_paused_timer_keeps_the_time_it_had_left) {
    tk_timer timer = START(.delay = TK_JIFFIES(12), .period = TK_JIFFIES(2), SAYING("t"));
    run_steps(world, 1);
    assert_true(tk_timer_pause(world, timer) && tk_timer_pause(world, timer));
    run_steps(world, 19);
    assert_true(tk_timer_paused(world, timer) && tk_timer_active(world, timer));
    assert_int_equal(tk_duration_jiffies(tk_timer_time_left(world, timer)), 7);
    assert_true(tk_timer_resume(world, timer) && tk_timer_resume(world, timer));
    run_steps(world, 2);
    assert_log("t@107 t@109");
}

TEST(an_owned_timer_ends_with_its_task) {
    tk_task owner = TK_SPAWN(world, sleeper, .word = "s", .jiffies = 5);
    START(.period = TK_JIFFIES(3), .owner = owner, SAYING("t"));
    run_steps(world, 3);
    assert_log("t@0 t@3 s:done@5 ~s@5");
}

TEST(numbered_timers_take_every_unit) {
    TK_SET_DELAY_EVENT(world, 0, 7, Jiffy, log_handler, (intptr_t) "Jiffy");
    TK_SET_DELAY_EVENT(world, 1, 30, Fps, log_handler, (intptr_t) "Fps");
    TK_SET_DELAY_EVENT(world, 2, 1, kFps, log_handler, (intptr_t) "kFps");
    TK_SET_DELAY_EVENT(world, 3, 4, Hz, log_handler, (intptr_t) "Hz");
    TK_SET_DELAY_EVENT(world, 4, 2, kHz, log_handler, (intptr_t) "kHz");
    TK_SET_DELAY_EVENT(world, 5, 1, Sec, log_handler, (intptr_t) "Sec");
    TK_SET_DELAY_EVENT(world, 6, 40, mSec, log_handler, (intptr_t) "mSec");
    TK_SET_DELAY_EVENT(world, 7, 0, Hz, log_handler, (intptr_t) "none");
    run_steps(world, 60);
    assert_log("none@0 kFps@1 kHz@1 Jiffy@7 Fps@10 mSec@12 Hz@75 Sec@300");
}

TEST_IN(setting_a_number_replaces_what_it_held, .max_timers = TK_OFF) {
    int number = 2;
    TK_SET_DELAY_EVENT(world, 2, 1, Jiffy, log_handler, (intptr_t) "old");
    tk_timer old = tk_event_timer(world, 2);
    assert_true(tk_timer_active(world, old));
    TK_START_REPEAT_EVENT(world, number++, 75, Hz, log_handler, (intptr_t) "new");
    assert_int_equal(number, 3);
    assert_false(tk_timer_active(world, old));
    run_steps(world, 2);
    assert_int_equal(TK_CANCEL_EVENT(world, 2), TK_OK);
    run_steps(world, 2);
    assert_log("new@0 new@4 new@8");
}

TEST_IN(a_stale_timer_handle_does_nothing, .max_timers = 1) {
    tk_timer stale = START(SAYING("old"));
    assert_true(tk_timer_cancel(world, stale));
    for (int i = 0; i < 70000; i++) {
        tk_timer fresh = START(SAYING("new"));
        assert_false(tk_timer_cancel(world, stale) || tk_timer_pause(world, stale) ||
                     tk_timer_resume(world, stale) || tk_timer_active(world, stale));
        assert_true(tk_timer_cancel(world, fresh));
    }
    assert_false(tk_timer_cancel(world, (tk_timer){0}) ||
                 tk_timer_cancel(world, (tk_timer){UINT32_MAX, 1}));
}

TASK(stay_alive) {
    tk_wait(self, TK_JIFFIES(TK_MAX_JIFFIES));
}

static uint32_t hash_after_reusing_a_slot(bool was_owned_and_repeating) {
    tk_world *world = open_world(&(tk_world_def){.max_timers = 1});
    tk_task owner = tk_spawn(world, &(tk_task_def){.fn = stay_alive});
    tk_timer_def first = {SAYING("first"), .delay = TK_JIFFIES(2)};
    if (was_owned_and_repeating) {
        first.owner = owner;
        first.period = TK_HZ(7);
    }
    assert_true(tk_timer_cancel(world, tk_timer_start(world, &first)));
    START(SAYING("second"), .delay = TK_JIFFIES(3));
    uint32_t hash = tk_hash(world);
    tk_kill(world, owner);
    run_steps(world, 60);
    assert_log("second@3");
    close_world(world);
    return hash;
}

TEST(a_timer_inherits_nothing_from_the_last_in_its_slot) {
    assert_int_equal(hash_after_reusing_a_slot(true), hash_after_reusing_a_slot(false));
}

HANDLER(note_time) {
    *(tk_time *)data = tk_now(world);
}

TEST(a_timer_is_on_time_across_every_carry_of_the_clock) {
    for (uint32_t bit = 1; bit; bit <<= 1) {
        tk_world *late = open_world(&(tk_world_def){.start = bit - 1});
        tk_time fired = 0;
        tk_timer_start(late, &(tk_timer_def){.delay = TK_JIFFIES(70),
                                             .handler = note_time,
                                             .data = (intptr_t)&fired});
        run_steps(late, 20);
        assert_int_equal(fired, bit + 69);
        close_world(late);
    }
}
