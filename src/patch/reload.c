/* tk_script_reload and tk_script_unload. */
#include "core/debug/checkpoint.h"
#include "core/debug/validate.h"
#include "patch_apply.h"
#include "reload_log.h"
#include "vm/host_call.h"
#include "vm/routine_number.h"

static const char reload_call[] = "tk_script_reload";

static void note_code_change(tk_world *world) {
    world->live.code_version = ++world->code_changes;
}

/* For the same code with other comments or layout: every frame and reference still holds. */
static void take_over_data(tk_script *script, tk_script *old) {
    tk_world *world = script->world;
    size_t words = tk_global_words(&old->bytecode) + tk_global_ref_types(&old->bytecode).size / 2;
    tk_copy(script->global_words, old->global_words, words * sizeof(uint32_t));
    tk_release(old, old->last_result);
    script->keys = old->keys;
    old->keys = NULL;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        tk_c_task_call *call = tk_is_alive(task) ? tk_c_task_call_of(world, task) : NULL;
        if (call && call->vm.script == script) {
            call->vm.pc = tk_code_of_script(script) + (call->vm.pc - tk_code_of_script(old));
        }
    }
}

/* `built` is the new code, which takes the place of the old in the same tk_script. */
static void replace_code(tk_patch_job *job, tk_script *script, const tk_script *built) {
    tk_script old = *script;
    *script = *built;
    script->serial = old.serial;
    script->id = old.id;
    script->index = old.index;
    if (tk_needs_patch(job, tk_version_of(&old.bytecode), tk_version_of(&script->bytecode))) {
        tk_patch *patch = tk_begin_patch(job, script, &old, NULL, &script->bytecode);
        if (patch) {
            tk_migrate_script(patch);
        }
    } else if (tk_job_ok(job)) {
        take_over_data(script, &old);
    }
    if (tk_job_ok(job)) {
        tk_free_script_tables(&old);
        tk_finish_patches(job, script->world);
    }
}

/* The checkpoint has the start of the scratch, and the patch has the rest. */
static tk_status reload_over_checkpoint(tk_script *script, const tk_script_def *def,
                                        const tk_checkpoint *checkpoint) {
    tk_world *world = script->world;
    tk_script_def named = *def;
    named.name = def->name ? def->name : script->name;
    tk_script built;
    tk_status status = tk_build_script(world, &named, &built, reload_call);
    if (status != TK_OK) {
        return status;
    }
    if (def->native) {
        (void)tk_attach_native(&built, def->native); /* edited code is interpreted */
    }
    tk_patch_job job;
    tk_job_begin(&job, def->scratch, def->scratch_size, checkpoint->size);
    replace_code(&job, script, &built);
    if (tk_job_ok(&job)) {
        note_code_change(world);
        script->version = world->code_changes;
        tk_check_world(world);
        tk_announce_patches(&job, world);
    } else {
        tk_checkpoint_undo(world, checkpoint);
    }
    tk_job_end(&job);
    return tk_job_ok(&job) ? TK_OK : tk_refuse_at_length(world, job.status, reload_call, job.fault);
}

static tk_status reload_now(tk_script *script, const tk_script_def *def) {
    tk_checkpoint checkpoint;
    tk_status status = tk_checkpoint_take(script->world, &checkpoint, def->scratch,
                                          def->scratch_size, reload_call);
    if (status == TK_OK) {
        status = reload_over_checkpoint(script, def, &checkpoint);
        tk_checkpoint_free(&checkpoint);
    }
    return status;
}

tk_status tk_script_reload(tk_script *script, const tk_script_def *def) {
    if (!script) {
        tk_port_log("tk_script_reload: the script is null");
        return TK_ERR_ARGUMENT;
    }
    tk_world *world = script->world;
    if (!tk_require_idle(world, reload_call)) {
        return TK_ERR_STATE;
    }
    if (!def) {
        return tk_refuse(world, TK_E_NULL, reload_call, "def");
    }
    tk_script before = *script;
    tk_status status = tk_prepare_reload_log(script, def, reload_call);
    status = status == TK_OK ? reload_now(script, def) : status;
    if (status == TK_OK) {
        tk_log_reload(world, &before, def, reload_now);
    }
    return status;
}

tk_status tk_script_unload(tk_script *script) {
    static const char call[] = "tk_script_unload";
    if (!script) {
        return TK_OK;
    }
    tk_script before = *script;
    tk_world *world = script->world;
    tk_status status =
        tk_require_idle(world, call) ? tk_prepare_reload_log(script, NULL, call) : TK_ERR_STATE;
    if (status == TK_OK) {
        tk_remove_script(script);
        note_code_change(world);
        tk_check_world(world);
        tk_log_reload(world, &before, NULL, NULL);
    }
    return status;
}
