/* Loads a script: puts it into the world and sets up its globals. It also adds the VM's hooks to
 * the world. */
#include "core/debug/checkpoint.h"
#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "core/state/rules.h"
#include "object.h"
#include "routine_number.h"
#include "script_task.h"

static const char load_call[] = "tk_script_load";

static void visit_scripts(const tk_world *world, tk_state_visitor *out) {
    TK_EACH_SCRIPT (script, world) {
        tk_byte_list types = tk_global_ref_types(&script->bytecode);
        tk_visit_object(out, "script", script->index, NULL);
        tk_visit_field(out, "fingerprint", script->bytecode.fingerprint);
        for (uint32_t i = 0; i < tk_global_words(&script->bytecode); i++) {
            tk_visit_field(out, "global", script->global_words[i]);
        }
        for (uint32_t i = 0; i < types.size / 2; i++) {
            tk_visit_ref(script, script->global_refs[i], tk_byte_list_word(types, i), out);
        }
    }
    if (tk_has_rule(world, TK_RULE_HASH_ROUTINES) && tk_script_from(world, 0)) {
        tk_visit_routine_numbers(world, out);
    }
}

void tk_release_for_good(tk_world *world, tk_held_bytecode held) {
    TK_EACH_SCRIPT (script, world) {
        script->on_release = script->bytecode.header == held.bytes ? NULL : script->on_release;
    }
    if (held.on_release) {
        held.on_release(world, held.bytes, held.size);
    }
}

static void release_running_bytecode(tk_world *world) {
    TK_EACH_SCRIPT (script, world) {
        if (script->on_release) { /* otherwise the bytecode may be gone already */
            tk_release_for_good(world, tk_held_bytecode_of(script));
        }
    }
}

static const tk_layer script_layer = {.end = release_running_bytecode,
                                      .visit = visit_scripts,
                                      .free_task_slots = tk_free_script_task_slots,
                                      .heap_for_scene = tk_heap_for_script_scene,
                                      TK_VALIDATE_WITH(tk_validate_scripts)};

uint16_t tk_new_script_id(const tk_world *world) {
    tk_scripts *scripts = tk_scripts_of(world);
    uint32_t routine = 0;
    do {
        scripts->last_id = (uint16_t)(scripts->last_id % INT16_MAX + 1);
    } while (tk_script_of_number(world, (intptr_t)scripts->last_id << 16, &routine));
    return scripts->last_id;
}

/* The arguments and the outcome of set_up_globals, which runs on the host's stack. */
typedef struct global_set_up {
    tk_script *script;
    bool done;
} global_set_up;

static void set_up_globals(tk_world *world, void *argument) {
    global_set_up *set_up = argument;
    tk_script *script = set_up->script;
    size_t size = tk_frame_words(tk_routine_at(&script->bytecode, 0)) * sizeof(uint32_t);
    void *memory = tk_heap_require(world, size, load_call);
    if (memory) {
        set_up->done =
            tk_call_outside_task(script, tk_frame_init(script, memory, 0, TK_INFO_ROOT), NULL);
        tk_heap_give(world, memory);
    }
}

bool tk_set_up_globals(tk_script *script) {
    global_set_up set_up = {script, false};
    tk_on_host_stack(script->world, set_up_globals, &set_up);
    return set_up.done;
}

/* Null after a refusal. */
static tk_script *add_script(tk_world *world, const tk_script_def *def, size_t index) {
    tk_script built;
    if (tk_build_script(world, def, &built, load_call) != TK_OK) {
        return NULL;
    }
    const char *misfit = def->native ? tk_attach_native(&built, def->native) : NULL;
    if (misfit) {
        tk_free_script_tables(&built);
        tk_refuse(world, TK_E_BYTECODE, load_call, misfit);
        return NULL;
    }
    tk_script *script = tk_heap_require(world, sizeof *script, load_call);
    tk_scripts *scripts = tk_scripts_of(world);
    if (script && !scripts) {
        scripts = tk_heap_require(world, sizeof *scripts, load_call);
    }
    if (!script || !scripts) {
        if (script) {
            tk_heap_give(world, script);
        }
        tk_free_script_tables(&built);
        return NULL;
    }
    world->live.layers[TK_LAYER_VM] = (tk_layer_slot){&script_layer, scripts};
    *script = built;
    script->serial = ++world->script_loads;
    script->id = tk_new_script_id(world);
    script->index = (uint8_t)index;
    scripts->loaded[index] = tk_ref_of(world, script);
    return script;
}

/* Without a checkpoint, what the script's first values had made, such as actors, stays. */
static tk_script *load_or_remove(tk_world *world, const tk_script_def *def, size_t index) {
    tk_script *script = add_script(world, def, index);
    if (script && !tk_set_up_globals(script)) {
        tk_remove_script(script);
        return NULL;
    }
    return script;
}

#if !TK_BARE_METAL
static void ignore_refusal(void *data, const char *message) {
    (void)data;
    (void)message;
}

static bool try_checkpoint(tk_world *world, tk_checkpoint *checkpoint) {
    world->interceptor = (tk_error_interceptor){ignore_refusal, NULL};
    bool taken = tk_checkpoint_take(world, checkpoint, NULL, 0, load_call) == TK_OK;
    world->interceptor = (tk_error_interceptor){0};
    return taken;
}
#endif

tk_script *tk_script_load(tk_world *world, const tk_script_def *def) {
    size_t index = 0;
    if (!tk_require_idle(world, load_call)) {
        return NULL;
    }
    while (index < TK_MAX_SCRIPTS && tk_script_at(world, index)) {
        index++;
    }
    if (index == TK_MAX_SCRIPTS) {
        tk_refuse(world, TK_E_TOO_MANY_SCRIPTS, TK_MAX_SCRIPTS);
        return NULL;
    }
#if !TK_BARE_METAL
    tk_checkpoint checkpoint;
    if (!world->cpp.pinned && try_checkpoint(world, &checkpoint)) {
        tk_script *script = add_script(world, def, index);
        if (script && !tk_set_up_globals(script)) {
            tk_checkpoint_undo(world, &checkpoint);
            script = NULL;
        }
        tk_checkpoint_free(&checkpoint);
        return script;
    }
#endif
    return load_or_remove(world, def, index);
}

uint32_t tk_script_fingerprint(const tk_script *script) {
    return script ? script->bytecode.fingerprint : 0;
}

bool tk_script_has(const tk_script *script, const char *routine) {
    return script && routine && tk_find_routine(&script->bytecode, routine) != TK_NO_ROUTINE;
}
