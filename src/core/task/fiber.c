#include "fiber.h"

#include "core/sched/run_list.h"
#include "core/state/heap.h"
#include "core/world/step.h"
#include "task_end.h"

/* Returns whether the task is still alive. */
static bool run_errand(tk_world *world, tk_task_record *task, tk_errand_fn *errand,
                       void *argument) {
    uint32_t generation = task->node.record.generation;
    tk_context outer = tk_enter_group(world, task->node.group);
    world->solo[0].task = 0;
    errand(world, argument);
    world->context = outer;
    bool alive = task->node.record.generation == generation && tk_is_alive(task);
    world->solo[0].task = alive ? tk_ref_of(world, task) : 0;
    return alive;
}

void tk_on_host(tk_world *world, tk_errand_fn *errand, void *argument) {
    tk_task_record *task = tk_running_task(world);
    if (!task) {
        /* With no step under way, the scenes that the errand asks for come at its own end. */
        bool settles = !(world->busy++ | world->live.request_count);
        errand(world, argument);
        if (settles && world->live.request_count) {
            (void)TK_OPTIONAL(world, tk_settle_scenes)(world, false);
        }
        world->busy--;
        return;
    }
    tk_leave_turn(world, task);
    if (!tk_has_stack(task)) {
        (void)run_errand(world, task, errand, argument);
        return;
    }
    world->errand = errand;
    world->errand_argument = argument;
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
    tk_on_host(world, make_host_call, &call);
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
    tk_task_record *task = tk_at(world, world->turn->task);
    void *sp = task->node.flags & TK_TASK_SEATED ? world->turn->sp : task->sp;
    tk_errand_fn *errand = world->errand;
    tk_stack_check(world, tk_fiber_of(task), sp);
    world->errand = NULL;
    return errand && run_errand(world, task, errand, world->errand_argument) ? sp : NULL;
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

void tk_machine_release(tk_world *world, const tk_machine *machine, tk_self *self) {
    self->task = 0;
    if (self == world->running_machine) {
        return; /* its resume is still using it */
    }
    if (machine->release) {
        machine->release(world, tk_machine_state(self));
    }
    tk_heap_give(world, self);
}

void tk_machine_resume(tk_world *world, tk_task_record *task) {
    const tk_machine *machine = task->machine;
    tk_self *self = task->self;
    world->running_machine = self;
    if (!machine->resume(self, tk_machine_state(self)) && !tk_machine_stopped(self)) {
        tk_task_end(self, TK_DONE, 0);
    }
    world->running_machine = NULL;
    if (tk_machine_stopped(self)) {
        tk_machine_release(world, machine, self);
    }
}
