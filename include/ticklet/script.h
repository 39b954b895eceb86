/* Loading bytecode into a world, and running its routines. */
#ifndef TICKLET_SCRIPT_H
#define TICKLET_SCRIPT_H

#include "binding.h"

/* A program in a world, with its globals. It rewinds with the world. */
typedef struct tk_script tk_script;

#define TK_MAX_SCRIPTS 16 /* in one world */
#define TK_BYTECODE_VERSION 2

/* A position in a script's source. The strings lie in the bytecode. */
typedef struct tk_source_place {
    const char *routine, *file;
    uint32_t line, column;
} tk_source_place;

/* A run-time error or warning. It lasts for the call that receives it. */
typedef struct tk_fault {
    const char *message;
    const tk_source_place *places; /* the innermost calls, innermost first; at least one */
    size_t place_count;
    size_t depth; /* of the whole call stack */
} tk_fault;

/* What a patch does with a task whose routine is gone, or that has no sound place in it. */
typedef enum tk_lost_policy {
    TK_LOST_REFUSE,  /* refuse the whole load or reload */
    TK_LOST_RESTART, /* start the task again with its arguments; abort it if its routine is gone */
    TK_LOST_ABORT    /* end the task, as `kill` does */
} tk_lost_policy;

typedef struct tk_patch_note tk_patch_note; /* see patch.h */

/* A script that has been translated to C. For game.tks, declare it as
 * `extern const tk_native script_game_native;`. */
typedef struct tk_private_native tk_native;

/* A zero field picks its default. */
typedef struct tk_script_def {
    const void *bytecode; /* runs in place, at any alignment, so it must last; see on_release */
    size_t bytecode_size;
    const tk_module *const *modules; /* a later module's names hide an earlier module's */
    size_t module_count;

    /* Gets each line of `print`, without its newline. By default the line is logged. */
    void (*on_print)(tk_world *world, const char *line, size_t length);

    /* By default the message and its place go to the world's on_error, as TK_ERR_SCRIPT. */
    void (*on_fault)(tk_world *world, const tk_fault *fault);

    /* The size of the call stack, which bounds recursion. A call takes 12 bytes, plus 4 for each
     * variable and temporary. One stack of this size is taken from the heap, and each task's
     * waiting calls may add up to as much again. Default: 32 KiB, or 256 bytes on bare metal. */
    size_t stack_size;

    /* How many instructions a task may run without waiting, at most 2^31 - 1. The work of its
     * built-ins, bindings, strings and arrays is counted apart, and has the same limit. Default:
     * 500 million, or 100 million on bare metal. */
    uint32_t max_instructions;

    /* Hears of a likely mistake that does not stop the script, such as a walk to a box that does
     * not exist. Each place in the script warns once. By default the warning is logged. */
    void (*on_warning)(tk_world *world, const tk_fault *warning);

    /* The name by which a save finds this script. It is copied. Default: the name of the main
     * source file, without its folder or its extension. */
    const char *name;

    /* After a patch, which is a reload or the load of an older save: gets each line of the report.
     * By default each is logged. */
    void (*on_patch)(tk_world *world, const tk_patch_note *note);

    tk_lost_policy lost_tasks;

    /* Called once when you may free the bytecode: after a reload or an unload has replaced it and
     * no history can return to it, or else as the world is destroyed. tk_restore then refuses a
     * snapshot that needs it. If this is null, the bytecode must outlast the world. */
    void (*on_release)(tk_world *world, const void *bytecode, size_t size);

    /* Working memory for tk_script_reload. Null: from the system, if there is one. */
    void *scratch;
    size_t scratch_size;

    /* The same script as C, from `ticklet build --native`, which then runs in the interpreter's
     * place. If it was made from other code, tk_script_load refuses it, and a reload ignores it. */
    const tk_native *native;
} tk_script_def;

typedef enum tk_value_type {
    TK_VALUE_NONE,
    TK_VALUE_LONG,
    TK_VALUE_FIXED,
    TK_VALUE_BOOL,
    TK_VALUE_STRING,
    TK_VALUE_DURATION,
    TK_VALUE_HANDLE /* a task, a signal or a bound type */
} tk_value_type;

