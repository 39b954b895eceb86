/* Moving between the host's stack and the tasks. */
#ifndef TICKLET_CORE_TASK_FIBER_H
#define TICKLET_CORE_TASK_FIBER_H

#include "port/port.h"
#include "stack.h"

/* Runs a function on the host's stack, with no task running but in the caller's group. If the
 * calling task has a stack and the function ends that task, this never returns. */
void tk_on_host_stack(tk_world *world, tk_host_stack_fn *host_stack_fn, void *argument);

/* Sets the group that handlers work for, and returns the one before, to be put back. */
static inline tk_context tk_enter_group(tk_world *world, tk_ref group) {
    tk_context outer = world->context;
    world->context = (tk_context){group, ((tk_record *)tk_at(world, group))->generation};
    return outer;
}

/* Where every task with a stack begins. */
void tk_fiber_main(void *fiber);

#if TK_SANITIZER_SUPPORT
void tk_suspend_sanitized(tk_world *world, tk_self *self, void **save);
void tk_resume_sanitized(tk_world *world, void *sp);
#endif

/* Checks the stack of the task that came back, and runs its errand if it has one. Returns where to
 * resume it, or null. */
void *tk_attend_to_task(tk_world *world);

/* From the host: runs the task that world->turn names, until it or a later one in the chain comes
 * back. It is inline because a function that returns after a switch is mispredicted. */
TK_HOT void tk_resume(tk_world *world, void *sp) {
    do {
#if TK_SANITIZER_SUPPORT
        if (TK_UNLIKELY(world->sanitized)) {
            tk_resume_sanitized(world, sp);
        } else
#endif
        {
            tk_port_switch(&world->host_sp, sp);
        }
        sp = world->host_stack_fn || !tk_guard_size(world) ? tk_attend_to_task(world) : NULL;
    } while (sp);
}

/* From the running task: back to the host, until something resumes it. */
static inline void tk_suspend(tk_world *world, tk_task_record *task) {
    void **save = task->node.flags & TK_TASK_IN_RUN_LIST ? &world->running->sp : &task->sp;
#if TK_SANITIZER_SUPPORT
    if (TK_UNLIKELY(world->sanitized)) {
        tk_suspend_sanitized(world, task->self, save);
        return;
    }
#endif
    tk_port_switch(save, world->host_sp);
}

/* A stackless task's state lies after its self. The 68000 family aligns nothing to more than two
 * bytes, but scripts count the distance between frames in words of four. */
#define TK_STACKLESS_STATE_OFFSET                                                                  \
    tk_round_up(sizeof(tk_self), _Alignof(int64_t) < 4 ? 4 : _Alignof(int64_t))

static inline void *tk_stackless_state(tk_self *self) {
    return (char *)self + TK_STACKLESS_STATE_OFFSET;
}

/* True once a running stackless task has ended, by its own call or another's. Its state stays
 * valid until its resume returns, which it must now do. */
static inline bool tk_stackless_stopped(const tk_self *self) {
    return self->task == 0;
}

void tk_stackless_resume(tk_world *world, tk_task_record *task);
void tk_stackless_release(tk_world *world, const tk_stackless_type *stackless, tk_self *self);

#endif
