/* The instructions that wait, or act on tasks. One that waits runs in its task's top frame. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "host_call.h"
#include "script_task.h"

static tk_task task_operand(const tk_vm *vm) {
    return (tk_task){vm->frame[vm->pc[1]], vm->frame[vm->pc[1] + 1]};
}

static tk_flow set_word_result(tk_vm *vm, uint32_t value) {
    vm->frame[vm->pc[1]] = value;
    vm->pc += 2;
    return TK_FLOW_CONTINUE;
}

/* FRAMES waits for the first, and MORE_FRAMES comes back to itself for the rest. */
static tk_flow exec_frames(tk_vm *vm, bool first) {
    uint32_t *left = &vm->frame[vm->pc[1]];
    if ((int32_t)*left < 0) {
        return tk_runtime_error(vm, TK_F_FRAMES, (int)*left);
    }
    if (*left) {
        --*left;
        tk_begin_next(tk_record_of(vm->self));
    } else if (first) {
        tk_begin_sleep(tk_record_of(vm->self), (tk_duration){0, 1});
    } else {
        return set_word_result(vm, 0);
    }
    return tk_suspend_at(vm, vm->pc + (first ? 2 : 0));
}

static tk_flow exec_wait_call(tk_vm *vm) {
    tk_script *script = vm->script;
    uint32_t routine = tk_read16(vm->pc + 1);
    const uint8_t *entry = tk_routine_at(&script->bytecode, routine);
    size_t words = sizeof(tk_frame_prefix) / sizeof(uint32_t) + tk_frame_words(entry);
    size_t depth = tk_frame_depth(vm->frame) + words;
    size_t limit = (size_t)(script->stack_end - script->stack);
    if (depth > limit) {
        return tk_runtime_error(vm, TK_F_RECURSION, limit * sizeof(uint32_t));
    }
    if ((vm->fuel -= 2) < 0) {
        return tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)script->max_instructions);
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

static tk_flow exec_join(tk_vm *vm) {
    tk_task_record *task = tk_record_of(vm->self);
    tk_task handle = task_operand(vm);
    const void *other =
        tk_pool_find(vm->world, TK_TASKS(vm->world), handle.slot, handle.generation);
    if (TK_IS_NONE(handle)) {
        return tk_runtime_error(vm, TK_F_NONE, "task");
    }
    if (other == task) {
        return tk_runtime_error(vm, TK_F_SELF_JOIN);
    }
    if (other) {
        tk_begin_join(task, handle);
    } else {
        tk_begin_settled(task, TK_GONE, "wait");
    }
    return tk_suspend_at(vm, vm->pc + 2);
}

static tk_flow exec_await(tk_vm *vm) {
    tk_task handle = task_operand(vm);
    if (TK_IS_NONE(handle)) {
        return tk_runtime_error(vm, TK_F_NONE, "signal");
    }
    tk_begin_await(tk_record_of(vm->self), (tk_signal){handle.slot, handle.generation});
    return tk_suspend_at(vm, vm->pc + 2);
}

/* After a kill, `wait` gives WAITERR_ABORTED with or without the outcome, so a script task that
 * stands alone need not keep its slot. */
static tk_flow end_other_task(tk_vm *vm, bool killing) {
    tk_task handle = task_operand(vm);
    tk_task_record *task = tk_find_task(vm->world, handle);
    if (task && tk_is_script_task(task) && !task->family.home && killing) {
        tk_clear_flags(&task->node, TK_TASK_JOINABLE);
    }
    (killing ? tk_kill : tk_dismiss)(vm->world, handle);
    vm->pc += 2;
    return tk_continue_if_alive(vm);
}

/* The instructions that read how a wait ended. The core's union holds other things at other times,
 * but none of them is an address. */
static tk_flow exec_after_wait(tk_vm *vm, tk_op op) {
    const tk_self *self = vm->self;
    tk_script_state *state = tk_vm_task_state(vm);
    if (op == TK_OP_SIGNAL_VALUE) {
        return set_word_result(vm, self->why == TK_DONE ? (uint32_t)self->value : 0);
    }
    if (op == TK_OP_WINNER) {
        return set_word_result(vm, self->winner + 1);
    }
    if (op == TK_OP_SET_WAIT_ERR) {
        state->wait_err = tk_wait_err_of(self);
    } else if (state->wait_err) {
        return tk_leave_frame(vm, state->wait_err);
    }
    vm->pc++;
    return TK_FLOW_CONTINUE;
}

tk_flow tk_exec_task_op(tk_vm *vm) {
    const uint8_t *pc = vm->pc;
    const uint32_t *frame = vm->frame;
    tk_op op = (tk_op)*pc;
    switch (op) {
    case TK_OP_START:
        return exec_start(vm);
    case TK_OP_DISMISS:
    case TK_OP_KILL:
        return end_other_task(vm, op == TK_OP_KILL);
    case TK_OP_WAIT_ERR:
        return set_word_result(vm, vm->self ? (uint32_t)tk_vm_task_state(vm)->wait_err : 0);
    case TK_OP_BEGIN_WAIT:
        return tk_exec_begin_wait(vm);
    case TK_OP_FRAME:
        tk_begin_next(tk_record_of(vm->self));
        return tk_suspend_at(vm, pc + 1);
    case TK_OP_FRAMES:
    case TK_OP_MORE_FRAMES:
        return exec_frames(vm, op == TK_OP_FRAMES);
    case TK_OP_SLEEP:
        tk_begin_sleep(tk_record_of(vm->self), (tk_duration){frame[pc[1]], frame[pc[1] + 1]});
        return tk_suspend_at(vm, pc + 2);
    case TK_OP_WAIT_CALL:
        return exec_wait_call(vm);
    case TK_OP_RESUME_WAIT:
        return tk_exec_resume_wait(vm);
    case TK_OP_JOIN:
        return exec_join(vm);
    case TK_OP_AWAIT:
        return exec_await(vm);
    case TK_OP_WAIT_GROUP:
        return exec_wait_group(vm);
    case TK_OP_SET_WAIT_ERR:
    case TK_OP_SIGNAL_VALUE:
    case TK_OP_WINNER:
    case TK_OP_ABORT_ON_ERR:
        return exec_after_wait(vm, op);
    case TK_OP_ABORT:
        return tk_leave_frame(vm, frame[pc[1]] ? (int32_t)frame[pc[1]] : TK_WAITERR_ABORTED);
    case TK_OP_DEFER:
        return tk_exec_defer(vm);
    case TK_OP_RUN_DEFERRED:
        vm->pc++;
        return tk_run_deferred_calls(vm, true);
    default:
        return tk_exec_return(vm);
    }
}
