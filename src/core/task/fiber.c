#include "fiber.h"

#include "core/sched/run_list.h"
#include "core/state/heap.h"
#include "core/world/step.h"
#include "task_end.h"

/* Returns whether the task is still alive. */
static bool run_errand(tk_world *world, tk_task_record *task, tk_host_stack_fn *host_stack_fn,
                       void *argument) {
    uint32_t generation = task->node.record.generation;
    tk_context outer = tk_enter_group(world, task->node.group);
    world->solo[0].task = 0;
    host_stack_fn(world, argument);
    world->context = outer;
    bool alive = task->node.record.generation == generation && tk_is_alive(task);
    world->solo[0].task = alive ? tk_ref_of(world, task) : 0;
    return alive;
}

void tk_on_host_stack(tk_world *world, tk_host_stack_fn *host_stack_fn, void *argument) {
    tk_task_record *task = tk_running_task(world);
    if (!task) {
        /* With no step under way, the scenes that the errand asks for come at its own end. */
        bool settles = !(world->busy++ | world->live.request_count);
        host_stack_fn(world, argument);
        if (settles && world->live.request_count) {
            (void)TK_OPTIONAL(world, tk_settle_scenes)(world, false);
        }
        world->busy--;
        return;
    }
    tk_run_list_leave(world, task);
    if (!tk_has_stack(task)) {
        (void)run_errand(world, task, host_stack_fn, argument);
        return;
    }
    world->host_stack_fn = host_stack_fn;
    world->host_stack_argument = argument;
    tk_suspend(world, task);
}

typedef struct host_call {
    tk_handler *handler;
    intptr_t data;
} host_call;

static void make_host_call(tk_world *world, void *argument) {
    const host_call *call = argument;
    call->handler(world, call->data);
}

void tk_call_on_host(tk_world *world, tk_handler *handler, intptr_t data) {
    if (!handler) {
        tk_refuse(world, TK_E_NULL, "tk_call_on_host", "handler");
        return;
    }
    host_call call = {handler, data};
    tk_on_host_stack(world, make_host_call, &call);
}

#if TK_SANITIZER_SUPPORT
void tk_suspend_sanitized(tk_world *world, tk_self *self, void **save) {
    tk_fiber *fiber = (tk_fiber *)self;
    tk_sanitizer_leave(&fiber->fake_stack, world->host_stack);
    tk_port_switch(save, world->host_sp);
    tk_sanitizer_arrive(fiber->fake_stack, &world->host_stack);
}

void tk_resume_sanitized(tk_world *world, void *sp) {
    const tk_fiber *fiber = tk_fiber_of(tk_running_task(world));
    void *fake_stack = NULL;
    tk_stack_bounds stack = {fiber->base, fiber->span};
    unsigned registration = tk_sanitizer_register(stack);
    tk_sanitizer_leave(&fake_stack, stack);
    tk_port_switch(&world->host_sp, sp);
    tk_sanitizer_arrive(fake_stack, NULL);
    tk_sanitizer_deregister(registration);
}
#endif

void *tk_attend_to_task(tk_world *world) {
    tk_task_record *task = tk_at(world, world->running->task);
    void *sp = task->node.flags & TK_TASK_IN_RUN_LIST ? world->running->sp : task->sp;
    tk_host_stack_fn *host_stack_fn = world->host_stack_fn;
    tk_stack_check(world, tk_fiber_of(task), sp);
    world->host_stack_fn = NULL;
    return host_stack_fn && run_errand(world, task, host_stack_fn, world->host_stack_argument)
               ? sp
               : NULL;
}

void tk_fiber_main(void *fiber) {
    tk_fiber *own = fiber;
#if TK_SANITIZER_SUPPORT
    if (TK_UNLIKELY(own->self.world->sanitized)) {
        tk_sanitizer_arrive(NULL, &own->self.world->host_stack);
    }
#endif
    own->fn(&own->self, own->args);
    tk_task_return(&own->self);
}

void tk_stackless_release(tk_world *world, const tk_stackless_type *stackless, tk_self *self) {
    self->task = 0;
    if (self == world->running_stackless) {
        return; /* its resume is still using it */
    }
    if (stackless->release) {
        stackless->release(world, tk_stackless_state(self));
    }
    tk_heap_give(world, self);
}

void tk_stackless_resume(tk_world *world, tk_task_record *task) {
    const tk_stackless_type *stackless = task->stackless;
    tk_self *self = task->self;
    world->running_stackless = self;
    if (!stackless->resume(self, tk_stackless_state(self)) && !tk_stackless_stopped(self)) {
        tk_task_end(self, TK_DONE, 0);
    }
    world->running_stackless = NULL;
    if (tk_stackless_stopped(self)) {
        tk_stackless_release(world, stackless, self);
    }
}
