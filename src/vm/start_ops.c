/* `start`, `race` and `all`. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "core/world/group.h"
#include "host_call.h"
#include "script_task.h"

static tk_start_request read_start_request(const tk_vm *vm, const uint8_t **pc) {
    tk_start_request request = {vm->script, tk_read16(*pc), vm->frame, *pc + 2, false};
    *pc += tk_call_size(tk_routine_at(&vm->script->bytecode, request.routine));
    return request;
}

/* Cancels the host's wait, if any, that a task which never started was to take over. */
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

static bool is_unread_outcome(const tk_task_record *task) {
    return task->node.state == TK_STATE_ENDED && tk_is_script_task(task) && !task->family.home;
}

/* Those from the first half of their span of ages. False if there were none. */
static bool free_older_outcomes(tk_world *world) {
    tk_age oldest = (tk_age)-1;
    tk_age youngest = 0;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (is_unread_outcome(task)) {
            oldest = task->age < oldest ? task->age : oldest;
            youngest = task->age > youngest ? task->age : youngest;
        }
    }
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (is_unread_outcome(task) && task->age - oldest <= youngest - task->age) {
            tk_task_free(world, task);
        }
    }
    return oldest <= youngest;
}

/* A script that keeps a task's handle may never wait for it. A recent one may yet be waited for. */
void tk_free_script_task_slots(tk_world *world, size_t count) {
    while (!tk_has_task_slots(world, count) && count <= TK_TASKS(world)->capacity &&
           free_older_outcomes(world)) {
    }
}

static bool make_room_for_tasks(tk_world *world, size_t count) {
    tk_free_script_task_slots(world, count);
    return tk_has_task_slots(world, count);
}

static tk_flow fail_for_full_task_pool(tk_vm *vm, const char *name) {
    return tk_runtime_error(vm, TK_F_TASKS, name, (unsigned)TK_TASKS(vm->world)->capacity);
}

tk_flow exec_start(tk_vm *vm) {
    const uint8_t *pc = vm->pc + 3;
    uint8_t flags = vm->pc[1];
    tk_start_request request = read_start_request(vm, &pc);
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
    vm->pc = pc;
    return TK_FLOW_CONTINUE;
}

tk_flow exec_wait_group(tk_vm *vm) {
    bool race = vm->pc[1] != 0;
    size_t count = vm->pc[2];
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
