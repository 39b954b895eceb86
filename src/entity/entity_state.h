/* The entity layer's state. It is plain data linked by refs, except for these pointers: an entity's
 * name, the kinds of resources and actions, an alarm's function, the contact handler, the number
 * that tk_tween_value writes, and a wave's task def. */
#ifndef TICKLET_ENTITY_ENTITY_STATE_H
#define TICKLET_ENTITY_ENTITY_STATE_H

#include "arithmetic.h"
#include "core/base/assertion.h"
#include "core/state/entity_sizes.h"
#include "core/task/task.h"

/* The number whole + part / 300, in 65536ths of a pixel. Any speed per second is exactly such a
 * number per jiffy, so motion needs only additions and never rounds. */
typedef struct tk_exact {
    TK_HASHED_SAVED int32_t whole;
    TK_HASHED_SAVED uint16_t part;
} tk_exact;

typedef struct tk_axis {
    TK_HASHED_SAVED tk_exact at;       /* the position */
    TK_HASHED_SAVED tk_exact velocity; /* per jiffy */
    union {
        /* at a constant velocity: the distance moved in `span` jiffies */
        TK_DERIVED tk_exact step_delta;
        /* under forces, and always for z: half the velocity gained a jiffy */
        TK_HASHED_SAVED tk_exact half_accel;
    };
} tk_axis;

enum tk_body_mode {
    TK_BODY_STEADY = 1 << 0,   /* it moves along x and y at a constant velocity */
    TK_BODY_FORCED = 1 << 1,   /* it has acceleration or drag; never set with STEADY */
    TK_BODY_AIRBORNE = 1 << 2, /* it has climb or gravity */
    TK_BODY_DRIVEN = 1 << 3    /* a tween or a path sets some of its values */
};

/* Most entities stand, fly straight or accelerate, have no parent, are not hurt, and have not been
 * changed since the last step. The step marks those for the fast path, on which the step and the
 * draw list skip every other test. */
enum tk_fast_path {
    TK_DIRTY = -1, /* changed since the last step, and so likely to be changed again */
    TK_SLOW_PATH,
    TK_FAST_PATH,
    TK_FAST_PATH_SMALL_BULLET, /* see broad_phase_cull.h */
    TK_FAST_PATH_FORCED,       /* these two accelerate; a small CPU has neither */
    TK_FAST_PATH_FORCED_BULLET
};

/* How an entity moved since the last settling. With neither of the first two, it went straight. */
enum tk_course {
    TK_COURSE_CURVED = 1 << 0,
    TK_COURSE_DISPLACED = 1 << 1, /* its position was set */
    TK_COURSE_HELD = 1 << 2,      /* its body waits at the start until the contacts are found */
    TK_COURSE_UNPLACED = 1 << 3   /* `current` is still relative to its parent */
};

/* A step of up to this many jiffies moves a body jiffy by jiffy, without a new `step_delta`. In
 * slow motion the number of jiffies varies from step to step. */
#define TK_FEW_JIFFIES 2

/* Everything that motion and tweens change. A read runs a copy ahead, and so changes nothing. */
typedef struct tk_body {
    TK_HASHED_SAVED tk_axis x;
    TK_HASHED_SAVED tk_axis y;
    TK_HASHED_SAVED tk_axis z;
    TK_HASHED_SAVED tk_time time; /* the jiffy, on its group's clock, for which these values hold */
    TK_DERIVED uint16_t span;     /* the jiffies that `step_delta` was computed for, or zero */
    /* the share of its speed that it loses each time drag acts, in 65536ths */
    TK_HASHED_SAVED uint16_t drag;
    TK_HASHED_SAVED tk_angle facing;
    TK_HASHED_SAVED uint8_t mode;       /* a set of tk_body_mode */
    TK_HASHED_SAVED uint8_t drag_phase; /* jiffies into the period in which drag acts once */
    TK_HASHED_SAVED uint8_t opacity;
    TK_DERIVED int8_t fast_path; /* a tk_fast_path */
    TK_DERIVED uint8_t course;   /* a set of tk_course */
    TK_DERIVED uint8_t stray; /* how many pixels it may have gone outside the box around its ends */
} tk_body;

