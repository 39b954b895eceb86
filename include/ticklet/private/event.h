/* Private: the build-time checks of the numbered-timer macros. */
#ifndef TICKLET_PRIVATE_EVENT_H
#define TICKLET_PRIVATE_EVENT_H

#include "../duration.h"
#include "macros.h"

#if TK_TIMER_COUNT < 1 || TK_TIMER_COUNT > 32
#error "TK_TIMER_COUNT must be 1 to 32"
#endif

/* The preprocessor cannot subtract, so the message picks its last number from a list. */
#define TK_PRIVATE_BELOW_1 "0"
#define TK_PRIVATE_BELOW_2 "1"
#define TK_PRIVATE_BELOW_3 "2"
#define TK_PRIVATE_BELOW_4 "3"
#define TK_PRIVATE_BELOW_5 "4"
#define TK_PRIVATE_BELOW_6 "5"
#define TK_PRIVATE_BELOW_7 "6"
#define TK_PRIVATE_BELOW_8 "7"
#define TK_PRIVATE_BELOW_9 "8"
#define TK_PRIVATE_BELOW_10 "9"
#define TK_PRIVATE_BELOW_11 "10"
#define TK_PRIVATE_BELOW_12 "11"
#define TK_PRIVATE_BELOW_13 "12"
#define TK_PRIVATE_BELOW_14 "13"
#define TK_PRIVATE_BELOW_15 "14"
#define TK_PRIVATE_BELOW_16 "15"
#define TK_PRIVATE_BELOW_17 "16"
#define TK_PRIVATE_BELOW_18 "17"
#define TK_PRIVATE_BELOW_19 "18"
#define TK_PRIVATE_BELOW_20 "19"
#define TK_PRIVATE_BELOW_21 "20"
#define TK_PRIVATE_BELOW_22 "21"
#define TK_PRIVATE_BELOW_23 "22"
#define TK_PRIVATE_BELOW_24 "23"
#define TK_PRIVATE_BELOW_25 "24"
#define TK_PRIVATE_BELOW_26 "25"
#define TK_PRIVATE_BELOW_27 "26"
#define TK_PRIVATE_BELOW_28 "27"
#define TK_PRIVATE_BELOW_29 "28"
#define TK_PRIVATE_BELOW_30 "29"
#define TK_PRIVATE_BELOW_31 "30"
#define TK_PRIVATE_BELOW_32 "31"
#define TK_PRIVATE_LAST_TIMER TK_PRIVATE_JOIN(TK_PRIVATE_BELOW_, TK_TIMER_COUNT)

/* A known word expands to two arguments, which moves its unit into second place. */
#define TK_PRIVATE_UNIT_Jiffy ~, TK_UNIT_JIFFY
#define TK_PRIVATE_UNIT_Fps ~, TK_UNIT_HZ
#define TK_PRIVATE_UNIT_kFps ~, TK_UNIT_KHZ
#define TK_PRIVATE_UNIT_Hz ~, TK_UNIT_HZ
#define TK_PRIVATE_UNIT_kHz ~, TK_UNIT_KHZ
#define TK_PRIVATE_UNIT_Sec ~, TK_UNIT_SEC
#define TK_PRIVATE_UNIT_mSec ~, TK_UNIT_MS
#define TK_PRIVATE_UNIT(...) TK_PRIVATE_CAST(int, TK_PRIVATE_SECOND(__VA_ARGS__, 0, ~))

#define TK_PRIVATE_CHECK_NUMBER(number)                                                            \
    TK_PRIVATE_ASSERT(TK_PRIVATE_CAST(uint64_t, TK_PRIVATE_CONSTANT_OR_ZERO(number)) <             \
                          TK_TIMER_COUNT,                                                          \
                      "invalid timer " #number ": must be 0 to " TK_PRIVATE_LAST_TIMER)

#define TK_PRIVATE_CHECK_EVENT(number, probe, word)                                                \
    (TK_PRIVATE_CHECK_NUMBER(number),                                                              \
     TK_PRIVATE_ASSERT(TK_PRIVATE_UNIT(probe) != 0,                                                \
                       "invalid unit of time " word                                                \
                       ": must be Jiffy, Fps, kFps, Hz, kHz, Sec or mSec"))

#define TK_PRIVATE_RATE(n, probe) tk_private_in_unit(TK_PRIVATE_INTEGER(n), TK_PRIVATE_UNIT(probe))
#define TK_PRIVATE_DELAY(n, probe) tk_private_delay(TK_PRIVATE_INTEGER(n), TK_PRIVATE_UNIT(probe))

TK_INLINE tk_duration tk_private_in_unit(int64_t n, int unit) {
    switch (unit) {
    case TK_UNIT_JIFFY:
        return tk_private_jiffies(n);
    case TK_UNIT_MS:
        return tk_private_ms(n);
    case TK_UNIT_SEC:
        return tk_private_sec(n);
    case TK_UNIT_HZ:
        return tk_private_hz(n);
    case TK_UNIT_KHZ:
        return tk_private_khz(n);
    default:
        return tk_private_duration(TK_PRIVATE_NO_UNIT, 0);
    }
}

TK_INLINE tk_duration tk_private_delay(int64_t n, int unit) {
    return n == 0 ? tk_private_duration(0, 0) : tk_private_in_unit(n, unit);
}

#endif
