/* Waits that the host implements with a tk_host_wait, whose state is plain data in the script's
 * registers. BEGIN_WAIT runs the begin hook at the call. RESUME_WAIT comes after it, or is the
 * first instruction of a task that was started to do the waiting. */
#include "host_call.h"
#include "ops.h"

static const tk_bound_import *import_at_pc(const tk_script *script, const uint8_t *pc) {
    TK_ASSERT(*pc == TK_OP_BEGIN_WAIT || *pc == TK_OP_RESUME_WAIT);
    return &script->imports[tk_read16(pc + 1)];
}

static const tk_host_wait *hooks_of_wait(const tk_bound_import *import) {
    return import->binding->task ? &tk_c_task_wait : import->binding->wait;
}

void tk_cancel_bound_wait(tk_script *script, const tk_bound_import *import, uint32_t *frame,
                          uint32_t *state) {
    if (hooks_of_wait(import)->cancel) {
        tk_vm vm = tk_vm_of(script, NULL, frame);
        tk_host_call call = tk_host_call_of(&vm, import, NULL);
        hooks_of_wait(import)->cancel(&call, state);
        tk_host_store_result(&call, NULL, 0);
    }
}

void tk_cancel_wait(tk_script *script, uint32_t *frame, const uint8_t *pc, uint32_t *state) {
    tk_cancel_bound_wait(script, import_at_pc(script, pc), frame, state);
}

void tk_cancel_pending_wait(tk_script *script, uint32_t *frame) {
    if (frame[TK_FRAME_INFO] & TK_INFO_PENDING) {
        const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
        frame[TK_FRAME_INFO] &= ~(TK_INFO_PENDING | TK_INFO_WOKEN);
        tk_cancel_wait(script, frame, pc, &frame[pc[3]]);
    }
}

const char *tk_pending_declaration(const tk_script *script, const uint32_t *frame) {
    const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    return frame[TK_FRAME_INFO] & TK_INFO_PENDING ? import_at_pc(script, pc)->binding->declaration
                                                  : NULL;
}

void tk_take_over_wait(tk_self *self, const tk_script *script, uint32_t *frame) {
    TK_ASSERT(frame[TK_FRAME_INFO] & TK_INFO_ROOT);
    const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    frame[TK_FRAME_INFO] |= TK_INFO_PENDING;
    if (import_at_pc(script, pc)->binding->task) {
        tk_regroup_c_task(self->world, &frame[pc[3]], tk_record_of(self)->node.group);
    }
}

static const uint8_t *after_begin(const tk_script *script, const uint8_t *pc) {
    return pc + 4 + import_at_pc(script, pc)->count;
}

/* Whether the running task will itself wait for what this BEGIN_WAIT begins, rather than hand it to
 * a task with `start`. */
static bool waits_next(const tk_script *script, const uint8_t *pc) {
    while (*pc == TK_OP_BEGIN_WAIT) {
        pc = after_begin(script, pc);
    }
    return *pc == TK_OP_RESUME_WAIT || *pc == TK_OP_WAIT_GROUP;
}

static tk_flow begin_one_wait(tk_vm *vm) {
    const uint8_t *pc = vm->pc;
    const tk_bound_import *import = import_at_pc(vm->script, pc);
    tk_host_call call = tk_host_call_of(vm, import, pc + 4);
    uint32_t state[TK_WAIT_WORDS] = {0};
    if ((!import->is_method || tk_host_has_object(&call)) && hooks_of_wait(import)->begin) {
        hooks_of_wait(import)->begin(&call, state);
        tk_host_store_result(&call, NULL, 0);
    }
    if (call.failed) {
        return TK_FLOW_FAILED;
    }
    if (tk_continue_if_alive(vm) != TK_FLOW_CONTINUE) {
        tk_cancel_wait(vm->script, vm->frame, pc, state);
        return TK_FLOW_FAILED;
    }
    tk_copy(&vm->frame[pc[3]], state, sizeof state);
    vm->pc = after_begin(vm->script, pc);
    return TK_FLOW_CONTINUE;
}

/* Runs a whole series of BEGIN_WAITs, as the members of a `race` or an `all` have. If one fails,
 * those before it are cancelled. */
