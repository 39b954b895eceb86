/* Calls from scripts to the host. */
#ifndef TICKLET_VM_HOST_CALL_H
#define TICKLET_VM_HOST_CALL_H

#include "object.h"

typedef enum tk_host_phase {
    TK_HOST_CALLED,   /* a function, a begin or cancel hook, or a C task */
    TK_HOST_RESUMING, /* a resume hook, which may yet do one of the next two */
    TK_HOST_SUSPENDED,
    TK_HOST_ABORTED
} tk_host_phase;

struct tk_host_call {
    tk_vm *vm;
    const tk_bound_import *import;
    const uint8_t *arguments; /* registers of the run's frame */
    uint32_t result[2];       /* a string is owned */
    int32_t abort_code;
    uint8_t count, phase;
    bool failed;
};

static inline tk_host_call tk_host_call_of(tk_vm *vm, const tk_bound_import *import,
                                           const uint8_t *arguments) {
    return (tk_host_call){
        .vm = vm, .import = import, .arguments = arguments, .count = arguments ? import->count : 0};
}

/* For a resume hook that begins a wait of the core's: the task to pass to a tk_begin function. */
tk_task_record *tk_host_suspend(tk_host_call *call);

/* tk_host_fail, with tk_format's formats. */
TK_COLD void tk_host_failf(tk_host_call *call, const char *format, ...) TK_FORMAT(2, 3);

/* A long from low to high. Any other fails the call, in the name of `what`, and gives false. */
bool tk_arg_within(tk_host_call *call, size_t index, const char *what, int32_t low, int32_t high,
                   int32_t *value);

/* Fails a method's call if its object is none. */
bool tk_host_has_object(tk_host_call *call);

/* Moves the result to a register, or with a null frame drops it. */
void tk_host_store_result(tk_host_call *call, uint32_t *frame, uint8_t target);

/* For a new task whose frame is at a RESUME: takes over the wait that its starter began. */
void tk_take_over_wait(tk_self *self, const tk_script *script, uint32_t *frame);

/* Cancels the host's wait that a task's top frame is in, if any. */
void tk_cancel_pending_wait(tk_script *script, uint32_t *frame);

/* That of the host's wait which the frame is in, or null. */
const char *tk_pending_declaration(const tk_script *script, const uint32_t *frame);

/* The same for a wait that no task has taken over. `pc` is at its RESUME. */
void tk_cancel_wait(tk_script *script, uint32_t *frame, const uint8_t *pc, uint32_t *state);

/* How a bound C task is waited for. Its state is the task's handle. */
extern const tk_host_wait tk_c_task_wait;

/* Moves one that has yet to run to the group of the task that was started to wait for it. */
void tk_regroup_c_task(tk_world *world, const uint32_t *state, tk_ref group);

#endif
