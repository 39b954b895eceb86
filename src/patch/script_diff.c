/* tk_script_diff: plans every part of a patch, with no world, and reports it. */
#include "patch_plan.h"
#include "vm/opcodes.h"

typedef struct diff_output {
    const tk_script_diff_def *def;
    bool loses_tasks;
} diff_output;

static void pass_note_on(const tk_patch_note *note, void *user) {
    diff_output *output = user;
    tk_patch_note copy = *note;
    copy.tasks = 0;
    output->loses_tasks |= note->kind == TK_PATCH_LOST;
    if (output->def->on_note) {
        output->def->on_note(&copy, output->def->user);
    }
}

/* A plain SUB can be deferred, or be a task that has not begun. Only its parameters matter then. */
static void plan_whole_routine(tk_patch *patch, tk_routine_plan *routine) {
    bool hidden = (routine->from->flags & TK_SYMBOL_ROUTINE_HIDDEN) != 0;
    bool waits = tk_routine_can_wait(&patch->from, routine->from->index);
    if (routine->from->flags & TK_SYMBOL_ROUTINE_IS_VALUE) {
        (void)tk_plan_routine_value(patch, routine->from->index);
    }
    if (tk_is_jump_root(routine->from)) {
        return;
    }
    if (!routine->to) {
        *(!waits   ? &routine->dropped_calls
          : hidden ? &routine->ended_tasks
                   : &routine->lost_tasks) = 1;
        return;
    }
    if (!waits || !tk_plan_routine(patch, routine)) {
        return;
    }
    for (uint32_t i = 0; i < routine->from->wait_count; i++) {
        (void)tk_plan_frame(patch, routine, &routine->from->waits[i]);
    }
}

static void plan_everything(tk_patch *patch) {
    if (!tk_plan_patch(patch)) {
        return;
    }
    for (uint32_t type = 0; type < patch->from.enum_count; type++) {
        const tk_sym_enum *old = &patch->from.enums[type];
        for (uint32_t i = 0; i < old->member_count; i++) {
            old->members[i].unmatched = old->members[i].successor == TK_NO_INDEX;
        }
    }
    for (uint32_t type = 0; type < patch->to.type_count; type++) {
        if (patch->records[type].source != TK_NO_INDEX) {
            (void)tk_plan_fields(patch, type);
        }
    }
    for (uint32_t i = 0; i < patch->from.routine_count && tk_job_ok(patch->job); i++) {
        plan_whole_routine(patch, &patch->routines[i]);
    }
}

static void read_version(tk_patch_job *job, tk_bytecode_reader *bytecode, const void *bytes,
                         size_t size, const char *which) {
    const char *fault = tk_verify_bytecode(bytecode, bytes, size);
    if (fault) {
        tk_job_fail(job, TK_ERR_FORMAT, "the %s script: %s", which, fault);
    }
}

bool tk_script_diff(const tk_script_diff_def *def) {
    static const tk_script_diff_def no_def = {0};
    diff_output output = {def ? def : &no_def, false};
    def = output.def;
    tk_bytecode_reader old;
    tk_bytecode_reader new;
    tk_patch_job job;
    tk_patch patch = {.job = &job, .from.bytecode = &old, .to.bytecode = &new};
    tk_job_begin(&job, def->scratch, def->scratch_size, 0);
    read_version(&job, &old, def->old_bytecode, def->old_bytecode_size, "old");
    read_version(&job, &new, def->new_bytecode, def->new_bytecode_size, "new");
    if (tk_job_ok(&job) && tk_needs_patch(&job, tk_version_of(&old), tk_version_of(&new))) {
        plan_everything(&patch);
        if (tk_job_ok(&job)) {
            tk_report_patch(&patch, TK_LOST_REFUSE, pass_note_on, &output);
        }
    }
    if (!tk_job_ok(&job)) {
        pass_note_on(&(tk_patch_note){.kind = TK_PATCH_LOST, .message = job.fault, .fix = ""},
                     &output);
    }
    tk_job_end(&job);
    return !output.loses_tasks;
}
