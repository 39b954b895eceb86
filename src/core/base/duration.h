/* Exact arithmetic on durations. */
#ifndef TICKLET_CORE_BASE_DURATION_H
#define TICKLET_CORE_BASE_DURATION_H

#include "field_marks.h"
#include "ref.h"

/* Whole jiffies, milliseconds and seconds share this denominator, so adding them is quick. */
#define TK_DECIMAL_DEN 10

/* A duration of whole + part / den jiffies, ready to be added up without dividing. */
typedef struct tk_period {
    TK_HASHED_SAVED uint32_t whole;
    TK_HASHED_SAVED uint32_t part;
    TK_HASHED_SAVED uint32_t den;
} tk_period;

/* How far a due time was rounded up: part / den of a jiffy. What is timed from that jiffy is
 * shortened by as much, so that a chain of waits adds up exactly. */
typedef struct tk_carry {
    TK_HASHED_SAVED uint32_t part;
    TK_HASHED_SAVED uint32_t den; /* may be zero if the part is */
} tk_carry;

uint32_t tk_gcd(uint32_t a, uint32_t b);

/* Why a duration is invalid, or null. */
const char *tk_duration_fault(tk_duration duration);

/* Divides once, so that advancing the period never has to. The duration must be valid. */
tk_period tk_period_of_fraction(tk_duration duration);

static inline tk_period tk_period_of(tk_duration duration) {
    if (duration.den <= 1) {
        return (tk_period){duration.num, 0, TK_DECIMAL_DEN};
    }
    return tk_period_of_fraction(duration);
}

/* The jiffies from one due time to the next. `remainder` is how far the last due time was rounded
 * up, in units of 1 / period->den. It is updated for the next. */
static inline uint32_t tk_period_advance(const tk_period *period, uint32_t *remainder) {
    if (period->part <= *remainder) {
        *remainder -= period->part;
        return period->whole;
    }
    *remainder += period->den - period->part;
    return period->whole + 1;
}

/* The least n for which n / den is at or above the period's fraction. */
uint32_t tk_part_over(const tk_period *period, uint32_t den);

/* Rewrites the period over a denominator that it shares with the carry, and returns the carry over
 * that. If none is at or below `most`, the carry changes by less than 2 / most. */
uint32_t tk_period_align(tk_period *period, const tk_carry *carry, uint32_t most);

/* tk_period_advance for a carry of any denominator. It leaves the period aligned. */
uint32_t tk_carry_advance(tk_carry *carry, tk_period *period);

#endif
