/* Actors: characters who walk the floor and face things. They run on their group's clock, so a walk
 * ends at the same jiffy at every frame rate. */
#ifndef TICKLET_ACTOR_H
#define TICKLET_ACTOR_H

#include "entity.h"
#include "walkbox.h"

typedef struct tk_actor {
    uint32_t slot, generation;
} tk_actor;

typedef enum tk_facing { TK_FACING_DOWN, TK_FACING_LEFT, TK_FACING_UP, TK_FACING_RIGHT } tk_facing;

typedef struct tk_actor_def {
    const char *name; /* copied */
    tk_spot spot;
    tk_fixed speed; /* in pixels a second. Default: 60 */
    tk_facing facing;
    int32_t costume; /* the game's own number for what to draw */
    bool hidden;     /* for the game's drawing; a hidden actor still walks and speaks */
    tk_group group;  /* the actor is removed when this group ends. Default: the caller's */
    bool persistent; /* outlives its scene */
} tk_actor_def;

/* An actor as of tk_now. The strings last until the next call that changes the world. */
typedef struct tk_actor_info {
    const char *name;
    tk_spot spot;  /* the nearest whole pixel */
    tk_fixed x, y; /* to 1/256 of a pixel */
    tk_fixed speed;
    tk_facing facing;
    int32_t costume;
    bool hidden;
    tk_group group;
    bool walking;
    uint32_t walked;  /* whole pixels of this walk so far, to pick a frame of a walk cycle */
    const char *line; /* what it is saying, or null */
} tk_actor_info;

/* Where a walk leads. Fill in `box` or `spot`. */
typedef struct tk_goal {
    int32_t box; /* a walkbox's number; the walk leads to its centre */
    tk_spot spot;
    bool nearest; /* if there is no way, go as near as the floor allows, as after a click */
} tk_goal;

/* What tk_abort_code returns after a walk or a spoken line has ended with TK_ABORTED. */
typedef enum tk_stage_abort {
    TK_STAGE_REPLACED = 1, /* by another walk, or line, of the same actor */
    TK_STAGE_STOPPED,      /* by tk_actor_stop, tk_actor_place or tk_actor_hush, or with its task */
    TK_STAGE_REMOVED,      /* the actor is gone */
    TK_STAGE_NO_WAY
} tk_stage_abort;

TK_BEGIN_DECLS

/* Actors, their routes and their lines live in the world's heap. */
TK_API tk_actor tk_actor_create(tk_world *world, const tk_actor_def *def);
TK_API void tk_actor_remove(tk_world *world, tk_actor actor);
TK_API bool tk_actor_alive(const tk_world *world, tk_actor actor);

/* Returns the next actor in slot order, or none after the last. Pass none to get the first. */
TK_API tk_actor tk_actor_next(const tk_world *world, tk_actor after);

/* Describes the actor. For a stale handle every field is zero, and the name is "". */
TK_API tk_actor_info tk_actor_get(const tk_world *world, tk_actor actor);

/* Stops the actor and puts it on the spot, even if the spot is off the floor. */
TK_API tk_status tk_actor_place(tk_world *world, tk_actor actor, tk_spot spot);

/* Sets the walking speed, which must be above zero. A walk under way continues at the new speed. */
TK_API tk_status tk_actor_set_speed(tk_world *world, tk_actor actor, tk_fixed speed);

TK_API void tk_actor_set_costume(tk_world *world, tk_actor actor, int32_t costume);
TK_API void tk_actor_set_hidden(tk_world *world, tk_actor actor, bool hidden);

/* These turn the actor. A walking actor faces the way it is going, whatever they ask. */
TK_API tk_status tk_actor_face(tk_world *world, tk_actor actor, tk_facing facing);
TK_API tk_status tk_actor_face_spot(tk_world *world, tk_actor actor, tk_spot spot);
TK_API void tk_actor_face_actor(tk_world *world, tk_actor actor, tk_actor other);

/* "down", "left", "up" or "right". Never null. */
TK_API const char *tk_facing_name(tk_facing facing);

/* Walks the shortest way through the boxes, replacing any walk under way, and returns true on
 * arrival. An actor off the floor first steps onto it. If the wait ends early, or the task ends,
 * the actor stops. If there is no way, the actor carries on as it was. */
TK_API bool tk_walk(tk_self *self, tk_actor actor, tk_goal goal);
TK_API bool tk_walk_to(tk_self *self, tk_actor actor, tk_spot spot);
TK_API bool tk_walk_to_box(tk_self *self, tk_actor actor, int32_t box);

/* Starts a walk that belongs to no task. Returns true if the actor is now on its way. */
TK_API bool tk_actor_start_walk(tk_world *world, tk_actor actor, tk_goal goal);

/* Waits for the actor's current walk, if any, whoever started it. The walk continues if the wait
 * ends early. */
TK_API bool tk_await_walk(tk_self *self, tk_actor actor);

TK_API void tk_actor_stop(tk_world *world, tk_actor actor);

/* Writes up to `capacity` of the waypoints still ahead, of which the last is the goal. Returns how
 * many waypoints are ahead. */
TK_API size_t tk_actor_route(const tk_world *world, tk_actor actor, tk_spot *spots,
                             size_t capacity);

/* Creates an entity that the actor carries, in place of any that it had. The entity is in the
 * actor's group, with the middle of its bottom edge on the actor's spot. It moves, turns, hides and
 * is removed with the actor, and has TK_FLAG_ROAMING. The def may be null. Its position, velocity,
 * facing, parent, group and `persistent` are not used. */
TK_API tk_entity tk_actor_create_entity(tk_world *world, tk_actor actor, const tk_entity_def *def);

/* The entity that the actor carries, or none. */
TK_API tk_entity tk_actor_entity(const tk_world *world, tk_actor actor);

/* The actor who carries the entity or one of its ancestors, or none. It searches all actors. */
TK_API tk_actor tk_entity_actor(const tk_world *world, tk_entity entity);

/* Returns who is at the spot, or none: tk_entity_at_point among the entities that have an actor. */
TK_API tk_actor tk_actor_at(const tk_world *world, tk_spot spot);

TK_END_DECLS

#endif
