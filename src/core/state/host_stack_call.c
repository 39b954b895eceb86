/* Runs a function on the host's stack, whichever stack the caller is on. */
#include "host_stack_call.h"

#include "run_slot.h"

void tk_on_host_stack(tk_world *world, tk_host_stack_fn *host_stack_fn, void *argument) {
    tk_task_record *task = tk_running_task(world);
    if (!task) {
        /* With no step under way, carry out the function's scene requests when it returns. */
        bool settles = !(world->busy++ | world->live.request_count);
        host_stack_fn(world, argument);
        if (settles && world->live.request_count) {
            (void)TK_UPCALL(world, tk_settle_scenes)(world, false);
        }
        world->busy--;
        return;
    }
    tk_run_list_leave(world, task);
    if (!tk_has_stack(task)) {
        (void)tk_run_for_task(world, task, host_stack_fn, argument);
        return;
    }
    TK_ASSERT(!world->host_stack_fn);
    world->host_stack_fn = host_stack_fn;
    world->host_stack_argument = argument;
    tk_suspend(world, task);
}

#if TK_SANITIZER_SUPPORT
void tk_suspend_sanitized(tk_world *world, tk_self *self, void **save) {
    tk_fiber *fiber = (tk_fiber *)self;
    tk_sanitizer_leave(&fiber->fake_stack, world->host_stack);
    tk_port_switch(save, world->host_sp);
    tk_sanitizer_arrive(fiber->fake_stack, &world->host_stack);
}
#endif
