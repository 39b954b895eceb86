/* Maths and bits, for scripts. Angles are in degrees. */
#include <ticklet/fixed.h>

#include "vm/host_call.h"
#include "vm/inline_built_ins.h"

static tk_angle angle_of_degrees(tk_fixed degrees) {
    int32_t within = degrees % TK_FIXED(360);
    return (tk_angle)((within + (within < 0 ? TK_FIXED(360) : 0) + 180) / 360);
}

static uint32_t whole_power(uint32_t base, int32_t exponent) {
    if (exponent < 0) { /* a fraction, which truncates to zero unless the base is 1 or -1 */
        return base == 1 || base == UINT32_MAX ? exponent % 2 ? base : 1 : 0;
    }
    uint32_t result = 1;
    for (; exponent > 0; exponent >>= 1, base *= base) {
        result *= exponent & 1 ? base : 1;
    }
    return result;
}

/* A long may not fit in a fixed. It is divided by 4 until it does, and the root is then doubled as
 * many times. */
static tk_fixed root_of_long(int32_t number) {
    unsigned halvings = 0;
    while (number > TK_FIXED_MAX >> (16 - 2 * halvings)) {
        halvings++;
    }
    tk_fixed root = number > 0 ? tk_fixed_sqrt(number << (16 - 2 * halvings)) : 0;
    return root > TK_FIXED_MAX >> halvings ? TK_FIXED_MAX : root << halvings;
}

#define MATH_ARGUMENT(n) x[n]
#define MATH_CASE(name, arguments)                                                                 \
    case TK_BUILT_IN_##name:                                                                       \
        return tk_private_math_##name(TK_ARGUMENTS_##arguments(MATH_ARGUMENT));

static int32_t evaluate_math(int32_t built_in, const int32_t *x) {
    switch (built_in) {
        TK_INLINE_MATHS(MATH_CASE)
    default:
        return 0;
    }
}

/* For the rare call that is not run inline, such as the debugger's. A long and a fixed are both one
 * word, so one C function serves both. The binding's declaration says which each argument is. */
static void script_math(tk_host_call *call) {
    const uint8_t *kinds = call->kinds;
    int32_t x[3] = {0};
    for (size_t i = 0; i < call->count && i < 3; i++) {
        x[i] = kinds[i + 1] == TK_VALUE_FIXED ? tk_arg_fixed(call, i) : tk_arg_long(call, i);
    }
    (kinds[0] == TK_VALUE_FIXED ? tk_return_fixed
                                : tk_return_long)(call, evaluate_math(tk_host_tag(call), x));
}

static void script_sqrt(tk_host_call *call) {
    tk_return_fixed(call, tk_fixed_sqrt(tk_arg_fixed(call, 0)));
}

static void script_whole_sqrt(tk_host_call *call) {
    tk_return_fixed(call, root_of_long(tk_arg_long(call, 0)));
}

static void script_sin(tk_host_call *call) {
    tk_return_fixed(call, tk_sin(angle_of_degrees(tk_arg_fixed(call, 0))));
}

static void script_cos(tk_host_call *call) {
    tk_return_fixed(call, tk_cos(angle_of_degrees(tk_arg_fixed(call, 0))));
}

static tk_vec pair_of_arguments(tk_host_call *call, size_t first) {
    tk_fixed x = tk_arg_fixed(call, first);
    return tk_vec_of(x, tk_arg_fixed(call, first + 1));
}

static void script_angle_of(tk_host_call *call) {
    tk_return_fixed(call, (int32_t)tk_vec_angle(pair_of_arguments(call, 0)) * 360);
}

static void script_point_distance(tk_host_call *call) {
    tk_vec from = pair_of_arguments(call, 0);
    tk_return_fixed(call, tk_vec_distance(from, pair_of_arguments(call, 2)));
}

static void script_lerp(tk_host_call *call) {
    tk_vec ends = pair_of_arguments(call, 0);
    tk_return_fixed(call, tk_fixed_lerp(ends.x, ends.y, tk_arg_fixed(call, 2)));
}

static void script_pow(tk_host_call *call) {
    uint32_t base = (uint32_t)tk_arg_long(call, 0);
    tk_return_long(call, (int32_t)whole_power(base, tk_arg_long(call, 1)));
}

#define BIND_MATH(declaration, name) TK_BIND_INLINE(declaration, script_math, name)

static const tk_binding math_bindings[] = {
    BIND_MATH("Abs(x as long) as long", abs),
    BIND_MATH("Abs(x as fixed) as fixed", abs),
    BIND_MATH("Sgn(x as long) as long", sign),
    BIND_MATH("Sgn(x as fixed) as long", sign),
    BIND_MATH("Min(a as long, b as long) as long", min),
    BIND_MATH("Min(a as fixed, b as fixed) as fixed", min),
    BIND_MATH("Max(a as long, b as long) as long", max),
    BIND_MATH("Max(a as fixed, b as fixed) as fixed", max),
    BIND_MATH("Clamp(x as long, low as long, high as long) as long", clamp),
    BIND_MATH("Clamp(x as fixed, low as fixed, high as fixed) as fixed", clamp),
    BIND_MATH("Int(x as long) as long", identity),
    BIND_MATH("Int(x as fixed) as long", truncate),
    BIND_MATH("Floor(x as long) as long", identity),
    BIND_MATH("Floor(x as fixed) as long", floor),
    BIND_MATH("Ceil(x as long) as long", identity),
    BIND_MATH("Ceil(x as fixed) as long", ceil),
    BIND_MATH("Round(x as long) as long", identity),
    BIND_MATH("Round(x as fixed) as long", round),
    TK_BIND_FUNCTION("Sqrt(x as fixed) as fixed", script_sqrt),
    TK_BIND_FUNCTION("Sqrt(x as long) as fixed", script_whole_sqrt),
    TK_BIND_FUNCTION("Sin(degrees as fixed) as fixed", script_sin),
    TK_BIND_FUNCTION("Cos(degrees as fixed) as fixed", script_cos),
    TK_BIND_FUNCTION("AngleOf(x as fixed, y as fixed) as fixed", script_angle_of),
    TK_BIND_FUNCTION("Distance(x1 as fixed, y1 as fixed, x2 as fixed, y2 as fixed) as fixed",
                     script_point_distance),
    TK_BIND_FUNCTION("Lerp(a as fixed, b as fixed, amount as fixed) as fixed", script_lerp),
    TK_BIND_FUNCTION("Pow(base as long, exponent as long) as long", script_pow),
    BIND_MATH("BitAnd(a as long, b as long) as long", bit_and),
    BIND_MATH("BitOr(a as long, b as long) as long", bit_or),
    BIND_MATH("BitXor(a as long, b as long) as long", bit_xor),
    BIND_MATH("BitNot(a as long) as long", bit_not),
    BIND_MATH("ShiftLeft(a as long, count as long) as long", shift_left),
    BIND_MATH("ShiftRight(a as long, count as long) as long", shift_right),
};

const tk_module tk_math_module = TK_MODULE(math_bindings);
