/* The order within a step, runaways, input and effects. */
#include <stdlib.h>

#include "support/cases.h"

TASK(say_hello) {
    log_at(world, "task");
}

TEST(one_queue_runs_by_priority_then_arrival) {
    tk_post(world, INT32_MIN, SAY("last"));
    tk_post(world, 0, SAY("job"));
    TK_SPAWN(world, say_hello);
    START(SAYING("timer"));
    tk_post(world, INT32_MAX, SAY("first"));
    assert_log("");
    run_steps(world, 1);
    assert_log("first@0 job@0 task@0 timer@0 last@0");
}

TASK(post_each_turn) {
    while (tk_next(self)) {
        tk_post(world, 9, SAY("posted"));
        log_at(world, "turn");
    }
}

TEST(a_step_runs_the_queue_then_time_then_turns) {
    TK_SPAWN(world, post_each_turn);
    TK_SPAWN(world, ticker, "young");
    SPAWN(TK_WITH(ticker, "urgent"), .priority = 1);
    run_steps(world, 1);
    assert_log("");
    START(.delay = TK_JIFFIES(5), SAYING("timer"));
    tk_post(world, -1, SAY("host"));
    run_steps(world, 1);
    assert_log("host@5 timer@10 urgent turn@10 young posted@10");
}

TEST(a_wait_of_no_time_goes_to_the_back_of_the_queue) {
    TK_SPAWN(world, sleeper, .word = "s");
    tk_post(world, 0, SAY("job"));
    tk_post(world, -1, SAY("low"));
    run_steps(world, 1);
    assert_log("job@0 s:done@0 ~s@0 low@0");
}

TEST_IN(timers_fire_on_time_beside_a_full_job_queue, .max_jobs = 1) {
    START(.delay = TK_JIFFIES(2), SAYING("timer"));
    tk_group group = tk_group_create(world, NULL);
    tk_post(world, -1, SAY("job"));
    START(.group = group, SAYING("prompt"));
    assert_harmless_refusal(tk_post(world, 0, SAY("extra")) == TK_ERR_CAPACITY, TK_ERR_CAPACITY,
                            "tk_post: all 1 are in use; raise max_jobs");
    run_steps(world, 1);
    assert_log("prompt@0 job@0 timer@2");
}

TASK(spin) {
    while (tk_wait(self, TK_JIFFIES(0))) {
    }
}

TEST(a_runaway_names_its_task_and_leaves_the_world_usable) {
    START(.delay = TK_JIFFIES(3), SAYING("timer"));
    saved_world saved = save_world(world);
    tk_task culprit = TK_SPAWN(world, spin);
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_refused(TK_ERR_RUNAWAY, "(max_runs); the last was task spin");
    tk_kill(world, culprit);
    run_steps(world, 1);
    assert_int_equal(tk_now(world), 10);
    restore_world(world, saved);
    run_steps(world, 1);
    assert_log("timer@3 timer@3");
    free(saved.bytes);
}

HANDLER(post_again) {
    tk_post(world, 0, post_again, 0);
}

HANDLER(start_again) {
    START(.handler = start_again);
}

TEST_IN(jobs_and_timers_can_run_away_too, .max_runs = 50) {
    start_again(world, 0);
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_refused(TK_ERR_RUNAWAY,
                   "runaway: 50 runs in one jiffy (max_runs); the last was a timer");
    tk_timers_reset(world);
    post_again(world, 0);
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_refused(TK_ERR_RUNAWAY, "the last was a job");
}

TASK(wait_badly_for_ever) {
    for (;;) {
        tk_wait(self, TK_SEC(-1));
    }
}

TEST_IN(even_a_refused_wait_yields, .max_runs = 50, .on_error = ignore_refusal) {
    TK_SPAWN(world, wait_badly_for_ever);
    tk_post(world, 0, SAY("job"));
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_log("job@0");
}

TEST_IN(full_pools_are_no_runaway, .max_jobs = 200000) {
    uint32_t runs = 0;
    for (int i = 0; i < 200000; i++) {
        tk_post(world, 0, count_call, (intptr_t)&runs);
    }
    run_steps(world, 1);
    assert_int_equal(runs, 200000);
}

HANDLER(log_input) {
    log_word("%x+%x-%x", (unsigned)tk_input(world, 7), (unsigned)tk_input_pressed(world, 7),
             (unsigned)tk_input_released(world, 7));
}

TEST(input_holds_and_its_edges_last_one_step) {
    START(.delay = TK_NTSC, .period = TK_NTSC, .handler = log_input);
    tk_set_input(world, 7, 3);
    run_steps(world, 2);
    tk_set_input(world, 7, 6);
    run_steps(world, 2);
    assert_log("3+3-0 3+0-0 6+4-1 6+0-0");
    assert_int_equal(tk_input(world, 0), 0);
}

TASK(log_presses) {
    do {
        tk_await_press(tk_within(self, TK_JIFFIES(32)), 7, 6);
        log_at(world, "%s", tk_outcome_name(tk_why(self)));
    } while (tk_why(self) != TK_DISMISSED);
}

TEST(a_wait_for_a_press_needs_a_new_one_of_its_buttons) {
    static const uint32_t held[] = {2, 2, 3, 6, 0, 2, 2, 2, 2, 2, 2, 2, 2};
    tk_task task = TK_SPAWN(world, log_presses);
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        tk_set_input(world, 7, held[i]);
        tk_set_input(world, 0, ~held[i]);
        run_steps(world, 1);
    }
    tk_dismiss(world, task);
    run_steps(world, 1);
    assert_log("TK_DONE@20 TK_DONE@30 TK_TIMED_OUT@62 TK_DISMISSED@65");
}

HANDLER(emit_effect) {
    tk_effect_emit(world, 1, (int32_t)data);
}

static void step_and_log_effects(tk_world *world) {
    size_t count = 0;
    run_steps(world, 1);
    const tk_effect *effects = tk_effects(world, &count);
    for (size_t i = 0; i < count; i++) {
        log_word("%d/%d@%u", (int)effects[i].kind, (int)effects[i].value, (unsigned)effects[i].at);
    }
    log_word("|");
}

TEST_IN(effects_come_with_their_step_and_jiffy, .max_effects = 2) {
    START(.delay = TK_JIFFIES(2), .handler = emit_effect, .data = 20);
    START(.delay = TK_JIFFIES(4), .handler = emit_effect, .data = 40);
    step_and_log_effects(world);
    tk_effect_emit(world, 2, 1);
    tk_effect_emit(world, 2, 2);
    assert_harmless_refusal((tk_effect_emit(world, 2, 3), true), TK_ERR_CAPACITY,
                            "tk_effect_emit: all 2 are in use; raise max_effects");
    step_and_log_effects(world);
    step_and_log_effects(world);
    assert_log("1/20@2 1/40@4 | 2/1@5 2/2@5 | |");
}
