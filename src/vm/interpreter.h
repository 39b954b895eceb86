/* Runs a script's code: as native code where it can, and otherwise in the interpreter's loop. */
#ifndef TICKLET_VM_INTERPRETER_H
#define TICKLET_VM_INTERPRETER_H

#include "vm.h"

/* Calls the function of the running frame's routine, and returns why it stopped. */
static inline int32_t tk_enter_native(tk_vm *vm) {
    static const tk_ref never_ends = 1;
    const tk_script *script = vm->script;
    vm->task = vm->self ? &vm->self->task : &never_ends;
    vm->native_base = script->run.stack_top;
    return script->native->routines[tk_frame_routine(vm->frame)](
        vm, (tk_private_register *)vm->frame, vm->fuel,
        (int32_t)(vm->pc - tk_code_of_script(script)));
}

/* The rest of tk_interpret. */
tk_flow tk_finish_run(tk_vm *vm, int32_t reason, uint32_t *stack_top);

/* Runs until the flow is not TK_FLOW_CONTINUE, and leaves the stack as it found it. It is inline
 * for the native task that wakes every frame, whose own code is often shorter than this. */
TK_INLINE tk_flow tk_interpret(tk_vm *vm) {
    TK_ASSERT(vm->frame == vm->base_frame);
    uint32_t *stack_top = vm->script->run.stack_top;
    int32_t reason =
        tk_runs_native(vm->script) && !vm->range ? tk_enter_native(vm) : TK_PRIVATE_INTERPRET;
    if (reason == TK_PRIVATE_NEXT_FRAME) {
        tk_begin_next(tk_record_of(vm->self));
        return TK_FLOW_WAITING;
    }
    return tk_finish_run(vm, reason, stack_top);
}

#endif
