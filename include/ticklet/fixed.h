/* Fixed-point numbers, vectors and angles. Every result is the same on every CPU. */
#ifndef TICKLET_FIXED_H
#define TICKLET_FIXED_H

#include "base.h"

/* 16.16: from -32768 to just under 32768. Add, subtract and compare them as integers. */
typedef int32_t tk_fixed;

/* On a screen x grows to the right, and y downward. */
typedef struct tk_vec {
    tk_fixed x, y;
} tk_vec;

/* 65536 to a turn, so it wraps by itself. Zero points along x, and a quarter turn along y. */
typedef uint16_t tk_angle;

#define TK_FIXED_ONE 65536
#define TK_FIXED_MAX 0x7FFFFFFF
#define TK_FIXED_MIN (-TK_FIXED_MAX - 1)

/* These take integers, and give constants for constants. A float does not compile. */
#define TK_FIXED(n) TK_PRIVATE_CAST(tk_fixed, TK_PRIVATE_CAST(uint32_t, (n) | 0) << 16)
#define TK_FIXED_RATIO(num, den)                                                                   \
    TK_PRIVATE_CAST(tk_fixed, TK_PRIVATE_CAST(int64_t, (num) | 0) * TK_FIXED_ONE / ((den) | 0))
#define TK_DEGREES(n) TK_PRIVATE_CAST(tk_angle, TK_PRIVATE_CAST(int32_t, (n) % 360) * 8192 / 45)

/* A vector from whole numbers, and the same as an initializer for static tables. */
#define TK_VEC(x, y) tk_vec_of(TK_FIXED(x), TK_FIXED(y))
#define TK_VEC_INIT(x, y)                                                                          \
    { TK_FIXED(x), TK_FIXED(y) }

TK_INLINE int32_t tk_fixed_floor(tk_fixed value) {
    return value >> 16;
}

/* Halves round up. */
TK_INLINE int32_t tk_fixed_round(tk_fixed value) {
    return ((value >> 15) + 1) >> 1;
}

TK_INLINE tk_vec tk_vec_of(tk_fixed x, tk_fixed y) {
    tk_vec vec = {x, y};
    return vec;
}

#define TK_PRIVATE_WRAP(a, op, b)                                                                  \
    TK_PRIVATE_CAST(tk_fixed, TK_PRIVATE_CAST(uint32_t, a) op TK_PRIVATE_CAST(uint32_t, b))

/* These two wrap on overflow. */
TK_INLINE tk_vec tk_vec_add(tk_vec a, tk_vec b) {
    return tk_vec_of(TK_PRIVATE_WRAP(a.x, +, b.x), TK_PRIVATE_WRAP(a.y, +, b.y));
}

TK_INLINE tk_vec tk_vec_sub(tk_vec a, tk_vec b) {
    return tk_vec_of(TK_PRIVATE_WRAP(a.x, -, b.x), TK_PRIVATE_WRAP(a.y, -, b.y));
}

TK_BEGIN_DECLS

/* Multiplies, rounding to the nearest. Wraps if the product passes 32768 either way, as the square
 * of 182 does. */
TK_API tk_fixed tk_fixed_mul(tk_fixed a, tk_fixed b);

/* Rounds toward zero. A quotient out of range, or x / 0, gives the nearer limit. 0 / 0 is 0. */
TK_API tk_fixed tk_fixed_div(tk_fixed a, tk_fixed b);

/* Rounds down. Zero for a negative number. */
TK_API tk_fixed tk_fixed_sqrt(tk_fixed value);

/* Interpolates: returns `from` when `amount` is 0, and `to` when it is TK_FIXED_ONE. Outside that
 * range it extrapolates, and wraps if the result passes 32768 either way. */
TK_API tk_fixed tk_fixed_lerp(tk_fixed from, tk_fixed to, tk_fixed amount);

/* Accurate to 2/65536, and exact at quarter turns. */
TK_API tk_fixed tk_sin(tk_angle angle);
TK_API tk_fixed tk_cos(tk_angle angle);

/* The direction of a vector, or from one point to another. Accurate to 2/65536 of a turn, and exact
 * at eighths of a turn. Zero where there is no direction. */
TK_API tk_angle tk_vec_angle(tk_vec vec);
TK_API tk_angle tk_angle_to(tk_vec from, tk_vec to);

/* Returns `from` turned toward `to` the shorter way round, by no more than `most`. */
TK_API tk_angle tk_angle_approach(tk_angle from, tk_angle to, tk_angle most);

/* Accurate to one part in 10,000 plus 1/65536, and exact along an axis. The result is at most
 * TK_FIXED_MAX. */
TK_API tk_fixed tk_vec_length(tk_vec vec);
TK_API tk_fixed tk_vec_distance(tk_vec a, tk_vec b);

/* Wraps if a part of the result passes 32768 either way. */
TK_API tk_vec tk_vec_scale(tk_vec vec, tk_fixed factor);

/* Wraps if the result passes 32768 either way, as it can for two vectors longer than 181. For
 * distances in pixels, use tk_vec_dot_wide. */
TK_API tk_fixed tk_vec_dot(tk_vec a, tk_vec b);

/* The dot product in 65536ths, like a tk_fixed, but in 64 bits. It never wraps. */
TK_API int64_t tk_vec_dot_wide(tk_vec a, tk_vec b);

/* Each wraps only if a part of its result passes 32768 either way. */
TK_API tk_vec tk_vec_lerp(tk_vec from, tk_vec to, tk_fixed amount);
TK_API tk_vec tk_vec_rotate(tk_vec vec, tk_angle angle);
TK_API tk_vec tk_vec_polar(tk_angle angle, tk_fixed length);

/* The velocity that leads from one point to another. It points along x if the points are the
 * same. */
TK_API tk_vec tk_vec_aim(tk_vec from, tk_vec to, tk_fixed speed);

TK_END_DECLS

#endif
