/* Taking a task out of the run list. This part of sched/run_list sits low, because a call on the
 * host's stack needs it, and so does every refusal. */
#ifndef TICKLET_CORE_STATE_RUN_SLOT_H
#define TICKLET_CORE_STATE_RUN_SLOT_H

#include "world_state.h"

/* Empties the slot that this task is in. */
void tk_run_slot_vacate(tk_world *world, tk_run_slot *slot, tk_task_record *task);

/* The task must be in the run list. */
void tk_run_list_remove(tk_world *world, tk_task_record *task);

/* Removes the task if it is in the run list. A running task must do this before it suspends for
 * anything but tk_next. */
static inline void tk_run_list_leave(tk_world *world, tk_task_record *task) {
    if (task->node.flags & TK_TASK_IN_RUN_LIST) {
        tk_run_list_remove(world, task);
    }
}

#endif
