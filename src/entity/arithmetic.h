/* Arithmetic built from 16-bit multiplies, which are the only fast ones on a small CPU. */
#ifndef TICKLET_ENTITY_ARITHMETIC_H
#define TICKLET_ENTITY_ARITHMETIC_H

#include <ticklet/fixed.h>

#include "core/base/list.h"

TK_INLINE int32_t tk_wrap_add(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

TK_INLINE int32_t tk_wrap_sub(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a - (uint32_t)b);
}

static inline int32_t tk_saturated_add(int32_t a, int32_t b) {
    if (b > 0 ? a > INT32_MAX - b : a < INT32_MIN - b) {
        return b > 0 ? INT32_MAX : INT32_MIN;
    }
    return a + b;
}

TK_INLINE uint32_t tk_magnitude(int32_t value) {
    return value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
}

/* The distance between two numbers, which cannot overflow. */
TK_INLINE uint32_t tk_gap(tk_fixed a, tk_fixed b) {
    return a < b ? (uint32_t)b - (uint32_t)a : (uint32_t)a - (uint32_t)b;
}

TK_INLINE uint32_t tk_mul16(uint16_t a, uint16_t b) {
#ifdef __m68k__
    /* Left to itself, GCC sees through the casts and calls its 32-bit multiply. */
    uint32_t product = a;
    __asm__("mulu.w %1,%0" : "+d"(product) : "d"(b) : "cc");
    return product;
#else
    return (uint32_t)a * b;
#endif
}

TK_INLINE int16_t tk_pixel(tk_fixed value) {
    return (int16_t)((uint32_t)value >> 16);
}

/* The product wraps at 32 bits. */
TK_INLINE uint32_t tk_mul32x16(uint32_t a, uint16_t b) {
    return (tk_mul16((uint16_t)(a >> 16), b) << 16) + tk_mul16((uint16_t)a, b);
}

/* tk_fixed_mul by a number from 0 to just under 1, in half the multiplies. */
TK_INLINE tk_fixed tk_part_of(tk_fixed value, uint16_t part) {
    uint32_t low = (tk_mul16((uint16_t)value, part) + 0x8000U) >> 16;
    uint32_t high = tk_mul16((uint16_t)((uint32_t)value >> 16), part);
    return (tk_fixed)(high + low - (value < 0 ? (uint32_t)part << 16 : 0));
}

/* Returns the quotient, and puts the remainder in `rest`. */
TK_INLINE uint32_t tk_divide16(uint32_t num, uint16_t den, uint16_t *rest) {
#ifdef __m68k__
    /* Each divu leaves its remainder above its quotient, where the next one needs it. */
    uint32_t high = num >> 16;
    if (high < den) {
        high <<= 16;
    } else {
        __asm__("divu.w %1,%0" : "+d"(high) : "d"(den) : "cc");
    }
    uint32_t low = (high & 0xFFFF0000U) | (num & 0xFFFFU);
    __asm__("divu.w %1,%0" : "+d"(low) : "d"(den) : "cc");
    *rest = (uint16_t)(low >> 16);
    return high << 16 | (low & 0xFFFFU);
#else
    *rest = (uint16_t)(num % den);
    return num / den;
#endif
}

/* part / whole in 65536ths, rounded down. The part must be less than the whole. */
uint16_t tk_fraction(uint32_t part, uint32_t whole);

#endif
