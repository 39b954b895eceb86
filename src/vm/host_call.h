/* Calls from scripts to the host, which is the game's C code and the built-in modules. */
#ifndef TICKLET_VM_HOST_CALL_H
#define TICKLET_VM_HOST_CALL_H

#include "object.h"
#include "work_limit.h"

typedef enum tk_host_phase {
    TK_HOST_CALLED,    /* in a function, a begin or cancel hook, or a C task */
    TK_HOST_RESUMING,  /* in a resume hook, which may still suspend or abort */
    TK_HOST_SUSPENDED, /* the resume hook has begun a wait */
    TK_HOST_ABORTED    /* the resume hook has called tk_host_abort */
} tk_host_phase;

static inline tk_host_call tk_host_call_of(tk_vm *vm, const tk_bound_import *import,
                                           const uint8_t *arguments) {
    return (tk_host_call){.vm = vm,
                          .import = import,
                          .frame = vm->frame,
                          .kinds = import->kinds,
                          .arguments = arguments,
                          .count = arguments ? import->count : 0};
}

/* For a binding's declaration, or an import's signature. */
static inline bool tk_declares_method(const char *declaration) {
    while (*declaration && *declaration != '.' && *declaration != '(') {
        declaration++;
    }
    return *declaration == '.';
}

/* Lets a resume hook begin one of the core's waits. Returns the task to pass to a tk_begin
 * function, or null if the task has ended or the hook may not wait. */
tk_task_record *tk_host_suspend(tk_host_call *call);

/* tk_host_fail, with tk_format's formats. */
TK_COLD void tk_host_failf(tk_host_call *call, const char *format, ...) TK_FORMAT(2, 3);

/* Fails a call that has no such argument of this kind. */
TK_COLD void tk_fail_for_argument(tk_host_call *call, size_t index, uint8_t kind);

/* Reads a long that must be from `low` to `high`. Any other value fails the call, with a message
 * that calls it `what`. Returns false if the call has failed. */
bool tk_arg_within(tk_host_call *call, size_t index, const char *what, int32_t low, int32_t high,
                   int32_t *value);

/* A string argument's reference, for built-ins that need no zero after the text. */
uint32_t tk_arg_string_ref(tk_host_call *call, size_t index);

/* Returns a part of the string `whole`, as tk_string_slice makes it. */
void tk_return_part(tk_host_call *call, uint32_t whole, tk_text part, uint32_t characters);

/* Fails a method's call, and returns false, if its receiver is none. */
bool tk_host_has_object(tk_host_call *call);

/* Moves the result to register `target`. With a null frame, it drops the result. */
void tk_host_store_result(tk_host_call *call, uint32_t *frame, uint8_t target);

/* Calls the binding of the CALL_HOST at vm->pc. Returns false if the script cannot go on. */
TK_INLINE bool tk_call_host(tk_vm *vm, const tk_bound_import *import) {
    uint32_t *frame = vm->frame;
    const uint8_t *pc = vm->pc;
    tk_host_call call = tk_host_call_of(vm, import, pc + 4);
    if (!import->is_method || tk_host_has_object(&call)) {
        import->fn(&call);
    }
    if (call.kinds[0] == TK_VALUE_LONG || call.kinds[0] == TK_VALUE_FIXED) {
        frame[pc[3]] = call.result[0];
    } else if (call.kinds[0] != TK_VALUE_NONE) {
        tk_host_store_result(&call, frame, pc[3]);
    }
    return TK_LIKELY(!call.failed && tk_continue_if_alive(vm) == TK_FLOW_CONTINUE) &&
           tk_check_work(vm, TK_WORK_OF_CALL) == TK_FLOW_CONTINUE;
}

/* Makes a new task, whose frame is at a RESUME_WAIT, take over the wait that its starter began. */
void tk_take_over_wait(tk_self *self, const tk_script *script, uint32_t *frame);

/* Cancels the host's wait that a task's top frame is in, if any. */
void tk_cancel_pending_wait(tk_script *script, uint32_t *frame);

/* The declaration of the host's wait that the frame is in, or null. */
const char *tk_pending_declaration(const tk_script *script, const uint32_t *frame);

/* Cancels a wait that has begun, whether or not a task has taken it over. `pc` is at its BEGIN_WAIT
 * or RESUME_WAIT. */
void tk_cancel_wait(tk_script *script, uint32_t *frame, const uint8_t *pc, uint32_t *state);
void tk_cancel_bound_wait(tk_script *script, const tk_bound_import *import, uint32_t *frame,
                          uint32_t *state);

/* The hooks by which a script waits for a bound C task. The wait's state is the task's handle. */
extern const tk_host_wait tk_c_task_wait;

/* Moves a C task that has not run yet to the group of the script task that was started to wait for
 * it. */
void tk_regroup_c_task(tk_world *world, const uint32_t *state, tk_ref group);

/* A bound C task's resource. The caller, and even its bytecode, may be gone before the task has
 * read its arguments, so this holds a copy of them. A frame of just those follows it. */
typedef struct tk_c_task_call {
    TK_HASHED tk_resource resource;
    TK_TRANSIENT tk_vm vm;
    TK_TRANSIENT tk_host_call call;
    TK_TRANSIENT tk_bound_import import;
    TK_TRANSIENT uint8_t kinds[TK_MAX_ARGUMENTS + 1];
    TK_TRANSIENT uint8_t registers[TK_MAX_ARGUMENTS];
} tk_c_task_call;

extern const tk_resource_kind tk_c_task_call_kind;

/* Null unless the task, which must be alive, is a bound C task. */
tk_c_task_call *tk_c_task_call_of(const tk_world *world, const tk_task_record *task);

#endif
