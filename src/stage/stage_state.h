/* The stage's state, all of which is in the world's heap, and the functions that its files share.
 * */
#ifndef TICKLET_STAGE_STAGE_STATE_H
#define TICKLET_STAGE_STAGE_STATE_H

#include "core/base/assertion.h"
#include "core/debug/state_visitor.h"
#include "core/state/error.h"
#include "line_format.h"
#include "pathfinding.h"
#include "stage_action.h"
#include "stage_messages.h"

/* The table of actors moves as it grows, so nothing keeps the address of one. */
typedef struct tk_actor_record {
    TK_HASHED_SAVED uint32_t generation; /* odd while in use */
    TK_HASHED_SAVED tk_subpixel point;   /* where it stands; during a walk, use tk_pose_of */
    TK_HASHED_SAVED tk_fixed speed;
    TK_HASHED_SAVED int32_t costume;
    TK_HASHED_SAVED tk_ref group;
    TK_HASHED_SAVED tk_ref name; /* text in the heap */
    /* walk, line: the actions under way, or zero */
    TK_HASHED_SAVED tk_ref walk;
    TK_HASHED_SAVED tk_ref line;
    TK_HASHED_SAVED uint8_t facing;
    TK_HASHED_SAVED bool hidden;
    /* entity_slot, entity_generation: the handle of the entity that it carries, which may be stale
     */
    TK_HASHED_SAVED uint32_t entity_slot;
    TK_HASHED_SAVED uint32_t entity_generation;
} tk_actor_record;

static inline tk_entity tk_carried_by(const tk_actor_record *actor) {
    return (tk_entity){actor->entity_slot, actor->entity_generation};
}

/* What an actor's entity must follow. */
typedef enum tk_actor_change {
    TK_ACTOR_MOVED, /* or turned, or began or ended a walk */
    TK_ACTOR_PLACED,
    TK_ACTOR_SHOWN_OR_HIDDEN,
    TK_ACTOR_REMOVED
} tk_actor_change;

typedef void tk_actor_change_fn(tk_world *world, const tk_actor_record *actor,
                                tk_actor_change change);

tk_actor_change_fn tk_apply_actor_change;

#define TK_FIXED_PER_SUBPIXEL (TK_FIXED_ONE / TK_SUBPIXELS)

/* A slot that has used up its generations is retired, or an old handle could match again. */
#define TK_RETIRED_ACTOR 0xFFFFFFFEU

/* The actor's position is computed from its group's clock, so a step does no work for a walk. */
typedef struct tk_walk_record {
    TK_HASHED_SAVED tk_stage_action action;
    TK_HASHED_SAVED tk_time since;    /* when the speed or the route was last set */
    TK_HASHED_SAVED uint32_t covered; /* the distance along the route at that time, in subpixels */
    TK_HASHED_SAVED tk_ref route;     /* a tk_route */
    TK_HASHED_SAVED bool nearest;     /* as in the goal, for planning the route again */
} tk_walk_record;

/* speed * jiffies / TK_SPEED_SCALE is a distance in subpixels. */
#define TK_SPEED_SCALE ((uint64_t)TK_JIFFIES_PER_SECOND * (TK_FIXED_ONE / TK_SUBPIXELS))

typedef enum tk_line_hold { TK_HOLD_NONE, TK_HOLD_HELD, TK_HOLD_OVERDUE } tk_line_hold;

/* A line of speech. Its text, like an option's, is laid out by tk_store_text. */
typedef struct tk_line_record {
    TK_HASHED_SAVED tk_stage_action action;
    TK_HASHED_SAVED uint8_t hold; /* a tk_line_hold */
    TK_HASHED_SAVED char text[];
} tk_line_record;

typedef struct tk_choice_record {
    TK_HASHED_SAVED tk_stage_action action;
    TK_HASHED_SAVED tk_link link; /* in the stage's list of open choices, oldest first */
    TK_HASHED_SAVED uint8_t count;
    TK_HASHED_SAVED char options[]; /* `count` texts, one after another */
} tk_choice_record;

static inline tk_choice_record *tk_choice_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_choice_record, link);
}

/* Held by a task while it is in a cutscene. */
typedef struct tk_cutscene_record {
    TK_HASHED_SAVED tk_resource resource;
    TK_DERIVED tk_link link;        /* in the stage's list */
    TK_HASHED_SAVED uint32_t depth; /* calls of tk_cutscene_begin that have not been ended */
} tk_cutscene_record;

typedef struct tk_stage {
    /* actors, actor_slots: an array of tk_actor_record, and its length */
    TK_HASHED_SAVED tk_ref actors;
    TK_SAVED tk_ref actor_slots;
    TK_DERIVED tk_ref first_free_actor; /* no slot below this one is free */
    /* tk_apply_actor_change, once an actor has had an entity; only such a game links entities */
    TK_DERIVED tk_actor_change_fn *on_actor_change;
    TK_HASHED_SAVED tk_list choices;
    TK_DERIVED tk_list cutscenes;
    TK_HASHED_SAVED tk_list ticketed; /* the actions that have a ticket, newest first */
    TK_DERIVED tk_ref ticket_tree;    /* the same actions; see tickets.c */
    TK_SAVED uint32_t last_ticket;
    /* line_base, line_per_character: how long a line of speech lasts */
    TK_HASHED_SAVED tk_duration line_base;
    TK_HASHED_SAVED tk_duration line_per_character;
    TK_HASHED_SAVED bool pace_set; /* the game has set those two */

    TK_HASHED_SAVED uint32_t input; /* the player's input for the next step; see stage_input.c */
    TK_HASHED_SAVED tk_alarm input_alarm; /* queued ahead of all else while there is input */

    /* These are the host's choices, and so are not in the hash. */
    TK_SAVED bool skip_all; /* skip every cutscene */
    /* tk_stop_skipping overrides that until the next cutscene begins */
    TK_SAVED bool skip_declined;

    TK_HASHED_SAVED tk_list walkboxes[]; /* a list for each depth of scene: the manual's "floor" */
} tk_stage;