/* The playback of an entity's animation. */
typedef struct tk_animation_state {
    TK_HASHED_SAVED tk_time due; /* when the next frame is shown */
    /* whole, part, den: a frame lasts whole + part / den jiffies */
    TK_HASHED_SAVED uint16_t whole;
    TK_HASHED_SAVED uint16_t part;
    TK_HASHED_SAVED uint16_t den;
    TK_HASHED_SAVED uint16_t remainder; /* how far `due` was rounded up, over den */
    /* first, count: the range of frames */
    TK_HASHED_SAVED uint16_t first;
    TK_HASHED_SAVED uint16_t count;
    /* the index in the round, which in a bounce runs past `count` */
    TK_HASHED_SAVED uint16_t cursor;
    TK_HASHED_SAVED uint16_t frame; /* the frame that is shown */
    TK_HASHED_SAVED uint8_t play;   /* a tk_play */
    TK_HASHED_SAVED uint8_t flags;  /* a set of tk_animation_flag */
} tk_animation_state;

enum tk_animation_flag {
    TK_ANIMATION_IS_PLAYING = 1 << 0,
    TK_ANIMATION_IS_BACKWARD = 1 << 1,
    TK_ANIMATION_FLIPS = 1 << 2,     /* the way back of a bounce is drawn mirrored */
    TK_ANIMATION_IS_FLIPPED = 1 << 3 /* this frame is drawn mirrored */
};

typedef struct tk_position3 {
    TK_HASHED_SAVED tk_fixed x;
    TK_HASHED_SAVED tk_fixed y;
    TK_HASHED_SAVED tk_fixed z;
} tk_position3;

enum tk_entity_state_bit {
    TK_CONTACTS_RESET = 1 << 0,      /* whatever it overlaps in the next step is a new contact */
    TK_CONTACTS_WERE_RESET = 1 << 1, /* the same for the step that is under way */
    TK_IS_COLLIDABLE = 1 << 2,       /* it can collide, and its proxy in this step is valid */
    TK_IS_LEAVING = 1 << 3,          /* it left the field, and is finished after the collisions */
    TK_HAS_ENTERED = 1 << 4,         /* it has been in the field */
    TK_IS_HURT = 1 << 5,             /* it lost power in the last TK_HURT_JIFFIES */
    TK_IS_DESTROYED = 1 << 6,
    TK_IS_REMOVED = 1 << 7 /* it is gone, but keeps its slot until its last contacts are settled */
};

/* What the library keeps in an entity's flags, above the game's. */
#define TK_IS_ROUND 0x8000U   /* it has a `round` in place of a `box` */
#define TK_IS_CAPSULE 0x4000U /* that has a length */
#define TK_IS_CENTERED 0x2000U
#define TK_SHAPE_FLAGS (TK_IS_ROUND | TK_IS_CAPSULE | TK_IS_CENTERED)

#define TK_RADIUS_BITS 5 /* below the pixel */

/* A circle or a capsule. It is copied, hashed and saved as the box whose memory it shares. */
typedef struct tk_round {
    /* facing, previous: a capsule's at the last settling and the one before; in a knot, only the
     * first counts, and is the facing then */
    TK_HASHED_SAVED tk_angle facing;
    TK_HASHED_SAVED tk_angle previous;
    TK_HASHED_SAVED uint16_t radius;
    TK_HASHED_SAVED uint16_t length;
} tk_round;

typedef struct tk_geometry tk_geometry;

#define TK_HURT_JIFFIES 30
#define TK_KINDS 16

