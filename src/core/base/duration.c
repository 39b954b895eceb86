/* Checks durations, and converts them to jiffies and periods. */
#include "duration.h"

uint32_t tk_gcd(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

const char *tk_duration_fault(tk_duration duration) {
    static const char too_long[] = "it is too long; the most is 2147483647 jiffies";
    if (duration.den == 0) {
        switch (duration.num) {
        case 0:
            return NULL;
        case TK_PRIVATE_NEGATIVE:
            return "it is negative";
        case TK_PRIVATE_TOO_LONG:
            return too_long;
        case TK_PRIVATE_NO_FREQUENCY:
            return "the frequency is zero";
        case TK_PRIVATE_TOO_FINE:
            return "its fraction needs more than 32 bits";
        default:
            return "it needs a unit, such as TK_MS";
        }
    }
    bool over = duration.num > TK_MAX_JIFFIES &&
                (duration.den == 1 || (duration.den == 2 && duration.num == 0xFFFFFFFFU));
    return over ? too_long : NULL;
}

static void reduce_fraction(tk_period *period) {
    uint32_t factor = tk_gcd(period->den, period->part);
    period->part /= factor;
    period->den /= factor;
}

tk_period tk_period_of_fraction(tk_duration duration) {
    TK_ASSERT(duration.den != 0);
    tk_period period = {duration.num / duration.den, duration.num % duration.den, duration.den};
    if (period.den == TK_DECIMAL_DEN) {
        return period;
    }
    reduce_fraction(&period);
    if (period.den == 1 || period.den == 2 || period.den == 5) {
        period.part *= TK_DECIMAL_DEN / period.den;
        period.den = TK_DECIMAL_DEN;
    }
    return period;
}

/* It works bit by bit, so that it needs no 64-bit arithmetic, which small CPUs have only as a large
 * library. */
uint32_t tk_part_over(const tk_period *period, uint32_t den) {
    uint32_t quotient = 0;
    uint32_t rest = 0;
    for (uint32_t bit = 0x80000000U; bit; bit >>= 1) {
        bool carry = rest >= period->den - rest;
        rest = carry ? rest - (period->den - rest) : 2 * rest;
        quotient = 2 * quotient + carry;
        if (den & bit) {
            carry = rest >= period->den - period->part;
            rest = carry ? rest - (period->den - period->part) : rest + period->part;
            quotient += carry;
        }
    }
    return quotient + (rest != 0);
}

uint32_t tk_period_align(tk_period *period, const tk_carry *carry, uint32_t most) {
    if (!carry->part || carry->part >= carry->den) { /* the second only in a damaged save */
        return 0;
    }
    if (carry->den == period->den || (!period->part && carry->den <= most)) {
        period->den = carry->den;
        return carry->part;
    }
    tk_period carried = {0, carry->part, carry->den};
    reduce_fraction(&carried);
    reduce_fraction(period);
    uint32_t scale = carried.den / tk_gcd(carried.den, period->den);
    scale = scale < most / period->den ? scale : most / period->den;
    period->part *= scale;
    period->den *= scale;
    /* Rounding the carry up keeps a sum that is a whole number of jiffies in its own jiffy. */
    uint32_t part = tk_part_over(&carried, period->den);
    return part < period->den ? part : part - 1;
}

uint32_t tk_carry_advance(tk_carry *carry, tk_period *period) {
    carry->part = tk_period_align(period, carry, 0xFFFFFFFFU);
    carry->den = period->den;
    return tk_period_advance(period, &carry->part);
}

bool tk_duration_valid(tk_duration duration) {
    return !tk_duration_fault(duration);
}

uint32_t tk_duration_jiffies(tk_duration duration) {
    if (tk_duration_fault(duration)) {
        return 0;
    }
    if (duration.den <= 1) {
        return duration.num;
    }
    return duration.num / duration.den + (duration.num % duration.den != 0);
}

/* The duration a * scale / b, in lowest terms. */
static tk_duration reduced(uint64_t a, uint32_t scale, uint64_t b) {
    uint64_t factor = a;
    for (uint64_t other = b; other;) {
        uint64_t rest = factor % other;
        factor = other;
        other = rest;
    }
    a /= factor;
    b /= factor;
    uint32_t scale_factor = tk_gcd(scale, (uint32_t)(b % scale));
    scale /= scale_factor;
    b /= scale_factor;
    if (a / b > TK_MAX_JIFFIES / scale) {
        return (tk_duration){TK_PRIVATE_TOO_LONG, 0};
    }
    if (a > 0xFFFFFFFFU / scale || b > 0xFFFFFFFFU) {
        return (tk_duration){TK_PRIVATE_TOO_FINE, 0};
    }
    return (tk_duration){(uint32_t)a * scale, (uint32_t)b};
}

tk_duration tk_private_long_ms(int64_t n) {
    return reduced((uint64_t)n, 3, 10);
}

tk_duration tk_duration_of_ratio(int64_t cycles, int64_t seconds) {
    if (cycles < 0 || seconds < 0) {
        return (tk_duration){TK_PRIVATE_NEGATIVE, 0};
    }
    if (cycles == 0) {
        return (tk_duration){TK_PRIVATE_NO_FREQUENCY, 0};
    }
    return reduced((uint64_t)seconds, TK_JIFFIES_PER_SECOND, (uint64_t)cycles);
}

tk_duration tk_duration_of(int64_t amount, tk_unit unit) {
    return tk_private_in_unit(amount, (int)unit);
}
