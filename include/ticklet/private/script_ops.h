/* Private: what a script's operations mean. The interpreter and native code both use these, so they
 * cannot disagree. The compiler folds constants with them too. */
#ifndef TICKLET_PRIVATE_SCRIPT_OPS_H
#define TICKLET_PRIVATE_SCRIPT_OPS_H
#ifndef __cplusplus

#include "../fixed.h"
#include "script_state.h"

/* A long routine would pass the C compiler's limits on inlining. But where it does not optimize,
 * each inlined call takes stack of its own. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define TK_PRIVATE_OP TK_INLINE
#elif TK_PRIVATE_GNU
#define TK_PRIVATE_OP static inline __attribute__((unused))
#else
#define TK_PRIVATE_OP static inline
#endif

#if TK_PRIVATE_GNU
#define TK_PRIVATE_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define TK_PRIVATE_RARELY(condition) (condition)
#endif

/* The fuel that a call of a routine uses, and two of the amounts in src/vm/work.h. */
#define TK_PRIVATE_CALL_FUEL 2
#define TK_PRIVATE_CALL_WORK 8
#define TK_PRIVATE_BYTES_READ_PER_WORK 2

TK_PRIVATE_OP tk_private_object *tk_private_object_at(const tk_private_run *run, uint32_t ref) {
#if TK_SMALL
    return (tk_private_object *)(void *)(run->world + (int16_t)ref);
#else
    return (tk_private_object *)(void *)(run->world + ref);
#endif
}

/* Whether a reference is to a block, and so has a count. */
TK_PRIVATE_OP bool tk_private_is_counted(uint32_t ref) {
    return ref != 0 && !(ref & 1);
}

/* The divisor must not be zero. The lowest long divided by -1 wraps to itself. */
TK_PRIVATE_OP int32_t tk_private_quotient(int32_t left, int32_t right) {
    return right == -1 ? (int32_t)(0U - (uint32_t)left) : left / right;
}

TK_PRIVATE_OP int32_t tk_private_remainder(int32_t left, int32_t right) {
    return right == -1 ? 0 : left % right;
}

TK_PRIVATE_OP bool tk_private_fits_fixed(int32_t number) {
    return number >= -32768 && number <= 32767;
}

/* tk_fixed_mul, in one multiply where the CPU has a wide one. */
TK_PRIVATE_OP tk_fixed tk_private_fixed_product(tk_fixed a, tk_fixed b) {
#if TK_BARE_METAL
    return tk_fixed_mul(a, b);
#else
    return (tk_fixed)(uint32_t)((uint64_t)((int64_t)a * b + TK_FIXED_ONE / 2) >> 16);
#endif
}

/* Whether a `for` has no turns. */
TK_PRIVATE_OP bool tk_private_for_is_empty(int32_t first, int32_t last, int32_t step) {
    return step > 0 ? first > last : first < last;
}

/* Whether a `for` has another turn. It compares distances, so that a counter near the end of a
 * long's range cannot wrap and go on. */
TK_PRIVATE_OP bool tk_private_for_goes_on(int32_t counter, int32_t last, int32_t step) {
    uint32_t left = (uint32_t)last - (uint32_t)counter;
    return step > 0 ? counter < last && left >= (uint32_t)step
                    : counter > last && 0U - left >= 0U - (uint32_t)step;
}

/* The quick functions of tk_math_module. A long and a fixed are both one word, so many serve both.
 */

TK_PRIVATE_OP int32_t tk_private_math_abs(int32_t x) {
    return (int32_t)(x < 0 ? 0U - (uint32_t)x : (uint32_t)x);
}

TK_PRIVATE_OP int32_t tk_private_math_sign(int32_t x) {
    return (x > 0) - (x < 0);
}

TK_PRIVATE_OP int32_t tk_private_math_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

TK_PRIVATE_OP int32_t tk_private_math_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

TK_PRIVATE_OP int32_t tk_private_math_clamp(int32_t x, int32_t low, int32_t high) {
    return x < low ? low : x > high ? high : x;
}

TK_PRIVATE_OP int32_t tk_private_math_identity(int32_t x) {
    return x;
}

TK_PRIVATE_OP int32_t tk_private_math_truncate(tk_fixed x) {
    return x / TK_FIXED_ONE;
}

TK_PRIVATE_OP int32_t tk_private_math_floor(tk_fixed x) {
    return tk_fixed_floor(x);
}