typedef struct tk_entity_record {
    TK_HASHED_SAVED tk_record record; /* in the list of its draw layer, or of the removed */
    TK_HASHED_SAVED tk_ref group;
    TK_HASHED tk_ref slot;           /* its index in the pool */
    TK_HASHED_SAVED tk_list actions; /* of tk_entity_action, oldest first */
    TK_HASHED_SAVED tk_link sibling; /* in its parent's `children`, if it has a parent */
    TK_HASHED_SAVED tk_list children;
    TK_HASHED_SAVED uint16_t flags;   /* the game's TK_FLAG bits, and TK_SHAPE_FLAGS */
    TK_HASHED_SAVED uint16_t kind;    /* one bit, or none */
    TK_HASHED_SAVED uint16_t hits;    /* the kinds that it hits */
    TK_HASHED_SAVED uint8_t state;    /* a set of tk_entity_state_bit */
    TK_DERIVED uint8_t kind_index;    /* the number of the bit in `kind` */
    TK_HASHED uint8_t layer;          /* its draw layer */
    TK_HASHED_SAVED uint8_t player;   /* who scores for what it destroys */
    TK_HASHED_SAVED uint16_t hurt_at; /* the low bits of the time when it last lost power */
    TK_HASHED_SAVED tk_body body;     /* relative to its parent */
    /* current, previous: in the world, at the last settling, and a step ago */
    TK_HASHED_SAVED tk_position3 current;
    TK_HASHED_SAVED tk_position3 previous;
    /* extent, box: what is drawn and what collides, relative to its position */
    TK_HASHED_SAVED tk_box extent;
    union {
        TK_HASHED_SAVED tk_box box;
        TK_HASHED_SAVED tk_round round;
    };
    TK_HASHED_SAVED tk_animation_state animation_state;
    TK_HASHED_SAVED uint16_t tag;
    TK_HASHED_SAVED uint16_t sprite;
    TK_HASHED_SAVED int16_t damage;
    TK_HASHED_SAVED int16_t power;
    TK_HASHED_SAVED int32_t score; /* for destroying it */
    TK_DERIVED tk_ref trail;       /* the number of its last knot, or zero; see trail.h */
    TK_SAVED const char *name;
    TK_HASHED_SAVED tk_resource resource; /* in its owner's list, if a task owns it */
} tk_entity_record;

_Static_assert(sizeof(tk_entity_record) <= TK_ENTITY_RECORD_SIZE,
               "raise the size in entity_sizes.h");

/* The prediction that keeps far bullets out of the broad phase. See broad_phase_cull.h. */
typedef struct tk_bullet_cull {
    TK_DERIVED uint16_t bullet_targets; /* every kind that a small bullet has had in its `hits` */
    /* kind, kind_index: the predicted target's; no kind means no prediction */
    TK_DERIVED uint16_t kind;
    TK_DERIVED uint16_t kind_index;
    TK_DERIVED tk_box area; /* a small bullet outside it cannot touch that target */
} tk_bullet_cull;

/* The last run of attached entities whose offsets were added up, none of which moves by itself.
 * With it, adding a link to a long chain does not walk the chain. */
typedef struct tk_still_chain {
    TK_DERIVED tk_ref bottom; /* its lowest entity, or zero for no run */
    TK_DERIVED tk_ref top;    /* the parent of its highest */
    TK_DERIVED tk_position3 offset;
} tk_still_chain;

enum tk_settling {
    TK_NOT_SETTLING,
    TK_SETTLING,
    TK_SETTLING_LAST_BATCH /* every contact has been found, so trails are no longer needed */
};

struct tk_broad_phase;

/* How the entity layer reaches the bullet layer, once a game has used that. */
typedef struct tk_bullet_hooks {
    /* A settling calls these in turn. The second settles the contacts before a tk_contact's time.
     */
    void (*find_contacts)(tk_world *world, const struct tk_broad_phase *broad);
    void (*settle_before)(tk_world *world, uint32_t time);
    void (*finish)(tk_world *world);

    /* As in a tk_layer. */
    void (*sweep)(tk_world *world);
    void (*visit)(const tk_world *world, tk_state_visitor *out);
#ifdef TK_CHECKED
    void (*validate)(tk_validator *check);
#endif
} tk_bullet_hooks;

/* Puts a draw list's handles in order, and leaves each with only its slot. `size` is a sprite's. */
typedef void tk_sprite_sorter(const tk_world *world, void *sprites, size_t count, size_t size);

typedef struct tk_entity_state {
    /* the entities of each draw layer, back to front */
    TK_HASHED_SAVED tk_list drawn[TK_DRAW_LAYER_COUNT];
    TK_HASHED_SAVED tk_list actions; /* those with no entity: waves, beats and tweens of numbers */
    TK_HASHED_SAVED tk_list removed; /* the entities that have TK_IS_REMOVED */
    TK_DERIVED tk_ref clock_changes; /* the number of the newest such knot, or zero */
    TK_TRANSIENT uint8_t settling;   /* a tk_settling */
    TK_DERIVED tk_ref asset_holds;   /* an array in the heap, with each asset's count of holds */
    TK_DERIVED uint16_t asset_count; /* the length of that array */
    TK_HASHED_SAVED tk_box field;    /* all zero if the game has set none */
    TK_HASHED_SAVED int32_t scores[TK_PLAYER_COUNT];
    TK_SAVED tk_contact_handler *on_contact;
    TK_DERIVED const tk_bullet_hooks *bullet_hooks; /* null until a type of bullet is defined */
    TK_HASHED_SAVED tk_ref bullets;                 /* then, the bullet layer's state */
    /* a bit for each layer that is drawn in order of baseline */
    TK_HASHED_SAVED uint16_t baseline_layers;
    TK_DERIVED tk_sprite_sorter *sort_sprites; /* null with no such layer, so it is not linked */

    TK_DERIVED const tk_geometry *geometry;      /* see shape.h */
    TK_TRANSIENT const tk_contact_info *contact; /* the one being settled, if it was located */

    /* Caches, which are in neither the hash nor a save. */
    TK_DERIVED uint16_t target_kinds; /* every kind that has been among an entity's hits */
    TK_DERIVED tk_bullet_cull cull;
    TK_DERIVED tk_still_chain still_chain;
} tk_entity_state;

