/* Calls of routines that wait, and the returns and aborts that the interpreter's loop does not
 * handle itself. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "object.h"
#include "ops.h"
#include "work_limit.h"

tk_flow tk_exec_wait_call(tk_vm *vm) {
    tk_script *script = vm->script;
    uint32_t routine = tk_read16(vm->pc + 1);
    const uint8_t *entry = tk_routine_at(&script->bytecode, routine);
    size_t words = sizeof(tk_frame_prefix) / sizeof(uint32_t) + tk_frame_words(entry);
    size_t depth = tk_frame_depth(vm->frame) + words;
    size_t limit = (size_t)(script->stack_end - script->stack);
    if (depth > limit) {
        return tk_runtime_error(vm, TK_F_RECURSION, limit * sizeof(uint32_t));
    }
    if ((vm->fuel -= TK_CALL_COST) < 0) {
        return tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)script->max_instructions);
    }
    if (tk_check_work(vm, TK_WORK_OF_OBJECT) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    tk_frame_prefix *prefix = tk_heap_take(vm->world, words * sizeof(uint32_t));
    if (!prefix) {
        return tk_runtime_error(vm, TK_F_MEMORY);
    }
    uint32_t *frame = tk_frame_init(script, prefix + 1, routine, 0);
    *prefix = (tk_frame_prefix){(uint32_t)depth, (uint32_t)(frame - vm->frame)};
    tk_frame_copy_arguments(script, frame, vm->frame, vm->pc + 3);
    (void)tk_suspend_at(vm, vm->pc + 1 + tk_call_size(entry));
    tk_vm_task_state(vm)->top = tk_ref_of(vm->world, frame);
    vm->frame = vm->base_frame = frame;
    vm->pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    return TK_FLOW_CONTINUE;
}

static uint32_t result_of_frame(const tk_script *script, const uint32_t *frame) {
    return tk_read16(tk_routine_at(&script->bytecode, tk_frame_routine(frame)) + TK_ROUTINE_RESULT);
}

/* The last operand of the caller's call names the register for the result. */
static void return_to_caller(tk_vm *vm, uint32_t *caller, uint32_t result) {
    vm->frame = caller;
    vm->pc = tk_code_of_script(vm->script) + caller[TK_FRAME_POSITION];
    uint8_t target = vm->pc[-1];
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
    TK_ASSERT(*vm->pc == TK_OP_RETURN || *vm->pc == TK_OP_RETURN_WORD ||
              *vm->pc == TK_OP_RETURN_PAIR || *vm->pc == TK_OP_RETURN_REF);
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
    TK_ASSERT(frame > vm->script->stack && frame <= vm->script->stack_top);
    tk_frame_release_refs(vm->script, frame);
    vm->script->stack_top = tk_frame_ref(frame, tk_frame_refs(frame));
    return_to_caller(vm, tk_frame_caller(frame), result);
    return TK_FLOW_CONTINUE;
}
