/* Exact arithmetic on durations. */
#ifndef TICKLET_CORE_BASE_DURATION_H
#define TICKLET_CORE_BASE_DURATION_H

#include "core/state/world_state.h"

/* Whole jiffies, milliseconds and seconds share this denominator, so any mix of them adds up. */
#define TK_DECIMAL_DEN 10

uint32_t tk_gcd(uint32_t a, uint32_t b);

/* Why a duration is invalid, or null. */
const char *tk_duration_fault(tk_duration duration);

/* Refuses an invalid duration. `call` and `what` go into the message. */
bool tk_require_duration(const tk_world *world, tk_duration duration, const char *call,
                         const char *what);

/* The one place that divides. The duration must be valid. */
tk_period tk_period_of_fraction(tk_duration duration);

static inline tk_period tk_period_of(tk_duration duration) {
    if (duration.den <= 1) {
        return (tk_period){duration.num, 0, TK_DECIMAL_DEN};
    }
    return tk_period_of_fraction(duration);
}

/* The jiffies from one due time to the next. `slack` is how far past the exact time the last one
 * was rounded up, over stride->den, and is updated for the next. */
static inline uint32_t tk_period_advance(const tk_period *stride, uint32_t *remainder) {
    if (stride->part <= *remainder) {
        *remainder -= stride->part;
        return stride->whole;
    }
    *remainder += stride->den - stride->part;
    return stride->whole + 1;
}

#endif
