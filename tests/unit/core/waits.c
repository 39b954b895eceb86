/* Joins, signals, mailboxes, conditions, time-outs, tk_all and tk_race. */
#include "support/cases.h"

#define SLEEPER(word, jiffies, code)                                                               \
    { TK_WITH(sleeper, word, jiffies, code) }

TEST(a_join_tells_how_the_task_ended) {
    TK_SPAWN(world, joiner, "a", TK_SPAWN(world, sleeper, "ok", 1, 0));
    TK_SPAWN(world, joiner, "b", TK_SPAWN(world, sleeper, "bad", 2, -7));
    run_steps(world, 1);
    assert_log("ok:done@1 ~ok@1 a:done@1 bad:done@2 ~bad@2 b:aborted-7@2");
}

TEST(a_joinable_task_keeps_its_outcome_for_one_join) {
    tk_task task = SPAWN(TK_WITH(sleeper, "s", 0, 3), .joinable = true);
    run_steps(world, 1);
    assert_false(tk_task_alive(world, task));
    assert_int_equal(tk_world_usage(world).tasks, 1);
    TK_SPAWN(world, joiner, "first", task);
    TK_SPAWN(world, joiner, "second", task);
    run_steps(world, 1);
    assert_log("s:done@0 ~s@0 first:aborted3@5 second:gone@5");
    assert_refused(TK_ERR_STATE,
                   "tk_join in joiner: the task has already ended; spawn it as joinable");
    assert_int_equal(tk_world_usage(world).tasks, 0);
}

TEST(a_kept_outcome_ends_with_the_parent) {
    tk_task parent = TK_SPAWN(world, sleeper, "p", 2, 0);
    SPAWN(TK_WITH(sleeper, "early", 1, 0), .joinable = true, .parent = parent);
    SPAWN(TK_WITH(sleeper, "late", 9, 0), .joinable = true, .parent = parent);
    run_steps(world, 1);
    assert_int_equal(tk_world_usage(world).tasks, 0);
}

typedef struct {
    const char *word;
    tk_signal signal;
} listener_args;

TK_TASK(listener, listener_args) {
    intptr_t value = -1;
    log_wait(self, args->word, tk_await(self, args->signal, &value));
    log_word("%d", (int)value);
}

TEST(a_signal_wakes_its_waiters_in_order_and_is_not_remembered) {
    tk_signal bell = tk_signal_create(world);
    tk_signal_emit(world, bell, 1);
    TK_SPAWN(world, listener, "a", bell);
    tk_task killed = TK_SPAWN(world, listener, "killed", bell);
    TK_SPAWN(world, listener, "b", bell);
    run_steps(world, 1);
    tk_kill(world, killed);
    tk_signal_emit(world, bell, 2);
    tk_signal_emit(world, bell, 3);
    assert_log("");
    run_steps(world, 1);
    assert_log("a:done@5 2 b:done@5 2");
}

TEST_IN(no_wait_hangs_on_a_signal_that_is_gone, .max_signals = 1) {
    tk_signal owned = tk_signal_create_owned(world, TK_SPAWN(world, sleeper, "owner", 2, 0));
    TK_SPAWN(world, listener, "a", owned);
    run_steps(world, 1);
    assert_log("owner:done@2 ~owner@2 a:gone@2 -1");
    tk_signal heir = tk_signal_create(world);
    TK_SPAWN(world, listener, "stale", owned);
    TK_SPAWN(world, listener, "b", heir);
    run_steps(world, 1);
    tk_signal_emit(world, owned, 1);
    tk_signal_destroy(world, owned);
    assert_true(tk_signal_alive(world, heir) && !tk_signal_alive(world, owned));
    tk_signal_destroy(world, heir);
    run_steps(world, 1);
    assert_log("stale:gone@5 -1 b:gone@10 -1");
}

