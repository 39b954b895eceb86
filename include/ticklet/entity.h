/* Entities: the things of a game that have a place, move, collide and get drawn. */
#ifndef TICKLET_ENTITY_H
#define TICKLET_ENTITY_H

#include "fixed.h"
#include "task.h"

/* With a stale handle, every setter does nothing and every getter returns zero. */
typedef struct tk_entity {
    uint32_t slot, generation;
} tk_entity;

typedef struct tk_animation tk_animation;

/* In whole pixels. */
typedef struct tk_size {
    int16_t width, height;
} tk_size;

typedef struct tk_box {
    int16_t x, y, width, height;
} tk_box;

/* A round hit shape: a circle about the entity's position or, with a length, a capsule. A capsule
 * is all that lies within the radius of a line, which runs from the position along the entity's
 * facing, and so turns with it. */
typedef struct tk_hit_shape {
    tk_fixed radius; /* rounded to 1/32 of a pixel */
    int16_t length;  /* of the line, in whole pixels */
    bool centered;   /* the position is the line's middle, not its start */
} tk_hit_shape;

#define TK_MAX_ENTITY_DATA 256 /* bytes */
#define TK_MAX_HIT_RADIUS 1000
#define TK_MAX_CAPSULE_LENGTH 4000
#define TK_MAX_EXTENT 8191 /* the limit of a size, a hit box and a hit box's offset */
#define TK_DRAW_LAYER_COUNT 16

typedef enum tk_entity_flag {
    TK_FLAG_HIDDEN = 1 << 0, /* out of the draw list, with all that is attached to it */
    TK_FLAG_FLIP_X = 1 << 1, /* the host draws it mirrored */
    TK_FLAG_FLIP_Y = 1 << 2,
    TK_FLAG_NO_WIGGLE = 1 << 3,    /* it does not shake when damaged */
    TK_FLAG_CORNER = 1 << 4,       /* its position is its top left corner, not its centre */
    TK_FLAG_INTANGIBLE = 1 << 5,   /* collisions are off */
    TK_FLAG_SHOT = 1 << 6,         /* destroyed by the first thing that it hits */
    TK_FLAG_UNSHOOTABLE = 1 << 7,  /* shots pass through it; other entities still hit it */
    TK_FLAG_INVULNERABLE = 1 << 8, /* it is hit, but takes no damage */
    TK_FLAG_ROAMING = 1 << 9,      /* it may leave the field */
    TK_FLAG_CONFINED = 1 << 10     /* it stops at the field's edges */
} tk_entity_flag;

/* Every field may be zero. Distances are in pixels, and rates are per second. */
typedef struct tk_entity_def {
    const char *name; /* for messages and tk_entity_named; not copied */
    uint16_t tag;     /* the game's own number for the entity */
    uint32_t flags;   /* tk_entity_flag bits */

    tk_vec position; /* with a parent, the offset from it */
    tk_vec velocity, acceleration;
    tk_fixed height, climb, gravity; /* climb is height gained a second; gravity lowers it */
    tk_fixed drag;                   /* 0 to 256: speed falls to 1/e in 1/drag seconds */
    tk_angle facing;

    uint16_t sprite, frame;        /* the host's numbers for what to draw */
    const tk_animation *animation; /* copied; it sets the frame */
    uint8_t layer;                 /* below TK_DRAW_LAYER_COUNT; higher is drawn later */
    tk_size size; /* for drawing, and for the field's edges. Default: that of `box` */

    tk_box box;     /* the hit box, relative to the position. Default: from `size` */
    uint16_t kind;  /* one bit, of the game's choosing */
    uint16_t hits;  /* the kinds that it hits */
    int16_t damage; /* what each of its hits takes from the other's power */
    int16_t power;  /* zero: it cannot be damaged */
    int32_t score;  /* credited when its power runs out */
    uint8_t player; /* the player who scores for what this entity destroys */

    /* An entity with an owner stays until that task ends. When the entity is destroyed, leaves the
     * field or outlasts its lifetime, the owner is dismissed. An entity with no owner is simply
     * removed. */
    tk_task owner;
    tk_duration lifetime; /* zero: no limit */
    tk_entity parent;     /* see tk_entity_attach */
    tk_group group;       /* Default: the caller's */
    bool persistent;      /* outlives its scene */

    /* If it has a radius, it takes the place of `box`, and `size` defaults to its diameter. On bare
     * metal, call tk_enable_shapes first. */
    tk_hit_shape shape;
} tk_entity_def;

