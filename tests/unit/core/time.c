/* Durations, frame lengths and the two clocks. */
#include "support/cases.h"

#define assert_lasts(duration, top, bottom)                                                        \
    do {                                                                                           \
        tk_duration got = (duration);                                                              \
        assert_true(tk_duration_valid(got) && got.den != 0);                                       \
        assert_int_equal((uint64_t)got.num *(bottom), (uint64_t)got.den *(top));                   \
    } while (0)

TEST(every_unit_is_an_exact_fraction_of_jiffies) {
    assert_lasts(TK_JIFFIES(7), 7, 1);
    assert_lasts(TK_MS(1), 3, 10);
    assert_lasts(TK_MS(7000000000), 2100000000, 1);
    assert_lasts(TK_SEC(2), 600, 1);
    assert_lasts(TK_HZ(4), 75, 1);
    assert_lasts(TK_FPS(144), 25, 12);
    assert_lasts(TK_KHZ(1), 3, 10);
    assert_lasts(TK_KFPS(3), 1, 10);
    assert_lasts(TK_HZ_RATIO(60000, 1001), 1001, 200);
    assert_lasts(TK_NTSC, 5, 1);
    assert_lasts(TK_PAL, 6, 1);
    assert_lasts(tk_duration_of(40, TK_UNIT_MS), 12, 1);
    assert_int_equal(tk_duration_jiffies(TK_MS(11)), 4);
    int amount = 1;
    assert_lasts(TK_MS(amount++), 3, 10);
    assert_int_equal(amount, 2);
}

TEST(static_forms_equal_the_others) {
    static const tk_duration table[] = {
        TK_JIFFIES_INIT(7), TK_MS_INIT(15), TK_MS_INIT(7000000000),
        TK_SEC_INIT(2),     TK_FPS_INIT(7), TK_KFPS_INIT(2),
        TK_PAL_INIT,        TK_NTSC_INIT,   TK_HZ_RATIO_INIT(60000, 1001)};
    const tk_duration same[] = {TK_JIFFIES(7), TK_MS(15), TK_MS(7000000000),
                                TK_SEC(2),     TK_HZ(7),  TK_KHZ(2),
                                TK_PAL,        TK_NTSC,   TK_HZ_RATIO(60000, 1001)};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        assert_lasts(table[i], same[i].num, same[i].den);
    }
}

TEST(a_bad_amount_is_invalid_and_never_wraps) {
    static const tk_duration table[] = {TK_JIFFIES_INIT(-1), TK_JIFFIES_INIT(0x80000000),
                                        TK_SEC_INIT(7158279), TK_MS_INIT(-10), TK_HZ_INIT(0)};
    const tk_duration bad[] = {TK_JIFFIES(-1),
                               TK_JIFFIES(0x80000000),
                               TK_JIFFIES(0x100000005),
                               TK_SEC(7158279),
                               TK_SEC(INT64_MAX),
                               TK_SEC(UINT64_MAX),
                               TK_MS(7158278830),
                               TK_MS(INT64_MAX),
                               TK_MS(INT64_MIN),
                               TK_HZ(0),
                               TK_HZ(-60),
                               TK_KHZ(0),
                               TK_KHZ(INT64_MAX),
                               TK_HZ_RATIO(0, 1),
                               TK_HZ_RATIO(1, INT64_MAX),
                               TK_HZ_RATIO(-1, -1),
                               tk_duration_of(1, (tk_unit)0)};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(tk_duration_valid(bad[i]) || tk_duration_valid(table[i % COUNT_OF(table)]));
        assert_int_equal(tk_duration_jiffies(bad[i]), 0);
    }
    assert_lasts(TK_JIFFIES(TK_MAX_JIFFIES), TK_MAX_JIFFIES, 1);
    assert_lasts(TK_SEC(7158278), 2147483400, 1);
}

TEST(steps_advance_the_clock_by_the_floor_of_their_sum) {
    const tk_duration frames[] = {
        TK_NTSC, TK_PAL, TK_HZ(144), TK_HZ_RATIO(60000, 1001), TK_KHZ(1), {0xFFFFFFFE, 0xFFFFFFFF}};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        tk_world *paced = open_world(&(tk_world_def){.frame = frames[i], .start = 9});
        assert_lasts(tk_frame_length(paced), frames[i].num, frames[i].den);
        for (uint64_t steps = 1; steps <= 60000; steps++) {
            run_steps(paced, 1);
            assert_int_equal(tk_now(paced), 9 + steps * frames[i].num / frames[i].den);
        }
        assert_int_equal(tk_frame(paced), 60000);
        close_world(paced);
    }
}

TEST_IN(a_second_takes_a_second_on_a_broadcast_display, .frame = TK_HZ_RATIO(60000, 1001)) {
    uint32_t seconds = 0;
    START(.delay = TK_SEC(1), .period = TK_SEC(1), .handler = count_call,
          .data = (intptr_t)&seconds);
    run_steps(world, 60000);
    assert_int_equal(seconds, 1001);
}

TASK(add_up_waits) {
    for (int i = 0; i < 700; i++) {
        tk_wait(self, TK_HZ(7));
    }
    log_at(world, "equal");
    for (int i = 0; i < 100; i++) {
        tk_wait(self, TK_MS(1));
        tk_wait(self, TK_JIFFIES(1));
        tk_wait(self, TK_MS(5));
        tk_wait(self, TK_SEC(1));
    }
    log_at(world, "mixed");
    tk_wait(self, TK_MS(1));
    tk_wait(self, TK_HZ(700));
    log_at(world, "unlike");
}

TEST(consecutive_waits_add_up_exactly) {
    TK_SPAWN(world, add_up_waits);
    run_steps(world, 13000);
    assert_log("equal@30000 mixed@60280 unlike@60281");
}

TEST_IN(nothing_notices_now_wrapping, .start = 0xFFFFFFFA) {
    START(.delay = TK_JIFFIES(5), .period = TK_JIFFIES(4), SAYING("t"));
    START(.delay = TK_JIFFIES(TK_MAX_JIFFIES), SAYING("far"));
    TK_SPAWN(world, sleeper, .word = "s", .jiffies = 6);
    run_steps(world, 2);
    assert_log("t@4294967295 s:done@0 ~s@0 t@3");
    assert_int_equal(tk_clock(world), 10);
}

TEST(nothing_notices_the_system_clock_wrapping) {
    run_steps(world, 13107);
    assert_int_equal(tk_clock(world), 65535);
    TK_SET_DELAY_EVENT(world, 0, 3, Jiffy, log_handler, (intptr_t) "soon");
    TK_SET_DELAY_EVENT(world, 1, 300, Sec, log_handler, (intptr_t) "late");
    run_steps(world, 1);
    assert_int_equal(tk_clock(world), 4);
    run_steps(world, 18000);
    assert_log("soon@65538 late@155535");
}

TEST(a_reset_zeroes_the_system_clock_and_spares_sleepers) {
    TK_SPAWN(world, sleeper, .word = "s", .jiffies = 12);
    START(.delay = TK_JIFFIES(12), .persistent = true, SAYING("handle"));
    TK_SET_DELAY_EVENT(world, 7, 12, Jiffy, log_handler, (intptr_t) "number");
    run_steps(world, 2);
    tk_timers_reset(world);
    assert_int_equal(tk_clock(world), 0);
    run_steps(world, 1);
    assert_int_equal(tk_clock(world), 5);
    assert_log("s:done@12 ~s@12");
    assert_true(TK_IS_NONE(tk_event_timer(world, 7)));
}
