/* Fixed-point and vector arithmetic. It uses no 64-bit numbers, so that every CPU runs the code
 * that the tests run. */
#include "arithmetic.h"
#include "core/base/assertion.h"

tk_fixed tk_fixed_mul(tk_fixed a, tk_fixed b) {
    uint16_t a_low = (uint16_t)a;
    uint16_t b_low = (uint16_t)b;
    uint16_t a_high = (uint16_t)((uint32_t)a >> 16);
    uint16_t b_high = (uint16_t)((uint32_t)b >> 16);
    /* The unsigned product, less what a negative factor adds to it. */
    uint32_t top = tk_mul16(a_high, b_high) - (a < 0 ? b_low : 0U) - (b < 0 ? a_low : 0U);
    return (tk_fixed)((top << 16) + tk_mul16(a_high, b_low) + tk_mul16(a_low, b_high) +
                      ((tk_mul16(a_low, b_low) + 0x8000U) >> 16));
}

/* Quicker for a factor from 0 to just under 1, such as a tween's progress. */
TK_INLINE tk_fixed scaled_by(tk_fixed value, tk_fixed factor) {
    return (uint32_t)factor < TK_FIXED_ONE ? tk_part_of(value, (uint16_t)factor)
                                           : tk_fixed_mul(value, factor);
}

uint16_t tk_fraction(uint32_t part, uint32_t whole) {
    TK_ASSERT(part < whole);
    if (whole <= 0xFFFF) {
        uint16_t rest = 0;
        return (uint16_t)tk_divide16(part << 16, (uint16_t)whole, &rest);
    }
    /* One digit of a long division. With the divisor's top bit set, its high half alone gives a
     * guess that is at most two too great. */
    for (; whole < 0x10000000U; whole <<= 4) {
        part <<= 4;
    }
    for (; whole < 0x80000000U; whole += whole) {
        part += part;
    }
    uint16_t high = (uint16_t)(whole >> 16);
    uint16_t unused = 0;
    uint16_t quotient = (uint16_t)(part >> 16 < high ? tk_divide16(part, high, &unused) : 0xFFFF);
    uint32_t rest = part - tk_mul16(quotient, high);
    while (rest <= 0xFFFF && tk_mul16(quotient, (uint16_t)whole) > rest << 16) {
        quotient--;
        rest += high;
    }
    return quotient;
}

tk_fixed tk_fixed_div(tk_fixed a, tk_fixed b) {
    bool negative = (a < 0) != (b < 0);
    uint32_t num = tk_magnitude(a);
    uint32_t den = tk_magnitude(b);
    if (num >> 15 >= den) {
        return !a ? 0 : negative ? TK_FIXED_MIN : TK_FIXED_MAX;
    }
    tk_fixed quotient = (tk_fixed)(num / den << 16 | tk_fraction(num % den, den));
    return negative ? -quotient : quotient;
}

/* The root of value * 4^extra_bits, rounded down. */
static uint32_t square_root(uint32_t value, int extra_bits) {
    uint32_t root = 0;
    uint32_t rest = 0;
    for (int bit = 0; bit < 16 + extra_bits; bit++) {
        rest = rest << 2 | value >> 30;
        value <<= 2;
        root <<= 1;
        if (rest > 2 * root) {
            rest -= 2 * root + 1;
            root++;
        }
    }
    return root;
}

tk_fixed tk_fixed_sqrt(tk_fixed value) {
    return value > 0 ? (tk_fixed)square_root((uint32_t)value, 8) : 0;
}

tk_fixed tk_fixed_lerp(tk_fixed from, tk_fixed to, tk_fixed amount) {
    tk_fixed span = tk_wrap_sub(to, from);
    uint32_t result = (uint32_t)from + (uint32_t)scaled_by(span, amount);
    if ((span < 0) != (to < from)) { /* the span wrapped, and is out by 2^32 */
        result += (span < 0 ? (uint32_t)amount : 0U - (uint32_t)amount) << 16;
    }
    return (tk_fixed)result;
}

static tk_fixed hypotenuse(uint32_t x, uint32_t y) {
    uint32_t length = x | y;
    if (x && y) {
        int shift = 0;
        while (length >> shift > 0x7FFF) {
            shift++;
        }
        uint32_t half = shift ? 1U << (shift - 1) : 0;
        uint16_t a = (uint16_t)((x >> shift) + ((x & half) != 0));
        uint16_t b = (uint16_t)((y >> shift) + ((y & half) != 0));
        uint32_t root = (square_root(tk_mul16(a, a) + tk_mul16(b, b), 1) + 1) >> 1;
        length = root > (uint32_t)TK_FIXED_MAX >> shift ? TK_FIXED_MAX : root << shift;
    }
    return length > TK_FIXED_MAX ? TK_FIXED_MAX : (tk_fixed)length;
}

tk_fixed tk_vec_length(tk_vec vec) {
    return hypotenuse(tk_magnitude(vec.x), tk_magnitude(vec.y));
}

tk_fixed tk_vec_distance(tk_vec a, tk_vec b) {
    return hypotenuse(tk_gap(a.x, b.x), tk_gap(a.y, b.y));
}

tk_vec tk_vec_scale(tk_vec vec, tk_fixed factor) {
    return (tk_vec){scaled_by(vec.x, factor), scaled_by(vec.y, factor)};
}

tk_fixed tk_vec_dot(tk_vec a, tk_vec b) {
    return tk_wrap_add(tk_fixed_mul(a.x, b.x), tk_fixed_mul(a.y, b.y));
}

tk_vec tk_vec_lerp(tk_vec from, tk_vec to, tk_fixed amount) {
    return (tk_vec){tk_fixed_lerp(from.x, to.x, amount), tk_fixed_lerp(from.y, to.y, amount)};
}