tk_flow tk_exec_begin_wait(tk_vm *vm) {
    const uint8_t *pc = vm->pc;
    /* A dismissed task will abort at this wait, so it must not begin it. Beginning a walk, say,
     * would replace the walk that another task has ordered. */
    if (vm->self && vm->self->dismissal == TK_DISMISSAL_PENDING && waits_next(vm->script, pc)) {
        tk_begin_settled(tk_record_of(vm->self), TK_DISMISSED, "wait");
        return tk_suspend_at(vm, pc);
    }
    tk_flow flow = TK_FLOW_CONTINUE;
    while (flow == TK_FLOW_CONTINUE && *vm->pc == TK_OP_BEGIN_WAIT) {
        flow = begin_one_wait(vm);
    }
    for (; flow != TK_FLOW_CONTINUE && pc != vm->pc; pc = after_begin(vm->script, pc)) {
        tk_cancel_wait(vm->script, vm->frame, pc, &vm->frame[pc[3]]);
    }
    return flow;
}

/* The task yields even if the wait was over at once. */
static tk_flow finish_host_wait(tk_vm *vm, int32_t code, bool has_waited) {
    vm->frame[TK_FRAME_INFO] &= ~(TK_INFO_PENDING | TK_INFO_WOKEN);
    tk_vm_task_state(vm)->wait_err = code;
    vm->pc += 5;
    if (has_waited || tk_stackless_stopped(vm->self)) {
        return tk_continue_if_alive(vm);
    }
    tk_begin_settled(tk_record_of(vm->self), TK_DONE, "wait");
    return tk_suspend_at(vm, vm->pc);
}

tk_flow tk_exec_resume_wait(tk_vm *vm) {
    const uint8_t *pc = vm->pc;
    uint32_t *frame = vm->frame;
    const tk_bound_import *import = import_at_pc(vm->script, pc);
    bool woken = (frame[TK_FRAME_INFO] & TK_INFO_WOKEN) != 0;
    (void)tk_suspend_at(vm, pc);
    frame[TK_FRAME_INFO] |= TK_INFO_PENDING;
    if (woken && vm->self->why != TK_DONE) {
        int32_t code = tk_wait_err_of(vm->self);
        tk_cancel_pending_wait(vm->script, frame);
        return finish_host_wait(vm, code, true);
    }
    tk_host_call call = tk_host_call_of(vm, import, NULL);
    call.phase = TK_HOST_RESUMING;
    if (hooks_of_wait(import)->resume) {
        hooks_of_wait(import)->resume(&call, &frame[pc[3]]);
    }
    /* A C task has already stored its result in the frame. */
    bool succeeded = call.phase == TK_HOST_RESUMING && !import->binding->task;
    tk_host_store_result(&call, succeeded ? frame : NULL, pc[4]);
    if (call.failed) {
        return TK_FLOW_FAILED;
    }
    if (call.phase == TK_HOST_SUSPENDED) {
        frame[TK_FRAME_INFO] |= frame[TK_FRAME_INFO] & TK_INFO_PENDING ? TK_INFO_WOKEN : 0;
        return TK_FLOW_WAITING;
    }
    return finish_host_wait(vm, call.abort_code, woken);
}

static bool enter_host_phase(tk_host_call *call, tk_host_phase phase) {
    if (call->phase != TK_HOST_RESUMING) {
        tk_host_failf(call, TK_F_HOST_WAIT);
        return false;
    }
    call->phase = (uint8_t)phase;
    return !tk_stackless_stopped(call->vm->self);
}

tk_task_record *tk_host_suspend(tk_host_call *call) {
    return enter_host_phase(call, TK_HOST_SUSPENDED) ? tk_record_of(call->vm->self) : NULL;
}

void tk_host_next(tk_host_call *call) {
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_begin_next(task);
    }
}

void tk_host_sleep(tk_host_call *call, tk_duration duration) {
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_begin_sleep(task, duration);
    }
}

void tk_host_await(tk_host_call *call, tk_signal signal) {
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_begin_await(task, signal);
    }
}

void tk_host_join(tk_host_call *call, tk_task other) {
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_begin_join(task, other);
    }
}

void tk_host_abort(tk_host_call *call, int32_t code) {
    if (enter_host_phase(call, TK_HOST_ABORTED)) {
        call->abort_code = code ? code : TK_WAITERR_ABORTED;
    }
}

bool tk_host_woken(const tk_host_call *call) {
    return call->phase != TK_HOST_CALLED && (call->vm->frame[TK_FRAME_INFO] & TK_INFO_WOKEN);
}

intptr_t tk_host_signal_value(const tk_host_call *call) {
    return tk_host_woken(call) ? call->vm->self->value : 0;
}
