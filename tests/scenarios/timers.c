/* Scenarios of timers and jobs, at three frame rates and across the clock's wrap. */
#include "scenarios.h"

typedef struct tally {
    uint32_t fast, batched, order;
} tally;

static void note_firing(tk_world *world, intptr_t id) {
    tally *counts = tk_state(world);
    if (tk_now(world) <= 300) {
        counts->order = tk_hash_mix(tk_hash_mix(counts->order, tk_now(world)), (uint32_t)id);
        counts->fast += id == 0;
    }
}

static void count_batch(tk_world *world, intptr_t unused) {
    (void)unused;
    ((tally *)tk_state(world))->batched += tk_timer_firings(world);
}

static uint32_t run_one_second(tk_duration frame, int steps) {
    tk_world *world = open_world((tk_world_def){.frame = frame, .state_size = sizeof(tally)});
    const tk_duration periods[] = {TK_KHZ(1), TK_HZ(7), TK_MS(33), TK_HZ_RATIO(60000, 1001)};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        tk_timer_start(world, &(tk_timer_def){.delay = periods[i],
                                              .period = periods[i],
                                              .handler = note_firing,
                                              .data = (intptr_t)i});
    }
    tk_timer_start(world, &(tk_timer_def){.delay = TK_MS(2),
                                          .period = TK_MS(2),
                                          .handler = count_batch,
                                          .once_per_step = true});
    run_steps(world, steps);
    tally counts = *(tally *)tk_state(world);
    CHECK(tk_now(world) == 300 && counts.fast == 1000 && counts.batched == 500);
    trace(world, "order %x", (unsigned)counts.order);
    close_world(world);
    return counts.order;
}

void timers_at_three_frame_rates(void) {
    uint32_t order = run_one_second(TK_NTSC, 60);
    CHECK(run_one_second(TK_PAL, 50) == order);
    CHECK(run_one_second(TK_HZ(144), 144) == order);
}

static tk_timer start_once(tk_world *world, int jiffies, const char *text) {
    return tk_timer_start(
        world,
        &(tk_timer_def){.delay = TK_JIFFIES(jiffies), .handler = trace_text, .data = TEXT(text)});
}

/* The delays lie on both sides of where each size of timing wheel changes level. */
void timers_across_the_wrap(void) {
    static const int delays[] = {4097, 4096, 257, 64, 63, 16, 15};
    tk_world *world = open_world((tk_world_def){.start = 0xFFFFFF00U, .frame = TK_JIFFIES(11)});
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        start_once(world, delays[i], "fired");
    }
    tk_timer paused = start_once(world, 100, "fired after its pause");
    run_steps(world, 3);
    tk_timer_pause(world, paused);
    tk_timer_cancel(world, start_once(world, 1, "cancelled"));
    run_steps(world, 30);
    CHECK(tk_timer_time_left(world, paused).num == 67);
    trace_hash(world);
    tk_timer_resume(world, paused);
    run_steps(world, 345);
    CHECK(tk_clock(world) == 378 * 11 && tk_world_usage(world).timers == 0);
    close_world(world);
}

static void reset_timers(tk_world *world, intptr_t unused) {
    (void)unused;
    trace(world, "reset");
    tk_timers_reset(world);
}

void numbered_timers_and_jobs(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_START_REPEAT_EVENT(world, 0, 4, Hz, trace_text, TEXT("4 Hz"));
    TK_SET_DELAY_EVENT(world, 1, 10, mSec, trace_text, TEXT("replaced"));
    TK_SET_REPEAT_EVENT(world, 1, 105, 333, mSec, trace_text, TEXT("333 ms"));
    TK_SET_DELAY_EVENT(world, 7, 200, Jiffy, reset_timers, 0);
    tk_post(world, -1, trace_text, TEXT("low job"));
    tk_post(world, 70000, trace_text, TEXT("high job"));
    tk_post_from_interrupt(world, 1, trace_text, TEXT("job from an interrupt"));
    run_steps(world, 20);
    trace_hash(world);
    run_steps(world, 40);
    CHECK(tk_clock(world) == 100);
    close_world(world);
}

static void say_duration(const char *name, tk_duration duration) {
    say("%s is %u/%u, or %u jiffies", name, (unsigned)duration.num, (unsigned)duration.den,
        (unsigned)tk_duration_jiffies(duration));
}

void durations_and_random_numbers(void) {
    say_duration("7,000,000,001 ms", tk_duration_of(7000000001, TK_UNIT_MS));
    say_duration("7,000,000,000 ms", tk_duration_of(7000000000, TK_UNIT_MS));
    say_duration("59.94 Hz", tk_duration_of_ratio(60000000000, 1001000000));
    say_duration("44 kHz", tk_duration_of(44, TK_UNIT_KHZ));

    tk_pacer pacer;
    unsigned steps = 0;
    CHECK(tk_pacer_init(&pacer, NULL) == TK_OK);
    for (unsigned i = 0; i < 100; i++) {
        steps += tk_pacer_advance(&pacer, 7000000 + i * 123457);
    }
    say("paced %u steps and %u/65536", steps, (unsigned)tk_pacer_fraction(&pacer));

    tk_world *world = open_world((tk_world_def){.seed = 1989});
    for (int i = 0; i < 3; i++) {
        unsigned bits = tk_random(world);
        say("random %x and %d", bits, (int)tk_random_between(world, -100000, 100000));
    }
    close_world(world);
}
