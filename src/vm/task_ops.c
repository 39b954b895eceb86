/* The instructions that start and end tasks (`start`, `race`, `all`, `dismiss` and `kill`), and the
 * dispatch of every instruction that involves a task. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "core/world/group.h"
#include "host_call.h"
#include "ops.h"
#include "script_task.h"
#include "work_limit.h"

static tk_start_request read_start_request(const tk_vm *vm, const uint8_t **pc) {
    tk_start_request request = {vm->script, tk_read16(*pc), vm->frame, *pc + 2, false};
    *pc += tk_call_size(tk_routine_at(&vm->script->bytecode, request.routine));
    return request;
}

/* If the task was never started, cancels any host's wait that it was to take over. */
static void abandon_start_request(const tk_start_request *request) {
    const uint8_t *entry = tk_routine_at(&request->script->bytecode, request->routine);
    const uint8_t *pc = tk_code_of_script(request->script) + tk_read32(entry + TK_ROUTINE_CODE);
    uint32_t state[TK_WAIT_WORDS];
    if (!request->started && *pc == TK_OP_RESUME_WAIT &&
        entry[TK_ROUTINE_WORD_PARAMS] == TK_WAIT_WORDS) {
        for (size_t i = 0; i < TK_WAIT_WORDS; i++) {
            state[i] = request->caller[request->arguments[i]];
        }
        tk_cancel_wait(request->script, request->caller, pc, state);
    }
}

static bool make_room_for_tasks(tk_world *world, size_t count) {
    tk_free_script_task_slots(world, count);
    return tk_has_task_slots(world, count);
}

static tk_flow fail_for_full_task_pool(tk_vm *vm, const char *name) {
    return tk_runtime_error(vm, TK_F_TASKS, name, (unsigned)TK_TASKS(vm->world)->capacity);
}

/* The long instructions stay out of line, so that the dispatch of a quick wait saves few registers.
 */
static TK_NOT_INLINE tk_flow start_task(tk_vm *vm, tk_start_request request, uint8_t flags,
                                        const uint8_t *pc) {
    tk_task_def def = tk_def_of_request(&request);
    tk_task task = {0};
    def.joinable = (flags & TK_START_JOINABLE) != 0;
    if (flags & TK_START_IN_GROUP) {
        def.group = (tk_group){vm->frame[vm->pc[2]], vm->frame[vm->pc[2] + 1]};
    }
    if ((flags & TK_START_IN_GROUP) && !tk_find_group(vm->world, def.group)) {
        tk_runtime_error(vm, TK_IS_NONE(def.group) ? TK_F_NONE : TK_F_ENDED, "group");
    } else if (!make_room_for_tasks(vm->world, 1)) {
        fail_for_full_task_pool(vm, def.name);
    } else if (task = tk_spawn(vm->world, &def), TK_IS_NONE(task)) {
        tk_runtime_error(vm, TK_F_START, def.name);
    }
    if (TK_IS_NONE(task)) {
        abandon_start_request(&request);
        return TK_FLOW_FAILED;
    }
    if (def.joinable) {
        vm->frame[pc[-1]] = task.slot;
        vm->frame[pc[-1] + 1] = task.generation;
    }
    tk_flow flow = tk_check_work(vm, TK_WORK_OF_CHANGE);
    vm->pc = pc;
    return flow;
}

static TK_NOT_INLINE tk_flow exec_start(tk_vm *vm) {
    const uint8_t *pc = vm->pc + 3;
    tk_start_request request = {.script = vm->script};
    if (vm->pc[1] & TK_START_BY_VALUE) {
        request.routine = tk_routine_of_value(vm, vm->frame[*pc]);
        pc += 2;
    } else {
        request = read_start_request(vm, &pc);
    }
    return request.routine == TK_NO_ROUTINE ? TK_FLOW_FAILED
                                            : start_task(vm, request, vm->pc[1], pc);
}

