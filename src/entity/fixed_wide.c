/* Vector arithmetic with 64-bit results. It stands apart so that a small CPU links the 64-bit
 * multiply only for a game that asks for it. */
#include <ticklet/fixed.h>

static int64_t wide_product(tk_fixed a, tk_fixed b) {
    return ((int64_t)a * b + TK_FIXED_ONE / 2) >> 16;
}

int64_t tk_vec_dot_wide(tk_vec a, tk_vec b) {
    return wide_product(a.x, b.x) + wide_product(a.y, b.y);
}
