/* Begins a patch, and migrates a script: its globals, its routines' numbers, and then each task. */
#include "core/state/heap.h"
#include "patch_apply.h"
#include "vm/host_call.h"
#include "vm/routine_number.h"

tk_patch *tk_begin_patch(tk_patch_job *job, tk_script *script, const tk_script *old,
                         const uint8_t *whole_indexes, const tk_bytecode_reader *new) {
    tk_patch *patch = TK_JOB_ARRAY(job, tk_patch, 1, TK_FOR_JOB);
    if (!patch) {
        return NULL;
    }
    patch->job = job;
    patch->script = script;
    patch->old = *old;
    patch->from =
        (tk_sym_program){.bytecode = &patch->old.bytecode, .whole_indexes = whole_indexes};
    patch->to = (tk_sym_program){.bytecode = new};
    patch->texts = patch->literals = patch->forwarded =
        (tk_hash_map){.job = job, .lifetime = TK_FOR_JOB};
    patch->last_fixup = &patch->fixups;
    tk_patch **last = &job->patches;
    while (*last) {
        last = &(*last)->next;
    }
    *last = patch;
    return tk_plan_patch(patch) ? patch : NULL;
}

tk_fixup *tk_add_fixup(tk_patch *patch, const tk_task_record *task, tk_fixup_kind kind) {
    tk_fixup *fixup = TK_JOB_ARRAY(patch->job, tk_fixup, 1, TK_FOR_JOB);
    if (fixup) {
        fixup->task = tk_task_handle(patch->script->world, task);
        fixup->kind = (uint8_t)kind;
        *patch->last_fixup = fixup;
        patch->last_fixup = &fixup->next;
    }
    return fixup;
}

static void migrate_globals(tk_patch *patch) {
    const tk_script *old = &patch->old;
    tk_slots old_slots = {old->global_words, old->global_refs, 1};
    tk_slots new_slots = {patch->script->global_words, patch->script->global_refs, 1};
    for (uint32_t i = 0; i < patch->to.global_count; i++) {
        if (patch->global_sources[i] != TK_NO_INDEX) {
            const tk_sym_variable *from = &patch->from.globals[patch->global_sources[i]].variable;
            const tk_sym_variable *to = &patch->to.globals[i].variable;
            tk_convert_variable(patch, from, tk_slot_of(old_slots, from), to,
                                tk_slot_of(new_slots, to));
        }
    }
    for (uint32_t i = 0; i < tk_global_ref_types(&old->bytecode).size / 2 && tk_job_ok(patch->job);
         i++) {
        tk_release(old, old->global_refs[i]);
    }
    tk_release(old, old->last_result);
}

static bool is_used_as_value(const tk_sym_routine *routine) {
    return (routine->flags & TK_SYMBOL_ROUTINE_IS_VALUE) != 0;
}

/* What the old script's key leads to, as an index in the whole script. */
static uint32_t old_routine_of_key(const tk_patch *patch, uint32_t key) {
    if (patch->old.keys) {
        return patch->old.keys->routines[key];
    }
    const tk_routine_plan *plan = tk_plan_of_whole_index(patch, key);
    return plan && is_used_as_value(plan->from) ? key : 0;
}

/* Keys that the host may hold keep their routines. A routine that has none gets a free one. Returns
 * how many keys there are now. */
static uint32_t assign_keys(const tk_patch *patch, uint16_t *routines, uint16_t *keys,
                            uint32_t old_count) {
    uint32_t count = 1;
    for (uint32_t key = 1; key < old_count; key++) {
        uint32_t old = old_routine_of_key(patch, key);
        uint32_t new = old == TK_REMOVED_ROUTINE ? 0 : tk_plan_routine_value(patch, old);
        routines[key] = (uint16_t)(new ? new : old ? TK_REMOVED_ROUTINE : 0);
        keys[new] = (uint16_t)(new ? key : 0);
        count = old ? key + 1 : count;
    }
    for (uint32_t routine = 1, key = 1; routine < patch->to.routine_count; routine++) {
        if (is_used_as_value(&patch->to.routines[routine]) && !keys[routine]) {
            while (key < count && routines[key]) {
                key++;
            }
            routines[key] = (uint16_t)routine;
            keys[routine] = (uint16_t)key;
            count += key == count;
        }
    }
    return count;
}

static void migrate_routine_keys(tk_patch *patch) {
    tk_patch_job *job = patch->job;
    uint32_t routine_count = patch->to.routine_count;
    uint32_t old_count = patch->old.keys
                             ? patch->old.keys->count
                             : tk_whole_index_of(&patch->from, patch->from.routine_count - 1) + 1;
    tk_job_mark mark = tk_job_mark_now(job);
    uint16_t *routines =
        TK_JOB_ARRAY(job, uint16_t, (size_t)old_count + routine_count + 1, TK_FOR_NOW);
    uint16_t *keys = TK_JOB_ARRAY(job, uint16_t, routine_count, TK_FOR_NOW);
    uint32_t count = keys ? assign_keys(patch, routines, keys, old_count) : 0;
    if (count >= TK_REMOVED_ROUTINE) {
        tk_job_fail(job, TK_ERR_CAPACITY, "over 65,000 routines have been used as values");
    }
    tk_routine_keys *table =
        tk_job_ok(job)
            ? tk_heap_take(patch->script->world, tk_routine_keys_size(count, routine_count))
            : NULL;
    if (table) {
        table->count = (uint16_t)count;
        tk_copy(table->routines, routines, count * sizeof *routines);
        tk_copy(tk_keys_by_routine(table), keys, routine_count * sizeof *keys);
    } else {
        tk_fail_for_heap(patch);
    }
    patch->script->keys = table;
    tk_job_rewind(job, mark);
}

/* A bound C task has its own copy of its arguments. Only the place of its errors must move. */
static void migrate_c_task_call(tk_patch *patch, tk_c_task_call *call) {
    uint32_t *frame = call->vm.frame;
    const tk_routine_plan *caller = tk_plan_of_whole_index(patch, tk_frame_routine(frame));
    uint32_t routine = caller && caller->to ? caller->to->index : 0;
    frame[TK_FRAME_INFO] = (frame[TK_FRAME_INFO] & ~0xFFFFU) | routine;
    call->vm.pc = tk_code_of_script(patch->script) + tk_code_start_of(&patch->to, routine);
    for (size_t i = 0; i < call->call.count; i++) {
        if (call->kinds[i + 1] == TK_KIND_ROUTINE) {
            frame[call->registers[i]] = tk_plan_routine_value(patch, frame[call->registers[i]]);
        }
    }
}

void tk_migrate_script(tk_patch *patch) {
    tk_script *script = patch->script;
    tk_world *world = script->world;
    patch->to.bytecode = &script->bytecode;
    migrate_routine_keys(patch);
    migrate_globals(patch);
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (!tk_is_alive(task) || !tk_job_ok(patch->job)) {
            continue;
        }
        if (tk_is_script_task(task)) {
            if (tk_script_of(world, tk_top_frame(world, tk_stackless_state(task->self))) ==
                script) {
                tk_migrate_task(patch, task);
            }
            continue;
        }
        tk_c_task_call *call = tk_c_task_call_of(world, task);
        if (call && call->vm.script == script) {
            migrate_c_task_call(patch, call);
        }
    }
    if (tk_job_ok(patch->job)) {
        tk_end_conversion(patch);
    }
}
