#include "profiler.h"

#include "core/task/fiber.h"
#include "core/task/task.h"
#include "core/task/task_end.h"

#if TK_DEBUG_TOOLS
/* The hooks see a world in which no task is running, and which refuses to step. */
static void tell_profilers(tk_world *world, void *event) {
    tk_run_slot *turn = world->running;
    tk_ref solo = world->solo[0].task;
    world->running = world->solo;
    world->solo[0].task = 0;
    world->busy++;
    for (size_t i = 0; i < world->profiler_count; i++) {
        world->profilers[i].hook(world, event, world->profilers[i].data);
    }
    world->busy--;
    world->solo[0].task = solo;
    world->running = turn;
}

void tk_profile_world(tk_world *world, tk_profile_kind kind) {
    const char *name = kind == TK_PROFILE_SCENE ? tk_scene_name(world) : NULL;
    tell_profilers(world, &(tk_profile_event){.kind = kind, .name = name});
}

void tk_profile_ending(tk_world *world, const tk_task_record *task) {
    tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_TASK_ENDED,
                                              .task = tk_task_handle(world, task),
                                              .name = tk_name_of(world, task),
                                              .outcome = tk_outcome_of(task),
                                              .stack_peak = tk_stack_peak(world, task)});
}

void tk_profile_signal(tk_world *world, tk_signal signal, intptr_t value) {
    tk_task_record *task = tk_running_task(world);
    tk_profile_event event = {.kind = TK_PROFILE_SIGNAL, .signal = signal, .value = value};
    if (task) {
        event.task = tk_task_handle(world, task);
    }
    if (task && tk_has_stack(task)) {
        /* Unlike tk_on_host_stack, this leaves the task its seat, so that profiling changes
         * nothing. */
        world->host_stack_fn = tell_profilers;
        world->host_stack_argument = &event;
        tk_suspend(world, task);
    } else {
        tell_profilers(world, &event);
    }
}

void tk_profile_run(tk_world *world, tk_task_record *task, void *sp) {
    tk_task handle = tk_task_handle(world, task);
    tk_self *self = task->self;
    tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_RUN_BEGIN,
                                              .task = handle,
                                              .name = tk_name_of(world, task)});
    if (sp) {
        const tk_ref *canary = self->canary;
        self->canary = &tk_nobody;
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
    tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_RUN_END, .task = handle});
}

void tk_profile_handler(tk_world *world, tk_handler *handler, intptr_t data) {
    bool is_timer = world->firing != NULL;
    tk_profile_event event = {.kind = is_timer ? TK_PROFILE_TIMER_BEGIN : TK_PROFILE_JOB_BEGIN,
                              .timer = tk_timer_current(world),
                              .handler = handler,
                              .value = data};
    tell_profilers(world, &event);
    handler(world, data);
    event.kind = is_timer ? TK_PROFILE_TIMER_END : TK_PROFILE_JOB_END;
    tell_profilers(world, &event);
}

tk_status tk_profiler_add(tk_world *world, tk_profiler *profiler, void *user) {
    static const char call[] = "tk_profiler_add";
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!profiler) {
        return tk_refuse(world, TK_E_NULL, call, "profiler");
    }
    if (world->profiler_count == TK_MAX_PROFILERS) {
        return tk_refuse(world, TK_E_PROFILERS, TK_MAX_PROFILERS);
    }
    world->profilers[world->profiler_count++] = (tk_profiler_slot){profiler, user};
    return TK_OK;
}

tk_status tk_profiler_remove(tk_world *world, tk_profiler *profiler, void *user) {
    if (!tk_require_idle(world, "tk_profiler_remove")) {
        return TK_ERR_STATE;
    }
    uint8_t kept = 0;
    for (size_t i = 0; i < world->profiler_count; i++) {
        if (world->profilers[i].hook != profiler || world->profilers[i].data != user) {
            world->profilers[kept++] = world->profilers[i];
        }
    }
    world->profiler_count = kept;
    return TK_OK;
}
#else
tk_status tk_profiler_add(tk_world *world, tk_profiler *profiler, void *user) {
    (void)profiler;
    (void)user;
    return tk_refuse(world, TK_E_NO_DEBUG_TOOLS);
}

tk_status tk_profiler_remove(tk_world *world, tk_profiler *profiler, void *user) {
    (void)profiler;
    (void)user;
    return tk_require_idle(world, "tk_profiler_remove") ? TK_OK : TK_ERR_STATE;
}
#endif
