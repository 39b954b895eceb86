/* Script tasks, as the core sees them, and their deferred calls. */
#ifndef TICKLET_VM_SCRIPT_TASK_H
#define TICKLET_VM_SCRIPT_TASK_H

#include "vm.h"

/* What a def's pointer leads to while a script starts a task. */
typedef struct tk_start_request {
    tk_script *script;
    uint32_t routine;
    uint32_t *caller; /* null if there are no arguments */
    const uint8_t *arguments;
    bool started;
} tk_start_request;

/* A call that a frame owes when it ends. The callee's frame follows, on a multiple of four. */
typedef struct tk_script_defer {
    tk_resource resource;
    _Alignas(4) uint32_t frame; /* its ref */
    uint32_t owner;             /* the ref of the task's state */
    uint32_t depth;             /* of the frame that owes it */
    bool ends_block;            /* UNDEFER stops after this one */
} tk_script_defer;

extern const tk_stackless_type tk_script_task_type;
extern const tk_resource_kind tk_script_defer_kind;

tk_task_def tk_def_of_routine(const tk_script *script, uint32_t routine, void *pointer);

static inline tk_task_def tk_def_of_request(tk_start_request *request) {
    return tk_def_of_routine(request->script, request->routine, request);
}

/* Lays out a new task's state, and gives its frame. */
uint32_t *tk_init_root_frame(const tk_script *script, tk_script_state *state, uint32_t routine);

/* For what tk_arg_routine gave: null unless it names a routine with no parameters. */
tk_script *tk_script_of_routine(const tk_world *world, intptr_t data);

/* The layer's hook: forgets how tasks ended, rather than let a spawn fail. */
void tk_free_script_task_slots(tk_world *world, size_t count);

#endif