/* An argument for a routine, or its result. */
typedef struct tk_value {
    tk_value_type type;
    union {
        int32_t number; /* a long, a fixed, or 0 or 1 for a bool */
        const char *string;
        tk_duration duration;
        tk_handle handle;
    } as;
} tk_value;

/* A routine, by its name in any letter case, and its arguments. */
typedef struct tk_invocation {
    tk_script *script;
    const char *routine;
    const tk_value *args;
    size_t arg_count;
} tk_invocation;

TK_BEGIN_DECLS

/* Verifies the bytecode, binds it to the modules by name and signature, and sets up its globals.
 * Null if refused. Not inside a step. */
TK_API tk_script *tk_script_load(tk_world *world, const tk_script_def *def);

/* True if the bytes begin as bytecode does, and so are not source. */
TK_API bool tk_is_bytecode(const void *bytes, size_t size);

/* Verifies bytecode without loading it. Returns null if it is valid, and otherwise a message that
 * says what is wrong. */
TK_API const char *tk_bytecode_error(const void *bytes, size_t size);

/* Returns a hash of the program's code. Comments and layout do not affect it. */
TK_API uint32_t tk_script_fingerprint(const tk_script *script);

/* True if it runs as C: it has native code, no reload has changed it, and no debugger is on. */
TK_API bool tk_script_is_native(const tk_script *script);

TK_API bool tk_script_has(const tk_script *script, const char *routine);

/* Queues a routine as a task with no parent. */
TK_API tk_task tk_script_spawn(tk_script *script, const char *routine, const tk_value *args,
                               size_t arg_count);

/* Returns a def that runs a routine, for tk_spawn, tk_call, tk_all or tk_race; set its parent,
 * priority and so on as usual. It points to the invocation, which must last until the task is
 * spawned. If the routine or its arguments are wrong, that is reported, and the def is one that
 * every spawn refuses. */
TK_API tk_task_def tk_script_task(const tk_invocation *invocation);

/* Runs a routine immediately. The routine must not wait. `result` may be null. A string result
 * lasts until the script's next tk_script_call. A run-time error gives TK_ERR_SCRIPT. */
TK_API tk_status tk_script_call(tk_script *script, const char *routine, const tk_value *args,
                                size_t arg_count, tk_value *result);

/* Writes a script task's call stack, innermost first, and returns its whole depth. Zero for any
 * other task, and for one that is running. */
TK_API size_t tk_script_where(const tk_world *world, tk_task task, tk_source_place *places,
                              size_t capacity);

TK_API tk_value tk_long_value(int32_t number);
TK_API tk_value tk_fixed_value(tk_fixed number);
TK_API tk_value tk_bool_value(bool flag);
TK_API tk_value tk_string_value(const char *string); /* copied when the routine starts */
TK_API tk_value tk_duration_value(tk_duration duration);
TK_API tk_value tk_handle_value(uint32_t slot, uint32_t generation);

/* For a binding that takes an array, declared as in "Sum(terms as long()) as long": its length, and
 * one of its items. A string lasts as long as the call. An item that is not there fails the call.
 */
TK_API size_t tk_arg_length(tk_host_call *call, size_t index);
TK_API tk_value tk_arg_item(tk_host_call *call, size_t index, size_t item);

/* For a binding that returns an array, declared as in "Slots() as string()": adds an item to the
 * result, which begins empty. A string is copied. A TK_BIND_TASK cannot take or return an array. */
TK_API void tk_return_item(tk_host_call *call, tk_value value);

/* The built-in modules. A game links only those that it names. */
TK_API extern const tk_module tk_core_module;   /* time, tasks, mail, signals, random, input */
TK_API extern const tk_module tk_timer_module;  /* timers */
TK_API extern const tk_module tk_scene_module;  /* scenes and groups */
TK_API extern const tk_module tk_string_module; /* strings */
TK_API extern const tk_module tk_math_module;   /* maths and bits */
TK_API extern const tk_module tk_entity_module; /* entities, tweens, collisions, waves, beats */
TK_API extern const tk_module tk_bullet_module; /* bullets; list it after tk_entity_module */
TK_API extern const tk_module tk_stage_module;  /* walkboxes, actors, dialogue, cutscenes */
TK_API extern const tk_module tk_room_module;   /* actors with entities; list it after both */

TK_END_DECLS

#endif
