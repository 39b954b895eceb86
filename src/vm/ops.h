/* The instructions that the interpreter's loop leaves to other files. Each function runs the
 * instruction at vm->pc, and moves vm->pc on if execution continues. */
#ifndef TICKLET_VM_OPS_H
#define TICKLET_VM_OPS_H

#include "vm.h"

/* The fuel that a call uses. */
#define TK_CALL_COST TK_PRIVATE_CALL_FUEL

/* value_ops.c and task_ops.c. The loop calls only these, and the last two call the rest. */
tk_flow tk_exec_to_string(tk_vm *vm);
tk_flow tk_exec_concat(tk_vm *vm);
tk_flow tk_exec_value_op(tk_vm *vm);
tk_flow tk_exec_task_op(tk_vm *vm);

/* map_ops.c and search_ops.c */
tk_flow tk_exec_map_op(tk_vm *vm);
tk_flow tk_exec_index_of(tk_vm *vm);
tk_flow tk_exec_sort(tk_vm *vm);

/* wait_ops.c */
tk_flow tk_exec_frames(tk_vm *vm, bool first);
tk_flow tk_exec_join(tk_vm *vm);
tk_flow tk_exec_await(tk_vm *vm);

/* The value of WaitErr after one of the core's waits. */
int32_t tk_wait_err_of(const tk_self *self);

/* host_wait.c */
tk_flow tk_exec_begin_wait(tk_vm *vm);
tk_flow tk_exec_resume_wait(tk_vm *vm);

/* call_ops.c */
tk_flow tk_exec_wait_call(tk_vm *vm);
tk_flow tk_exec_tail_call(tk_vm *vm);
tk_flow tk_exec_wait_value(tk_vm *vm);
tk_flow tk_exec_return(tk_vm *vm);

/* The routine that a `routine` value names, or TK_NO_ROUTINE after a run-time error. */
uint32_t tk_routine_of_value(tk_vm *vm, uint32_t value);

/* CALL_VALUE, of a routine that does not wait. */
tk_flow tk_call_value(tk_vm *vm, uint32_t routine);

/* Leaves the task's top frame, after making its deferred calls. With a `code` of zero it returns
 * vm->result. With any other it aborts, and the code becomes the caller's WaitErr. */
tk_flow tk_leave_frame(tk_vm *vm, int32_t code);

/* script_defer.c */
tk_flow tk_exec_defer(tk_vm *vm);

/* Makes the top frame's deferred calls, newest first: all, or those of its innermost block. */
tk_flow tk_run_deferred_calls(tk_vm *vm, bool one_block);

/* The task whose handle is the first operand. */
static inline tk_task tk_task_operand(const tk_vm *vm) {
    return (tk_task){vm->frame[vm->pc[1]], vm->frame[vm->pc[1] + 1]};
}

/* Finishes an instruction whose only operand is the register for its result. */
static inline tk_flow tk_set_word_result(tk_vm *vm, uint32_t value) {
    vm->frame[vm->pc[1]] = value;
    vm->pc += 2;
    return TK_FLOW_CONTINUE;
}

#endif