TASK(reader) {
    intptr_t message = 0;
    while (tk_receive(self, &message)) {
        log_at(world, "%d", (int)message);
    }
    while (tk_try_receive(self, &message)) {
        log_word("left%d", (int)message);
    }
}

TEST(a_mailbox_keeps_messages_in_order_up_to_its_size) {
    tk_task task = SPAWN(TK_WITH(reader), .mailbox_size = 3);
    assert_true(tk_send(world, task, 1) && tk_send(world, task, 2));
    run_steps(world, 1);
    assert_true(tk_send(world, task, 3) && tk_send(world, task, 4) && tk_send(world, task, 5));
    assert_harmless_refusal(!tk_send(world, task, 6), TK_ERR_CAPACITY,
                            "the mailbox of reader holds 3 messages; raise mailbox_size");
    tk_dismiss(world, task);
    run_steps(world, 1);
    assert_log("1@0 2@0 3@5 left4 left5");
}

static bool is_past(tk_world *world, void *time) {
    return tk_now(world) >= *(tk_time *)time;
}

TASK(poller) {
    log_wait(self, "until", tk_wait_until(self, is_past, args));
}

TEST(a_condition_is_tested_at_once_and_then_each_step) {
    SPAWN(TK_WITH(poller), .pointer = &(tk_time){0});
    SPAWN(TK_WITH(poller), .pointer = &(tk_time){12});
    SPAWN(TK_WITH(poller), .pointer = &(tk_time){99}, .time_limit = TK_JIFFIES(17));
    run_steps(world, 4);
    assert_log("until:done@0 until:done@15 until:dismissed@17");
}

TASK(time_out_everything) {
    tk_duration brief = TK_JIFFIES(7);
    tk_signal signal = tk_signal_create(world);
    log_wait(self, "wait", tk_wait(tk_within(self, brief), TK_SEC(1)));
    log_wait(self, "await", tk_await(tk_within(self, brief), signal, NULL));
    log_wait(self, "receive", tk_receive(tk_within(self, brief), NULL));
    log_wait(self, "until", tk_wait_until(tk_within(self, brief), is_past, &(tk_time){999}));
    log_wait(self, "join", tk_join(tk_within(self, brief), TK_SPAWN(world, reader)));
    log_wait(self, "call", TK_CALL(tk_within(self, brief), sleeper, "s", 99, 0));
    log_wait(self, "ample", tk_wait(tk_within(self, brief), TK_JIFFIES(2)));
    log_wait(self, "next", tk_next(tk_within(self, TK_JIFFIES(1))));
    log_wait(self, "plain", tk_wait(self, TK_SEC(2)));
}

TEST(every_wait_can_time_out_and_only_the_next_one_does) {
    TK_SPAWN(world, time_out_everything);
    run_steps(world, 130);
    assert_log("wait:timed_out@7 await:timed_out@14 receive:timed_out@21 until:timed_out@28 "
               "join:timed_out@35 ~s@42 call:timed_out@42 ample:done@44 next:done@50 "
               "plain:done@650");
}

typedef struct {
    bool (*race)(tk_self *, const tk_task_def *, size_t, size_t *); /* null for tk_all */
    const tk_task_def *defs;
    size_t count;
} gatherer_args;

TK_TASK(gatherer, gatherer_args) {
    size_t winner = 99;
    if (args->race) {
        log_wait(self, "race", args->race(self, args->defs, args->count, &winner));
        log_word("winner%zu", winner);
    } else {
        log_wait(self, "all", tk_all(self, args->defs, args->count));
    }
}

TEST(all_waits_for_every_member) {
    tk_task_def defs[] = {SLEEPER("a", 4, 0), SLEEPER("b", 2, 0)};
    TK_SPAWN(world, gatherer, NULL, defs, 2);
    TK_SPAWN(world, gatherer, NULL, NULL, 0);
    run_steps(world, 1);
    assert_log("all:done@0 b:done@2 ~b@2 a:done@4 ~a@4 all:done@4");
}

