/* The host's plain-data waits. BEGIN runs the hook at the call. RESUME follows it, or is the first
 * instruction of a task that was started to do the waiting. */
#include "host_call.h"
#include "script_task.h"

static const tk_bound *bound_at(const tk_script *script, const uint8_t *pc) {
    return &script->imports[tk_read16(pc + 1)];
}

static const tk_host_wait *hooks_of_wait(const tk_bound *bound) {
    return bound->binding->task ? &tk_c_task_wait : bound->binding->wait;
}

void tk_cancel_wait(tk_script *script, uint32_t *frame, const uint8_t *pc, uint32_t *state) {
    const tk_bound *bound = bound_at(script, pc);
    if (hooks_of_wait(bound)->cancel) {
        tk_run run = tk_run_of(script, NULL, frame);
        tk_host_call call = tk_host_call_of(&run, bound, NULL);
        hooks_of_wait(bound)->cancel(&call, state);
        tk_host_deliver(&call, NULL, 0);
    }
}

void tk_cancel_pending(tk_script *script, uint32_t *frame) {
    if (frame[TK_FRAME_INFO] & TK_INFO_PENDING) {
        const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
        frame[TK_FRAME_INFO] &= ~(TK_INFO_PENDING | TK_INFO_WOKEN);
        tk_cancel_wait(script, frame, pc, &frame[pc[3]]);
    }
}

const char *tk_pending_declaration(const tk_script *script, const uint32_t *frame) {
    const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    return frame[TK_FRAME_INFO] & TK_INFO_PENDING ? bound_at(script, pc)->binding->declaration
                                                  : NULL;
}

void tk_take_over_wait(tk_self *self, const tk_script *script, uint32_t *frame) {
    const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    frame[TK_FRAME_INFO] |= TK_INFO_PENDING;
    if (bound_at(script, pc)->binding->task) {
        tk_regroup_c_task(self->world, &frame[pc[3]], tk_record_of(self)->node.group);
    }
}

static const uint8_t *after_begin(const tk_script *script, const uint8_t *pc) {
    return pc + 4 + bound_at(script, pc)->count;
}

/* Whether the running task is itself to wait for what this BEGIN begins, and not to start it. */
static bool waits_next(const tk_script *script, const uint8_t *pc) {
    while (*pc == TK_OP_BEGIN) {
        pc = after_begin(script, pc);
    }
    return *pc == TK_OP_RESUME || *pc == TK_OP_GATHER;
}

static tk_flow begin_one_wait(tk_run *run) {
    const uint8_t *pc = run->pc;
    const tk_bound *bound = bound_at(run->script, pc);
    tk_host_call call = tk_host_call_of(run, bound, pc + 4);
    uint32_t state[TK_WAIT_WORDS] = {0};
    if ((!bound->is_method || tk_host_has_object(&call)) && hooks_of_wait(bound)->begin) {
        hooks_of_wait(bound)->begin(&call, state);
        tk_host_deliver(&call, NULL, 0);
    }
    if (call.failed) {
        return TK_FLOW_FAILED;
    }
    if (tk_go_on(run) != TK_FLOW_ON) {
        tk_cancel_wait(run->script, run->frame, pc, state);
        return TK_FLOW_FAILED;
    }
    tk_copy(&run->frame[pc[3]], state, sizeof state);
    run->pc = after_begin(run->script, pc);
    return TK_FLOW_ON;
}

/* The lines of a race or an all begin one after another, and either all stay under way or none. */
tk_flow tk_run_begin(tk_run *run) {
    const uint8_t *pc = run->pc;
    /* A task that is to abort at this wait orders nothing, or it would replace another's order. */
    if (run->self && run->self->dismissal == TK_DISMISSAL_PENDING && waits_next(run->script, pc)) {
        tk_begin_settled(tk_record_of(run->self), TK_DISMISSED, "wait");
        return tk_suspend_at(run, pc);
    }
    tk_flow flow = TK_FLOW_ON;
    while (flow == TK_FLOW_ON && *run->pc == TK_OP_BEGIN) {
        flow = begin_one_wait(run);
    }
    for (; flow != TK_FLOW_ON && pc != run->pc; pc = after_begin(run->script, pc)) {
        tk_cancel_wait(run->script, run->frame, pc, &run->frame[pc[3]]);
    }
    return flow;
}

/* A wait that was over at once still yields. */
static tk_flow finish_host_wait(tk_run *run, int32_t code, bool has_waited) {
    run->frame[TK_FRAME_INFO] &= ~(TK_INFO_PENDING | TK_INFO_WOKEN);
    tk_state_of_run(run)->wait_err = code;
    run->pc += 5;
    if (has_waited || tk_stackless_stopped(run->self)) {
        return tk_go_on(run);
    }
    tk_begin_settled(tk_record_of(run->self), TK_DONE, "wait");
    return tk_suspend_at(run, run->pc);
}

tk_flow tk_run_resume(tk_run *run) {
    const uint8_t *pc = run->pc;
    uint32_t *frame = run->frame;
    const tk_bound *bound = bound_at(run->script, pc);
    bool woken = (frame[TK_FRAME_INFO] & TK_INFO_WOKEN) != 0;
    (void)tk_suspend_at(run, pc);
    frame[TK_FRAME_INFO] |= TK_INFO_PENDING;
    if (woken && run->self->why != TK_DONE) {
        int32_t code = tk_wait_err_of(run->self);
        tk_cancel_pending(run->script, frame);
        return finish_host_wait(run, code, true);
    }
    tk_host_call call = tk_host_call_of(run, bound, NULL);
    call.phase = TK_HOST_RESUMING;
    if (hooks_of_wait(bound)->resume) {
        hooks_of_wait(bound)->resume(&call, &frame[pc[3]]);
    }
    /* A C task has put its result there itself. */
    bool succeeded = call.phase == TK_HOST_RESUMING && !bound->binding->task;
    tk_host_deliver(&call, succeeded ? frame : NULL, pc[4]);
    if (call.failed) {
        return TK_FLOW_FAILED;
    }
    if (call.phase == TK_HOST_SUSPENDED) {
        frame[TK_FRAME_INFO] |= frame[TK_FRAME_INFO] & TK_INFO_PENDING ? TK_INFO_WOKEN : 0;
        return TK_FLOW_WAITING;
    }
    return finish_host_wait(run, call.abort_code, woken);
}

static bool enter_host_phase(tk_host_call *call, tk_host_phase phase) {
    if (call->phase != TK_HOST_RESUMING) {
        tk_host_failf(call, TK_F_HOST_WAIT);
        return false;
    }
    call->phase = (uint8_t)phase;
    return !tk_stackless_stopped(call->run->self);
}

tk_task_record *tk_host_suspend(tk_host_call *call) {
    return enter_host_phase(call, TK_HOST_SUSPENDED) ? tk_record_of(call->run->self) : NULL;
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
    return call->phase != TK_HOST_CALLED && (call->run->frame[TK_FRAME_INFO] & TK_INFO_WOKEN);
}

intptr_t tk_host_signal_value(const tk_host_call *call) {
    return tk_host_woken(call) ? call->run->self->value : 0;
}
