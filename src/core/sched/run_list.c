/* A task that calls tk_next every frame keeps its seat, and costs no bookkeeping at all. One that
 * leaves makes a gap, and one that comes waits in a ring. Both are dealt with once a step, before
 * the chain starts, so the array never moves under a running task. */
#include "run_list.h"

#include "core/debug/profiler.h"
#include "core/task/fiber.h"

#define SORT_RUNS (8 * sizeof(tk_ref))

static bool runs_before(const tk_task_record *a, const tk_task_record *b) {
    if (a->node.priority != b->node.priority) {
        return a->node.priority > b->node.priority;
    }
    return a->age < b->age;
}

/* Seats shift without their tasks being told. When one is looked for in vain, all are told,
 * unless there are so few that a plain search is quicker. */
static tk_turn *seat_of(tk_world *world, const tk_task_record *task) {
    tk_ref ref = tk_ref_of(world, task);
    tk_ref count = world->live.turn_count;
    if (world->turn->task == ref) {
        return world->turn;
    }
    if (TK_SMALL) {
        tk_turn *seat = world->turns;
        while (seat->task != ref) {
            seat++;
        }
        return seat;
    }
    if (task->wait.next >= count || world->turns[task->wait.next].task != ref) {
        for (tk_ref place = 0; place < count; place++) {
            if (world->turns[place].task) {
                ((tk_task_record *)tk_at(world, world->turns[place].task))->wait.next = place;
            }
        }
    }
    return &world->turns[task->wait.next];
}

static void vacate(tk_world *world, tk_turn *seat, tk_task_record *task) {
    tk_ref place = (tk_ref)(seat - world->turns);
    if (seat == world->turn) {
        world->left_turn = seat;
        world->solo[0].task = seat->task;
        world->turn = world->solo;
    }
    if (tk_has_stack(task)) {
        task->sp = seat->sp;
    }
    *seat = (tk_turn){0};
    tk_clear_flags(&task->node, TK_TASK_SEATED);
    if (place < world->live.first_gap) {
        world->live.first_gap = place;
    }
}

void tk_unseat(tk_world *world, tk_task_record *task) {
    vacate(world, seat_of(world, task), task);
}

void tk_hold_stopped_turns(tk_world *world) {
    tk_turn *end = world->turns + world->live.turn_count;
    for (tk_turn *seat = world->turns; seat < end; seat++) {
        tk_task_record *task = tk_at(world, seat->task);
        if (seat->task && !tk_group_of(world, &task->node)->running) {
            bool running = seat == world->turn;
            vacate(world, seat, task);
            if (!running) {
                tk_ring_append(world, &tk_group_of(world, &task->node)->held_turns, &task->wait);
            }
        }
    }
}

static void close_gaps(tk_world *world) {
    tk_turn *end = world->turns + world->live.turn_count;
    tk_turn *kept = world->turns + world->live.first_gap;
    tk_ref count = world->live.first_gap;
    for (const tk_turn *seat = kept; seat < end; seat++) {
        if (seat->task) {
            *kept++ = *seat;
            count++;
        }
    }
    world->live.turn_count = count;
}

/* Takes the first arrival. Null if its group is not running, which then holds it. */
static tk_task_record *take_arrival(tk_world *world) {
    tk_link *link = tk_at(world, world->live.arrivals);
    tk_task_record *task = TK_CONTAINER(link, tk_task_record, wait);
    tk_group_record *group = tk_group_of(world, &task->node);
    tk_ring_remove(world, link);
    if (!group->running) {
        tk_ring_append(world, &group->held_turns, link);
        return NULL;
    }
    return task;
}

static void take_seat(tk_world *world, tk_task_record *task, tk_turn *seat, size_t place) {
    *seat = (tk_turn){tk_has_stack(task) ? task->sp : NULL, tk_ref_of(world, task)};
    task->node.flags |= TK_TASK_SEATED;
    task->wait.next = (tk_ref)place;
}

#if TK_SMALL
/* With so few tasks, plain insertion is quicker than sorting, and much smaller. */
static void seat_arrivals(tk_world *world) {
    while (world->live.arrivals) {
        tk_task_record *task = take_arrival(world);
        if (!task) {
            continue;
        }
        size_t place = world->live.turn_count++;
        tk_turn *seat = world->turns + place;
        for (; place && runs_before(task, tk_at(world, seat[-1].task)); place--, seat--) {
            *seat = seat[-1];
        }
        take_seat(world, task, seat, place);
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

/* Takes arrivals for as long as they come in order, which is usually all of them. */
static tk_ref take_ordered_run(tk_world *world, tk_ref *count) {
    tk_ref run = 0;
    while (world->live.arrivals) {
        tk_task_record *task =
            TK_CONTAINER(tk_at(world, world->live.arrivals), tk_task_record, wait);
        if (run && runs_before(task, tk_at(world, run))) {
            break;
        }
        if (take_arrival(world)) {
            task->wait.next = run;
            run = tk_ref_of(world, task);
            ++*count;
        }
    }
    return run;
}

static tk_ref sort_arrivals(tk_world *world, tk_ref *count) {
    tk_ref lists[SORT_RUNS]; /* lists[i] is empty, or 2^i runs merged */
    size_t depth = 0;
    while (world->live.arrivals) {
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

/* How many of the first `count` turns run before the task. The search widens from the end, where a
 * young task belongs. */
static size_t place_for(const tk_world *world, const tk_task_record *task, size_t count) {
    size_t low = 0;
    size_t high = count;
    for (size_t reach = 1; low < high; reach *= 2) {
        size_t half = (high - low + 1) / 2;
        size_t probe = high - (reach < half ? reach : half);
        if (runs_before(tk_at(world, world->turns[probe].task), task)) {
            low = probe + 1;
        } else {
            high = probe;
        }
        reach = reach < half ? reach : half;
    }
    return low;
}

static void seat_arrivals(tk_world *world) {
    tk_turn *turns = world->turns;
    tk_ref unseated = 0;
    tk_ref ref = sort_arrivals(world, &unseated);
    size_t unmoved = world->live.turn_count;
    world->live.turn_count = (tk_ref)(unmoved + unseated);
    while (ref) {
        tk_task_record *task = tk_at(world, ref);
        size_t place = place_for(world, task, unmoved);
        if (place < unmoved) {
            tk_move(turns + place + unseated, turns + place, (unmoved - place) * sizeof *turns);
        }
        unmoved = place;
        place += --unseated;
        ref = task->wait.next;
        take_seat(world, task, turns + place, place);
    }
}
#endif

void tk_run_turns(tk_world *world) {
    if (world->live.first_gap < world->live.turn_count) {
        close_gaps(world);
    }
    if (world->live.arrivals) {
        seat_arrivals(world);
    }
    world->live.first_gap = TK_MAX_REF;
    tk_turn *end = world->turns + world->live.turn_count;
    *end = (tk_turn){0}; /* stops the chain */
    for (tk_turn *seat = world->turns; seat < end; seat++) {
        if (!seat->task) {
            continue;
        }
        world->turn = seat;
        if (TK_PROFILED(world)) {
            tk_profile_run(world, tk_at(world, seat->task), seat->sp);
        } else if (seat->sp) {
            tk_resume(world, seat->sp);
        } else {
            tk_task_record *task = tk_at(world, seat->task);
            if (task->self->alert) {
                (void)tk_private_next_alerted(task->self);
            }
            TK_OPTIONAL(world, tk_machine_resume)(world, task);
        }
        seat = world->turn == world->solo ? world->left_turn : world->turn;
    }
    world->turn = world->solo;
    world->solo[0].task = 0;
}
