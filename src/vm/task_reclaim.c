/* Frees the slots of ended script tasks whose outcomes nobody has read, when the pool is full. */
#include "core/task/task_end.h"
#include "script_task.h"

static bool is_unread_outcome(const tk_task_record *task) {
    return task->node.state == TK_STATE_ENDED && tk_is_script_task(task) && !task->family.home;
}

/* Frees the unread outcomes in the older half of their range of ages. Returns false if there were
 * none. */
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

/* A script that keeps a task's handle may never wait for it. The oldest go first, since a recent
 * task is more likely to be waited for yet. */
void tk_free_script_task_slots(tk_world *world, size_t count) {
    while (!tk_has_task_slots(world, count) && count <= TK_TASKS(world)->capacity &&
           free_older_outcomes(world)) {
    }
}

void tk_kill_unread(tk_world *world, tk_task handle) {
    tk_task_record *task = tk_find_task(world, handle);
    if (task && tk_is_script_task(task) && !task->family.home) {
        tk_clear_flags(&task->node, TK_TASK_JOINABLE);
    }
    tk_kill(world, handle);
}
