/* Loads a script: verifies it, binds its imports and sets up its globals. It also adds the VM's
 * hooks to the world. */
#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "object.h"
#include "script_task.h"

#define DEFAULT_SCRIPT_STACK (TK_BARE_METAL ? 256U : 32768U)
#define DEFAULT_INSTRUCTIONS (TK_BARE_METAL ? 100000000 : 500000000)
#define MAX_SCRIPT_STACK ((size_t)1 << 30)

static const char load_call[] = "tk_script_load";

static void visit_scripts(const tk_world *world, tk_state_visitor *out) {
    const tk_scripts *scripts = tk_scripts_of(world);
    for (uint32_t index = 0; index < scripts->count; index++) {
        const tk_script *script = tk_at(world, scripts->loaded[index]);
        tk_byte_list types = tk_global_ref_types(&script->bytecode);
        tk_visit_object(out, "script", index, NULL);
        tk_visit_field(out, "fingerprint", script->bytecode.fingerprint);
        for (uint32_t i = 0; i < tk_global_words(&script->bytecode); i++) {
            tk_visit_field(out, "global", script->global_words[i]);
        }
        for (uint32_t i = 0; i < types.size / 2; i++) {
            tk_visit_ref(script, script->global_refs[i], tk_byte_list_word(types, i), out);
        }
    }
}

static const tk_layer script_layer = {.visit = visit_scripts,
                                      .free_task_slots = tk_free_script_task_slots,
                                      .heap_for_scene = tk_heap_for_script_scene,
                                      TK_VALIDATE_WITH(tk_validate_scripts)};

static bool accept_script_def(tk_world *world, const tk_script_def *def,
                              tk_bytecode_reader *bytecode) {
    const tk_scripts *scripts = tk_scripts_of(world);
    const char *fault = NULL;
    if (!def || !def->bytecode || (def->module_count && !def->modules)) {
        tk_refuse(world, TK_E_NULL, load_call,
                  !def            ? "def"
                  : def->bytecode ? "modules"
                                  : "bytecode");
    } else if (def->stack_size > MAX_SCRIPT_STACK) {
        tk_refuse(world, TK_E_OVER_LIMIT, load_call, "stack_size", def->stack_size,
                  MAX_SCRIPT_STACK);
    } else if (def->max_instructions > INT32_MAX) {
        tk_refuse(world, TK_E_OVER_LIMIT, load_call, "max_instructions",
                  (size_t)def->max_instructions, (size_t)INT32_MAX);
    } else if (scripts && scripts->count == TK_MAX_SCRIPTS) {
        tk_refuse(world, TK_E_TOO_MANY_SCRIPTS, TK_MAX_SCRIPTS);
    } else if (fault = tk_verify_bytecode(bytecode, def->bytecode, def->bytecode_size), fault) {
        tk_refuse(world, TK_E_BYTECODE, fault);
    } else {
        return true;
    }
    return false;
}

static tk_script *create_script(tk_world *world, const tk_script_def *def,
                                const tk_bytecode_reader *bytecode) {
    size_t imports = tk_import_count(bytecode);
    size_t words = tk_global_words(bytecode);
    size_t refs = tk_global_ref_types(bytecode).size / 2;
    size_t stack = (def->stack_size ? def->stack_size : DEFAULT_SCRIPT_STACK) / sizeof(uint32_t);
    size_t tables =
        tk_round_up(sizeof(tk_script) + imports * sizeof(tk_bound_import), sizeof(uint32_t));
    tk_script *script = tk_heap_require(
        world, tables + (words + refs + stack + tk_warned_words(bytecode)) * sizeof(uint32_t),
        load_call);
    if (!script) {
        return NULL;
    }
    script->world = world;
    script->bytecode = *bytecode;
    script->imports = (tk_bound_import *)(script + 1);
    script->global_words = (uint32_t *)(void *)((char *)script + tables);
    script->global_refs = script->global_words + words;
    script->stack = script->stack_top = script->global_refs + refs;
    script->stack_end = script->stack + stack;
    script->on_print = def->on_print;
    script->on_fault = def->on_fault;
    script->on_warning = def->on_warning;
    script->warned = script->stack_end;
    script->max_instructions =
        def->max_instructions ? (int32_t)def->max_instructions : DEFAULT_INSTRUCTIONS;
    if (!tk_bind_imports(script, def)) {
        tk_heap_give(world, script);
        return NULL;
    }
    return script;
}

/* The arguments and the outcome of set_up_globals, which runs on the host's stack. */
typedef struct global_set_up {
    tk_script *script;
    void *frame; /* memory for routine 0's frame */
    bool done;
} global_set_up;

static void set_up_globals(tk_world *world, void *argument) {
    global_set_up *set_up = argument;
    tk_script *script = set_up->script;
    set_up->done =
        tk_call_outside_task(script, tk_frame_init(script, set_up->frame, 0, TK_INFO_ROOT), NULL);
    tk_heap_give(world, set_up->frame);
}

tk_script *tk_script_load(tk_world *world, const tk_script_def *def) {
    tk_bytecode_reader bytecode;
    if (!tk_require_idle(world, load_call) || !accept_script_def(world, def, &bytecode)) {
        return NULL;
    }
    tk_script *script = create_script(world, def, &bytecode);
    if (!script) {
        return NULL;
    }
    size_t frame_size = tk_frame_words(tk_routine_at(&bytecode, 0)) * sizeof(uint32_t);
    global_set_up set_up = {script, tk_heap_require(world, frame_size, load_call), false};
    tk_scripts *scripts = tk_scripts_of(world);
    if (set_up.frame && !scripts) {
        scripts = tk_heap_require(world, sizeof *scripts, load_call);
    }
    if (!set_up.frame || !scripts) {
        if (set_up.frame) {
            tk_heap_give(world, set_up.frame);
        }
        tk_heap_give(world, script);
        return NULL;
    }
    world->live.layers[TK_LAYER_VM] = (tk_layer_slot){&script_layer, scripts};
    TK_ASSERT(scripts->count < TK_MAX_SCRIPTS);
    script->index = scripts->count++;
    scripts->loaded[script->index] = tk_ref_of(world, script);
    /* The script stays loaded even if this fails, since it may have started tasks and timers. */
    tk_on_host_stack(world, set_up_globals, &set_up);
    return set_up.done ? script : NULL;
}

uint32_t tk_script_fingerprint(const tk_script *script) {
    return script ? script->bytecode.fingerprint : 0;
}

bool tk_script_has(const tk_script *script, const char *routine) {
    return script && routine && tk_find_routine(&script->bytecode, routine) != TK_NO_ROUTINE;
}