TK_PRIVATE_OP int32_t tk_private_math_ceil(tk_fixed x) {
    return tk_fixed_floor(x) + (((uint32_t)x & 0xFFFF) != 0);
}

TK_PRIVATE_OP int32_t tk_private_math_round(tk_fixed x) {
    return tk_fixed_round(x);
}

TK_PRIVATE_OP int32_t tk_private_math_bit_and(int32_t a, int32_t b) {
    return a & b;
}

TK_PRIVATE_OP int32_t tk_private_math_bit_or(int32_t a, int32_t b) {
    return a | b;
}

TK_PRIVATE_OP int32_t tk_private_math_bit_xor(int32_t a, int32_t b) {
    return a ^ b;
}

TK_PRIVATE_OP int32_t tk_private_math_bit_not(int32_t a) {
    return ~a;
}

TK_PRIVATE_OP int32_t tk_private_math_shift_left(int32_t a, int32_t count) {
    return (uint32_t)count > 31 ? 0 : (int32_t)((uint32_t)a << count);
}

TK_PRIVATE_OP int32_t tk_private_math_shift_right(int32_t a, int32_t count) {
    return (uint32_t)count > 31 ? 0 : (int32_t)((uint32_t)a >> count);
}

/* The common cases of Len, Asc and Mid, with their work counted. In any other case they change
 * nothing and return false, and the binding's function must be called. */

TK_PRIVATE_OP bool tk_private_spend(const tk_private_run *run, uint32_t bytes_read) {
    int64_t left =
        *run->work - (TK_PRIVATE_CALL_WORK + bytes_read / TK_PRIVATE_BYTES_READ_PER_WORK);
    if (TK_PRIVATE_RARELY(left < 0)) {
        return false;
    }
    *run->work = left;
    return true;
}

TK_PRIVATE_OP bool tk_private_is_ascii(const tk_private_run *run, uint32_t text) {
    return tk_private_is_counted(text) && tk_private_object_at(run, text)->type == TK_PRIVATE_ASCII;
}

TK_PRIVATE_OP uint8_t *tk_private_short_bytes(const tk_private_run *run, uint32_t text) {
    return (uint8_t *)(tk_private_object_at(run, text) + 1);
}

/* A string with a block is never empty. */
TK_PRIVATE_OP bool tk_private_is_within(const tk_private_run *run, uint32_t text, uint32_t bytes) {
    return tk_private_is_counted(text) && tk_private_object_at(run, text)->length <= bytes;
}

TK_PRIVATE_OP bool tk_private_text_len(const tk_private_run *run, uint32_t *result, uint32_t text) {
    if (!tk_private_is_ascii(run, text) ||
        !tk_private_spend(run, tk_private_object_at(run, text)->length)) {
        return false;
    }
    *result = tk_private_object_at(run, text)->length;
    return true;
}

TK_PRIVATE_OP bool tk_private_text_asc(const tk_private_run *run, uint32_t *result, uint32_t text) {
    if (TK_PRIVATE_RARELY(!tk_private_is_within(run, text, 1) || !tk_private_spend(run, 0))) {
        return false;
    }
    *result = *tk_private_short_bytes(run, text);
    return true;
}

/* In a loop over characters, the register for the result still holds the last one. If nothing else
 * refers to that tiny string, the next character is written over it. */
TK_PRIVATE_OP bool tk_private_text_mid(const tk_private_run *run, uint32_t result, uint32_t text,
                                       uint32_t first, uint32_t count) {
    if (TK_PRIVATE_RARELY(count != 1 || !tk_private_is_ascii(run, text) ||
                          first - 1 >= tk_private_object_at(run, text)->length ||
                          !tk_private_is_within(run, result, 8) ||
                          tk_private_object_at(run, result)->ref_count != 1 ||
                          !tk_private_spend(run, first - 1))) {
        return false;
    }
    /* The zero is stored with it, since after a store of a byte the C compiler must read everything
     * again. */
    const union {
        uint8_t bytes[2];
        uint16_t both;
    } first_byte = {{1, 0}};
    *(uint16_t *)(void *)tk_private_short_bytes(run, result) =
        (uint16_t)(tk_private_short_bytes(run, text)[first - 1] * first_byte.both);
    tk_private_object_at(run, result)->length = 1;
    return true;
}

#endif
#endif
