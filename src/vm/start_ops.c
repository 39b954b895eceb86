/* `start`, `race` and `all`. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "core/world/group.h"
#include "host_call.h"
#include "script_task.h"

static tk_launch read_launch(const tk_run *run, const uint8_t **pc) {
    tk_launch launch = {run->script, tk_read16(*pc), run->frame, *pc + 2, false};
    *pc += tk_call_size(tk_routine_at(&run->script->image, launch.routine));
    return launch;
}

/* Cancels the host's wait, if any, that a task which never started was to take over. */
static void abandon_launch(const tk_launch *launch) {
    const uint8_t *entry = tk_routine_at(&launch->script->image, launch->routine);
    const uint8_t *pc = tk_code_of_script(launch->script) + tk_read32(entry + TK_ROUTINE_CODE);
    uint32_t state[TK_WAIT_WORDS];
    if (!launch->started && *pc == TK_OP_RESUME && entry[TK_ROUTINE_WORD_PARAMS] == TK_WAIT_WORDS) {
        for (size_t i = 0; i < TK_WAIT_WORDS; i++) {
            state[i] = launch->caller[launch->arguments[i]];
        }
        tk_cancel_wait(launch->script, launch->caller, pc, state);
    }
}

static bool is_unread_outcome(const tk_task_record *task) {
    return task->node.state == TK_STATE_ENDED && tk_is_script_task(task) && !task->family.home;
}

/* Those from the first half of their span of ages. False if there were none. */
static bool forget_older_outcomes(tk_world *world) {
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
           forget_older_outcomes(world)) {
    }
}

static bool make_room_for_tasks(tk_world *world, size_t count) {
    tk_free_script_task_slots(world, count);
    return tk_has_task_slots(world, count);
}

static tk_flow fail_for_want_of_tasks(tk_run *run, const char *name) {
    return tk_fail(run, TK_F_TASKS, name, (unsigned)TK_TASKS(run->world)->capacity);
}

tk_flow tk_run_start(tk_run *run) {
    const uint8_t *pc = run->pc + 3;
    uint8_t flags = run->pc[1];
    tk_launch launch = read_launch(run, &pc);
    tk_task_def def = tk_def_of_launch(&launch);
    tk_task task = {0};
    def.joinable = (flags & TK_START_JOINABLE) != 0;
    if (flags & TK_START_IN_GROUP) {
        def.group = (tk_group){run->frame[run->pc[2]], run->frame[run->pc[2] + 1]};
    }
    if ((flags & TK_START_IN_GROUP) && !tk_find_group(run->world, def.group)) {
        tk_fail(run, TK_IS_NONE(def.group) ? TK_F_NONE : TK_F_ENDED, "group");
    } else if (!make_room_for_tasks(run->world, 1)) {
        fail_for_want_of_tasks(run, def.name);
    } else if (task = tk_spawn(run->world, &def), TK_IS_NONE(task)) {
        tk_fail(run, TK_F_START, def.name);
    }
    if (TK_IS_NONE(task)) {
        abandon_launch(&launch);
        return TK_FLOW_FAILED;
    }
    if (def.joinable) {
        run->frame[pc[-1]] = task.slot;
        run->frame[pc[-1] + 1] = task.generation;
    }
    run->pc = pc;
    return TK_FLOW_ON;
}

tk_flow tk_run_wait_group(tk_run *run) {
    bool race = run->pc[1] != 0;
    size_t count = run->pc[2];
    const uint8_t *pc = run->pc + 3;
    bool has_tasks = make_room_for_tasks(run->world, count);
    tk_task_def *defs =
        has_tasks ? tk_heap_take(run->world, count * (sizeof *defs + sizeof(tk_launch))) : NULL;
    if (!defs) {
        for (size_t i = 0; i < count; i++) {
            tk_launch launch = read_launch(run, &pc);
            abandon_launch(&launch);
        }
        return has_tasks ? tk_fail(run, TK_F_MEMORY) : fail_for_want_of_tasks(run, "its members");
    }
    tk_launch *launches = (tk_launch *)(void *)(defs + count);
    for (size_t i = 0; i < count; i++) {
        launches[i] = read_launch(run, &pc);
        defs[i] = tk_def_of_launch(&launches[i]);
    }
    tk_begin_wait_group(tk_record_of(run->self), defs, count, race ? TK_STATE_RACE : TK_STATE_ALL,
                        race ? "race" : "all");
    for (size_t i = 0; i < count; i++) {
        abandon_launch(&launches[i]);
    }
    bool started = launches[count - 1].started;
    tk_heap_give(run->world, defs);
    return started ? tk_suspend_at(run, pc) : tk_fail(run, TK_F_START, "its members");
}