static TK_NOT_INLINE tk_flow exec_call_value(tk_vm *vm) {
    uint32_t routine = tk_routine_of_value(vm, vm->frame[vm->pc[1]]);
    if (routine == TK_NO_ROUTINE) {
        return TK_FLOW_FAILED;
    }
    tk_start_request request = {.script = vm->script, .routine = routine};
    return tk_routine_at(&vm->script->bytecode, routine)[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS
               ? start_task(vm, request, 0, vm->pc + 2)
               : tk_call_value(vm, routine);
}

static TK_NOT_INLINE tk_flow exec_wait_group(tk_vm *vm) {
    bool race = vm->pc[1] != 0;
    size_t count = vm->pc[2];
    TK_ASSERT(count > 0 && count <= TK_MAX_MEMBERS);
    const uint8_t *pc = vm->pc + 3;
    bool has_tasks = make_room_for_tasks(vm->world, count);
    tk_task_def *defs =
        has_tasks ? tk_heap_take(vm->world, count * (sizeof *defs + sizeof(tk_start_request)))
                  : NULL;
    if (!defs) {
        for (size_t i = 0; i < count; i++) {
            tk_start_request request = read_start_request(vm, &pc);
            abandon_start_request(&request);
        }
        return has_tasks ? tk_runtime_error(vm, TK_F_MEMORY)
                         : fail_for_full_task_pool(vm, "its members");
    }
    tk_start_request *requests = (tk_start_request *)(void *)(defs + count);
    for (size_t i = 0; i < count; i++) {
        requests[i] = read_start_request(vm, &pc);
        defs[i] = tk_def_of_request(&requests[i]);
    }
    tk_begin_wait_group(tk_record_of(vm->self), defs, count, race ? TK_STATE_RACE : TK_STATE_ALL,
                        race ? "race" : "all");
    for (size_t i = 0; i < count; i++) {
        abandon_start_request(&requests[i]);
    }
    bool started = requests[count - 1].started;
    tk_heap_give(vm->world, defs);
    return started ? tk_suspend_at(vm, pc) : tk_runtime_error(vm, TK_F_START, "its members");
}

static TK_NOT_INLINE tk_flow end_other_task(tk_vm *vm, bool killing) {
    if (tk_check_work(vm, TK_WORK_OF_CALL) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    (killing ? tk_kill_unread : tk_dismiss)(vm->world, tk_task_operand(vm));
    vm->pc += 2;
    return tk_continue_if_alive(vm);
}

/* The instructions that read how a wait ended. Hand-made bytecode may run them at any time, when
 * the union in tk_self holds something else. That is harmless, since it is never an address. */
static tk_flow exec_after_wait(tk_vm *vm, tk_op op) {
    const tk_self *self = vm->self;
    tk_script_state *state = tk_vm_task_state(vm);
    if (op == TK_OP_SIGNAL_VALUE) {
        return tk_set_word_result(vm, self->why == TK_DONE ? (uint32_t)self->value : 0);
    }
    if (op == TK_OP_WINNER) {
        return tk_set_word_result(vm, self->winner + 1);
    }
    if (op == TK_OP_SET_WAIT_ERR) {
        state->wait_err = tk_wait_err_of(self);
    } else if (state->wait_err) {
        return tk_leave_frame(vm, state->wait_err);
    }
    vm->pc++;
    return TK_FLOW_CONTINUE;
}

/* The line of a race that is a `choose` aborts with one more than the option's number. */
static TK_NOT_INLINE tk_flow exec_picked(tk_vm *vm) {
    tk_script_state *state = tk_vm_task_state(vm);
    bool has_won = vm->self->winner + 1U == vm->pc[2] && state->wait_err > 0;
    vm->frame[vm->pc[1]] = (has_won ? (uint32_t)state->wait_err : 0) - 1;
    state->wait_err = has_won ? 0 : state->wait_err;
    vm->pc += 3;
    return TK_FLOW_CONTINUE;
}

tk_flow tk_exec_task_op(tk_vm *vm) {
    const uint8_t *pc = vm->pc;
    const uint32_t *frame = vm->frame;
    tk_op op = (tk_op)*pc;
    TK_ASSERT(!tk_is_wait_op(op) || (vm->self && vm->frame == vm->base_frame));
    switch (op) {
    case TK_OP_START:
        return exec_start(vm);
    case TK_OP_DISMISS:
    case TK_OP_KILL:
        return end_other_task(vm, op == TK_OP_KILL);
    case TK_OP_WAIT_ERR:
        return tk_set_word_result(
            vm, vm->self ? (uint32_t)tk_plain_code(tk_vm_task_state(vm)->wait_err) : 0);
    case TK_OP_BEGIN_WAIT:
        return tk_exec_begin_wait(vm);
    case TK_OP_FRAME:
        tk_begin_next(tk_record_of(vm->self));
        return tk_suspend_at(vm, pc + 1);
    case TK_OP_FRAMES:
    case TK_OP_MORE_FRAMES:
        return tk_exec_frames(vm, op == TK_OP_FRAMES);
    case TK_OP_SLEEP:
        tk_begin_sleep(tk_record_of(vm->self), (tk_duration){frame[pc[1]], frame[pc[1] + 1]});
        return tk_suspend_at(vm, pc + 2);
    case TK_OP_CALL_VALUE:
        return exec_call_value(vm);
    case TK_OP_WAIT_VALUE:
        return tk_exec_wait_value(vm);
    case TK_OP_WAIT_CALL:
        return tk_exec_wait_call(vm);
    case TK_OP_TAIL_CALL:
        return tk_exec_tail_call(vm);
    case TK_OP_PICKED:
        return exec_picked(vm);
    case TK_OP_RESUME_WAIT:
        return tk_exec_resume_wait(vm);
    case TK_OP_JOIN:
        return tk_exec_join(vm);
    case TK_OP_AWAIT:
        return tk_exec_await(vm);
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
