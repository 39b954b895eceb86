/* Keeps the run list in order. A task that calls tk_next every frame keeps its slot, and costs no
 * bookkeeping. A task that leaves makes a gap, and one that joins waits in pending_joins. Both are
 * dealt with once a step, before the tasks run, so the array never moves under a running task. */
#include "run_list.h"

#define SORT_RUNS (8 * sizeof(tk_ref))

static bool runs_before(const tk_task_record *a, const tk_task_record *b) {
    if (a->node.priority != b->node.priority) {
        return a->node.priority > b->node.priority;
    }
    return a->age < b->age;
}

void tk_run_list_hold_stopped(tk_world *world) {
    tk_run_slot *end = world->run_list + world->live.run_count;
    for (tk_run_slot *slot = world->run_list; slot < end; slot++) {
        tk_task_record *task = tk_at(world, slot->task);
        if (slot->task && !tk_group_of(world, &task->node)->running) {
            bool running = slot == world->running;
            tk_run_slot_vacate(world, slot, task);
            if (!running) {
                tk_list_append(world, &tk_group_of(world, &task->node)->held_runners, &task->wait);
            }
        }
    }
}

static void close_gaps(tk_world *world) {
    tk_run_slot *end = world->run_list + world->live.run_count;
    tk_run_slot *kept = world->run_list + world->live.first_gap;
    tk_ref count = world->live.first_gap;
    for (const tk_run_slot *slot = kept; slot < end; slot++) {
        if (slot->task) {
            *kept++ = *slot;
            count++;
        }
    }
    world->live.run_count = count;
}

/* Takes the first pending task. If its group is not running, gives it to that group to hold, and
 * returns null. */
static tk_task_record *take_pending(tk_world *world) {
    tk_link *link = tk_at(world, world->live.pending_joins);
    tk_task_record *task = TK_CONTAINER(link, tk_task_record, wait);
    tk_group_record *group = tk_group_of(world, &task->node);
    tk_list_remove(world, link);
    if (!group->running) {
        tk_list_append(world, &group->held_runners, link);
        return NULL;
    }
    return task;
}

static void fill_slot(tk_world *world, tk_task_record *task, tk_run_slot *slot, size_t place) {
    TK_ASSERT(!(task->node.flags & TK_TASK_IN_RUN_LIST) && tk_is_alive(task));
    *slot =
        (tk_run_slot){.sp = tk_has_stack(task) ? task->sp : NULL, .task = tk_ref_of(world, task)};
#if TK_PRIVATE_LOOKAHEAD
    if (slot->sp) {
        slot->self_hint = (uint16_t)(uintptr_t)task->self;
        slot->canary_hint = (uint16_t)(uintptr_t)task->self->canary;
    }
#endif
    task->node.flags |= TK_TASK_IN_RUN_LIST;
    task->wait.next = (tk_ref)place;
}

#if TK_SMALL
/* With so few tasks, plain insertion is quicker than sorting, and much smaller. */
static void add_pending(tk_world *world) {
    while (world->live.pending_joins) {
        tk_task_record *task = take_pending(world);
        if (!task) {
            continue;
        }
        size_t place = world->live.run_count++;
        tk_run_slot *slot = world->run_list + place;
        for (; place && runs_before(task, tk_at(world, slot[-1].task)); place--, slot--) {
            *slot = slot[-1];
        }
        fill_slot(world, task, slot, place);
    }
}
#else
/* These lists are chained by wait.next, from task to task, with the last to run first. */
static tk_ref merge_lists(tk_world *world, tk_ref a, tk_ref b) {
    tk_ref merged = 0;
    tk_ref *tail = &merged;
    while (a && b) {
        tk_ref *later = runs_before(tk_at(world, a), tk_at(world, b)) ? &b : &a;
        *tail = *later;
        tail = &((tk_task_record *)tk_at(world, *later))->wait.next;
        *later = *tail;
    }
    *tail = a ? a : b;
    return merged;
}

/* Takes pending tasks for as long as they come in order, which is usually all of them. */
static tk_ref take_ordered_run(tk_world *world, tk_ref *count) {
    tk_ref run = 0;
    while (world->live.pending_joins) {
        tk_task_record *task =
            TK_CONTAINER(tk_at(world, world->live.pending_joins), tk_task_record, wait);
        if (run && runs_before(task, tk_at(world, run))) {
            break;
        }
        if (take_pending(world)) {
            task->wait.next = run;
            run = tk_ref_of(world, task);
            ++*count;
        }
    }
    return run;
}

static tk_ref sort_pending(tk_world *world, tk_ref *count) {
    tk_ref lists[SORT_RUNS]; /* lists[i] is empty, or 2^i runs merged */
    size_t depth = 0;
    while (world->live.pending_joins) {
        tk_ref list = take_ordered_run(world, count);
        size_t i = 0;
        for (; i < depth && lists[i]; i++) {
            list = merge_lists(world, lists[i], list);
            lists[i] = 0;
        }
        lists[i] = list;
        depth += i == depth;
    }
    tk_ref sorted = 0;
    for (size_t i = 0; i < depth; i++) {
        sorted = merge_lists(world, lists[i], sorted);
    }
    return sorted;
}

/* How many of the first `count` slots run before the task. The search widens from the end, where a
 * young task belongs. */
static size_t place_for(const tk_world *world, const tk_task_record *task, size_t count) {
    size_t low = 0;
    size_t high = count;
    for (size_t reach = 1; low < high; reach *= 2) {
        size_t half = (high - low + 1) / 2;
        size_t probe = high - (reach < half ? reach : half);
        if (runs_before(tk_at(world, world->run_list[probe].task), task)) {
            low = probe + 1;
        } else {
            high = probe;
        }
        reach = reach < half ? reach : half;
    }
    return low;
}

static void add_pending(tk_world *world) {
    tk_run_slot *slots = world->run_list;
    tk_ref unplaced = 0;
    tk_ref ref = sort_pending(world, &unplaced);
    size_t unmoved = world->live.run_count;
    world->live.run_count = (tk_ref)(unmoved + unplaced);
    while (ref) {
        tk_task_record *task = tk_at(world, ref);
        size_t place = place_for(world, task, unmoved);
        if (place < unmoved) {
            tk_move(slots + place + unplaced, slots + place, (unmoved - place) * sizeof *slots);
        }
        unmoved = place;
        place += --unplaced;
        ref = task->wait.next;
        fill_slot(world, task, slots + place, place);
    }
}
#endif

tk_run_slot *tk_run_list_prepare(tk_world *world) {
    TK_ASSERT(!tk_running_task(world));
    if (world->live.first_gap < world->live.run_count) {
        close_gaps(world);
    }
    if (world->live.pending_joins) {
        add_pending(world);
    }
    TK_ASSERT(world->live.run_count <= TK_TASKS(world)->live);
    world->live.first_gap = TK_MAX_REF;
    tk_run_slot *end = world->run_list + world->live.run_count;
    *end = (tk_run_slot){0}; /* sends the last task's tk_next back to the host */
    return end;
}
