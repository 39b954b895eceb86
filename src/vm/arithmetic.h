/* Arithmetic that the compiler does on constants exactly as the VM does at run time. */
#ifndef TICKLET_VM_ARITHMETIC_H
#define TICKLET_VM_ARITHMETIC_H

#include <ticklet/private/script_ops.h>

#include "bytecode.h"
#include "core/base/assertion.h"

static inline int32_t tk_long_quotient(int32_t left, int32_t right) {
    TK_ASSERT(right != 0);
    return tk_private_quotient(left, right);
}

static inline int32_t tk_long_remainder(int32_t left, int32_t right) {
    TK_ASSERT(right != 0);
    return tk_private_remainder(left, right);
}

static inline bool tk_fits_fixed(int32_t number) {
    return tk_private_fits_fixed(number);
}

/* `unit` is the last operand of DURATION. A fixed amount is rounded to the nearest thousandth, so
 * that 0.1 is exact. */
tk_duration tk_script_duration(int32_t amount, unsigned unit);

#endif
