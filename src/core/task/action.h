/* An action is something under way that tasks can wait for, such as a tween or an actor's walk.
 * The entity layer and the stage each extend it. Every action is one block in the heap. */
#ifndef TICKLET_CORE_TASK_ACTION_H
#define TICKLET_CORE_TASK_ACTION_H

#include "carry.h"
#include "core/sched/alarm.h"
#include "task.h"

/* It comes first in its block, so the alarm, the action and the block share one address.
 *
 * An action with an owner outlasts its end, so that the owner can read the result, and is freed
 * once the owner lets go. An action with no owner is freed when it ends. */
typedef struct tk_action {
    TK_HASHED_SAVED tk_alarm alarm;       /* on the clock of the action's group */
    TK_HASHED_SAVED tk_resource resource; /* in its owner's list, if it has an owner */
    TK_HASHED_SAVED uint32_t ticket;      /* the number by which a script finds it, or zero */
    TK_HASHED_SAVED tk_list waiters;      /* tasks to wake when it ends */
    TK_HASHED_SAVED tk_carry carry; /* of the alarm's time, if the action lasts a stated time */
} tk_action;

static inline tk_action *tk_action_of_resource(tk_resource *resource) {
    return TK_CONTAINER(resource, tk_action, resource);
}

static inline bool tk_action_has_owner(const tk_action *action) {
    return action->resource.link.home != 0;
}

static inline tk_group_record *tk_action_group(const tk_world *world, const tk_action *action) {
    return tk_group_of(world, &action->alarm.node);
}

static inline tk_time tk_action_now(const tk_world *world, const tk_action *action) {
    return tk_action_group(world, action)->now;
}

/* Call this before starting an action for a task to wait for. False if the task has an invalid
 * time-out or a pending dismissal: the wait has then failed, and nothing is to be started. */
bool tk_action_may_start(tk_task_record *task, const char *call);

/* Begins a wait for the action, which need not be the task's own. */
void tk_begin_await_action(tk_task_record *task, tk_action *action, const char *call);

/* Wakes the waiters with TK_DONE, and gives each the carry. */
void tk_action_wake(tk_world *world, tk_action *action, const tk_carry *carry);

/* Cancels the alarm and wakes the waiters. Frees the action unless it has an owner. */
void tk_action_end(tk_world *world, tk_action *action, tk_outcome outcome);

/* The owner lets go. An action that has ended is freed. The caller ends one that has not. */
void tk_action_disown(tk_world *world, tk_action *action, bool ended);

/* Visits its group, its alarm, its carry and its waiters. */
void tk_visit_action(const tk_world *world, const tk_action *action, tk_state_visitor *out);

#endif