/* Null until something has needed it. */
static inline tk_stage *tk_stage_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_STAGE].state;
}

static inline void tk_actor_changed(tk_world *world, const tk_actor_record *actor,
                                    tk_actor_change change) {
    if (actor->entity_generation) {
        tk_stage_of(world)->on_actor_change(world, actor, change);
    }
}

/* Creates the stage if need be. Null after a refusal. */
tk_stage *tk_require_stage(tk_world *world, const char *call);

/* Call this before taking up to three blocks of `size` bytes in all, so that none is left behind if
 * a later one does not fit. False after a refusal. */
bool tk_require_stage_room(tk_world *world, size_t size, const char *call);

/* As tk_require_stage, but creates the stage only if `size` more bytes will fit after it. */
tk_stage *tk_require_stage_with(tk_world *world, size_t size, const char *call);

/* False after a refusal. */
bool tk_require_spot(const tk_world *world, tk_spot spot, const char *call);
bool tk_require_facing(const tk_world *world, tk_facing facing, const char *call);

/* The text's size with its final zero, or 0 after a refusal. `what` names the text in the message.
 * */
size_t tk_require_text(const tk_world *world, const char *text, const char *what, const char *call);

/* The same for a line or an option, which may be packed: the size that tk_store_text will need. */
size_t tk_require_line(const tk_world *world, const char *text, const char *what, const char *call);

static inline bool tk_group_runs(const tk_world *world, tk_ref group) {
    return ((const tk_group_record *)tk_at(world, group))->running;
}

static inline tk_list tk_top_walkboxes(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    return stage ? stage->walkboxes[world->live.scene_depth - 1] : 0;
}

/* An actor uses its own scene's boxes, even under a pushed scene. A persistent actor uses the top
 * scene's. */
static inline tk_list tk_walkboxes_under(const tk_world *world, const tk_actor_record *actor) {
    uint8_t scene = ((const tk_group_record *)tk_at(world, actor->group))->scene;
    return scene == TK_NO_SCENE ? tk_top_walkboxes(world) : tk_stage_of(world)->walkboxes[scene];
}

/* The first box with this number or a higher one, or null. */
tk_walkbox *tk_walkbox_from(const tk_world *world, tk_list walkboxes, int32_t number);
tk_walkbox *tk_find_walkbox(const tk_world *world, tk_list walkboxes, int32_t number);
void tk_free_walkbox(tk_world *world, tk_walkbox *box);
void tk_free_walkboxes(tk_world *world, tk_list *walkboxes);

static inline tk_actor_record *tk_actor_in_slot(const tk_world *world, uint32_t slot) {
    TK_ASSERT(slot < tk_stage_of(world)->actor_slots);
    return (tk_actor_record *)tk_at(world, tk_stage_of(world)->actors) + slot;
}

/* Null if the handle is stale or none. */
tk_actor_record *tk_find_actor(const tk_world *world, tk_actor actor);

/* TK_START_OK if the actor exists, and so can start an action. */
tk_start_result tk_check_actor(const tk_world *world, tk_actor actor, const char *call);

/* The facing that points best from one point to another, or `otherwise` if they are the same. */
tk_facing tk_facing_toward(tk_subpixel from, tk_subpixel to, tk_facing otherwise);

/* Where an actor is at this jiffy. */
typedef struct tk_pose {
    tk_subpixel point;
    tk_facing facing;
    uint32_t covered; /* the distance along its route, in subpixels */
    uint16_t next;    /* the waypoint ahead */
} tk_pose;

tk_pose tk_pose_of(const tk_world *world, const tk_actor_record *actor);

/* Call this after a box is removed or changed. Each blocked walk gets a new route, or aborts. */
void tk_reroute_walks(tk_world *world, const char *call);

/* Leaves the actor standing where its walk ended, and frees the route. */
void tk_walk_retire(tk_world *world, tk_walk_record *walk, bool arrived);

/* The oldest open choice whose group runs, or null. */
tk_choice_record *tk_shown_choice(const tk_world *world);

/* An option of that choice as it is stored, or null if it is not offered. */
const char *tk_stored_option(const tk_world *world, size_t index);

/* Returns a bit for each line that is held. `place` gets the number of this actor's bit, or
 * UINT32_MAX if it is silent. */
uint32_t tk_held_lines(const tk_world *world, tk_actor wanted, uint32_t *place);
void tk_set_held_lines(tk_world *world, uint32_t held);

void tk_visit_stage(const tk_world *world, tk_state_visitor *out);
void tk_visit_tickets(const tk_world *world, tk_state_visitor *out);

/* Whether tk_set_stage_input accepts this word. */
bool tk_is_stage_input(uint32_t input);

/* What the player's input does. */
void tk_pick_option(tk_world *world, size_t index);
void tk_finish_lines(tk_world *world);

/* For a load, which must put these pointers back into alarms and resources. */
tk_alarm_fn tk_stage_action_fire, tk_apply_stage_input;
extern const tk_resource_kind tk_cutscene_kind, tk_stage_wait_kind;

/* After a load: tells the speech listener of each line that is being spoken. */
void tk_announce_lines(tk_world *world);

/* Starts or ends a skip. Call it after a cutscene or a choice begins or ends. */
void tk_update_skip(tk_world *world);

/* The layer's part of the validator, in a checked build. */
void tk_validate_stage(tk_validator *check);

#endif