TK_BEGIN_DECLS

/* A null def picks all defaults. */
TK_API tk_entity tk_entity_create(tk_world *world, const tk_entity_def *def);

/* Like tk_entity_create, but overrides the def's position and velocity, so that a bullet's def can
 * be a constant. */
TK_API tk_entity tk_entity_launch(tk_world *world, const tk_entity_def *def, tk_vec position,
                                  tk_vec velocity);

/* These create an entity that the running task owns. tk_appear_at overrides the def's position.
 *
 * After a load, a TK_SAVE_TASK gets its entities back instead, as they were saved. Each call
 * returns the oldest one not yet returned that has the def's name and size, if there is one. A
 * TK_SAVE_LOOP always gets a new entity, and finds its old one with tk_task_entity. */
TK_API tk_entity tk_appear(tk_self *self, const tk_entity_def *def);
TK_API tk_entity tk_appear_at(tk_self *self, const tk_entity_def *def, tk_vec position);

/* Waits until the task is dismissed, unless it already has been, and returns the cause. After a
 * time-out it returns TK_CAUSE_NONE. It accepts the dismissal, so the waits of a death scene work
 * normally. */
TK_API tk_cause tk_linger(tk_self *self);

/* Both remove the entity now, and award no score. tk_entity_kill also kills its owner, as tk_kill
 * does. */
TK_API void tk_entity_kill(tk_world *world, tk_entity entity);
TK_API void tk_entity_remove(tk_world *world, tk_entity entity);

/* True while the entity can be read. An entity with an owner may still be alive after its power has
 * run out. */
TK_API bool tk_entity_alive(const tk_world *world, tk_entity entity);

/* Returns the whole jiffies left of the entity's lifetime, on its group's clock. Zero if it has no
 * limit. */
TK_API tk_duration tk_entity_time_left(const tk_world *world, tk_entity entity);

/* The entity that the task has owned longest, or none. */
TK_API tk_entity tk_task_entity(const tk_world *world, tk_task task);

/* Returns the next entity after `after` whose kind is among `kinds`. If `kinds` is 0, every entity
 * matches, even one with no kind. Pass none to get the first. `after` may have been removed in the
 * meantime. */
TK_API tk_entity tk_entity_next(const tk_world *world, tk_entity after, uint32_t kinds);

/* These return the first entity with this name or tag, or none. Each searches all entities. */
TK_API tk_entity tk_entity_named(const tk_world *world, const char *name);
TK_API tk_entity tk_entity_tagged(const tk_world *world, uint16_t tag);

TK_API const char *tk_entity_name(const tk_world *world, tk_entity entity); /* never null */
TK_API uint16_t tk_entity_tag(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_tag(tk_world *world, tk_entity entity, uint16_t tag);
TK_API tk_task tk_entity_owner(const tk_world *world, tk_entity entity);
TK_API tk_group tk_entity_group(const tk_world *world, tk_entity entity);

/* Gives the entity a copy of some bytes of the game's own, in place of any that it had. They are
 * hashed and saved as they are, so they should hold no pointer, and their padding should be zero.
 */
TK_API tk_status tk_entity_set_data(tk_world *world, tk_entity entity, const void *data,
                                    size_t size);

/* The entity's bytes, to read or change, or null if it has none. They are aligned for any type, and
 * stay in place until the entity is removed, their size changes or a save is loaded. */
TK_API void *tk_entity_data(const tk_world *world, tk_entity entity);
TK_API size_t tk_entity_data_size(const tk_world *world, tk_entity entity);

/* Turns the given flags on or off, and leaves the rest. TK_FLAG_CORNER is fixed at creation. */
TK_API tk_status tk_entity_set_flags(tk_world *world, tk_entity entity, uint32_t flags, bool on);
TK_API uint32_t tk_entity_flags(const tk_world *world, tk_entity entity);

/* Attaches the entity to a parent. Its position, height and motion become relative to the parent's,
 * with no frame of lag. When the parent is removed, so is a child with no owner. A child with an
 * owner stays where it is. */
TK_API tk_status tk_entity_attach(tk_world *world, tk_entity entity, tk_entity parent,
                                  tk_vec offset);

/* Detaches the entity from its parent, and leaves it where it is. */
TK_API void tk_entity_detach(tk_world *world, tk_entity entity);
TK_API tk_entity tk_entity_parent(const tk_world *world, tk_entity entity);

TK_END_DECLS

#endif
