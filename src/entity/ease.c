/* The easing curves of tweens. */
#include "arithmetic.h"

#include <ticklet/tween.h>

#define UNIT TK_FIXED_ONE

/* For two numbers from 0 to 1, of which `a` is below 1. */
TK_INLINE tk_fixed unit_product(tk_fixed a, tk_fixed b) {
    return b >= UNIT ? a : (tk_fixed)((tk_mul16((uint16_t)a, (uint16_t)b) + 0x8000U) >> 16);
}

/* 2^(10t - 10): a cubic for the fraction of the power, then a shift. */
static tk_fixed steep_growth(tk_fixed t) {
    tk_fixed power = 10 * t;
    tk_fixed part = power & 0xFFFF;
    tk_fixed rise =
        unit_product(part, 45584 + unit_product(part, 14823 + unit_product(part, 5121)));
    return (UNIT + rise) >> (10 - (power >> 16));
}

/* A ball that falls from 0 to 1, and bounces three times. */
static tk_fixed bouncing(tk_fixed t) {
    static const struct {
        tk_fixed end, top, height;
    } arcs[] = {{UNIT, 0, 0},
                {2 * UNIT, 3 * UNIT / 2, 3 * UNIT / 4},
                {5 * UNIT / 2, 9 * UNIT / 4, 15 * UNIT / 16},
                {3 * UNIT, 21 * UNIT / 8, 63 * UNIT / 64}};
    tk_fixed time = 11 * t / 4;
    size_t arc = 0;
    while (time >= arcs[arc].end) {
        arc++;
    }
    time -= arcs[arc].top;
    return arcs[arc].height + tk_fixed_mul(time, time);
}

static TK_NOT_INLINE tk_fixed eased_in_slow_path(tk_ease family, tk_fixed t) {
    const tk_fixed overshoot = TK_FIXED_RATIO(170158, 100000); /* by a tenth */
    tk_fixed square = unit_product(t, t);
    switch (family) {
    case TK_EASE_IN_CUBIC:
        return unit_product(t, square);
    case TK_EASE_IN_QUART:
        return unit_product(square, square);
    case TK_EASE_IN_EXPO:
        return steep_growth(t);
    case TK_EASE_IN_CIRC:
        return UNIT - tk_fixed_sqrt(UNIT - square);
    case TK_EASE_IN_BACK:
        return tk_fixed_mul(square, tk_fixed_mul(overshoot + UNIT, t) - overshoot);
    case TK_EASE_IN_ELASTIC: /* three and a third swings */
        return tk_fixed_mul(steep_growth(t),
                            tk_cos((tk_angle)tk_fixed_mul(UNIT - t, TK_FIXED_RATIO(10, 3))));
    default:
        return UNIT - bouncing(UNIT - t);
    }
}

/* The "in" form of each family, for 0 <= t < 1. The two commonest come first. */
TK_INLINE tk_fixed eased_in(tk_ease family, tk_fixed t) {
    if (family == TK_EASE_IN_QUAD) {
        return unit_product(t, t);
    }
    return family == TK_EASE_IN_SINE ? UNIT - tk_cos((tk_angle)(t >> 2))
                                     : eased_in_slow_path(family, t);
}

tk_fixed tk_ease_at(tk_ease ease, tk_fixed progress) {
    if (progress <= 0 || progress >= UNIT) {
        return progress <= 0 ? 0 : UNIT;
    }
    if (ease == TK_EASE_LINEAR || (unsigned)ease > TK_EASE_IN_OUT_BOUNCE) {
        return progress;
    }
    unsigned form = (unsigned)ease - TK_EASE_IN_QUAD;
    while (form >= 3) {
        form -= 3;
    }
    tk_ease family = (tk_ease)((unsigned)ease - form);
    if (form == 0) {
        return eased_in(family, progress);
    }
    if (form == 1) {
        return UNIT - eased_in(family, UNIT - progress);
    }
    if (progress == UNIT / 2) {
        return progress;
    }
    return progress < UNIT / 2 ? eased_in(family, 2 * progress) / 2
                               : UNIT - eased_in(family, 2 * (UNIT - progress)) / 2;
}
