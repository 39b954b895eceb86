/* Migrates a task's deferred calls, among which are the ends of its cutscenes. */
#include "core/state/heap.h"
#include "patch_apply.h"
#include "vm/script_task.h"

/* The deferred calls lie in order of depth, so this follows the task's calls inward. */
typedef struct defer_migration {
    tk_patch *patch;
    tk_task_record *task;
    const tk_call_plan *call, *end;
    uint32_t cutscenes; /* of that call, that have been kept so far */
} defer_migration;

/* Moves on from a call, and opens the cutscenes that it is now inside but had not begun. */
static void leave_call(defer_migration *m) {
    const tk_call_plan *call = m->call++;
    for (uint32_t i = m->cutscenes; call->plan && i < call->plan->cutscene_count; i++) {
        tk_fixup *fixup = tk_add_fixup(m->patch, m->task, TK_FIXUP_BEGIN_CUTSCENE);
        if (fixup) {
            fixup->frame = call->new;
            fixup->words[0] = call->plan->cutscenes[i];
        }
    }
    m->cutscenes = 0;
}

/* The call that deferred it, or null if that is being unwound. */
static const tk_call_plan *owner_of_deferred(defer_migration *m, const tk_script_defer *deferred) {
    while (m->call < m->end && tk_frame_depth(m->call->old) < deferred->depth) {
        leave_call(m);
    }
    bool found = m->call < m->end && tk_frame_depth(m->call->old) == deferred->depth;
    return found && m->call->plan && !m->call->restarts ? m->call : NULL;
}

static void end_cutscene_later(const defer_migration *m, uint32_t *frame) {
    const uint8_t *entry = tk_routine_at(&m->patch->old.bytecode, tk_frame_routine(frame));
    tk_fixup *fixup = tk_add_fixup(m->patch, m->task, TK_FIXUP_END_CUTSCENE);
    if (fixup && entry[TK_ROUTINE_WORDS]) {
        fixup->words[0] = frame[0];
    }
}

static void copy_deferred_call(const defer_migration *m, tk_script_defer *old, uint32_t *old_frame,
                               const tk_call_plan *owner) {
    tk_patch *patch = m->patch;
    tk_world *world = patch->script->world;
    tk_routine_plan *routine = &patch->routines[tk_frame_routine(old_frame)];
    if (!routine->to || tk_routine_can_wait(&patch->to, routine->to->index)) {
        routine->dropped_calls++;
        return;
    }
    const tk_frame_plan *plan =
        tk_plan_routine(patch, routine) ? tk_plan_frame(patch, routine, NULL) : NULL;
    uint32_t *frame =
        plan ? tk_build_frame(patch, m->task, routine, plan, old_frame, sizeof *old, TK_INFO_ROOT)
             : NULL;
    if (!frame) {
        return;
    }
    tk_script_defer *new =
        (tk_script_defer *)(void *)(frame - TK_FRAME_HEADER - tk_frame_refs(frame)) - 1;
    *new = (tk_script_defer){.resource.kind = &tk_script_defer_kind,
                             .frame = tk_ref_of(world, frame),
                             .owner = tk_ref_of(world, tk_stackless_state(m->task->self)),
                             .depth = owner ? tk_frame_depth(owner->new) : TK_UNWOUND_DEPTH,
                             .ends_block = old->ends_block};
    tk_list_insert(world, &old->resource.link, &new->resource.link);
}

static void migrate_deferred_call(defer_migration *m, tk_script_defer *deferred) {
    tk_world *world = m->patch->script->world;
    uint32_t *frame = tk_at(world, (tk_ref)deferred->frame);
    const tk_call_plan *owner = owner_of_deferred(m, deferred);
    if (deferred->ends_block && (!owner || m->cutscenes == owner->plan->cutscene_count)) {
        end_cutscene_later(m, frame);
    } else {
        m->cutscenes += deferred->ends_block;
        copy_deferred_call(m, deferred, frame, owner);
    }
    if (tk_job_ok(m->patch->job)) {
        tk_frame_release_refs(&m->patch->old, frame);
        tk_list_remove(world, &deferred->resource.link);
        tk_heap_give(world, deferred);
    }
}

void tk_migrate_deferred_calls(tk_patch *patch, tk_task_record *task, const tk_call_plan *calls,
                               size_t count) {
    tk_world *world = patch->script->world;
    defer_migration m = {patch, task, calls, calls + count, 0};
    tk_link *next = NULL;
    for (tk_link *link = tk_list_first(world, task->resources); link && tk_job_ok(patch->job);
         link = next) {
        next = tk_list_next(world, link);
        if (TK_CONTAINER(link, tk_resource, link)->kind == &tk_script_defer_kind) {
            migrate_deferred_call(&m, TK_CONTAINER(link, tk_script_defer, resource.link));
        }
    }
    while (m.call < m.end) {
        leave_call(&m);
    }
}
