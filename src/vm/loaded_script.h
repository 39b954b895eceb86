/* A script that is loaded into a world, and the list of those scripts. */
#ifndef TICKLET_VM_LOADED_SCRIPT_H
#define TICKLET_VM_LOADED_SCRIPT_H

#include <ticklet/private/native.h>

#include "bytecode_reader.h"
#include "core/task/wait.h"
#include "text_index.h"

typedef tk_private_import tk_bound_import;
typedef struct tk_routine_keys tk_routine_keys;

/* A script is two blocks of the world's heap. This one never moves, because the host points to it.
 * The other, which a reload replaces, holds its tables: imports, modules, globals, stack, the
 * places that have warned, a mark for each routine, and its name. */
struct tk_script {
    TK_TRANSIENT tk_private_run run; /* first, where native code finds it */
    TK_DERIVED tk_world *world;
    TK_HASHED_SAVED tk_bytecode_reader bytecode;
    TK_HOST const tk_native *native;  /* null if it is interpreted */
    TK_HOST tk_bound_import *imports; /* the start of its tables */
    TK_HOST tk_module *modules;       /* for a patch, which must cancel an older version's waits */
    TK_HOST size_t module_count;
    TK_HOST const char *name;       /* the def's, or null */
    TK_SAVED tk_routine_keys *keys; /* null until a patch has moved its routines */
    TK_HASHED_SAVED uint32_t *global_words;
    TK_HASHED_SAVED uint32_t *global_refs;
    TK_TRANSIENT uint32_t *stack; /* where run.stack_top begins */
    TK_HOST void (*on_print)(tk_world *world, const char *line, size_t length);
    TK_HOST void (*on_fault)(tk_world *world, const tk_fault *fault);
    TK_HOST void (*on_warning)(tk_world *world, const tk_fault *warning);
    TK_HOST uint32_t *warned; /* tk_warned_words of bits: the places that have given a warning */
    TK_HOST void (*on_patch)(tk_world *world, const tk_patch_note *note);
    TK_HOST void (*on_release)(tk_world *world, const void *bytecode, size_t size);
    TK_HOST int32_t max_instructions; /* the fuel with which each tk_vm starts */
    /* a reference that keeps tk_script_call's last string alive */
    TK_TRANSIENT uint32_t last_result;
    TK_HOST uint32_t serial;    /* which tk_script_load made it; unique even across rewinds */
    TK_HOST uint32_t version;   /* the world's code_version when it was last reloaded, or zero */
    TK_SAVED uint16_t id;       /* the high half of its routines' numbers; see routine_number.h */
    TK_DERIVED uint8_t index;   /* in tk_scripts.loaded */
    TK_HOST uint8_t lost_tasks; /* a tk_lost_policy */
#if !TK_SMALL
    TK_DERIVED tk_literal_indexes literals;
#endif
};

/* The VM's state in a world. It exists once a script has been loaded. */
typedef struct tk_scripts {
    TK_HASHED_SAVED tk_ref loaded[TK_MAX_SCRIPTS]; /* zero where there is none */
    TK_SAVED uint16_t last_id;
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

/* Null if none is loaded there. */
static inline tk_script *tk_script_at(const tk_world *world, size_t index) {
    const tk_scripts *scripts = tk_scripts_of(world);
    return scripts && scripts->loaded[index] ? tk_at(world, scripts->loaded[index]) : NULL;
}

/* The first script from this index on, or null. */
static inline tk_script *tk_script_from(const tk_world *world, size_t index) {
    while (index < TK_MAX_SCRIPTS && !tk_script_at(world, index)) {
        index++;
    }
    return index < TK_MAX_SCRIPTS ? tk_script_at(world, index) : NULL;
}

#define TK_EACH_SCRIPT(script, world)                                                              \
    for (tk_script * (script) = tk_script_from(world, 0); (script);                                \
         (script) = tk_script_from(world, (script)->index + 1U))

/* A bit for each routine, which a save uses. They are all zero between calls. */
static inline uint8_t *tk_routine_marks(const tk_script *script) {
    return (uint8_t *)(script->warned + tk_warned_words(&script->bytecode));
}

/* Checks the def, and fills in a script that is not yet in the world: all but its serial, version,
 * id and index. Its globals are zero. Refuses in the name of `call`. */
tk_status tk_build_script(tk_world *world, const tk_script_def *def, tk_script *script,
                          const char *call);
void tk_free_script_tables(const tk_script *script);

/* Finds the host's binding for each import. If one is missing, it frees the tables and refuses. */
tk_status tk_bind_imports(tk_script *script, const char *call);

/* Gives the script this native code. If that does not fit, returns the reason instead. */
const char *tk_attach_native(tk_script *script, const tk_native *native);

/* Null if none of the script's modules has it. */
const tk_binding *tk_find_binding(const tk_script *script, const char *signature, size_t length);

/* Whether a debugger is to see each instruction, which only the interpreter can show it. */
static inline bool tk_checks_instructions(const tk_world *world) {
#if TK_DEBUG_TOOLS
    return world->checks_instructions;
#else
    (void)world;
    return false;
#endif
}

static inline bool tk_runs_native(const tk_script *script) {
    return script->native && !tk_checks_instructions(script->world);
}

/* An id that no loaded script has. */
uint16_t tk_new_script_id(const tk_world *world);

/* Gives each global its first value. False after a refusal or a run-time error. */
bool tk_set_up_globals(tk_script *script);

/* Bytecode, and whom to tell when it is no longer needed. */
typedef struct tk_held_bytecode {
    const void *bytes;
    size_t size;
    void (*on_release)(tk_world *world, const void *bytecode, size_t size);
} tk_held_bytecode;

static inline tk_held_bytecode tk_held_bytecode_of(const tk_script *script) {
    const uint8_t *bytes = script->bytecode.header;
    return (tk_held_bytecode){bytes, tk_read32(bytes + TK_HEADER_FILE_SIZE), script->on_release};
}

/* For a world that is being destroyed. No script that runs this bytecode will release it again. */
void tk_release_for_good(tk_world *world, tk_held_bytecode held);

/* Kills its tasks, cancels its timers and frees it. */
void tk_remove_script(tk_script *script);

#endif
