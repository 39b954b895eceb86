/* The instructions that wait, or act on tasks. One that waits runs in its task's top frame. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "host_call.h"
#include "script_task.h"

static tk_task task_operand(const tk_run *run) {
    return (tk_task){run->frame[run->pc[1]], run->frame[run->pc[1] + 1]};
}

static tk_flow yield_word(tk_run *run, uint32_t value) {
    run->frame[run->pc[1]] = value;
    run->pc += 2;
    return TK_FLOW_ON;
}

/* FRAMES waits for the first, and MORE_FRAMES comes back to itself for the rest. */
static tk_flow run_frames(tk_run *run, bool first) {
    uint32_t *left = &run->frame[run->pc[1]];
    if ((int32_t)*left < 0) {
        return tk_fail(run, TK_F_FRAMES, (int)*left);
    }
    if (*left) {
        --*left;
        tk_begin_next(tk_record_of(run->self));
    } else if (first) {
        tk_begin_sleep(tk_record_of(run->self), (tk_duration){0, 1});
    } else {
        return yield_word(run, 0);
    }
    return tk_suspend_at(run, run->pc + (first ? 2 : 0));
}

static tk_flow run_wait_call(tk_run *run) {
    tk_script *script = run->script;
    uint32_t routine = tk_read16(run->pc + 1);
    const uint8_t *entry = tk_routine_at(&script->image, routine);
    size_t words = sizeof(tk_frame_prefix) / sizeof(uint32_t) + tk_frame_words(entry);
    size_t depth = tk_frame_depth(run->frame) + words;
    size_t limit = (size_t)(script->stack_end - script->stack);
    if (depth > limit) {
        return tk_fail(run, TK_F_RECURSION, limit * sizeof(uint32_t));
    }
    if ((run->fuel -= 2) < 0) {
        return tk_fail(run, TK_F_ENDLESS, (unsigned)script->max_instructions);
    }
    tk_frame_prefix *prefix = tk_heap_take(run->world, words * sizeof(uint32_t));
    if (!prefix) {
        return tk_fail(run, TK_F_MEMORY);
    }
    uint32_t *frame = tk_frame_open(script, prefix + 1, routine, 0);
    *prefix = (tk_frame_prefix){(uint32_t)depth, (uint32_t)(frame - run->frame)};
    tk_frame_pass(script, frame, run->frame, run->pc + 3);
    (void)tk_suspend_at(run, run->pc + 1 + tk_call_size(entry));
    tk_state_of_run(run)->top = tk_ref_of(run->world, frame);
    run->frame = run->floor = frame;
    run->pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    return TK_FLOW_ON;
}

static tk_flow run_join(tk_run *run) {
    tk_task_record *task = tk_record_of(run->self);
    tk_task handle = task_operand(run);
    const void *other =
        tk_pool_find(run->world, TK_TASKS(run->world), handle.slot, handle.generation);
    if (TK_IS_NONE(handle)) {
        return tk_fail(run, TK_F_NONE, "task");
    }
    if (other == task) {
        return tk_fail(run, TK_F_SELF_JOIN);
    }
    if (other) {
        tk_begin_join(task, handle);
    } else {
        tk_begin_settled(task, TK_GONE, "wait");
    }
    return tk_suspend_at(run, run->pc + 2);
}

static tk_flow run_await(tk_run *run) {
    tk_task handle = task_operand(run);
    if (TK_IS_NONE(handle)) {
        return tk_fail(run, TK_F_NONE, "signal");
    }
    tk_begin_await(tk_record_of(run->self), (tk_signal){handle.slot, handle.generation});
    return tk_suspend_at(run, run->pc + 2);
}

/* After a kill, `wait` gives WAITERR_ABORTED with or without the outcome, so a script task that
 * stands alone need not keep its slot. */
static tk_flow end_other_task(tk_run *run, bool killing) {
    tk_task handle = task_operand(run);
    tk_task_record *task = tk_find_task(run->world, handle);
    if (task && tk_is_script_task(task) && !task->family.home && killing) {
        tk_clear_flags(&task->node, TK_TASK_JOINABLE);
    }
    (killing ? tk_kill : tk_dismiss)(run->world, handle);
    run->pc += 2;
    return tk_go_on(run);
}

/* The instructions that read how a wait ended. The core's union holds other things at other times,
 * but none of them is an address. */
static tk_flow run_after_wait(tk_run *run, tk_op op) {
    const tk_self *self = run->self;
    tk_script_state *state = tk_state_of_run(run);
    if (op == TK_OP_SIGNAL_VALUE) {
        return yield_word(run, self->why == TK_DONE ? (uint32_t)self->value : 0);
    }
    if (op == TK_OP_WINNER) {
        return yield_word(run, self->winner + 1);
    }
    if (op == TK_OP_WOKE) {
        state->wait_err = tk_wait_err_of(self);
    } else if (state->wait_err) {
        return tk_leave_frame(run, state->wait_err);
    }
    run->pc++;
    return TK_FLOW_ON;
}

tk_flow tk_run_task_op(tk_run *run) {
    const uint8_t *pc = run->pc;
    const uint32_t *frame = run->frame;
    tk_op op = (tk_op)*pc;
    switch (op) {
    case TK_OP_START:
        return tk_run_start(run);
    case TK_OP_DISMISS:
    case TK_OP_KILL:
        return end_other_task(run, op == TK_OP_KILL);
    case TK_OP_WAIT_ERR:
        return yield_word(run, run->self ? (uint32_t)tk_state_of_run(run)->wait_err : 0);
    case TK_OP_BEGIN:
        return tk_run_begin(run);
    case TK_OP_FRAME:
        tk_begin_next(tk_record_of(run->self));
        return tk_suspend_at(run, pc + 1);
    case TK_OP_FRAMES:
    case TK_OP_MORE_FRAMES:
        return run_frames(run, op == TK_OP_FRAMES);
    case TK_OP_SLEEP:
        tk_begin_sleep(tk_record_of(run->self), (tk_duration){frame[pc[1]], frame[pc[1] + 1]});
        return tk_suspend_at(run, pc + 2);
    case TK_OP_WAIT_CALL:
        return run_wait_call(run);
    case TK_OP_RESUME:
        return tk_run_resume(run);
    case TK_OP_JOIN:
        return run_join(run);
    case TK_OP_AWAIT:
        return run_await(run);
    case TK_OP_GATHER:
        return tk_run_wait_group(run);
    case TK_OP_WOKE:
    case TK_OP_SIGNAL_VALUE:
    case TK_OP_WINNER:
    case TK_OP_CHECK:
        return run_after_wait(run, op);
    case TK_OP_ABORT:
        return tk_leave_frame(run, frame[pc[1]] ? (int32_t)frame[pc[1]] : TK_WAITERR_ABORTED);
    case TK_OP_DEFER:
        return tk_run_defer(run);
    case TK_OP_UNDEFER:
        run->pc++;
        return tk_run_deferred_calls(run, true);
    default:
        return tk_run_return(run);
    }
}
