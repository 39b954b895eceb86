/* Trails: what entities have done since contacts were last settled.
 *
 * An entity that nothing changes needs no trail, since its body tells where it was at any jiffy.
 * Before anything changes an entity, its way so far is written down as knots, one for each jiffy.
 * The knots of all entities share one array, which each settling empties. */
#ifndef TICKLET_ENTITY_TRAIL_H
#define TICKLET_ENTITY_TRAIL_H

#include "core/state/rules.h"
#include "entity_hooks.h"
#include "query_changes.h"

/* A time since the last settling. The high half counts jiffies, and the next byte the part of a
 * jiffy that a fast group has reached. The low byte orders what happens at one time: 0 is the end
 * of a move that took time, an odd number an instant move, and any other a jump. */
typedef uint32_t tk_moment;

#define TK_MOMENT_JIFFY ((tk_moment)0x10000)
#define TK_MOMENT_TURN ((tk_moment)0xFF)
#define TK_MOST_TRAIL_JIFFIES 0xFFFEU

/* What decides whether two entities in known places make contact. */
typedef struct tk_collider {
    union {
        TK_HASHED_SAVED tk_box box;
        TK_HASHED_SAVED tk_round round;
    };
    TK_HASHED_SAVED uint16_t kind;
    TK_HASHED_SAVED uint16_t hits;
    TK_HASHED_SAVED uint16_t flags;
} tk_collider;

enum tk_knot_mark {
    TK_KNOT_ABSENT = 1 << 0,  /* from here on it cannot collide */
    TK_KNOT_FRESH = 1 << 1,   /* whatever it overlaps here is a new contact */
    TK_KNOT_GLIDES = 1 << 2,  /* a position that was set here is reached gradually */
    TK_KNOT_CLOCK = 1 << 3,   /* not an entity's knot, but a group's clock before a change */
    TK_KNOT_DROPPED = 1 << 4, /* its entity has given up its trail */
    TK_KNOT_FINAL = 1 << 5    /* contact handlers are running; what they do is not in this trail */
};

typedef struct tk_knot {
    TK_HASHED_SAVED tk_moment moment;
    union {
        TK_HASHED_SAVED tk_vec at; /* in the world */
        TK_HASHED_SAVED tk_time clock_now;
    };
    union {
        TK_HASHED_SAVED tk_collider collider;
        TK_HASHED_SAVED uint16_t clock_speed[4]; /* whole, part, den and phase */
    };
    TK_HASHED_SAVED uint8_t marks; /* a set of tk_knot_mark */
    TK_HASHED_SAVED tk_ref owner;  /* an entity, or for a clock a group */
    /* Knots are numbered from 1. An entity's form a ring, and clocks a list from the newest. */
    TK_DERIVED tk_ref next;
} tk_knot;

_Static_assert(sizeof(tk_knot) <= TK_KNOT_SIZE, "raise the size in entity_sizes.h");

TK_INLINE tk_knot *tk_knot_at(const tk_world *world, tk_ref number) {
    TK_ASSERT(number && number <= world->live.knot_count);
    return (tk_knot *)(void *)(world->knots + (size_t)(number - 1) * TK_KNOT_SIZE);
}

/* The jiffies since the last settling. */
TK_INLINE uint16_t tk_trail_span(const tk_world *world) {
    uint32_t span = world->live.now - world->live.settled_at;
    return (uint16_t)(span < TK_MOST_TRAIL_JIFFIES ? span : TK_MOST_TRAIL_JIFFIES);
}

/* The jiffy whose end is the first that is not before the moment. */
TK_INLINE uint16_t tk_jiffy_of_moment(tk_moment moment) {
    return (uint16_t)((moment + TK_MOMENT_JIFFY - 1 - TK_MOMENT_TURN) >> 16);
}

/* Otherwise an entity goes straight from the last settling to the next, and has no trail. */
TK_INLINE bool tk_follows_tracks(const tk_world *world) {
    return !world->coarse_sweeps && tk_has_rule(world, TK_RULE_EXACT_CONTACTS);
}

TK_INLINE bool tk_is_jump(tk_moment moment) {
    return (moment & TK_MOMENT_TURN) && !(moment & 1);
}

/* The first moment after this one, at the same time, for a jump or else for an instant move. */
tk_moment tk_next_turn(tk_moment moment, bool jump);

/* Whether the entity takes part in collisions as it is now. */
TK_INLINE bool tk_is_solid(const tk_entity_record *entity) {
    return (entity->kind | entity->hits) && !(entity->flags & TK_FLAG_INTANGIBLE) &&
           !(entity->state & (TK_IS_DESTROYED | TK_IS_REMOVED)) && tk_has_hit_shape(entity);
}

/* The change that is about to be made. */
typedef enum tk_change {
    TK_CHANGE_MOTION, /* of its body, which in the run list holds from before the frame's move */
    TK_CHANGE_NOW,    /* the same, but it always holds from the present */
    TK_CHANGE_JUMP    /* of its place or collider; tk_trail_jump must follow */
} tk_change;

void tk_trail_write_any(tk_world *world, tk_entity_record *root, tk_change change);

/* Writes down the way so far of the entity and its descendants, and tells the queries. Steering
 * after tk_next is the commonest change, and has nothing to write, as it comes before the frame's
 * move. */
TK_INLINE void tk_trail_write(tk_world *world, tk_entity_record *root, tk_change change) {
    bool at_start = world->in_run_list && change != TK_CHANGE_NOW && !root->trail &&
                    !root->children && !tk_settles_on_period(world) &&
                    root->body.time != tk_entity_now(world, root);
    tk_note_for_queries(world, root);
    if (tk_follows_tracks(world) && !at_start) {
        tk_trail_write_any(world, root, change);
    }
}

/* After either of the first two, whatever the entity overlaps is a new contact. */
typedef enum tk_jump {
    TK_JUMP_MOVED,   /* it was born or teleported, and `current` says where */
    TK_JUMP_EXPOSED, /* it has another box or kind, or has lost a protection */
    TK_JUMP_CHANGED  /* its flags changed otherwise, or it was taken out of play */
} tk_jump;

void tk_trail_jump_any(tk_world *world, tk_entity_record *entity, tk_jump jump);

/* Notes a change that took no time, once it has been made. */
TK_INLINE void tk_trail_jump(tk_world *world, tk_entity_record *entity, tk_jump jump) {
    if (tk_follows_tracks(world)) {
        tk_trail_jump_any(world, entity, jump);
    }
}

/* The layer's hook, called before a group stops, starts or changes speed. */
void tk_trail_note_clock(tk_world *world, const tk_group_record *group);

/* Adds a knot to its owner's ring or to the clocks. False if there is no room. */
bool tk_trail_add(tk_world *world, const tk_knot *knot);

/* Leaves the entity with no trail. Its knots keep their room until the next settling. */
void tk_trail_drop(const tk_world *world, tk_entity_record *entity);

void tk_trails_clear(tk_world *world);

#endif
