/* An action is something under way: a tween, a path, a lifetime, a wave, a wait for a hit. It lives
 * in the heap, so an entity pays only for those that it has. */
#ifndef TICKLET_ENTITY_ENTITY_ACTION_H
#define TICKLET_ENTITY_ENTITY_ACTION_H

#include "core/task/action.h"
#include "entity_hooks.h"
#include "entity_waits.h"

typedef struct tk_entity_action tk_entity_action;

/* What an action is about, so that others can find or replace it. */
enum tk_channel {
    TK_CHANNEL_X = 1 << 0,
    TK_CHANNEL_Y = 1 << 1,
    TK_CHANNEL_HEIGHT = 1 << 2,
    TK_CHANNEL_FACING = 1 << 3,
    TK_CHANNEL_OPACITY = 1 << 4,
    TK_CHANNEL_ANIMATION = 1 << 5,
    TK_CHANNEL_HITS = 1 << 6
};

/* All but the name may be null. */
typedef struct tk_entity_action_kind {
    const char *name;
    tk_alarm_fn *fire;
    void (*apply)(const tk_entity_action *action, tk_body *body); /* sets it as of body->time */
    void (*step)(tk_world *world, tk_entity_action *action);      /* for one that is no entity's */
    void (*stop)(tk_world *world, tk_entity_action *action);      /* once, just before it ends */
    void (*report)(const tk_entity_action *action, tk_entity_wait_result *result);
    void (*visit)(const tk_world *world, const tk_entity_action *action, tk_state_visitor *out);
} tk_entity_action_kind;

struct tk_entity_action {
    tk_action base; /* its owner, if any, is the task whose wait started it */
    const tk_entity_action_kind *kind;
    tk_link link;     /* in its entity's list or the layer's, until it ends */
    uint8_t channels; /* a set of tk_channel */
};

static inline tk_entity_action *tk_entity_action_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_entity_action, link);
}

/* It must be an entity's, and not have ended. */
static inline tk_entity_record *tk_entity_of_action(const tk_world *world,
                                                    const tk_entity_action *action) {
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

/* Wakes its waiters with the outcome, and frees it unless it is tied. */
void tk_entity_action_end(tk_world *world, tk_entity_action *action, tk_outcome outcome);

/* The entity's first action with one of these concerns, or null. */
tk_entity_action *tk_find_action(const tk_world *world, const tk_entity_record *entity,
                                 unsigned channels);
void tk_end_actions(tk_world *world, tk_entity_record *entity, unsigned channels,
                    tk_outcome outcome);

void tk_visit_actions(const tk_world *world, tk_list actions, tk_state_visitor *out);

/* The steps of a wait. Each that gives null has ended the wait, and started nothing. */
tk_entity_record *tk_wait_find_entity(tk_task_record *task, tk_entity entity, const char *fault,
                                      const char *call);
void *tk_wait_take_action(tk_task_record *task, size_t size, const char *call);
void tk_wait_for_own_action(tk_task_record *task, tk_entity_action *action, const char *call);

/* Suspends a task with a stack, and closes its wait. */
bool tk_finish_entity_wait(tk_task_record *task, tk_entity_wait_result *result);

#endif