TEST(all_kills_the_rest_when_one_aborts) {
    tk_task_def defs[] = {SLEEPER("a", 1, 0), SLEEPER("b", 2, 5), SLEEPER("c", 2, 0)};
    TK_SPAWN(world, gatherer, NULL, defs, 3);
    run_steps(world, 1);
    assert_log("a:done@1 ~a@1 b:done@2 ~b@2 ~c@2 all:aborted5@2");
}

TASK(kill_self) {
    tk_wait(self, TK_JIFFIES(1));
    tk_kill(world, tk_task_of(self));
}

TEST(a_killed_member_is_reported) {
    tk_task_def defs[] = {SLEEPER("a", 9, 0), {TK_WITH(kill_self)}};
    TK_SPAWN(world, gatherer, NULL, defs, 2);
    TK_SPAWN(world, gatherer, tk_race, defs, 2);
    run_steps(world, 1);
    assert_log("~a@1 ~a@1 all:killed@1 race:killed@1 winner1");
}

TEST(a_race_kills_the_rest_before_they_run_again) {
    tk_task_def defs[] = {SLEEPER("a", 9, 0), SLEEPER("b", 2, 0), SLEEPER("c", 2, 0)};
    TK_SPAWN(world, gatherer, tk_race, defs, 3);
    run_steps(world, 1);
    assert_log("b:done@2 ~b@2 ~c@2 ~a@2 race:done@2 winner1");
}

TASK(linger) {
    tk_wait(self, TK_SEC(9));
    tk_wait(self, TK_JIFFIES(2));
    log_at(world, "cause%d", tk_dismissal_cause(self));
    tk_abort(self, 1);
}

TEST(a_dismissing_race_waits_for_the_losers_to_leave) {
    tk_task_def defs[] = {{TK_WITH(linger)}, SLEEPER("b", 2, 6)};
    TK_SPAWN(world, gatherer, tk_race_dismissing, defs, 2);
    run_steps(world, 1);
    assert_log("b:done@2 ~b@2 cause4@4 race:aborted6@4 winner1");
}

TEST(a_dismissed_caller_dismisses_its_members_and_waits_for_them) {
    tk_task_def defs[] = {{TK_WITH(linger)}, SLEEPER("b", 99, 0)};
    SPAWN(TK_WITH(gatherer, NULL, defs, 2), .time_limit = TK_JIFFIES(1));
    run_steps(world, 1);
    assert_log("b:dismissed@1 ~b@1 cause2@3 all:dismissed@3");
    tk_dismiss(world, TK_SPAWN(world, gatherer, NULL, defs, 2));
    run_steps(world, 1);
    assert_log("b:dismissed@5 ~b@5 cause2@7 all:dismissed@7");
}

static bool nap_then_look(tk_world *world, void *self) {
    tk_wait(self, TK_JIFFIES(1));
    return tk_now(world) > 20;
}

TASK(poll_with_naps) {
    log_wait(self, "until", tk_wait_until(self, nap_then_look, self));
}

TEST(a_condition_that_waits_does_no_harm) {
    TK_SPAWN(world, poll_with_naps);
    run_steps(world, 9);
    assert_log("until:done@21");
}

TASK(emit_late) {
    tk_wait(self, TK_JIFFIES(3));
    tk_signal_emit(world, *(tk_signal *)args, 1);
}

TASK(await_briefly) {
    log_wait(self, "brief", tk_await(tk_within(self, TK_JIFFIES(3)), *(tk_signal *)args, NULL));
}

TEST(a_signal_in_the_jiffy_of_a_time_out_counts_if_it_comes_first) {
    tk_signal bell = tk_signal_create(world);
    SPAWN(.fn = await_briefly, .pointer = &bell);
    SPAWN(.fn = emit_late, .pointer = &bell);
    SPAWN(.fn = await_briefly, .pointer = &bell);
    run_steps(world, 1);
    assert_log("brief:timed_out@3 brief:done@3");
}
