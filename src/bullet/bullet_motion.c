/* Plans a bullet's arcs, and runs it along them. */
#include "bullet_motion.h"

#include "core/base/duration.h"

#define TOP_SPEED tk_per_tick(TK_FIXED(TK_MAX_BULLET_SPEED))
#define MOST_TURN ((int32_t)TK_MAX_BULLET_TURN * 8192 / 45)

/* In units of tk_forces: 90 degrees a second, and the force times the ticks that gain 128 pixels a
 * second. Arcs that gain little keep the step's bound on speeds tight. */
#define GENTLE_TURN 874
#define MOST_IMPULSE (128 * 8 * TK_JIFFIES_PER_SECOND)

/* Rounding leaves a bullet this near to the speed that its arc was to reach. */
#define SPEED_SLACK 64

static int32_t nearest_quotient(int32_t num, int32_t den) {
    return (num < 0 ? num - den / 2 : num + den / 2) / den;
}

const char *tk_bullet_time_fault(tk_duration duration) {
    if (!duration.num) {
        return NULL;
    }
    const char *fault = tk_duration_fault(duration);
    tk_period period = fault ? (tk_period){0} : tk_period_of(duration);
    return period.whole + (period.part != 0) > TK_LONGEST_WAIT
               ? "a bullet's delay, freeze or lifetime must be at most 100 seconds"
               : fault;
}

const char *tk_bullet_speed_fault(int64_t speed) {
    return speed < 0 || speed > TK_FIXED(TK_MAX_BULLET_SPEED) ? "a bullet's speed must be 0 to 4000"
                                                              : NULL;
}

const char *tk_motion_fault(const tk_bullet_motion *motion) {
    const uint32_t most = TK_FIXED(TK_MAX_BULLET_SPEED);
    if (tk_magnitude(motion->acceleration) > most || tk_magnitude(motion->gravity.x) > most ||
        tk_magnitude(motion->gravity.y) > most) {
        return "a bullet's acceleration and gravity must be -4000 to 4000";
    }
    if (tk_bullet_speed_fault(motion->speed_limit)) {
        return "a bullet's speed limit must be 0 to 4000";
    }
    if (tk_magnitude(motion->turn) > MOST_TURN) {
        return "a bullet can turn at most 720 degrees a second";
    }
    const char *fault = tk_bullet_time_fault(motion->delay);
    return fault ? fault : tk_bullet_time_fault(motion->lifetime);
}

const char *tk_forces_fault(const tk_forces *forces) {
    bool valid =
        tk_magnitude(forces->turn) <= MOST_TURN * TK_TURN_TICKS / TK_JIFFIES_PER_SECOND + 1 &&
        forces->limit <= 16 * TK_MAX_BULLET_SPEED && forces->life <= TK_LONGEST_WAIT;
    return valid ? NULL : "a bullet's forces are out of range";
}

int32_t tk_bullet_ticks(tk_duration duration) {
    tk_period period = duration.num ? tk_period_of(duration) : (tk_period){0};
    return (int32_t)period.whole + (period.part != 0);
}

tk_forces tk_forces_of(const tk_bullet_motion *motion) {
    const int32_t eighth = TK_FIXED_ONE / 8;
    int32_t limit = nearest_quotient(motion->speed_limit, TK_FIXED_ONE / 16);
    return (tk_forces){
        .thrust = (int16_t)nearest_quotient(motion->acceleration, eighth),
        .gravity_x = (int16_t)nearest_quotient(motion->gravity.x, eighth),
        .gravity_y = (int16_t)nearest_quotient(motion->gravity.y, eighth),
        .turn = (int16_t)nearest_quotient(motion->turn * TK_TURN_TICKS, TK_JIFFIES_PER_SECOND),
        .limit = (uint16_t)(limit ? limit : motion->speed_limit != 0),
        .life = (uint16_t)tk_bullet_ticks(motion->lifetime)};
}

TK_INLINE bool has_gravity(const tk_forces *forces) {
    return (forces->gravity_x | forces->gravity_y) != 0;
}

/* The speed per tick that a force gives in this many ticks. */
TK_INLINE int32_t gain_of(int32_t force, int32_t ticks) {
    return nearest_quotient(force * ticks * 512, 5625);
}

