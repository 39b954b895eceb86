/* Calls of routines that wait, jumps, and the returns and aborts that the interpreter's loop does
 * not handle itself. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "object.h"
#include "ops.h"
#include "script_task.h"
#include "work_limit.h"

/* Makes a routine's frame, with the arguments that the operands name, to lie `below` words
 * deep. Its prefix has no distance yet. Null after a run-time error. */
static inline uint32_t *new_heap_frame(tk_vm *vm, uint32_t routine, const uint8_t *arguments,
                                       size_t below) {
    tk_script *script = vm->script;
    const uint8_t *entry = tk_routine_at(&script->bytecode, routine);
    size_t words = sizeof(tk_frame_prefix) / sizeof(uint32_t) + tk_frame_words(entry);
    size_t limit = (size_t)(script->run.stack_end - script->stack);
    if (below + words > limit) {
        (void)tk_runtime_error(vm, TK_F_RECURSION, limit * sizeof(uint32_t));
        return NULL;
    }
    if ((vm->fuel -= TK_CALL_COST) < 0) {
        (void)tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)script->max_instructions);
        return NULL;
    }
    if (tk_check_work(vm, TK_WORK_OF_OBJECT) != TK_FLOW_CONTINUE) {
        return NULL;
    }
    tk_frame_prefix *prefix = tk_heap_take(vm->world, words * sizeof(uint32_t));
    if (!prefix) {
        (void)tk_runtime_error(vm, TK_F_MEMORY);
        return NULL;
    }
    uint32_t *frame = tk_frame_init(script, prefix + 1, routine, 0);
    prefix->depth = (uint32_t)(below + words);
    tk_frame_copy_arguments(script, frame, vm->frame, arguments);
    return frame;
}

static inline tk_flow enter_heap_frame(tk_vm *vm, uint32_t *frame, const uint32_t *caller) {
    tk_prefix_of(frame)->distance = (uint32_t)(frame - caller);
    tk_vm_task_state(vm)->top = tk_ref_of(vm->world, frame);
    vm->frame = vm->base_frame = frame;
    vm->pc = tk_code_of_script(vm->script) + frame[TK_FRAME_POSITION];
    return TK_FLOW_CONTINUE;
}

tk_flow tk_exec_wait_call(tk_vm *vm) {
    uint32_t *frame =
        new_heap_frame(vm, tk_read16(vm->pc + 1), vm->pc + 3, tk_frame_depth(vm->frame));
    if (!frame) {
        return TK_FLOW_FAILED;
    }
    const uint8_t *entry = tk_routine_at(&vm->script->bytecode, tk_frame_routine(frame));
    (void)tk_suspend_at(vm, vm->pc + 1 + tk_call_size(entry));
    return enter_heap_frame(vm, frame, vm->frame);
}

uint32_t tk_routine_of_value(tk_vm *vm, uint32_t value) {
    const tk_bytecode_reader *bytecode = &vm->script->bytecode;
    if (value == 0) {
        tk_runtime_error(vm, TK_F_NONE, "routine");
    } else if (value >= tk_routine_count(bytecode) ||
               tk_debug_list(bytecode, value, TK_DEBUG_KINDS).size != 1 ||
               tk_has_result(bytecode, value)) {
        tk_runtime_error(vm, TK_F_NOT_A_ROUTINE);
    } else {
        return value;
    }
    return TK_NO_ROUTINE;
}

tk_flow tk_call_value(tk_vm *vm, uint32_t routine) {
    tk_script *script = vm->script;
    uint32_t *top = script->run.stack_top;
    size_t size = 1 + tk_frame_words(tk_routine_at(&script->bytecode, routine));
    if ((vm->fuel -= TK_CALL_COST) < 0) {
        return tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)script->max_instructions);
    }
    if (size > (size_t)(script->run.stack_end - top)) {
        return tk_runtime_error(vm, TK_F_RECURSION,
                                (size_t)(script->run.stack_end - script->stack) * sizeof *top);
    }
    uint32_t *frame = tk_frame_init(script, top + 1, routine, 0);
    *top = (uint32_t)(frame - vm->frame);
    script->run.stack_top = top + size;
    vm->frame[TK_FRAME_POSITION] = (uint32_t)(vm->pc + 2 - tk_code_of_script(script));
    vm->frame = frame;
    vm->pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    return TK_FLOW_CONTINUE;
}

