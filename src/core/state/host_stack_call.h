/* Leaving a task's stack for the host's: to suspend the task, or to run one function there.
 * Handlers and on_error run on the host's stack, since a task's may be small. */
#ifndef TICKLET_CORE_STATE_HOST_STACK_CALL_H
#define TICKLET_CORE_STATE_HOST_STACK_CALL_H

#include "port/port.h"
#include "unwind.h"

/* Runs a function on the host's stack, with no task running but in the caller's group. If the
 * calling task has a stack and the function ends that task, this returns only to a C++ task that
 * cannot unwind by throwing. */
void tk_on_host_stack(tk_world *world, tk_host_stack_fn *host_stack_fn, void *argument);

/* On the host's stack: runs the function that a task asked for, in the task's group. Returns
 * whether the task is still alive. */
static inline bool tk_run_for_task(tk_world *world, tk_task_record *task,
                                   tk_host_stack_fn *host_stack_fn, void *argument) {
    uint32_t generation = task->node.record.generation;
    tk_context outer = tk_enter_group(world, task->node.group);
    world->solo[0].task = 0;
    host_stack_fn(world, argument);
    world->context = outer;
    bool alive = task->node.record.generation == generation && tk_is_alive(task);
    world->solo[0].task = alive ? tk_ref_of(world, task) : 0;
    return alive;
}

#if TK_SANITIZER_SUPPORT
void tk_suspend_sanitized(tk_world *world, tk_self *self, void **save);
#endif

TK_INLINE void tk_switch_to_host(tk_world *world, tk_task_record *task, void **save) {
    (void)task;
#if TK_SANITIZER_SUPPORT
    if (TK_UNLIKELY(world->sanitized)) {
        tk_suspend_sanitized(world, task->self, save);
        return;
    }
#endif
    tk_port_switch(save, world->host_sp);
}

/* Switches from the running task to the host. Returns when the task is resumed. A C++ task is also
 * resumed after it has ended, and then this throws or returns; see unwind.h. */
static inline void tk_suspend(tk_world *world, tk_task_record *task) {
    void **save = task->node.flags & TK_TASK_IN_RUN_LIST ? &world->running->sp : &task->sp;
#if TK_BARE_METAL
    TK_ASSERT(task == tk_running_task(world) && tk_has_stack(task));
    tk_switch_to_host(world, task, save);
#else
    if (TK_LIKELY(!world->cpp.unwinding)) {
        TK_ASSERT(task == tk_running_task(world) && tk_has_stack(task));
        if (tk_has_exceptions(world)) {
            tk_suspend_with_exceptions(world, task, save);
        } else {
            tk_switch_to_host(world, task, save);
        }
    }
    if (TK_UNLIKELY(world->cpp.unwinding)) {
        tk_unwind(world);
    }
#endif
}

#endif
