/* The instructions that wait for frames, a task or a signal, and the WaitErr that a wait leaves. */
#include "ops.h"

/* FRAMES waits for the first frame. MORE_FRAMES resumes at itself for each of the others. */
tk_flow tk_exec_frames(tk_vm *vm, bool first) {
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
        return tk_set_word_result(vm, 0);
    }
    return tk_suspend_at(vm, vm->pc + (first ? 2 : 0));
}

tk_flow tk_exec_join(tk_vm *vm) {
    tk_task_record *task = tk_record_of(vm->self);
    tk_task handle = tk_task_operand(vm);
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

tk_flow tk_exec_await(tk_vm *vm) {
    tk_task handle = tk_task_operand(vm);
    if (TK_IS_NONE(handle)) {
        return tk_runtime_error(vm, TK_F_NONE, "signal");
    }
    tk_begin_await(tk_record_of(vm->self), (tk_signal){handle.slot, handle.generation});
    return tk_suspend_at(vm, vm->pc + 2);
}

int32_t tk_wait_err_of(const tk_self *self) {
    if (self->why == TK_DONE) {
        return 0;
    }
    if (self->why == TK_ABORTED && self->code != 0) {
        return self->code;
    }
    return self->why == TK_REFUSED ? TK_WAITERR_ERROR : TK_WAITERR_ABORTED;
}