TK_INLINE int32_t limit_of(const tk_forces *forces) {
    return nearest_quotient(forces->limit * 1024, 75);
}

TK_INLINE int32_t top_speed_of(const tk_forces *forces) {
    return forces->limit && forces->thrust >= 0 ? limit_of(forces) : TOP_SPEED;
}

tk_angle tk_bullet_heading(const tk_bullet *bullet) {
    int32_t age = tk_age_in_motion(bullet);
    tk_vec velocity = tk_velocity_on_arc(bullet, age);
    return has_gravity(&bullet->forces) && (velocity.x | velocity.y)
               ? tk_vec_angle(velocity)
               : tk_turned(bullet->heading, bullet->forces.turn, age);
}

/* Dividing by the square of the direction's length takes out the error of the sine's table, which
 * would otherwise add up from arc to arc. That square is so near 1 that a product serves. */
static int32_t speed_along(tk_vec velocity, tk_angle heading) {
    int64_t x = tk_cos(heading);
    int64_t y = tk_sin(heading);
    int64_t dot = velocity.x * x + velocity.y * y;
    int64_t excess = x * x + y * y - ((int64_t)1 << 32);
    int32_t speed = (int32_t)((dot - ((dot >> 16) * excess >> 16) + 0x8000) >> 16);
    return speed < 0 ? 0 : speed;
}

int32_t tk_bullet_speed(const tk_bullet *bullet) {
    tk_vec velocity = tk_velocity_on_arc(bullet, tk_age_in_motion(bullet));
    return speed_along(velocity, tk_vec_angle(velocity));
}

void tk_bullet_cut_arc(tk_bullet *bullet) {
    int32_t age = tk_age_in_motion(bullet);
    bullet->heading = tk_bullet_heading(bullet);
    bullet->origin = tk_place_on_arc(bullet, age);
    bullet->velocity = tk_velocity_on_arc(bullet, age);
    bullet->forces.life = (uint16_t)(bullet->forces.life ? bullet->forces.life - age : 0);
    bullet->age -= age;
}

/* A course that is no parabola is made of short arcs, in which little changes. */
static int32_t length_of_arc(const tk_forces *forces) {
    int32_t force = (int32_t)(tk_magnitude(forces->thrust) | tk_magnitude(forces->gravity_x) |
                              tk_magnitude(forces->gravity_y));
    if (!forces->turn && !(has_gravity(forces) && (forces->thrust || forces->limit))) {
        return force > MOST_IMPULSE / TK_LONGEST_ARC ? MOST_IMPULSE / force : TK_LONGEST_ARC;
    }
    int32_t turn = (int32_t)tk_magnitude(forces->turn);
    int32_t longest = (has_gravity(forces) ? 2 : 8) * TK_TURN_TICKS;
    int32_t ticks = TK_TURN_TICKS;
    while (ticks < longest && turn * ticks <= GENTLE_TURN * TK_TURN_TICKS &&
           force * ticks <= MOST_IMPULSE / 8) {
        ticks *= 2;
    }
    return ticks;
}

/* The speed at the arc's end. An arc that reaches the limit is cut short there. */
static int32_t speed_after_thrust(const tk_forces *forces, int32_t speed, int32_t *ticks) {
    int32_t goal = forces->thrust > 0 ? top_speed_of(forces) : limit_of(forces);
    int32_t room = forces->thrust > 0 ? goal - speed : speed - goal;
    int32_t gain = gain_of((int32_t)tk_magnitude(forces->thrust), *ticks);
    if (room <= 0 || !forces->thrust) {
        return speed;
    }
    if (gain < room) {
        return forces->thrust > 0 ? speed + gain : speed - gain;
    }
    if (!has_gravity(forces)) {
        *ticks = nearest_quotient(room * *ticks, gain);
        *ticks += !*ticks;
    }
    return goal;
}

/* Whether thrust has brought it to its limit, at which it is then put exactly. */
static bool has_reached_limit(tk_bullet *bullet, int32_t *speed) {
    const tk_forces *forces = &bullet->forces;
    int32_t goal = forces->thrust > 0 ? top_speed_of(forces) : limit_of(forces);
    if (!forces->thrust || has_gravity(forces) || tk_gap(*speed, goal) > SPEED_SLACK) {
        return false;
    }
    *speed = goal;
    bullet->velocity = tk_vec_polar(bullet->heading, goal);
    return true;
}

