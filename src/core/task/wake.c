/* Ends waits, and queues the tasks that were in them. */
#include "wake.h"

#include "core/sched/ready_queue.h"

void tk_wake(tk_world *world, tk_task_record *task, tk_outcome outcome) {
    TK_ASSERT(tk_is_alive(task));
    tk_stop_waiting(world, task);
    task->node.state = TK_STATE_ACTIVE;
    task->self->why = (uint8_t)outcome;
    task->self->remainder = 0;
    /* If its time-out is already queued, the task keeps that place. */
    if (!(task->node.flags & TK_NODE_QUEUED)) {
        tk_list_leave(world, &task->node.record.link);
        tk_ready_push(world, &task->node);
    }
}

void tk_wake_all(tk_world *world, tk_list *waiters, tk_outcome outcome, intptr_t value) {
    while (*waiters) {
        tk_task_record *task = tk_first_waiter(world, *waiters);
        tk_wake(world, task, outcome);
        if (outcome == TK_ABORTED) {
            task->self->code = (int32_t)value;
        } else {
            task->self->value = value;
        }
    }
}
