/* Starts and resumes tasks' code, and ends a task whose code returns. */
#include "task_run.h"

#include "core/sched/run_list.h"
#include "core/state/guard.h"
#include "core/state/profile_event.h"
#include "fiber.h"
#include "task_end.h"

#if TK_BARE_METAL
#define run_task_function(fiber) (fiber)->fn(&(fiber)->self, (fiber)->args)
#else
static void call_task_function(tk_world *world, intptr_t fiber) {
    tk_fiber *own = (tk_fiber *)fiber;
    (void)world;
    own->fn(&own->self, own->args);
}

/* The function has thrown, or has finished unwinding. Either way the stack holds no more locals. */
static TK_COLD void end_emptied_task(tk_fiber *own, bool threw) {
    tk_world *world = own->self.world;
    tk_closure *closure = world->cpp.unwinding
                              ? world->cpp.unwinding
                              : tk_closure_of_task(world, tk_record_of(&own->self));
    if (closure) {
        closure->finished = true;
    }
    if (threw) {
        tk_report_exception(world, "task", own->name);
    }
    if (world->cpp.unwinding) {
        tk_unwind_finish(world);
    }
    tk_task_end(&own->self, TK_ABORTED, TK_WAITERR_ERROR);
}

TK_HOT void run_task_function(tk_fiber *own) {
    tk_world *world = own->self.world;
    if (TK_LIKELY(!world->cpp.runtime)) {
        own->fn(&own->self, own->args);
    } else if (!world->cpp.runtime->guard(world, call_task_function, (intptr_t)own)) {
        end_emptied_task(own, true);
    }
    if (TK_UNLIKELY(world->cpp.unwinding)) {
        end_emptied_task(own, false);
    }
}
#endif

void tk_fiber_main(void *fiber) {
    tk_fiber *own = fiber;
#if TK_SANITIZER_SUPPORT
    if (TK_UNLIKELY(own->self.world->sanitized)) {
        tk_sanitizer_arrive(NULL, &own->self.world->host_stack);
    }
#endif
    tk_record_of(&own->self)->node.flags |= TK_TASK_STARTED;
    run_task_function(own);
    tk_task_return(&own->self);
}

void tk_stackless_resume(tk_world *world, tk_task_record *task) {
    TK_ASSERT(!tk_has_stack(task) && task == tk_running_task(world));
    TK_ASSERT(!world->running_stackless);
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

#if TK_DEBUG_TOOLS
void tk_run_profiled(tk_world *world, tk_task_record *task, void *sp) {
    tk_task handle = tk_task_handle(world, task);
    tk_self *self = task->self;
    tk_tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_RUN_BEGIN,
                                                 .task = handle,
                                                 .name = tk_name_of(world, task)});
    if (sp) {
        const tk_ref *canary = self->canary;
        self->canary = &tk_unmatched_canary;
        tk_resume(world, sp);
        if (tk_find_task(world, handle)) {
            self->canary = canary;
        }
    } else {
        if (self->alert && (task->node.flags & TK_TASK_IN_RUN_LIST)) {
            (void)tk_private_next_alerted(self);
        }
        tk_stackless_resume(world, task);
    }
    tk_tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_RUN_END, .task = handle});
}
#endif

void tk_run_next_tasks(tk_world *world) {
    const tk_run_slot *end = tk_run_list_prepare(world);
    for (tk_run_slot *slot = world->run_list; slot < end; slot++) {
        if (!slot->task) {
            continue;
        }
        world->running = slot;
        if (TK_PROFILED(world)) {
            tk_run_profiled(world, tk_at(world, slot->task), slot->sp);
        } else if (slot->sp) {
            tk_resume(world, slot->sp);
        } else {
            tk_task_record *task = tk_at(world, slot->task);
            if (task->self->alert) {
                (void)tk_private_next_alerted(task->self);
            }
            TK_OPTIONAL(world, tk_stackless_resume)(world, task);
        }
        slot = world->running == world->solo ? world->left_slot : world->running;
    }
    world->running = world->solo;
    world->solo[0].task = 0;
}
