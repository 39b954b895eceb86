/* The entity layer's state. It is plain data linked by refs, but for these pointers: an entity's
 * name, the kinds of ties and actions, an alarm's function, the contact handler, the number that
 * tk_tween_value writes, and a wave's task def. */
#ifndef TICKLET_ENTITY_ENTITY_STATE_H
#define TICKLET_ENTITY_ENTITY_STATE_H

#include "arithmetic.h"
#include "core/state/entity_sizes.h"
#include "core/task/task.h"

/* whole + part / 300, in 65536ths of a pixel. A speed per second is exactly such a number per
 * jiffy, so motion needs only additions and never rounds. */
typedef struct tk_exact {
    int32_t whole;
    uint16_t part;
} tk_exact;

typedef struct tk_axis {
    tk_exact at;
    tk_exact velocity; /* per jiffy */
    union {
        tk_exact step_delta; /* at a steady pace: per `span` jiffies */
        tk_exact half_accel; /* under forces, and always for height: half a jiffy's gain in pace */
    };
} tk_axis;

enum tk_body_mode {
    TK_BODY_STEADY = 1 << 0,
    TK_BODY_FORCED = 1 << 1, /* instead: it has acceleration or drag */
    TK_BODY_AIRBORNE = 1 << 2,
    TK_BODY_DRIVEN = 1 << 3 /* by a tween or a path */
};

/* Most entities coast: they fly straight or stand, alone and unhurt, and are just where the last
 * step left them. The step notes that, and then it and the draw list skip all other questions. */
enum tk_fast_path {
    TK_DIRTY = -1, /* changed since the last step, and so likely to be changed again */
    TK_SLOW_PATH,
    TK_FAST_PATH,
    TK_FAST_PATH_SMALL_BULLET /* see haunt.h */
};

/* A step of up to this many jiffies is taken one at a time, as in slow motion their number varies.
 */
#define TK_FEW_JIFFIES 2

/* All that motion and tweens change. A copy can be run ahead, so reading changes nothing. */
typedef struct tk_body {
    tk_axis x, y, z;
    tk_time time; /* on its group's clock: the jiffy for which this holds */
    uint16_t span;
    uint16_t drag; /* the part of its speed that it loses at once, in 65536ths */
    tk_angle facing;
    uint8_t mode, drag_phase, opacity;
    int8_t fast_path;
} tk_body;

/* An animation in play. */
typedef struct tk_animation_state {
    tk_time due; /* of the next frame */
    uint16_t whole, part, den, remainder;
    uint16_t first, count, cursor, frame;
    uint8_t play, flags;
} tk_animation_state;

enum tk_animation_flag {
    TK_ANIMATION_IS_PLAYING = 1 << 0,
    TK_ANIMATION_IS_BACKWARD = 1 << 1,
    TK_ANIMATION_FLIPS = 1 << 2,
    TK_ANIMATION_IS_FLIPPED = 1 << 3
};

typedef struct tk_position3 {
    tk_fixed x, y, z;
} tk_position3;

enum tk_entity_state_bit {
    TK_CONTACTS_RESET = 1 << 0,      /* whatever it overlaps in the next step is a new contact */
    TK_CONTACTS_WERE_RESET = 1 << 1, /* the same for the step that is under way */
    TK_IS_COLLIDABLE = 1 << 2,       /* this step's proxy for it still holds */
    TK_IS_LEAVING = 1 << 3,
    TK_HAS_ENTERED = 1 << 4,
    TK_IS_HURT = 1 << 5,
    TK_IS_DESTROYED = 1 << 6
};

#define TK_HURT_JIFFIES 30
#define TK_KINDS 16

typedef struct tk_entity_record {
    tk_record record; /* in the ring of its draw layer */
    tk_ref group, slot;
    tk_list actions;
    tk_link sibling; /* among its parent's children */
    tk_list children;
    uint16_t flags, kind, hits;
    uint8_t state, kind_index, layer, player;
    tk_body body;                   /* counts from its parent */
    tk_position3 current, previous; /* in the world, after the last step and the one before */
    tk_box extent, box;             /* from its position */
    tk_animation_state animation_state;
    uint16_t tag, sprite, hurt_at;
    int16_t damage, power;
    int32_t score;
    const char *name;
    tk_resource resource;
} tk_entity_record;

