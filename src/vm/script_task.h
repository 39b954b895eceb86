/* Script tasks, as the core sees them, and their deferred calls. */
#ifndef TICKLET_VM_SCRIPT_TASK_H
#define TICKLET_VM_SCRIPT_TASK_H

#include "vm.h"

/* What a task def's `pointer` points to while a script starts a task. */
typedef struct tk_start_request {
    tk_script *script;
    uint32_t routine;
    uint32_t *caller;         /* the starter's frame, or null if there are no arguments */
    const uint8_t *arguments; /* the operands that name the caller's registers */
    bool started;             /* set once the task exists */
} tk_start_request;

/* A deferred call, to be made when its block or its frame ends. The callee's frame follows, at a
 * multiple of four bytes. */
typedef struct tk_script_defer {
    TK_HASHED_SAVED tk_resource resource;
    TK_HASHED_SAVED _Alignas(4) uint32_t frame; /* the ref of the callee's frame */
    TK_DERIVED uint32_t owner;                  /* the ref of the task's tk_script_state */
    TK_HASHED_SAVED uint32_t depth;             /* tk_frame_depth of the frame that deferred it */
    TK_HASHED_SAVED bool ends_block; /* its block's first, so RUN_DEFERRED stops after it */
} tk_script_defer;

/* The depth of a deferred call whose frame a patch has taken away. */
#define TK_UNWOUND_DEPTH 0xFFFFFFFFU

extern const tk_stackless_type tk_script_task_type;
extern const tk_resource_kind tk_script_defer_kind;

tk_task_def tk_def_of_routine(const tk_script *script, uint32_t routine, void *pointer);

static inline tk_task_def tk_def_of_request(tk_start_request *request) {
    return tk_def_of_routine(request->script, request->routine, request);
}

/* A def that runs the routine with this number, and the number in such a def, or else zero. */
tk_task_def tk_def_of_routine_number(intptr_t number);
intptr_t tk_routine_number_in_def(const tk_task_def *def);

/* Initializes a new task's state, and returns its root frame. */
uint32_t *tk_init_root_frame(const tk_script *script, tk_script_state *state, uint32_t routine);

/* With a zeroed frame, and not yet among the task's resources. Null if the heap is full. */
tk_script_defer *tk_new_deferred_call(const tk_script *script, tk_self *self, uint32_t routine);

/* Runs the task's last deferred call if it has TK_UNWOUND_DEPTH, and says whether it had. */
bool tk_run_unwound_call(tk_world *world, const tk_task_record *task);

/* Calls a routine that has no parameters or, if it is a SUB WAIT, starts it as a task. */
void tk_run_or_start(tk_script *script, uint32_t routine);

/* As tk_kill, but a script task that stands alone gives up its slot at once. `wait` on a killed
 * task gives WAITERR_ABORTED with or without its outcome. */
void tk_kill_unread(tk_world *world, tk_task handle);

/* Frees ended tasks that nobody has waited for, until `count` slots are free or none is left. The
 * core calls it rather than let a spawn fail. */
void tk_free_script_task_slots(tk_world *world, size_t count);

/* The layer's heap_for_scene. */
size_t tk_heap_for_script_scene(const tk_world *world, const tk_scene_def *def);

/* The layer's part of the validator, in a checked build. */
void tk_validate_scripts(tk_validator *check);

#endif
