/* Finds a task's slot in the run list, and empties it. */
#include "run_slot.h"

/* Each task caches its index in the run list. Compaction makes it stale, so a miss rebuilds every
 * index. A small port has so few tasks that a plain search is quicker. */
static tk_run_slot *slot_of(tk_world *world, const tk_task_record *task) {
    tk_ref ref = tk_ref_of(world, task);
    tk_ref count = world->live.run_count;
    if (world->running->task == ref) {
        return world->running;
    }
    if (TK_SMALL) {
        tk_run_slot *slot = world->run_list;
        while (slot->task != ref) {
            slot++;
        }
        return slot;
    }
    if (task->wait.next >= count || world->run_list[task->wait.next].task != ref) {
        for (tk_ref place = 0; place < count; place++) {
            if (world->run_list[place].task) {
                ((tk_task_record *)tk_at(world, world->run_list[place].task))->wait.next = place;
            }
        }
    }
    return &world->run_list[task->wait.next];
}

void tk_run_slot_vacate(tk_world *world, tk_run_slot *slot, tk_task_record *task) {
    TK_ASSERT(slot->task == tk_ref_of(world, task));
    tk_ref place = (tk_ref)(slot - world->run_list);
    if (slot == world->running) {
        world->left_slot = slot;
        world->solo[0].task = slot->task;
        world->running = world->solo;
    }
    if (tk_has_stack(task)) {
        task->sp = slot->sp;
    }
    *slot = (tk_run_slot){0};
    tk_clear_flags(&task->node, TK_TASK_IN_RUN_LIST);
    if (place < world->live.first_gap) {
        world->live.first_gap = place;
    }
}

void tk_run_list_remove(tk_world *world, tk_task_record *task) {
    TK_ASSERT(task->node.flags & TK_TASK_IN_RUN_LIST);
    tk_run_slot_vacate(world, slot_of(world, task), task);
}
