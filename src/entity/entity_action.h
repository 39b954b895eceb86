/* The entity layer's actions: a tween, a path, a lifetime, a wave, a wait for a hit. Each is in the
 * heap, so an entity pays only for the actions that it has. */
#ifndef TICKLET_ENTITY_ENTITY_ACTION_H
#define TICKLET_ENTITY_ENTITY_ACTION_H

#include "core/task/action.h"
#include "entity_hooks.h"
#include "entity_waits.h"

typedef struct tk_entity_action tk_entity_action;

/* What an action controls or watches. A new action finds or replaces others by these. */
enum tk_channel {
    TK_CHANNEL_X = 1 << 0,
    TK_CHANNEL_Y = 1 << 1,
    TK_CHANNEL_HEIGHT = 1 << 2,
    TK_CHANNEL_FACING = 1 << 3,
    TK_CHANNEL_OPACITY = 1 << 4,
    TK_CHANNEL_ANIMATION = 1 << 5,
    TK_CHANNEL_HITS = 1 << 6,
    TK_CHANNEL_POWER = 1 << 7,
    TK_CHANNEL_LOOK = 1 << 8,
    TK_CHANNEL_DATA = 1 << 9,
    TK_CHANNEL_CONTACT = 1 << 10
};

/* What one kind of action does. Every function may be null. */
typedef struct tk_entity_action_kind {
    const char *name;
    tk_alarm_fn *fire;                                            /* when its alarm is due */
    void (*apply)(const tk_entity_action *action, tk_body *body); /* sets values for body->time */
    /* With `apply`: how many pixels it can leave the box around two places this many ticks apart.
     */
    uint32_t (*stray)(const tk_entity_action *action, uint16_t ticks);
    void (*step)(tk_world *world,
                 tk_entity_action *action); /* each settling, if it has no entity */
    void (*stop)(tk_world *world, tk_entity_action *action); /* once, just before it ends */
    /* Gives its result to the task that waited. */
    void (*report)(const tk_entity_action *action, tk_entity_wait_result *result);
    void (*visit)(const tk_world *world, const tk_entity_action *action, tk_state_visitor *out);
} tk_entity_action_kind;

struct tk_entity_action {
    TK_HASHED_SAVED tk_action base; /* its owner, if any, is the task whose wait started it */
    TK_HASHED_SAVED const tk_entity_action_kind *kind;
    TK_HASHED_SAVED tk_link link;      /* in its entity's list or the layer's, until it ends */
    TK_HASHED_SAVED uint16_t channels; /* a set of tk_channel */
};

static inline tk_entity_action *tk_entity_action_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_entity_action, link);
}

/* The action must belong to an entity, and must not have ended. */
static inline tk_entity_record *tk_entity_of_action(const tk_world *world,
                                                    const tk_entity_action *action) {
    TK_ASSERT(action->link.home);
    TK_ASSERT(action->link.home != tk_ref_of(world, &tk_entity_layer_of(world)->actions));
    return TK_CONTAINER(tk_at(world, action->link.home), tk_entity_record, actions);
}

/* Zeroed memory for a struct that begins with an action. Null when the heap is full, which the
 * caller reports. */
void *tk_entity_action_take(tk_world *world, size_t size);

void tk_entity_action_start(tk_world *world, tk_entity_action *action,
                            const tk_entity_action_kind *kind, tk_entity_record *entity,
                            unsigned channels);
void tk_entity_action_start_unattached(tk_world *world, tk_entity_action *action,
                                       const tk_entity_action_kind *kind, tk_ref group);

/* Stops the action and wakes its waiters with the outcome. Frees it unless a task owns it. */
void tk_entity_action_end(tk_world *world, tk_entity_action *action, tk_outcome outcome);

/* The entity's first action on one of these channels, or null. */
tk_entity_action *tk_find_action(const tk_world *world, const tk_entity_record *entity,
                                 unsigned channels);
void tk_end_actions(tk_world *world, tk_entity_record *entity, unsigned channels,
                    tk_outcome outcome);

void tk_visit_actions(const tk_world *world, tk_list actions, tk_state_visitor *out);

/* The steps that begin a wait, in order. A step that returns null has ended the wait and started
 * nothing. If `fault` is not null, the wait is refused with that text. */
tk_entity_record *tk_wait_find_entity(tk_task_record *task, tk_entity entity, const char *fault,
                                      const char *call);
void *tk_wait_take_action(tk_task_record *task, size_t size, const char *call);
void tk_wait_for_own_action(tk_task_record *task, tk_entity_action *action, const char *call);

/* Suspends a task with a stack, and closes its wait. */
bool tk_finish_entity_wait(tk_task_record *task, tk_entity_wait_result *result);

#endif
