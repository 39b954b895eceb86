/* Finishes and announces a patch. The world is whole again by now, so code can run. */
#include "core/state/heap.h"
#include "core/task/wait_group.h"
#include "patch_apply.h"
#include "port/port.h"
#include "vm/host_call.h"
#include "vm/routine_number.h"
#include "vm/script_task.h"

static const char after_patch_name[] = "AfterPatch";

/* Runs part of a routine in a fresh frame. `result` may be null; it gets the reference that the
 * variable then holds. */
static bool run_declaration(tk_patch *patch, uint32_t routine, uint32_t start, uint32_t end,
                            const tk_sym_variable *variable, uint32_t *result) {
    tk_script *script = patch->script;
    size_t words = tk_frame_words(tk_routine_at(&script->bytecode, routine));
    void *memory = tk_heap_take(script->world, words * sizeof(uint32_t));
    if (!memory) {
        tk_fail_for_heap(patch);
        return false;
    }
    uint32_t *frame = tk_frame_init(script, memory, routine, TK_INFO_ROOT);
    frame[TK_FRAME_POSITION] += start;
    bool done = tk_run_code_range(script, frame, end - start);
    if (done && result && *tk_frame_ref(frame, variable->slot)) {
        tk_store_ref(script, result,
                     tk_retain(script->world, *tk_frame_ref(frame, variable->slot)));
    }
    tk_frame_release_refs(script, frame);
    tk_heap_give(script->world, memory);
    if (!done) {
        tk_job_fail(patch->job, TK_ERR_SCRIPT, "%s could not be given its first value",
                    tk_present_name(&variable->names));
    }
    return done;
}

static void set_up_new_globals(tk_patch *patch) {
    for (uint32_t i = 0; i < patch->to.global_count && tk_job_ok(patch->job); i++) {
        const tk_sym_global *global = &patch->to.globals[i];
        if (patch->global_sources[i] == TK_NO_INDEX && global->start < global->end) {
            (void)run_declaration(patch, global->routine, global->start, global->end,
                                  &global->variable, NULL);
        }
    }
}

static void set_up_new_local(tk_patch *patch, const tk_fixup *fixup) {
    uint32_t routine = tk_frame_routine(fixup->frame);
    const tk_sym_variable *variable = &fixup->local->variable;
    const tk_sym_statement *dim =
        &patch->to.routines[routine].statements[fixup->local->first_value[0]];
    if (tk_job_check(patch->job,
                     dim->start < dim->end && tk_is_instruction_at(&patch->to, routine, dim->start),
                     "local")) {
        (void)run_declaration(patch, routine, dim->start, dim->end, variable,
                              tk_frame_ref(fixup->frame, variable->slot));
    }
}

/* A call of the host that is in no bytecode: the new script may not import what the old one did. */
typedef struct detached_call {
    uint32_t memory[TK_FRAME_HEADER + 1];
    tk_bound_import import;
    tk_vm vm;
    tk_host_call call;
} detached_call;

/* It takes one long or none, and gives a long. False if the game has no such binding. */
static bool prepare_detached_call(detached_call *detached, tk_script *script, const char *signature,
                                  const uint32_t *argument) {
    static const uint8_t kinds[] = {TK_VALUE_LONG, TK_VALUE_LONG};
    static const uint8_t first_register = 0;
    const tk_binding *binding = tk_find_binding(script, signature, tk_text_length(signature));
    uint32_t *frame = detached->memory + TK_FRAME_HEADER;
    frame[TK_FRAME_INFO] = TK_INFO_ROOT;
    frame[TK_FRAME_POSITION] = 0;
    frame[0] = argument ? *argument : 0;
    detached->import =
        (tk_bound_import){.binding = binding, .kinds = kinds, .count = argument != NULL};
    detached->vm = tk_vm_of(script, NULL, frame);
    detached->call =
        tk_host_call_of(&detached->vm, &detached->import, argument ? &first_register : NULL);
    return binding != NULL;
}

/* A cutscene belongs to the running task, so the task counts as running during the call. */
static uint32_t call_for_cutscene(tk_script *script, const tk_task_record *task,
                                  const char *signature, const uint32_t *argument) {
    tk_world *world = script->world;
    detached_call detached;
    if (prepare_detached_call(&detached, script, signature, argument)) {
        TK_ASSERT(world->running == world->solo && !world->solo[0].task);
        world->solo[0].task = tk_ref_of(world, task);
        detached.import.binding->fn(&detached.call);
        world->solo[0].task = 0;
    }
    return detached.call.result[0];
}