/* Null until something has needed it. */
static inline tk_entity_state *tk_entity_layer_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_ENTITY].state;
}

static inline tk_entity_record *tk_entity_at(const tk_world *world, tk_ref slot) {
    return tk_at(world, (tk_ref)(TK_ENTITIES(world)->start + slot * TK_ENTITY_RECORD_SIZE));
}

/* Only for a world that settles on a period. */
static inline tk_position3 *tk_shown_position(const tk_world *world,
                                              const tk_entity_record *entity) {
    _Static_assert(sizeof(tk_position3) == TK_SHOWN_SIZE, "change the size in entity_sizes.h");
    return (tk_position3 *)(void *)world->shown_positions + entity->slot;
}

/* Whether the record holds an entity that the game can see. */
TK_INLINE bool tk_entity_exists(const tk_entity_record *entity) {
    return tk_record_live(&entity->record) && !(entity->state & TK_IS_REMOVED);
}

/* Null until the world has had an entity or, on bare metal, until the game has asked for shapes. */
TK_INLINE const tk_geometry *tk_geometry_of(const tk_world *world) {
    return tk_entity_layer_of(world)->geometry;
}

TK_INLINE tk_fixed tk_radius_of(const tk_round *round) {
    return (tk_fixed)round->radius << (16 - TK_RADIUS_BITS);
}

/* A box's width is a round shape's radius. */
TK_INLINE bool tk_has_hit_shape(const tk_entity_record *entity) {
    return entity->box.width && (entity->box.height || (entity->flags & TK_IS_ROUND));
}

/* Null if the handle is stale or none. */
static inline tk_entity_record *tk_find_entity(const tk_world *world, tk_entity handle) {
    if (handle.slot >= TK_ENTITIES(world)->used) {
        return NULL;
    }
    tk_entity_record *entity = tk_entity_at(world, (tk_ref)handle.slot);
    bool same = entity->record.generation == handle.generation;
    return same && tk_entity_exists(entity) ? entity : NULL;
}

/* The handle "none" if the entity is null. */
static inline tk_entity tk_entity_handle(const tk_entity_record *entity) {
    return entity ? (tk_entity){entity->slot, entity->record.generation} : (tk_entity){0, 0};
}

TK_INLINE tk_entity_record *tk_entity_parent_of(const tk_world *world,
                                                const tk_entity_record *entity) {
    tk_ref home = entity->sibling.home;
    return home ? TK_CONTAINER(tk_at(world, home), tk_entity_record, children) : NULL;
}

/* Call this when a parent's body changes, and when an entity leaves its parent. */
TK_INLINE void tk_forget_still_chain(const tk_world *world) {
    tk_entity_layer_of(world)->still_chain.bottom = 0;
}

TK_INLINE tk_time tk_entity_now(const tk_world *world, const tk_entity_record *entity) {
    return ((const tk_group_record *)tk_at(world, entity->group))->now;
}

/* Whether another scene has been pushed over the group's scene. */
static inline bool tk_is_covered(const tk_world *world, const tk_group_record *group) {
    return !group->running && group->scene != TK_NO_SCENE &&
           group->scene + 1 != world->live.scene_depth;
}

/* Copies field by field, since a compiler that optimizes for size would call memcpy. */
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

/* From here on, every overlap is a new contact. In a contact handler, it also cancels the entity's
 * remaining contacts. */
static inline void tk_reset_contacts(tk_entity_record *entity) {
    tk_change_state(entity, TK_IS_COLLIDABLE | TK_IS_LEAVING, TK_CONTACTS_RESET);
}

#endif