_Static_assert(sizeof(tk_entity_record) <= TK_ENTITY_RECORD_SIZE, "raise the footprint");

/* See haunt.h. */
typedef struct tk_bullet_cull {
    uint16_t bullet_targets;   /* every kind that a pellet has hunted */
    uint16_t kind, kind_index; /* no kind: there is no guess */
    tk_box area;               /* outside it, a pellet cannot touch one of that kind */
} tk_bullet_cull;

typedef struct tk_entity_state {
    tk_list drawn[TK_DRAW_LAYER_COUNT];
    tk_list actions;    /* those that are no entity's */
    tk_ref asset_holds; /* an array of tk_ref, in the heap */
    uint16_t asset_count;
    tk_box field;
    int32_t scores[TK_PLAYER_COUNT];
    tk_contact_handler *on_contact;

    /* These only save time, and are in neither the hash nor a save. */
    uint16_t target_kinds; /* every kind that has been among an entity's hits */
    tk_bullet_cull cull;
} tk_entity_state;

/* Null until something has needed it. */
static inline tk_entity_state *tk_entity_layer_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_ENTITY].state;
}

static inline tk_entity_record *tk_entity_at(const tk_world *world, tk_ref slot) {
    return tk_at(world, (tk_ref)(TK_ENTITIES(world)->start + slot * TK_ENTITY_RECORD_SIZE));
}

/* Null if the handle is stale or none. */
static inline tk_entity_record *tk_find_entity(const tk_world *world, tk_entity handle) {
    if (handle.slot >= TK_ENTITIES(world)->used) {
        return NULL;
    }
    tk_entity_record *entity = tk_entity_at(world, (tk_ref)handle.slot);
    bool same = entity->record.generation == handle.generation;
    return same && tk_record_live(&entity->record) ? entity : NULL;
}

/* None for null. */
static inline tk_entity tk_entity_handle(const tk_entity_record *entity) {
    return entity ? (tk_entity){entity->slot, entity->record.generation} : (tk_entity){0, 0};
}

TK_INLINE tk_entity_record *tk_entity_parent_of(const tk_world *world,
                                                const tk_entity_record *entity) {
    tk_ref home = entity->sibling.home;
    return home ? TK_CONTAINER(tk_at(world, home), tk_entity_record, children) : NULL;
}

TK_INLINE tk_time tk_entity_now(const tk_world *world, const tk_entity_record *entity) {
    return ((const tk_group_record *)tk_at(world, entity->group))->now;
}

/* Whether its scene lies under a pushed one. */
static inline bool tk_is_covered(const tk_world *world, const tk_group_record *group) {
    return !group->running && group->scene != TK_NO_SCENE &&
           group->scene + 1 != world->live.scene_depth;
}

/* Field by field: when it optimizes for size, a compiler calls memcpy for the whole. */
TK_INLINE void tk_position3_copy(tk_position3 *to, const tk_position3 *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
}

/* Whatever changes a body, the flags, the state or the animation must call this. */
TK_INLINE void tk_mark_dirty(tk_entity_record *entity) {
    entity->body.fast_path = TK_DIRTY;
}

TK_INLINE bool tk_on_fast_path(const tk_entity_record *entity) {
    return entity->body.fast_path > TK_SLOW_PATH;
}

static inline void tk_change_state(tk_entity_record *entity, unsigned cleared, unsigned set) {
    entity->state = (uint8_t)((entity->state & ~cleared) | set);
    tk_mark_dirty(entity);
}

static inline void tk_reset_contacts(tk_entity_record *entity) {
    tk_change_state(entity, TK_IS_COLLIDABLE | TK_IS_LEAVING, TK_CONTACTS_RESET);
}

#endif
