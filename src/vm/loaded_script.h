/* A script that is loaded into a world, and the list of those scripts. */
#ifndef TICKLET_VM_LOADED_SCRIPT_H
#define TICKLET_VM_LOADED_SCRIPT_H

#include "bytecode_reader.h"
#include "core/task/wait.h"
#include "text_index.h"

/* An import of the bytecode, with the host's binding that matches it. */
typedef struct tk_bound_import {
    TK_HOST const tk_binding *binding;
    TK_HOST tk_host_fn *fn;       /* what CALL_HOST calls: a function, a getter or a setter */
    TK_HOST const uint8_t *kinds; /* the result's kind, then each argument's */
    TK_HOST uint8_t count;        /* of arguments */
    TK_HOST bool is_method;       /* the first argument is the receiver, which must not be none */
} tk_bound_import;

/* A script is one block of the world's heap: this struct, then its imports, its globals and its
 * stack. Only the globals are game state, to be hashed and saved. */
struct tk_script {
    TK_DERIVED tk_world *world;
    TK_HASHED_SAVED tk_bytecode_reader bytecode;
    TK_HOST tk_bound_import *imports;
    TK_HASHED_SAVED uint32_t *global_words;
    TK_HASHED_SAVED uint32_t *global_refs;
    /* stack, stack_top, stack_end: for CALL; empty unless a routine is running */
    TK_TRANSIENT uint32_t *stack;
    TK_TRANSIENT uint32_t *stack_top;
    TK_TRANSIENT uint32_t *stack_end;
    TK_HOST void (*on_print)(tk_world *world, const char *line, size_t length);
    TK_HOST void (*on_fault)(tk_world *world, const tk_fault *fault);
    TK_HOST void (*on_warning)(tk_world *world, const tk_fault *warning);
    TK_HOST uint32_t *warned; /* tk_warned_words of bits: the places that have given a warning */
    TK_HOST int32_t max_instructions; /* the fuel with which each tk_vm starts */
    /* a reference that keeps tk_script_call's last string alive */
    TK_TRANSIENT uint32_t last_result;
    TK_DERIVED uint8_t index; /* in tk_scripts.loaded */
#if !TK_SMALL
    TK_DERIVED tk_literal_indexes literals;
#endif
};

/* The VM's state in a world. It exists once a script has been loaded. */
typedef struct tk_scripts {
    TK_HASHED_SAVED tk_ref loaded[TK_MAX_SCRIPTS];
    TK_HASHED_SAVED uint8_t count;
    TK_TRANSIENT uint8_t nesting; /* how many calls of tk_call_outside_task are under way */
} tk_scripts;

static inline tk_scripts *tk_scripts_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_VM].state;
}

static inline const uint8_t *tk_code_of_script(const tk_script *script) {
    return script->bytecode.sections[TK_SECTION_CODE];
}

/* A call of the host takes at least this many bytes of code, so each has a bit of its own. On bare
 * metal the places share one word. */
#define TK_CODE_PER_WARNING 4U

static inline size_t tk_warned_words(const tk_bytecode_reader *bytecode) {
    return TK_BARE_METAL
               ? 1
               : tk_section_size(bytecode, TK_SECTION_CODE) / TK_CODE_PER_WARNING / 32 + 1;
}

/* Finds the host's binding for each of the script's imports. Refuses if one is missing. */
bool tk_bind_imports(tk_script *script, const tk_script_def *def);

#endif
