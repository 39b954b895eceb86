/* Maths and bits, for scripts. Angles are in degrees. */
#include <ticklet/fixed.h>

#include "vm/host_call.h"

enum {
    MATH_ABS,
    MATH_SIGN,
    MATH_MIN,
    MATH_MAX,
    MATH_CLAMP,
    MATH_INT,
    MATH_FLOOR,
    MATH_CEIL,
    MATH_ROUND,
    MATH_IDENTITY,
    MATH_SQRT,
    MATH_WHOLE_SQRT,
    MATH_SIN,
    MATH_COS,
    MATH_ANGLE,
    MATH_DISTANCE,
    MATH_LERP,
    MATH_POW,
    MATH_AND,
    MATH_OR,
    MATH_XOR,
    MATH_NOT,
    MATH_LEFT,
    MATH_RIGHT
};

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

static int32_t evaluate_math(int32_t function, const int32_t *x) {
    uint32_t bits = (uint32_t)x[0];
    switch (function) {
    case MATH_ABS:
        return (int32_t)(x[0] < 0 ? 0U - bits : bits);
    case MATH_SIGN:
        return (x[0] > 0) - (x[0] < 0);
    case MATH_MIN:
        return x[0] < x[1] ? x[0] : x[1];
    case MATH_MAX:
        return x[0] > x[1] ? x[0] : x[1];
    case MATH_CLAMP:
        return x[0] < x[1] ? x[1] : x[0] > x[2] ? x[2] : x[0];
    case MATH_INT:
        return x[0] / TK_FIXED_ONE;
    case MATH_FLOOR:
        return tk_fixed_floor(x[0]);
    case MATH_CEIL:
        return tk_fixed_floor(x[0]) + ((bits & 0xFFFF) != 0);
    case MATH_ROUND:
        return tk_fixed_round(x[0]);
    case MATH_SQRT:
        return tk_fixed_sqrt(x[0]);
    case MATH_IDENTITY:
        return x[0];
    case MATH_WHOLE_SQRT:
        return root_of_long(x[0]);
    case MATH_SIN:
        return tk_sin(angle_of_degrees(x[0]));
    case MATH_COS:
        return tk_cos(angle_of_degrees(x[0]));
    case MATH_ANGLE:
        return (int32_t)tk_vec_angle(tk_vec_of(x[0], x[1])) * 360;
    case MATH_DISTANCE:
        return tk_vec_distance(tk_vec_of(x[0], x[1]), tk_vec_of(x[2], x[3]));
    case MATH_LERP:
        return tk_fixed_lerp(x[0], x[1], x[2]);
    case MATH_POW:
        return (int32_t)whole_power(bits, x[1]);
    case MATH_AND:
        return x[0] & x[1];
    case MATH_OR:
        return x[0] | x[1];
    case MATH_XOR:
        return x[0] ^ x[1];
    case MATH_NOT:
        return ~x[0];
    default:
        return (uint32_t)x[1] > 31 ? 0
                                   : (int32_t)(function == MATH_LEFT ? bits << x[1] : bits >> x[1]);
    }
}

/* A long and a fixed are both one word, so one C function serves both. The binding's declaration
 * says which each argument is. */
static void script_math(tk_host_call *call) {
    const uint8_t *kinds = call->import->kinds;
    int32_t x[4] = {0};
    for (size_t i = 0; i < call->count && i < 4; i++) {
        x[i] = kinds[i + 1] == TK_VALUE_FIXED ? tk_arg_fixed(call, i) : tk_arg_long(call, i);
    }
    (kinds[0] == TK_VALUE_FIXED ? tk_return_fixed
                                : tk_return_long)(call, evaluate_math(tk_host_tag(call), x));
}

#define BIND_MATH(declaration, function) TK_BIND_FUNCTION_WITH(declaration, script_math, function)

static const tk_binding math_bindings[] = {
    BIND_MATH("Abs(x as long) as long", MATH_ABS),
    BIND_MATH("Abs(x as fixed) as fixed", MATH_ABS),
    BIND_MATH("Sgn(x as long) as long", MATH_SIGN),
    BIND_MATH("Sgn(x as fixed) as long", MATH_SIGN),
    BIND_MATH("Min(a as long, b as long) as long", MATH_MIN),
    BIND_MATH("Min(a as fixed, b as fixed) as fixed", MATH_MIN),
    BIND_MATH("Max(a as long, b as long) as long", MATH_MAX),
    BIND_MATH("Max(a as fixed, b as fixed) as fixed", MATH_MAX),
    BIND_MATH("Clamp(x as long, low as long, high as long) as long", MATH_CLAMP),
    BIND_MATH("Clamp(x as fixed, low as fixed, high as fixed) as fixed", MATH_CLAMP),
    BIND_MATH("Int(x as long) as long", MATH_IDENTITY),
    BIND_MATH("Int(x as fixed) as long", MATH_INT),
    BIND_MATH("Floor(x as long) as long", MATH_IDENTITY),
    BIND_MATH("Floor(x as fixed) as long", MATH_FLOOR),
    BIND_MATH("Ceil(x as long) as long", MATH_IDENTITY),
    BIND_MATH("Ceil(x as fixed) as long", MATH_CEIL),
    BIND_MATH("Round(x as long) as long", MATH_IDENTITY),
    BIND_MATH("Round(x as fixed) as long", MATH_ROUND),
    BIND_MATH("Sqrt(x as fixed) as fixed", MATH_SQRT),
    BIND_MATH("Sqrt(x as long) as fixed", MATH_WHOLE_SQRT),
    BIND_MATH("Sin(degrees as fixed) as fixed", MATH_SIN),
    BIND_MATH("Cos(degrees as fixed) as fixed", MATH_COS),
    BIND_MATH("AngleOf(x as fixed, y as fixed) as fixed", MATH_ANGLE),
    BIND_MATH("Distance(x1 as fixed, y1 as fixed, x2 as fixed, y2 as fixed) as fixed",
              MATH_DISTANCE),
    BIND_MATH("Lerp(a as fixed, b as fixed, amount as fixed) as fixed", MATH_LERP),
    BIND_MATH("Pow(base as long, exponent as long) as long", MATH_POW),
    BIND_MATH("BitAnd(a as long, b as long) as long", MATH_AND),
    BIND_MATH("BitOr(a as long, b as long) as long", MATH_OR),
    BIND_MATH("BitXor(a as long, b as long) as long", MATH_XOR),
    BIND_MATH("BitNot(a as long) as long", MATH_NOT),
    BIND_MATH("ShiftLeft(a as long, count as long) as long", MATH_LEFT),
    BIND_MATH("ShiftRight(a as long, count as long) as long", MATH_RIGHT),
};

const tk_module tk_math_module = TK_MODULE(math_bindings);
