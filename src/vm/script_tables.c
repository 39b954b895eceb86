/* Checks a script's def, and builds what a script needs to run that bytecode. A load and a reload
 * both begin here. */
#include "core/state/heap.h"
#include "object.h"

#define DEFAULT_SCRIPT_STACK (TK_BARE_METAL ? 256U : 32768U)
#define DEFAULT_INSTRUCTIONS (TK_BARE_METAL ? 100000000 : 500000000)
#define MAX_SCRIPT_STACK ((size_t)1 << 30)

static tk_status check_script_def(const tk_world *world, const tk_script_def *def,
                                  tk_bytecode_reader *bytecode, const char *call) {
    if (!def || !def->bytecode || (def->module_count && !def->modules)) {
        return tk_refuse(world, TK_E_NULL, call,
                         !def            ? "def"
                         : def->bytecode ? "modules"
                                         : "bytecode");
    }
    if (def->stack_size > MAX_SCRIPT_STACK) {
        return tk_refuse(world, TK_E_OVER_LIMIT, call, "stack_size", def->stack_size,
                         MAX_SCRIPT_STACK);
    }
    if (def->max_instructions > INT32_MAX) {
        return tk_refuse(world, TK_E_OVER_LIMIT, call, "max_instructions",
                         (size_t)def->max_instructions, (size_t)INT32_MAX);
    }
    if ((unsigned)def->lost_tasks > TK_LOST_ABORT) {
        return tk_refuse(world, TK_E_LOST_TASKS, call);
    }
    const char *fault = tk_verify_bytecode(bytecode, def->bytecode, def->bytecode_size);
    return fault ? tk_refuse(world, TK_E_BYTECODE, call, fault) : TK_OK;
}

/* The block's parts, in order. Those that hold pointers come first, for their alignment. */
static bool allocate_script_tables(tk_script *script, const tk_script_def *def, const char *call) {
    const tk_bytecode_reader *bytecode = &script->bytecode;
    size_t imports = tk_import_count(bytecode);
    size_t words = tk_global_words(bytecode);
    size_t refs = tk_global_ref_types(bytecode).size / 2;
    size_t stack = (def->stack_size ? def->stack_size : DEFAULT_SCRIPT_STACK) / sizeof(uint32_t);
    size_t marks = (tk_routine_count(bytecode) + 7) / 8;
    size_t name = def->name ? tk_size_of_text(def->name) : 0;
    size_t pointers =
        tk_round_up(imports * sizeof(tk_bound_import) + def->module_count * sizeof(tk_module),
                    sizeof(uint32_t));
    char *block = tk_heap_require(
        script->world,
        pointers + (words + refs + stack + tk_warned_words(bytecode)) * sizeof(uint32_t) + marks +
            name,
        call);
    if (!block) {
        return false;
    }
    script->imports = (tk_bound_import *)(void *)block;
    script->modules = (tk_module *)(void *)(script->imports + imports);
    script->global_words = (uint32_t *)(void *)(block + pointers);
    script->global_refs = script->global_words + words;
    script->stack = script->global_refs + refs;
    script->warned = script->stack + stack;
    script->run = (tk_private_run){.world = (char *)script->world,
                                   .work = &script->world->script_work.left,
                                   .code = tk_code_of_script(script),
                                   .imports = script->imports,
                                   .globals = script->global_words,
                                   .stack_top = script->stack,
                                   .stack_end = script->warned};
    if (name) {
        char *copy = (char *)tk_routine_marks(script) + marks;
        tk_copy(copy, def->name, name);
        script->name = copy;
    }
    return true;
}

tk_status tk_build_script(tk_world *world, const tk_script_def *def, tk_script *script,
                          const char *call) {
    *script = (tk_script){.world = world};
    tk_status status = check_script_def(world, def, &script->bytecode, call);
    if (status != TK_OK) {
        return status;
    }
    if (!allocate_script_tables(script, def, call)) {
        return TK_ERR_CAPACITY;
    }
    for (size_t i = 0; i < def->module_count; i++) {
        if (def->modules[i]) {
            script->modules[script->module_count++] = *def->modules[i];
        }
    }
    script->on_print = def->on_print;
    script->on_fault = def->on_fault;
    script->on_warning = def->on_warning;
    script->on_patch = def->on_patch;
    script->on_release = def->on_release;
    script->lost_tasks = (uint8_t)def->lost_tasks;
    script->max_instructions =
        def->max_instructions ? (int32_t)def->max_instructions : DEFAULT_INSTRUCTIONS;
    return tk_bind_imports(script, call);
}

void tk_free_script_tables(const tk_script *script) {
    if (script->keys) {
        tk_heap_give(script->world, script->keys);
    }
    tk_heap_give(script->world, script->imports);
}
