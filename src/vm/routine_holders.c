/* Finds the routine numbers that a world's timers, jobs, scenes and deferred handlers hold. */
#include "core/debug/state_visitor.h"
#include "core/task/defer.h"
#include "routine_number.h"

/* Any other handler's data may be an address, so it stays out of the hash. */
static uint32_t mix_routine_call(uint32_t hash, tk_handler *handler, intptr_t data) {
    bool runs_routine = handler == tk_run_routine || handler == tk_enter_script_scene;
    return runs_routine ? tk_hash_mix(hash, (uint32_t)data) : hash;
}

static uint32_t mix_scene_calls(uint32_t hash, const tk_scene_def *def) {
    hash = mix_routine_call(hash, def->exit, def->data);
    hash = mix_routine_call(hash, def->pause, def->data);
    return mix_routine_call(hash, def->resume, def->data);
}

static uint32_t hash_of_deferred_handlers(const tk_world *world) {
    uint32_t hash = 0;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        TK_EACH_LINK (link, world, tk_is_alive(task) ? task->resources : 0) {
            const tk_deferral *deferral = TK_CONTAINER(link, tk_deferral, resource.link);
            if (TK_CONTAINER(link, tk_resource, link)->kind == &tk_deferral_kind) {
                hash = mix_routine_call(hash, deferral->handler, deferral->data);
            }
        }
    }
    return hash;
}

void tk_visit_routine_numbers(const tk_world *world, tk_state_visitor *out) {
    uint32_t timers = 0;
    uint32_t jobs = 0; /* a sum, because a load gives jobs other slots */
    uint32_t scenes = 0;
    TK_EACH_RECORD (const tk_timer_record, timer, world, TK_TIMERS(world)) {
        timers = mix_routine_call(timers, timer->handler, timer->data);
    }
    TK_EACH_RECORD (const tk_job_record, job, world, TK_JOBS(world)) {
        jobs += mix_routine_call(0, job->handler, job->data);
    }
    for (size_t i = 0; i < world->live.scene_depth; i++) {
        scenes = mix_scene_calls(scenes, &world->scenes[i].def);
    }
    for (size_t i = 0; i < world->live.request_count; i++) {
        const tk_scene_def *def = &world->live.requests[i].def;
        scenes = mix_scene_calls(mix_routine_call(scenes, def->enter, def->data), def);
    }
    tk_visit_object(out, "routines to call", 0, NULL);
    tk_visit_field(out, "by timers", timers);
    tk_visit_field(out, "by jobs", jobs);
    tk_visit_field(out, "by scenes", scenes);
    tk_visit_field(out, "by deferred handlers", hash_of_deferred_handlers(world));
}

/* ChangeScene names a scene by a string in the bytecode, which a patch leaves behind. */
static void rename_script_scene(const tk_world *world, tk_scene_def *def) {
    if (def->enter == tk_enter_script_scene) {
        uint32_t routine = 0;
        const tk_script *script = tk_script_of_number(world, def->data, &routine);
        def->name = routine == TK_NO_ROUTINE ? "" : tk_routine_name(&script->bytecode, routine);
    }
}

void tk_review_routine_numbers(tk_world *world) {
    TK_EACH_RECORD (tk_timer_record, timer, world, TK_TIMERS(world)) {
        uint32_t routine = 0;
        if (timer->handler == tk_run_routine) {
            (void)tk_script_of_number(world, timer->data, &routine);
        }
        if (routine == TK_NO_ROUTINE) {
            tk_timer_cancel(world, TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer));
        }
    }
    for (size_t i = 0; i < world->live.scene_depth; i++) {
        rename_script_scene(world, &world->scenes[i].def);
    }
    for (size_t i = 0; i < world->live.request_count; i++) {
        rename_script_scene(world, &world->live.requests[i].def);
    }
}
