/* Sends events to the profilers that debug/profiler.c has registered. */
#include "profile_event.h"

#include "guard.h"
#include "host_stack_call.h"

#if TK_DEBUG_TOOLS
/* The hooks see a world in which no task is running, and which refuses to step. */
void tk_tell_profilers(tk_world *world, void *event) {
    tk_run_slot *slot = world->running;
    tk_ref solo = world->solo[0].task;
    world->running = world->solo;
    world->solo[0].task = 0;
    world->busy++;
    for (size_t i = 0; i < world->profiler_count; i++) {
        world->profilers[i].hook(world, event, world->profilers[i].data);
    }
    world->busy--;
    world->solo[0].task = solo;
    world->running = slot;
}

void tk_profile_world(tk_world *world, tk_profile_kind kind) {
    const char *name = kind == TK_PROFILE_SCENE ? tk_top_scene_name(world) : NULL;
    tk_tell_profilers(world, &(tk_profile_event){.kind = kind, .name = name});
}

void tk_profile_signal(tk_world *world, tk_signal signal, intptr_t value) {
    tk_task_record *task = tk_running_task(world);
    tk_profile_event event = {.kind = TK_PROFILE_SIGNAL, .signal = signal, .value = value};
    if (task) {
        event.task = TK_HANDLE(tk_task, world, TK_TASKS(world), task);
    }
    if (task && tk_has_stack(task)) {
        /* Unlike tk_on_host_stack, this keeps the task in the run list, so that profiling changes
         * nothing. */
        world->host_stack_fn = tk_tell_profilers;
        world->host_stack_argument = &event;
        tk_suspend(world, task);
        world->host_stack_argument = NULL; /* the event ends with this call */
    } else {
        tk_tell_profilers(world, &event);
    }
}

void tk_profile_handler(tk_world *world, tk_timer timer, tk_handler *handler, intptr_t data) {
    bool is_timer = world->firing != NULL;
    tk_profile_event event = {.kind = is_timer ? TK_PROFILE_TIMER_BEGIN : TK_PROFILE_JOB_BEGIN,
                              .timer = timer,
                              .handler = handler,
                              .value = data};
    tk_tell_profilers(world, &event);
    tk_call_handler(world, handler, data, is_timer ? "a timer" : "a job");
    event.kind = is_timer ? TK_PROFILE_TIMER_END : TK_PROFILE_JOB_END;
    tk_tell_profilers(world, &event);
}
#endif