tk_flow tk_exec_wait_value(tk_vm *vm) {
    uint32_t routine = tk_routine_of_value(vm, vm->frame[vm->pc[1]]);
    uint32_t *frame = routine == TK_NO_ROUTINE
                          ? NULL
                          : new_heap_frame(vm, routine, NULL, tk_frame_depth(vm->frame));
    if (!frame) {
        return TK_FLOW_FAILED;
    }
    (void)tk_suspend_at(vm, vm->pc + 2);
    return enter_heap_frame(vm, frame, vm->frame);
}

/* A root frame is part of its task's state, so it cannot be freed. It becomes a frame of a routine
 * with no registers instead, which stands just after a call. */
tk_flow tk_exec_tail_call(tk_vm *vm) {
    if (tk_run_deferred_calls(vm, false) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    uint32_t *caller = tk_frame_caller(vm->frame);
    uint32_t *frame =
        new_heap_frame(vm, tk_read16(vm->pc + 3), vm->pc + 5, caller ? tk_frame_depth(caller) : 0);
    if (!frame) {
        return TK_FLOW_FAILED;
    }
    if (!tk_frame_pop(vm->script, vm->frame)) {
        caller = tk_init_root_frame(vm->script, tk_vm_task_state(vm), tk_read16(vm->pc + 1));
        caller[TK_FRAME_POSITION] += TK_JUMP_ROOT_CALL_SIZE;
    }
    tk_vm_task_state(vm)->wait_err = 0;
    return enter_heap_frame(vm, frame, caller);
}

static uint32_t result_of_frame(const tk_script *script, const uint32_t *frame) {
    return tk_read16(tk_routine_at(&script->bytecode, tk_frame_routine(frame)) + TK_ROUTINE_RESULT);
}

/* The last operand of the caller's call names the register for the result. A WAIT_VALUE has none,
 * but a patch may have made its callee a FUNCTION. */
static void return_to_caller(tk_vm *vm, uint32_t *caller, uint32_t result) {
    vm->frame = caller;
    vm->pc = tk_code_of_script(vm->script) + caller[TK_FRAME_POSITION];
    uint8_t target = vm->pc[-1];
    if (result && tk_follows_wait_value(&vm->script->bytecode, tk_frame_routine(caller),
                                        caller[TK_FRAME_POSITION])) {
        tk_release(vm->script, result >= TK_RESULT_REF ? vm->result[0] : 0);
        result = TK_RESULT_NONE;
    }
    if (result >= TK_RESULT_REF) {
        tk_store_ref(vm->script, tk_frame_ref(caller, target), vm->result[0]);
    } else {
        for (uint32_t i = 0; i < result; i++) {
            caller[target + i] = vm->result[i];
        }
    }
    vm->result[0] = 0;
}

tk_flow tk_leave_frame(tk_vm *vm, int32_t code) {
    TK_ASSERT(vm->self && vm->frame == vm->base_frame);
    uint32_t result = code ? TK_RESULT_NONE : result_of_frame(vm->script, vm->frame);
    tk_flow flow = tk_run_deferred_calls(vm, false);
    if (flow == TK_FLOW_CONTINUE && tk_frame_caller(vm->frame)) {
        vm->base_frame = tk_frame_pop(vm->script, vm->frame);
        *tk_vm_task_state(vm) = (tk_script_state){tk_ref_of(vm->world, vm->base_frame), code};
        return_to_caller(vm, vm->base_frame, result);
        return TK_FLOW_CONTINUE;
    }
    if (result >= TK_RESULT_REF) {
        tk_release(vm->script, vm->result[0]);
    }
    if (flow == TK_FLOW_CONTINUE && code) {
        tk_task_end(vm->self, TK_ABORTED, code);
    }
    return TK_FLOW_RETURNED;
}

tk_flow tk_exec_return(tk_vm *vm) {
    TK_ASSERT(tk_is_return_op(*vm->pc));
    uint32_t *frame = vm->frame;
    uint32_t result = result_of_frame(vm->script, frame);
    if (result >= TK_RESULT_REF) {
        vm->result[0] = tk_retain(vm->world, *tk_frame_ref(frame, vm->pc[1]));
    } else {
        for (uint32_t i = 0; i < result; i++) {
            vm->result[i] = frame[vm->pc[1] + i];
        }
    }
    if (frame == vm->base_frame) {
        return vm->self ? tk_leave_frame(vm, 0) : TK_FLOW_RETURNED;
    }
    TK_ASSERT(frame > vm->script->stack && frame <= vm->script->run.stack_top);
    tk_frame_release_refs(vm->script, frame);
    vm->script->run.stack_top = tk_frame_ref(frame, tk_frame_refs(frame));
    return_to_caller(vm, tk_frame_caller(frame), result);
    return TK_FLOW_CONTINUE;
}
