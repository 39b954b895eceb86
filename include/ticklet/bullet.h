/* Bullets: round shots by the thousand. A bullet has no task and no handle. Bullets are fired in
 * volleys, and are changed by type or by place. */
#ifndef TICKLET_BULLET_H
#define TICKLET_BULLET_H

#include "collision.h"

/* A type's number, from 1 up, in the order in which the types were first defined. Zero is none. */
typedef uint16_t tk_bullet_type;

#define TK_MAX_BULLET_TYPES 255
#define TK_MAX_BULLET_NAME 23     /* bytes */
#define TK_MAX_BULLET_RADIUS 1024 /* also of `graze` and `margin` */
#define TK_MAX_BULLET_SPEED 4000  /* also of `acceleration`, and of each part of `gravity` */
#define TK_MAX_BULLET_TURN 720    /* degrees a second */
#define TK_MAX_BULLET_SECONDS 100 /* of a delay, a freeze or a lifetime */
#define TK_MAX_BULLET_GROUPS (TK_BARE_METAL ? 4 : 64) /* that have bullets at one time */

/* How a bullet moves once it is fired. Every field may be zero. Rates are per second, and times are
 * rounded up to whole jiffies. */
typedef struct tk_bullet_motion {
    tk_fixed acceleration; /* along its heading; a negative one brakes */
    tk_vec gravity;        /* an acceleration in a fixed direction */

    /* The most speed or, for a bullet that brakes, the least. Default: TK_MAX_BULLET_SPEED, or
     * rest. */
    tk_fixed speed_limit;

    int32_t turn;         /* in units of tk_angle, clockwise; it may be negative or over a turn */
    tk_duration delay;    /* it first waits where it was fired, and meanwhile hits nothing */
    tk_duration lifetime; /* from the end of the delay. Zero: no limit */
} tk_bullet_motion;

/* Every field but the name may be zero. */
typedef struct tk_bullet_type_def {
    const char *name;        /* copied */
    uint16_t sprite;         /* the host's number for what to draw */
    tk_fixed radius;         /* of the circle that hits */
    uint16_t kind;           /* one bit, for tk_await_hit and for filters */
    uint16_t hits;           /* the kinds of entity that it hits */
    int16_t damage;          /* what its hit takes from the entity's power */
    uint8_t player;          /* the player who scores for what it destroys */
    tk_fixed graze_distance; /* it grazes an entity that it misses by less than this. Zero: never */

    /* How many pixels past the field's edge its centre may go. Default: 32. TK_OFF: none. */
    uint32_t margin;

    tk_bullet_motion motion; /* for the volleys that give none of their own */
} tk_bullet_type_def;

/* `rows` rows of `count` bullets each. Every field but the type may be zero. */
typedef struct tk_volley_def {
    tk_bullet_type type;
    tk_vec position;
    tk_angle angle; /* of a ring's first bullet, or of a fan's middle */
    tk_entity aim;  /* if it is alive, `angle` counts from the direction to this entity */
    tk_fixed speed;
    tk_fixed distance; /* from `position`, at which each bullet starts */

    uint32_t count;  /* Default: 1 */
    tk_angle spread; /* from a fan's first bullet to its last. Zero: a ring */

    uint32_t rows;         /* Default: 1 */
    tk_fixed row_speed;    /* how much faster each row is than the one before; may be negative */
    tk_duration row_delay; /* how much longer each row waits, which makes a stream */

    const tk_bullet_motion *motion; /* Default: the type's */
    tk_group group;                 /* Default: the caller's */
} tk_volley_def;

/* Picks the bullets that pass all of its tests. A zero field tests nothing, and a null filter picks
 * every bullet. The bullets of a scene that another has covered are never picked. */
typedef struct tk_bullet_filter {
    tk_bullet_type type;
    uint16_t kinds; /* the kind of its type is among these */
    tk_vec center;  /* with `radius`: its centre is in this circle */
    tk_fixed radius;
} tk_bullet_filter;

/* What the angle of a tk_redirect_def counts from. */
typedef enum tk_bearing {
    TK_BEARING_X_AXIS,
    TK_BEARING_HEADING, /* each bullet's own */
    TK_BEARING_POINT    /* the direction from each bullet to the point */
} tk_bearing;

typedef struct tk_redirect_def {
    tk_bearing from;
    tk_angle angle;
    tk_vec point;
    tk_fixed speed; /* zero: each keeps its own */
} tk_redirect_def;

typedef enum tk_bullet_flag {
    TK_BULLET_DELAYED = 1 << 0,
    TK_BULLET_FROZEN = 1 << 1,
    TK_BULLET_GRAZED = 1 << 2
} tk_bullet_flag;

/* One bullet, as the host needs it for drawing. It is 24 bytes with no padding, so that an array of
 * them can be an instance buffer as it is. */
typedef struct tk_bullet_sprite {
    tk_vec position, previous; /* its centre now, and where its course put it a step ago */
    uint16_t sprite;
    tk_angle facing;
    tk_bullet_type type;
    uint16_t flags; /* tk_bullet_flag bits */
} tk_bullet_sprite;

TK_BEGIN_DECLS

/* Defines a type, and returns it, or zero if refused. If the name is already defined, that type is
 * changed, and so are its bullets, in all but their motion. Types outlast scenes, and are part of
 * snapshots and saves. */
TK_API tk_bullet_type tk_bullet_type_define(tk_world *world, const tk_bullet_type_def *def);

/* Zero if no type has this name. */
TK_API tk_bullet_type tk_bullet_type_named(const tk_world *world, const char *name);

/* All zero if there is no such type. The name is valid until the world next changes. */
TK_API tk_bullet_type_def tk_bullet_type_definition(const tk_world *world, tk_bullet_type type);

/* Fires the whole volley or, if max_bullets leaves no room for all of it, none of it. */
TK_API tk_status tk_bullets_fire(tk_world *world, const tk_volley_def *volley);

/* These four act at this jiffy, and return how many bullets they picked, or zero if refused. What
 * the bullets have hit so far in the frame still counts. */
TK_API uint32_t tk_bullets_cancel(tk_world *world, const tk_bullet_filter *filter);

/* Stops them for this long, with their lifetimes. They still hit. Zero ends a freeze. */
TK_API uint32_t tk_bullets_freeze(tk_world *world, const tk_bullet_filter *filter,
                                  tk_duration duration);

/* Gives them a new heading and speed. A bullet that is delayed or frozen goes on waiting. */
TK_API uint32_t tk_bullets_redirect(tk_world *world, const tk_bullet_filter *filter,
                                    const tk_redirect_def *redirect);

/* Fires each again as this type, with its place, heading and speed. A null `motion` means the
 * type's. A bullet that is delayed or frozen goes on waiting, unless that motion has a delay. */
TK_API uint32_t tk_bullets_change_type(tk_world *world, const tk_bullet_filter *filter,
                                       tk_bullet_type type, const tk_bullet_motion *motion);

TK_API uint32_t tk_bullets_count(const tk_world *world, const tk_bullet_filter *filter);

/* Waits until a bullet grazes the entity. Each bullet grazes once. `graze` may be null; its `count`
 * is the number of bullets, and its `tag` the type of the first. */
TK_API bool tk_await_graze(tk_self *self, tk_entity entity, tk_hit *graze);

/* Writes the bullets, oldest first, and returns how many it wrote. A null filter gives those of
 * covered scenes too, as tk_draw_list does. */
TK_API size_t tk_bullet_draw_list(const tk_world *world, const tk_bullet_filter *filter,
                                  tk_bullet_sprite *sprites, size_t capacity);

TK_END_DECLS

#endif
