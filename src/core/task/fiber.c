/* The host's side of a stack switch, and tk_call_on_host. */
#include "fiber.h"

#include "core/state/error.h"
#include "core/state/guard.h"

typedef struct host_call {
    tk_handler *handler;
    intptr_t data;
} host_call;

static void make_host_call(tk_world *world, void *argument) {
    const host_call *call = argument;
    tk_call_handler(world, call->handler, call->data, "a call on the host's stack");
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

void tk_resume_sanitized(tk_world *world, const tk_fiber *fiber, void *sp) {
    void *fake_stack = NULL;
    tk_stack_bounds stack = {fiber->base, fiber->span};
    unsigned registration = tk_sanitizer_register(stack);
    tk_sanitizer_leave(&fake_stack, stack);
    tk_port_switch(&world->host_sp, sp);
    tk_sanitizer_arrive(fake_stack, NULL);
    tk_sanitizer_deregister(registration);
}
#endif

void *tk_service_task(tk_world *world) {
    tk_task_record *task = tk_at(world, world->running->task);
    void *sp = task->node.flags & TK_TASK_IN_RUN_LIST ? world->running->sp : task->sp;
    tk_host_stack_fn *host_stack_fn = world->host_stack_fn;
    tk_stack_check(world, tk_fiber_of(task), sp);
    world->host_stack_fn = NULL;
    return host_stack_fn && tk_run_for_task(world, task, host_stack_fn, world->host_stack_argument)
               ? sp
               : NULL;
}
