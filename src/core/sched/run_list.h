/* The tasks that are in tk_next, as one dense array in run order. */
#ifndef TICKLET_CORE_SCHED_RUN_LIST_H
#define TICKLET_CORE_SCHED_RUN_LIST_H

#include "core/task/task.h"

/* Takes a seated task out of the array. */
void tk_run_list_remove(tk_world *world, tk_task_record *task);

/* The running task does this before anything but tk_next suspends it. */
static inline void tk_run_list_leave(tk_world *world, tk_task_record *task) {
    if (task->node.flags & TK_TASK_IN_RUN_LIST) {
        tk_run_list_remove(world, task);
    }
}

/* Moves the seated tasks of groups that have stopped running to those groups. */
void tk_run_list_hold_stopped(tk_world *world);

/* Seats the arrivals, and runs the chain. */
void tk_run_list_run(tk_world *world);

#endif
