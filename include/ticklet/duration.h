/* Time. The unit is the jiffy, 1/300 s: an NTSC frame is 5 of them and a PAL frame 6. */
#ifndef TICKLET_DURATION_H
#define TICKLET_DURATION_H

#include "base.h"

#define TK_JIFFIES_PER_SECOND 300
#define TK_MAX_JIFFIES 0x7FFFFFFF /* the longest duration, about 82 days */

/* A point in time, in jiffies. It wraps, so subtract two of them before you compare. */
typedef uint32_t tk_time;

/* Exactly num / den jiffies. A zeroed struct is a duration of zero. Make one with the macros
 * below. */
typedef struct tk_duration {
    uint32_t num, den;
} tk_duration;

typedef enum tk_unit {
    TK_UNIT_JIFFY = 1,
    TK_UNIT_MS,
    TK_UNIT_SEC,
    TK_UNIT_HZ,
    TK_UNIT_KHZ
} tk_unit;

#include "private/duration.h"

/* Each takes an integer and evaluates it once; a float does not compile. A frequency means its
 * period. A negative or overlong amount, or a frequency of zero, gives an invalid duration, which
 * every call refuses. */
#define TK_JIFFIES(n) tk_private_jiffies(TK_PRIVATE_INTEGER(n))
#define TK_MS(n) tk_private_ms(TK_PRIVATE_INTEGER(n))
#define TK_SEC(n) tk_private_sec(TK_PRIVATE_INTEGER(n))
#define TK_HZ(n) tk_private_hz(TK_PRIVATE_INTEGER(n))
#define TK_KHZ(n) tk_private_khz(TK_PRIVATE_INTEGER(n))
#define TK_FPS(n) TK_HZ(n)
#define TK_KFPS(n) TK_KHZ(n)
#define TK_HZ_RATIO(cycles, seconds)                                                               \
    tk_duration_of_ratio(TK_PRIVATE_INTEGER(cycles), TK_PRIVATE_INTEGER(seconds))
#define TK_NTSC TK_HZ(60)
#define TK_PAL TK_HZ(50)

/* The same durations as initializers, for static tables. The arguments must be constants. */
#define TK_JIFFIES_INIT(n) TK_PRIVATE_INIT(TK_PRIVATE_INTEGER(n), 1, 1, 1)
#define TK_MS_INIT(n) TK_PRIVATE_MS_INIT(TK_PRIVATE_INTEGER(n))
#define TK_SEC_INIT(n) TK_PRIVATE_INIT(TK_PRIVATE_INTEGER(n), 300, 1, 1)
#define TK_HZ_INIT(n) TK_PRIVATE_INIT(1, 300, TK_PRIVATE_INTEGER(n), 1)
#define TK_KHZ_INIT(n) TK_PRIVATE_INIT(1, 3, TK_PRIVATE_INTEGER(n), 10)
#define TK_FPS_INIT(n) TK_HZ_INIT(n)
#define TK_KFPS_INIT(n) TK_KHZ_INIT(n)
#define TK_HZ_RATIO_INIT(cycles, seconds)                                                          \
    TK_PRIVATE_INIT(TK_PRIVATE_INTEGER(seconds), 300, TK_PRIVATE_INTEGER(cycles), 1)
#define TK_NTSC_INIT TK_JIFFIES_INIT(5)
#define TK_PAL_INIT TK_JIFFIES_INIT(6)

TK_BEGIN_DECLS

/* The macros as functions, for a unit that is known only at run time. */
TK_API tk_duration tk_duration_of(int64_t amount, tk_unit unit);
TK_API tk_duration tk_duration_of_ratio(int64_t cycles, int64_t seconds);

TK_API bool tk_duration_valid(tk_duration duration);

/* Whole jiffies, rounded up. Zero for an invalid duration. */
TK_API uint32_t tk_duration_jiffies(tk_duration duration);

TK_END_DECLS

#endif
