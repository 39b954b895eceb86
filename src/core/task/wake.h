/* Ending another task's wait. */
#ifndef TICKLET_CORE_TASK_WAKE_H
#define TICKLET_CORE_TASK_WAKE_H

#include "core/state/run_slot.h"

/* Takes a task out of its list of waiters, or out of the run list. */
static inline void tk_stop_waiting(tk_world *world, tk_task_record *task) {
    tk_list_leave(world, &task->wait);
    tk_run_list_leave(world, task);
}

static inline tk_task_record *tk_first_waiter(const tk_world *world, tk_list waiters) {
    TK_ASSERT(waiters);
    return TK_CONTAINER(tk_at(world, waiters), tk_task_record, wait);
}

/* Ends the wait that a task is in, and queues it. */
void tk_wake(tk_world *world, tk_task_record *task, tk_outcome outcome);

/* Wakes a list of waiters. Each finds `value` in self->value, or for TK_ABORTED in self->code. */
void tk_wake_all(tk_world *world, tk_list *waiters, tk_outcome outcome, intptr_t value);

#endif
