/* How one bullet moves. Its course is a chain of arcs, each a parabola in its age. An arc is
 * planned when it begins, and ends at an age that is known then, so no frame rate can change the
 * course. A bullet that flies straight needs a new arc every few seconds, and one that turns after
 * about ten degrees. */
#ifndef TICKLET_BULLET_BULLET_MOTION_H
#define TICKLET_BULLET_BULLET_MOTION_H

#include <ticklet/bullet.h>

#include "core/base/field_marks.h"
#include "entity/broad_phase.h"

#define TK_LONGEST_ARC 1024
#define TK_LONGEST_WAIT (TK_MAX_BULLET_SECONDS * TK_JIFFIES_PER_SECOND)
#define TK_TURN_TICKS 16
#define TK_BEND_BITS 8

/* A tk_bullet_motion, checked and packed. */
typedef struct tk_forces {
    TK_HASHED_SAVED int16_t thrust; /* along the heading, in eighths of a pixel a second squared */
    TK_HASHED_SAVED int16_t gravity_x; /* in the same unit */
    TK_HASHED_SAVED int16_t gravity_y;
    TK_HASHED_SAVED int16_t turn;   /* in TK_TURN_TICKS */
    TK_HASHED_SAVED uint16_t limit; /* in sixteenths of a pixel a second */
    TK_HASHED_SAVED uint16_t life;  /* the age at which it ends, or zero */
} tk_forces;

enum tk_bullet_state_bit {
    TK_SHOT_IS_DELAYED = 1 << 0, /* its wait, if it has one, is a delay and not a freeze */
    TK_SHOT_HAS_GRAZED = 1 << 1,
    TK_SHOT_IS_NEWBORN = 1 << 2, /* it was fired since the last settling */
    TK_SHOT_HAS_ORDERS = 1 << 3, /* an order in the log has picked it */
    TK_SHOT_IS_QUEUED = 1 << 4   /* it has a contact that is still to be settled */
};

/* The bits with which a bullet's slot alone does not tell where it is. */
#define TK_SHOT_UNSETTLED (TK_SHOT_IS_NEWBORN | TK_SHOT_HAS_ORDERS | TK_SHOT_IS_QUEUED)

/* A bullet, unpacked from its slot. */
typedef struct tk_bullet {
    tk_vec origin;   /* where the arc begins */
    tk_vec velocity; /* there, per tick */
    tk_vec bend;     /* half the velocity gained a tick, with TK_BEND_BITS more bits */
    int32_t age;     /* in ticks since the arc began; negative while it waits */
    int32_t due;     /* the age at which the arc ends */
    tk_forces forces;
    tk_angle heading; /* at the arc's beginning */
    uint16_t born;    /* for a newborn, the jiffies from the last settling to its firing */
    uint8_t type;     /* zero once it is gone */
    uint8_t clock;    /* the index of its group among the layer's clocks */
    uint8_t state;    /* a set of tk_bullet_state_bit */
} tk_bullet;

/* Every kernel computes exactly this. The products wrap. */
TK_INLINE tk_fixed tk_along_arc(tk_fixed origin, int32_t velocity, int32_t bend, int32_t age) {
    int32_t mean = tk_wrap_add(velocity, (int32_t)((uint32_t)bend * (uint32_t)age) >> TK_BEND_BITS);
    return tk_wrap_add(origin, (int32_t)((uint32_t)mean * (uint32_t)age));
}

TK_INLINE tk_vec tk_place_on_arc(const tk_bullet *bullet, int32_t age) {
    return (tk_vec){tk_along_arc(bullet->origin.x, bullet->velocity.x, bullet->bend.x, age),
                    tk_along_arc(bullet->origin.y, bullet->velocity.y, bullet->bend.y, age)};
}

TK_INLINE int32_t tk_age_in_motion(const tk_bullet *bullet) {
    return bullet->age < 0 ? 0 : bullet->age;
}

TK_INLINE tk_vec tk_bullet_place(const tk_bullet *bullet) {
    return tk_place_on_arc(bullet, tk_age_in_motion(bullet));
}

TK_INLINE int32_t tk_gain_on_arc(int32_t bend, int32_t age) {
    return (int32_t)((uint32_t)bend * (uint32_t)age) >> (TK_BEND_BITS - 1);
}

TK_INLINE tk_vec tk_velocity_on_arc(const tk_bullet *bullet, int32_t age) {
    return (tk_vec){bullet->velocity.x + tk_gain_on_arc(bullet->bend.x, age),
                    bullet->velocity.y + tk_gain_on_arc(bullet->bend.y, age)};
}

TK_INLINE tk_angle tk_turned(tk_angle heading, int16_t turn, int32_t ticks) {
    return (tk_angle)(heading + (uint32_t)(turn * ticks) / TK_TURN_TICKS);
}

/* How far an arc strays from its chord over so many ticks, in 65536ths of a pixel: a quarter of its
 * bend times their square, and what tk_along_arc rounds away. They must lie within the arc. */
TK_INLINE uint32_t tk_bow_of_arc(const tk_bullet *bullet, uint32_t ticks) {
    uint32_t bend = tk_magnitude(bullet->bend.x) | tk_magnitude(bullet->bend.y);
    return ((bend * ticks >> (TK_BEND_BITS + 2)) + 1) * ticks + 2 * TK_LONGEST_ARC;
}

TK_INLINE bool tk_bullet_is_harmless(const tk_bullet *bullet) {
    return bullet->age < 0 && (bullet->state & TK_SHOT_IS_DELAYED);
}

/* Converts a speed per second. */
TK_INLINE int32_t tk_per_tick(tk_fixed speed) {
    return (speed + TK_JIFFIES_PER_SECOND / 2) / TK_JIFFIES_PER_SECOND;
}

/* Each gives why the value is invalid, or null. */
const char *tk_motion_fault(const tk_bullet_motion *motion);
const char *tk_bullet_time_fault(tk_duration duration);
const char *tk_bullet_speed_fault(int64_t speed);
const char *tk_forces_fault(const tk_forces *forces);

/* These take values that have no fault. */
tk_forces tk_forces_of(const tk_bullet_motion *motion);
int32_t tk_bullet_ticks(tk_duration duration);

tk_angle tk_bullet_heading(const tk_bullet *bullet);

/* Per tick. */
int32_t tk_bullet_speed(const tk_bullet *bullet);

/* Ends the arc where the bullet is. The caller may then change it, and must plan or launch it. */
void tk_bullet_cut_arc(tk_bullet *bullet);

/* Sets `bend` and `due` for an arc that begins. */
void tk_bullet_plan(tk_bullet *bullet);

/* Sets its heading and speed, and plans its arc. */
void tk_bullet_launch(tk_bullet *bullet, tk_angle heading, int32_t speed);

/* Ages it, through as many arcs as it takes. At the end of its life it stops, and is gone. If
 * `bounds` is not null, it gets the pixels that the bullet's centre stayed in. */
void tk_bullet_run(tk_bullet *bullet, int32_t ticks, tk_bounds *bounds);

#endif