/* Its end is deferred after all else that its frame has deferred, and before its callees' calls. */
static void begin_cutscene(tk_patch *patch, const tk_fixup *fixup, tk_task_record *task) {
    tk_script *script = patch->script;
    tk_world *world = script->world;
    uint32_t id = call_for_cutscene(script, task, "fbegincutscene:long", NULL);
    if (!tk_find_task(world, fixup->task)) {
        return;
    }
    tk_script_defer *end = tk_new_deferred_call(script, task->self, fixup->words[0]);
    if (!end) {
        tk_fail_for_heap(patch);
        return;
    }
    ((uint32_t *)tk_at(world, (tk_ref)end->frame))[0] = id;
    end->depth = tk_frame_depth(fixup->frame);
    end->ends_block = true;
    TK_EACH_LINK (link, world, task->resources) {
        if (TK_CONTAINER(link, tk_resource, link)->kind == &tk_script_defer_kind &&
            TK_CONTAINER(link, tk_script_defer, resource.link)->depth > end->depth) {
            tk_list_insert(world, link, &end->resource.link);
            return;
        }
    }
    tk_list_append(world, &task->resources, &end->resource.link);
}

static void cancel_host_wait(tk_script *script, tk_fixup *fixup) {
    tk_world *world = script->world;
    detached_call detached;
    if (!prepare_detached_call(&detached, script, fixup->signature, NULL) ||
        fixup->signature[0] != TK_IMPORT_WAIT) {
        return;
    }
    /* A bound C task that has become a child is left to its parent's end, which is not coming. */
    tk_task_record *child = tk_pool_find(world, TK_TASKS(world), fixup->words[0], fixup->words[1]);
    const tk_task_record *waiter = tk_find_task(world, fixup->task);
    if (detached.import.binding->task && child && waiter && tk_parent_of(world, child) == waiter &&
        !(child->node.flags & TK_TASK_MEMBER)) {
        tk_list_leave(world, &child->family);
    }
    tk_cancel_bound_wait(script, &detached.import, detached.vm.frame, fixup->words);
}

/* The wait ends before the deferred calls run, as when a task is killed. */
static void cancel_wait(tk_script *script, tk_fixup *fixup) {
    tk_world *world = script->world;
    tk_task_record *task = tk_find_task(world, fixup->task);
    if (task) {
        tk_cancel_any_wait(world, task);
    }
    if (fixup->signature) {
        cancel_host_wait(script, fixup);
    }
    if (fixup->kind == TK_FIXUP_KILL) {
        tk_kill_unread(world, fixup->task);
    }
    while ((task = tk_find_task(world, fixup->task)) != NULL && tk_run_unwound_call(world, task)) {
    }
}

static void run_fixup(tk_patch *patch, tk_fixup *fixup) {
    tk_task_record *task = tk_find_task(patch->script->world, fixup->task);
    if (fixup->kind == TK_FIXUP_CANCEL || fixup->kind == TK_FIXUP_KILL) {
        cancel_wait(patch->script, fixup);
    } else if (task && fixup->kind == TK_FIXUP_END_CUTSCENE) {
        (void)call_for_cutscene(patch->script, task, "fendcutscene,long", fixup->words);
    } else if (task && fixup->kind == TK_FIXUP_BEGIN_CUTSCENE) {
        begin_cutscene(patch, fixup, task);
    } else if (task) {
        set_up_new_local(patch, fixup);
    }
}

/* Whatever can fail comes first, so that a refused patch has cancelled nothing of the host's. */
static void finish_patches_now(tk_world *world, void *argument) {
    tk_patch_job *job = argument;
    tk_review_routine_numbers(world);
    for (tk_patch *patch = job->patches; patch; patch = patch->next) {
        set_up_new_globals(patch);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (tk_patch *patch = job->patches; patch; patch = patch->next) {
            for (tk_fixup *fixup = patch->fixups; fixup && tk_job_ok(job); fixup = fixup->next) {
                if ((fixup->kind == TK_FIXUP_FIRST_VALUE) == (pass == 0)) {
                    run_fixup(patch, fixup);
                }
            }
        }
    }
}

void tk_finish_patches(tk_patch_job *job, tk_world *world) {
    if (tk_job_ok(job)) {
        tk_on_host_stack(world, finish_patches_now, job);
    }
}

static void deliver_note(const tk_patch_note *note, void *user) {
    const tk_script *script = user;
    if (script->on_patch) {
        script->on_patch(script->world, note);
    } else {
        tk_port_log(note->message);
    }
}

static void announce_patches_now(tk_world *world, void *argument) {
    (void)world;
    for (const tk_patch *patch = argument; patch; patch = patch->next) {
        tk_script *script = patch->script;
        tk_report_patch(patch, (tk_lost_policy)script->lost_tasks, deliver_note, script);
        uint32_t routine = tk_find_routine(&script->bytecode, after_patch_name);
        if (routine != TK_NO_ROUTINE &&
            tk_debug_list(&script->bytecode, routine, TK_DEBUG_KINDS).size == 1) {
            tk_run_or_start(script, routine);
        }
    }
}

void tk_announce_patches(const tk_patch_job *job, tk_world *world) {
    if (job->patches) {
        tk_on_host_stack(world, announce_patches_now, job->patches);
    }
}
