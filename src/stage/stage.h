/* The stage's state, all of which lies in the world's heap, and what its parts ask of each other.
 */
#ifndef TICKLET_STAGE_STAGE_H
#define TICKLET_STAGE_STAGE_H

#include "core/debug/state_visitor.h"
#include "core/state/error.h"
#include "pathfinding.h"
#include "stage_action.h"
#include "stage_messages.h"

/* The table of actors moves as it grows, so nothing keeps the address of one. */
typedef struct tk_actor_record {
    uint32_t generation; /* odd while in use */
    tk_subpixel point;   /* unless it is walking */
    tk_fixed speed;
    int32_t costume;
    tk_ref group, name, walk, line;
    uint8_t facing;
    bool hidden;
} tk_actor_record;

/* Where the actor is follows from its group's clock, so a step does nothing for a walk. */
typedef struct tk_walk_record {
    tk_stage_action action;
    tk_time since;    /* when the speed or the route was last set */
    uint32_t covered; /* of the route, by then */
    tk_ref route;
    bool nearest;
} tk_walk_record;

/* A speed times jiffies, over this, is a fine distance. */
#define TK_SPEED_SCALE ((uint64_t)TK_JIFFIES_PER_SECOND * (TK_FIXED_ONE / TK_SUBPIXELS))

typedef struct tk_line_record {
    tk_stage_action action;
    char text[];
} tk_line_record;

typedef struct tk_choice_record {
    tk_stage_action action;
    tk_link link; /* among the open ones, oldest first */
    uint8_t count;
    char options[]; /* one after another, each with its zero */
} tk_choice_record;

static inline tk_choice_record *tk_choice_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_choice_record, link);
}

typedef struct tk_cutscene_record {
    tk_resource resource;
    tk_link link;
    uint32_t depth;
} tk_cutscene_record;

typedef struct tk_stage {
    tk_ref actors, actor_slots;
    tk_list choices, cutscenes;
    tk_list ticketed; /* cues, newest first */
    uint32_t last_ticket;
    tk_duration line_base, line_per_character;
    bool pace_set;

    uint32_t input;
    tk_alarm input_alarm; /* queued ahead of all else while there is input */

    /* The host's, and so not in the hash. */
    bool skip_all, skip_declined;

    tk_list walkboxes[]; /* one for each depth of scene */
} tk_stage;

/* Null until something has needed it. */
static inline tk_stage *tk_stage_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_STAGE].state;
}

/* Null after a refusal. */
tk_stage *tk_require_stage(tk_world *world, const char *call);

/* False after a refusal. */
bool tk_require_spot(const tk_world *world, tk_spot spot, const char *call);
bool tk_require_facing(const tk_world *world, tk_facing facing, const char *call);

/* Its size with the zero, or 0 after a refusal. `what` names it in the message. */
size_t tk_require_text(const tk_world *world, const char *text, const char *what, const char *call);

static inline bool tk_group_runs(const tk_world *world, tk_ref group) {
    return ((const tk_group_record *)tk_at(world, group))->running;
}

static inline tk_list tk_top_walkboxes(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    return stage ? stage->walkboxes[world->live.scene_depth - 1] : 0;
}

/* The first box with this number or a higher one, or null. */
tk_walkbox *tk_walkbox_from(const tk_world *world, tk_list walkboxes, int32_t number);
tk_walkbox *tk_find_walkbox(const tk_world *world, tk_list walkboxes, int32_t number);
void tk_free_walkbox(tk_world *world, tk_walkbox *box);
void tk_free_walkboxes(tk_world *world, tk_list *walkboxes);

static inline tk_actor_record *tk_actor_in_slot(const tk_world *world, uint32_t slot) {
    return (tk_actor_record *)tk_at(world, tk_stage_of(world)->actors) + slot;
}

/* Null if the handle is stale or none. */
tk_actor_record *tk_find_actor(const tk_world *world, tk_actor actor);

/* For an order: TK_START_OK if the actor is there to take it. */
tk_start_result tk_check_actor(const tk_world *world, tk_actor actor, const char *call);

/* The way that points best from one point to another, or `otherwise` if they are the same. */
tk_facing tk_facing_toward(tk_subpixel from, tk_subpixel to, tk_facing otherwise);

typedef struct tk_pose {
    tk_subpixel point;
    tk_facing facing;
    uint32_t covered;
    uint16_t next; /* the waypoint ahead */
} tk_pose;

tk_pose tk_pose_of(const tk_world *world, const tk_actor_record *actor);

/* After boxes have gone or changed: each walk that lost its way finds another, or aborts. */
void tk_reroute_walks(tk_world *world, const char *call);

/* Each takes a cue of its kind off the stage. */
void tk_walk_retire(tk_world *world, tk_walk_record *walk, bool arrived);

/* The oldest open choice whose group runs, or null. */
tk_choice_record *tk_shown_choice(const tk_world *world);

void tk_visit_stage(const tk_world *world, tk_state_visitor *out);
void tk_visit_tickets(const tk_world *world, tk_state_visitor *out);

/* What the player's input does. */
void tk_pick_option(tk_world *world, size_t index);
void tk_finish_lines(tk_world *world);

/* What a load puts back into alarms and ties. */
tk_alarm_fn tk_stage_action_fire, tk_apply_stage_input;
extern const tk_resource_kind tk_cutscene_kind;

/* Starts or ends a skip, after a cutscene or a choice has come or gone. */
void tk_update_skip(tk_world *world);

#endif
