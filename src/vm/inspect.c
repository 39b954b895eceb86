/* What tasks are waiting for, to explain a world in which nothing happens. */
#include "machine.h"

static size_t trace_task(const tk_world *world, const tk_task_record *task, tk_place *places,
                         size_t capacity) {
    if (!task || !tk_is_script_task(task) || task->self == world->running_machine) {
        return 0;
    }
    uint32_t *frame = tk_top_frame(world, tk_machine_state(task->self));
    return tk_frame_trace(tk_script_of(world, frame), frame, places, places ? capacity : 0);
}

size_t tk_script_where(const tk_world *world, tk_task task, tk_place *places, size_t capacity) {
    return trace_task(world, tk_find_task(world, task), places, capacity);
}

static bool group_has_time_booked(const tk_group_record *group) {
    for (size_t i = 0; i < sizeof group->wheel / sizeof *group->wheel; i++) {
        if (group->wheel[i]) {
            return true;
        }
    }
    return false;
}

static bool wakes_unaided(const tk_task_record *task) {
    uint8_t state = task->node.state;
    return state == TK_STATE_ACTIVE || state == TK_STATE_POLL || state == TK_STATE_LAYER;
}

bool tk_world_at_rest(const tk_world *world) {
    const tk_live *live = &world->live;
    if (live->ready || live->batched || live->request_count) {
        return false;
    }
    TK_EACH_LINK (link, world, live->groups) {
        const tk_group_record *group = tk_group_of_link(link);
        if (group->running && group_has_time_booked(group)) {
            return false;
        }
    }
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (wakes_unaided(task) && tk_group_of(world, &task->node)->running) {
            return false;
        }
    }
    return true;
}
