/* Switching from the host's stack to a task's. state/host_stack_call.h has the way back. */
#ifndef TICKLET_CORE_TASK_FIBER_H
#define TICKLET_CORE_TASK_FIBER_H

#include "core/state/host_stack_call.h"
#include "stack.h"

#if TK_SANITIZER_SUPPORT
void tk_resume_sanitized(tk_world *world, const tk_fiber *fiber, void *sp);
#endif

/* Checks the stack of the task that came back, and runs the function that it asked for, if any.
 * Returns where to resume it, or null. */
void *tk_service_task(tk_world *world);

/* From the host: runs the task in world->running, until it, or a later task that tk_next jumped to,
 * switches back. It is inline because a function that returns after a switch is mispredicted. */
TK_HOT void tk_resume(tk_world *world, void *sp) {
    do {
#if TK_SANITIZER_SUPPORT
        if (TK_UNLIKELY(world->sanitized)) {
            tk_resume_sanitized(world, tk_fiber_of(tk_running_task(world)), sp);
        } else
#endif
        {
            tk_port_switch(&world->host_sp, sp);
        }
        sp = world->host_stack_fn || !tk_guard_size(world) ? tk_service_task(world) : NULL;
    } while (sp);
}

#endif