static tk_vec with_gravity(const tk_forces *forces, tk_vec velocity, int32_t ticks) {
    velocity.x += gain_of(forces->gravity_x, ticks);
    velocity.y += gain_of(forces->gravity_y, ticks);
    int32_t top = top_speed_of(forces);
    if (tk_magnitude(velocity.x) + tk_magnitude(velocity.y) <= (uint32_t)top) {
        return velocity;
    }
    tk_angle heading = tk_vec_angle(velocity);
    return speed_along(velocity, heading) > top ? tk_vec_polar(heading, top) : velocity;
}

void tk_bullet_plan(tk_bullet *bullet) {
    tk_forces forces = bullet->forces;
    int32_t ticks = length_of_arc(&forces);
    tk_vec end = bullet->velocity;
    if (forces.thrust || forces.turn) {
        int32_t speed = speed_along(bullet->velocity, bullet->heading);
        speed = speed > TOP_SPEED ? TOP_SPEED : speed;
        if (has_reached_limit(bullet, &speed)) {
            forces.thrust = 0;
            ticks = length_of_arc(&forces);
        }
        speed = speed_after_thrust(&forces, speed, &ticks);
        end = tk_vec_polar(tk_turned(bullet->heading, forces.turn, ticks), speed);
    }
    if (has_gravity(&forces)) {
        end = with_gravity(&forces, end, ticks);
    }
    const int32_t half = 1 << (TK_BEND_BITS - 1);
    bullet->bend.x = nearest_quotient((end.x - bullet->velocity.x) * half, ticks);
    bullet->bend.y = nearest_quotient((end.y - bullet->velocity.y) * half, ticks);
    bullet->due = forces.life && forces.life < ticks ? forces.life : ticks;
}

void tk_bullet_launch(tk_bullet *bullet, tk_angle heading, int32_t speed) {
    int32_t top = top_speed_of(&bullet->forces);
    bullet->heading = heading;
    bullet->velocity = tk_vec_polar(heading, speed < top ? speed : top);
    tk_bullet_plan(bullet);
}

TK_INLINE void widen_span(int16_t *low, int16_t *high, tk_fixed from, tk_fixed to, int32_t bow) {
    int32_t start = tk_fixed_floor(from < to ? from : to) - bow;
    int32_t end = tk_fixed_floor(from < to ? to : from) + bow;
    *low = (int16_t)(start < *low ? start < INT16_MIN ? INT16_MIN : start : *low);
    *high = (int16_t)(end > *high ? end > INT16_MAX ? INT16_MAX : end : *high);
}

TK_INLINE void include_arc(tk_bounds *bounds, const tk_bullet *bullet, int32_t from, int32_t to) {
    from = from < 0 ? 0 : from;
    to = to < 0 ? 0 : to;
    int32_t bow = (int32_t)(tk_bow_of_arc(bullet, tk_gap(from, to)) >> 16) + 1;
    tk_vec start = tk_place_on_arc(bullet, from);
    tk_vec end = tk_place_on_arc(bullet, to);
    widen_span(&bounds->left, &bounds->right, start.x, end.x, bow);
    widen_span(&bounds->top, &bounds->bottom, start.y, end.y, bow);
}

void tk_bullet_run(tk_bullet *bullet, int32_t ticks, tk_bounds *bounds) {
    int32_t from = bullet->age < bullet->due ? bullet->age : bullet->due;
    int32_t to = bullet->age + ticks;
    if (bounds) {
        *bounds = (tk_bounds){INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    }
    for (;; from = 0) {
        bullet->age = to < bullet->due ? to : bullet->due;
        if (bounds) {
            include_arc(bounds, bullet, from, bullet->age);
        }
        if (to < bullet->due) {
            return;
        }
        if (bullet->forces.life == bullet->due) {
            bullet->type = 0;
            return;
        }
        to -= bullet->due;
        tk_bullet_cut_arc(bullet);
        tk_bullet_plan(bullet);
    }
}
