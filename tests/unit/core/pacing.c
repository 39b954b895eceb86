/* The host's two ways to drive time: the pacer, and an interrupt. */
#define _DEFAULT_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "support/cases.h"

#define SECOND 1000000000ULL

static tk_pacer make_pacer(tk_pacer_def def) {
    tk_pacer pacer;
    assert_int_equal(tk_pacer_init(&pacer, &def), TK_OK);
    return pacer;
}

TEST(jitter_does_not_break_the_rhythm) {
    tk_pacer pacer = make_pacer((tk_pacer_def){0});
    uint32_t dice = 1;
    for (uint64_t frame = 1, last = 500000; frame <= 10000; frame++) {
        uint64_t now = frame * SECOND / 60 + roll(&dice, 1000000);
        assert_int_equal(tk_pacer_advance(&pacer, now - last), 1);
        last = now;
    }
}

TEST(no_time_is_lost_on_any_display) {
    static const uint64_t millihertz[] = {24000, 30000,  50000,  59940, 61000,
                                          75000, 119880, 144000, 240000};
    for (size_t i = 0; i < 2 * COUNT_OF(millihertz); i++) {
        tk_pacer pacer = make_pacer((tk_pacer_def){.no_snap = i % 2});
        uint64_t rate = millihertz[i / 2], steps = 0;
        for (uint64_t frame = 0; frame < rate; frame++) {
            steps += tk_pacer_advance(&pacer, 1000 * SECOND / rate);
        }
        assert_in_range(steps, 59999, 60001);
    }
}

TEST(a_stall_is_caught_up_only_to_the_cap) {
    tk_pacer pacer;
    tk_pacer_init(&pacer, NULL);
    assert_int_equal(tk_pacer_advance(&pacer, 10 * SECOND), 5);
    assert_int_equal(tk_pacer_advance(&pacer, SECOND / 60), 1);
    pacer = make_pacer((tk_pacer_def){.max_steps = 100, .frame = TK_JIFFIES(TK_MAX_JIFFIES)});
    assert_int_equal(tk_pacer_advance(&pacer, UINT64_MAX), 100);
}

TEST(the_fraction_tells_how_far_into_the_next_frame_it_is) {
    tk_pacer pacer = make_pacer((tk_pacer_def){.frame = TK_PAL, .no_snap = true});
    assert_int_equal(tk_pacer_advance(&pacer, 5000000), 0);
    assert_int_equal(tk_pacer_fraction(&pacer), 16384);
    assert_int_equal(tk_pacer_advance(&pacer, 45000000), 2);
    assert_int_equal(tk_pacer_fraction(&pacer), 32768);
}

TEST(a_bad_pacer_never_asks_for_a_step) {
    tk_pacer pacer;
    assert_int_equal(tk_pacer_init(&pacer, &(tk_pacer_def){.max_steps = 101}), TK_ERR_ARGUMENT);
    assert_int_equal(tk_pacer_init(&pacer, &(tk_pacer_def){.frame = TK_HZ(0)}), TK_ERR_ARGUMENT);
    assert_int_equal(tk_pacer_advance(&pacer, SECOND) + tk_pacer_fraction(&pacer), 0);
}

static tk_world *interrupted;

/* NOLINTBEGIN(bugprone-signal-handler): these two are made for it */
static void vertical_blank(UNUSED int number) {
    tk_count_frame_from_interrupt(interrupted);
    tk_post_from_interrupt(interrupted, 0, SAY("blank"));
}
/* NOLINTEND(bugprone-signal-handler) */

TASK(be_interrupted) {
    raise(SIGUSR1);
    raise(SIGUSR1);
    tk_wait(self, TK_JIFFIES(1));
    log_at(world, "task");
}

TEST(a_signal_handler_can_count_and_post_inside_a_step) {
    interrupted = world;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = vertical_blank}, NULL);
    TK_SPAWN(world, be_interrupted);
    run_steps(world, 1);
    run_steps(world, tk_take_counted_frames(world, 9));
    assert_log("task@1 blank@5 blank@5");
    assert_int_equal(tk_frame(world), 3);
}

TEST_IN(frames_and_jobs_beyond_the_limits_are_dropped, .max_interrupt_jobs = 2) {
    interrupted = world;
    for (int i = 0; i < 258; i++) {
        vertical_blank(0);
    }
    assert_int_equal(tk_post_from_interrupt(world, 0, SAY("")), TK_ERR_CAPACITY);
    assert_int_equal(tk_post_from_interrupt(world, 0, NULL, 0), TK_ERR_ARGUMENT);
    assert_int_equal(tk_take_counted_frames(world, 3), 3);
    assert_int_equal(tk_take_counted_frames(world, 3), 0);
    run_steps(world, 2);
    assert_log("blank@0 blank@0");
    assert_refused(TK_ERR_CAPACITY, "all 2 are in use; raise max_interrupt_jobs");
}

TEST_IN(a_job_from_an_interrupt_waits_for_room_in_the_queue, .max_jobs = 1) {
    tk_post(world, 0, SAY("host"));
    tk_post_from_interrupt(world, 0, SAY("blank"));
    run_steps(world, 2);
    assert_refused(TK_ERR_CAPACITY, "raise max_jobs");
    assert_log("host@0 blank@5");
}

enum { POSTS = 20000 };
static intptr_t received;

HANDLER(receive_in_order) {
    assert_int_equal(data, received++);
}

static void *post_from_thread(void *world) {
    for (intptr_t i = 0; i < POSTS; i++) {
        tk_count_frame_from_interrupt(world);
        while (tk_post_from_interrupt(world, 0, receive_in_order, i) != TK_OK) {
            sched_yield();
        }
    }
    return NULL;
}

TEST_IN(another_thread_loses_nothing, .max_interrupt_jobs = 255, .on_error = ignore_refusal) {
    pthread_t thread;
    uint32_t frames = 0;
    assert_int_equal(pthread_create(&thread, NULL, post_from_thread, world), 0);
    while (received < POSTS) {
        run_steps(world, 1);
        frames += tk_take_counted_frames(world, UINT32_MAX);
        sched_yield();
    }
    pthread_join(thread, NULL);
    assert_int_equal(frames, POSTS);
}
