/* The interpreter's state and entry points, and run-time errors. */
#ifndef TICKLET_VM_VM_H
#define TICKLET_VM_VM_H

#include "frame.h"
#include "vm_messages.h"

/* Part of a routine's code. */
typedef struct tk_code_range {
    const uint8_t *start, *end;
} tk_code_range;

typedef tk_private_vm tk_vm;

/* What the interpreter does after an instruction. */
typedef enum tk_flow {
    TK_FLOW_CONTINUE,
    TK_FLOW_WAITING,
    TK_FLOW_RETURNED,
    TK_FLOW_FAILED, /* a run-time error was reported, or the task has ended */
} tk_flow;

static inline tk_script_state *tk_vm_task_state(const tk_vm *vm) {
    TK_ASSERT(vm->self);
    return tk_stackless_state(vm->self);
}

static inline tk_vm tk_vm_of(tk_script *script, tk_self *self, uint32_t *frame) {
    return (tk_vm){.world = script->world,
                   .script = script,
                   .self = self,
                   .frame = frame,
                   .base_frame = frame,
                   .pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION],
                   .fuel = script->max_instructions};
}

/* Call this after anything that may have run other code, which may have ended the task. */
static inline tk_flow tk_continue_if_alive(const tk_vm *vm) {
    return vm->self && tk_stackless_stopped(vm->self) ? TK_FLOW_FAILED : TK_FLOW_CONTINUE;
}

/* Records where the task will go on when its wait ends. */
static inline tk_flow tk_suspend_at(const tk_vm *vm, const uint8_t *pc) {
    TK_ASSERT(vm->self && vm->frame == vm->base_frame);
    vm->frame[TK_FRAME_POSITION] = (uint32_t)(pc - tk_code_of_script(vm->script));
    return TK_FLOW_WAITING;
}

/* Runs a root frame whose routine cannot wait, and then releases its references. Returns false
 * after a run-time error. `result` takes two words, and may be null. */
bool tk_call_outside_task(tk_script *script, uint32_t *frame, uint32_t *result);

/* Runs `size` bytes of a root frame's code from its position, outside any task, and leaves its
 * registers as they then are. False after a run-time error. */
bool tk_run_code_range(tk_script *script, uint32_t *frame, uint32_t size);

/* Reports a run-time error at vm->pc, and returns TK_FLOW_FAILED. */
TK_COLD tk_flow tk_runtime_error(tk_vm *vm, const char *format, ...) TK_FORMAT(2, 3);
TK_COLD tk_flow tk_runtime_error_list(tk_vm *vm, const char *format, va_list *arguments);

/* Reports a warning at vm->pc, unless that place has given one. The game's code may run. */
TK_COLD void tk_runtime_warning(const tk_vm *vm, const char *format, ...) TK_FORMAT(2, 3);

/* Names a kind of value for a message: "a long", "a string" and so on. */
const char *tk_kind_name(unsigned kind);

#endif
