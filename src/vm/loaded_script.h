/* A script that is loaded into a world, and the list of those scripts. */
#ifndef TICKLET_VM_LOADED_SCRIPT_H
#define TICKLET_VM_LOADED_SCRIPT_H

#include "bytecode_reader.h"
#include "core/task/wait.h"

/* An import, bound. */
typedef struct tk_bound_import {
    const tk_binding *binding;
    tk_host_fn *fn;
    const uint8_t *kinds; /* the result's, then each argument's */
    uint8_t count;
    bool is_method;
} tk_bound_import;

/* One block of the heap, which the tables below follow. Of all this only the globals are state. */
struct tk_script {
    tk_world *world;
    tk_bytecode_reader bytecode;
    tk_bound_import *imports;
    uint32_t *global_words, *global_refs;
    uint32_t *stack, *stack_top, *stack_end; /* empty whenever no routine is running */
    void (*on_print)(tk_world *world, const char *line, size_t length);
    void (*on_fault)(tk_world *world, const tk_fault *fault);
    int32_t max_instructions;
    uint32_t last_result; /* keeps the string that tk_script_call gave */
    uint8_t index;
};

/* The layer's state. */
typedef struct tk_scripts {
    tk_ref loaded[TK_MAX_SCRIPTS];
    uint8_t count;
    uint8_t nesting; /* of calls from C that are under way */
} tk_scripts;

static inline tk_scripts *tk_scripts_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_VM].state;
}

static inline const uint8_t *tk_code_of_script(const tk_script *script) {
    return script->bytecode.sections[TK_SECTION_CODE];
}

/* Finds the host's binding for each of the script's imports. Refuses if one is missing. */
bool tk_bind_imports(tk_script *script, const tk_script_def *def);

#endif
