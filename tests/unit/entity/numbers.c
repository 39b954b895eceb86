/* Fixed point and easings, against libm and 64-bit arithmetic. */
#include <math.h>

#include "rig.h"

#define PI 3.14159265358979323846
#define ULP (1 / 65536.0)

/* Of every magnitude, and both signs. */
static tk_fixed any_number(tk_world *world) {
    tk_fixed bits = (tk_fixed)tk_random(world);
    return bits >> tk_random_between(world, 0, 31);
}

TEST(sine_and_cosine_match_libm) {
    for (uint32_t angle = 0; angle < 65536; angle++) {
        assert_near(real(tk_sin((tk_angle)angle)), sin(angle * PI / 32768), 2 * ULP);
        assert_near(real(tk_cos((tk_angle)angle)), cos(angle * PI / 32768), 2 * ULP);
    }
    assert_int_equal(tk_sin(TK_DEGREES(90)), TK_FIXED_ONE);
    assert_int_equal(tk_sin(TK_DEGREES(-90)), -TK_FIXED_ONE);
    assert_int_equal(tk_cos(TK_DEGREES(450)), 0);
}

TEST(angles_and_lengths_match_libm) {
    for (int i = 0; i < 100000; i++) {
        tk_vec a = {any_number(world), any_number(world)};
        tk_vec b = {any_number(world), any_number(world)};
        double x = real(b.x) - real(a.x);
        double y = real(b.y) - real(a.y);
        assert_near(remainder(tk_angle_to(a, b) - atan2(y, x) * 32768 / PI, 65536), 0, 2);
        double length = fmin(hypot(x, y), real(TK_FIXED_MAX));
        assert_near(real(tk_vec_distance(a, b)), length, length / 10000 + ULP);
    }
    assert_int_equal(tk_vec_angle(TK_VEC(-7, 7)), TK_DEGREES(135));
    assert_int_equal(tk_vec_length(TK_VEC(-30, 40)), TK_FIXED(50));
    assert_int_equal(tk_vec_length(tk_vec_of(TK_FIXED_MIN, TK_FIXED_MIN)), TK_FIXED_MAX);
    assert_vec(tk_vec_aim(TK_VEC(5, 5), TK_VEC(5, -9), TK_FIXED(60)), TK_VEC(0, -60));
    assert_vec(tk_vec_rotate(TK_VEC(3, 4), TK_DEGREES(90)), TK_VEC(-4, 3));
    assert_int_equal(tk_vec_dot(TK_VEC(3, 4), TK_VEC(2, -1)), TK_FIXED(2));
    assert_int_equal(tk_angle_approach(10, 65000, 100), 65446);
    assert_int_equal(tk_angle_approach(10, 65500, 100), 65500);
}

TEST(arithmetic_matches_wide_integers) {
    for (int i = 0; i < 100000; i++) {
        int64_t a = any_number(world);
        int64_t b = any_number(world);
        int64_t t = tk_random_between(world, 0, TK_FIXED_ONE);
        int64_t quotient = b ? a * 65536 / b : a * ((int64_t)1 << 31);
        quotient = quotient > INT32_MAX ? INT32_MAX : quotient < INT32_MIN ? INT32_MIN : quotient;
        assert_int_equal(tk_fixed_mul((tk_fixed)a, (tk_fixed)b), (tk_fixed)((a * b + 32768) >> 16));
        assert_int_equal(tk_fixed_div((tk_fixed)a, (tk_fixed)b), quotient);
        assert_int_equal(tk_fixed_sqrt((tk_fixed)a), a < 0 ? 0 : (int64_t)sqrt((double)a * 65536));
        assert_int_equal(tk_fixed_lerp((tk_fixed)a, (tk_fixed)b, (tk_fixed)t),
                         a + (((b - a) * t + 32768) >> 16));
        tk_angle angle = (tk_angle)i;
        assert_int_equal(tk_vec_polar(angle, (tk_fixed)a).y,
                         tk_fixed_mul(tk_sin(angle), (tk_fixed)a));
    }
    assert_int_equal(tk_fixed_round(TK_FIXED_RATIO(-5, 2)), -2);
    assert_int_equal(tk_fixed_floor(TK_FIXED_RATIO(-5, 2)), -3);
}

static double ball(double t) {
    t *= 2.75;
    return t < 1     ? t * t
           : t < 2   ? pow(t - 1.5, 2) + 0.75
           : t < 2.5 ? pow(t - 2.25, 2) + 0.9375
                     : pow(t - 2.625, 2) + 0.984375;
}

static double eased_in(int family, double t) {
    double growth = pow(2, 10 * t - 10);
    double curves[] = {t * t,
                       pow(t, 3),
                       pow(t, 4),
                       1 - cos(t * PI / 2),
                       growth,
                       1 - sqrt(1 - t * t),
                       t * t * (2.70158 * t - 1.70158),
                       growth * cos((1 - t) * 20 * PI / 3),
                       1 - ball(1 - t)};
    return curves[family];
}

TEST(easings_follow_their_formulas) {
    for (int family = 0; family < 9; family++) {
        for (int form = 0; form < 3; form++) {
            tk_ease ease = (tk_ease)(TK_EASE_IN_QUAD + 3 * family + form);
            for (tk_fixed progress = 1; progress < TK_FIXED_ONE; progress += 31) {
                double t = real(progress);
                double forms[] = {eased_in(family, t), 1 - eased_in(family, 1 - t),
                                  t < 0.5 ? eased_in(family, 2 * t) / 2
                                          : 1 - eased_in(family, 2 - 2 * t) / 2};
                assert_near(real(tk_ease_at(ease, progress)), forms[form], 0.001);
            }
            assert_int_equal(tk_ease_at(ease, 0), 0);
            assert_int_equal(tk_ease_at(ease, TK_FIXED_ONE), TK_FIXED_ONE);
        }
    }
}

TEST(the_wide_dot_product_does_not_wrap) {
    tk_vec least = {TK_FIXED_MIN, TK_FIXED_MIN};
    assert_true(tk_vec_dot_wide(TK_VEC(300, -400), TK_VEC(300, 400)) == INT64_C(-70000) * 65536);
    assert_true(tk_vec_dot_wide(least, least) == INT64_C(1) << 47);
    uint32_t dice = 1;
    for (int i = 0; i < 1000; i++) {
        tk_fixed parts[4];
        for (size_t j = 0; j < COUNT_OF(parts); j++) {
            parts[j] = (tk_fixed)roll(&dice, 1 << 23) - (1 << 22);
        }
        tk_vec a = {parts[0], parts[1]};
        tk_vec b = {parts[2], parts[3]};
        assert_true(tk_vec_dot_wide(a, b) == tk_vec_dot(a, b));
    }
}
