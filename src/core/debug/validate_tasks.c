/* The validator's checks of tasks, their resources and waiters, and of timers, jobs and signals. */
#include "core/task/closure.h"
#include "core/task/stack.h"
#include "core/task/task_resources.h"
#include "core/world/timer.h"
#include "validate.h"

#ifdef TK_CHECKED
void tk_validate_waiters(tk_validator *check, const tk_list *waiters, tk_task_state state) {
    TK_EACH_VALID_LINK (ref, check, waiters) {
        const tk_task_record *task = tk_valid_record(
            check, TK_POOL_TASKS, ref, offsetof(tk_task_record, wait), "a waiter is not live");
        (void)tk_ensure(check, task && task->node.state == state, waiters,
                        "a waiter is in the wrong state");
        check->unlisted.waiters--;
    }
}

static void validate_resources(tk_validator *check, const tk_task_record *task) {
    TK_EACH_VALID_LINK (ref, check, &task->resources) {
        if (ref < check->world->live.heap.start) {
            check->unlisted.resources--;
            continue;
        }
        const tk_resource *resource =
            tk_claim_field(check, ref, sizeof *resource, "a task's resource has been freed");
        if (resource && resource->kind == &tk_limit_kind) {
            const tk_time_limit *limit =
                tk_claim_block(check, (tk_ref)(ref - offsetof(tk_time_limit, resource)),
                               sizeof *limit, "a time limit is not a block");
            if (limit) {
                tk_validate_node(check, &limit->node, TK_NODE_LIMIT);
            }
        }
    }
}

static void validate_self(tk_validator *check, const tk_task_record *task) {
    static const char fault[] = "a task has lost its self";
    const tk_world *world = check->world;
    const tk_self *self = task->self;
    bool readable = tk_has_stack(task) ? tk_is_stack_header(world, tk_fiber_of(task))
                                       : tk_claim_block(check, tk_untrusted_ref(world, self),
                                                        sizeof *self, fault) != NULL;
    (void)tk_ensure(check, readable && self->world == world && self->task == tk_ref_of(world, task),
                    task, fault);
}

/* Whether it is where its state says, so that something can still wake it. */
static bool can_be_woken(const tk_task_record *task) {
    switch (task->node.state) {
    case TK_STATE_ACTIVE:
    case TK_STATE_POLL:
        return task->wait.home || task->node.flags & (TK_NODE_QUEUED | TK_TASK_IN_RUN_LIST);
    case TK_STATE_SLEEP:
    case TK_STATE_STALL:
        return task->node.record.link.home != 0;
    case TK_STATE_JOIN:
    case TK_STATE_SIGNAL:
        return task->wait.home != 0;
    default: /* these need no list: tk_linger, for one, waits only for a dismissal */
        return true;
    }
}

static void validate_task(tk_validator *check, const tk_task_record *task) {
    tk_validate_node(check, &task->node, TK_NODE_TASK);
    if (!tk_is_alive(task)) {
        tk_ref bonds = task->node.record.link.home | task->wait.home | task->children |
                       task->joiners | task->resources;
        (void)tk_ensure(check, task->node.state == TK_STATE_ENDED && !task->self && !bonds, task,
                        "an ended task was not cleaned up");
        return;
    }
    validate_self(check, task);
    tk_ensure_unless_loaded(check, can_be_woken(task), task, "nothing can wake a task");
    (void)tk_ensure(check, task->family.home || !(task->node.flags & TK_TASK_MEMBER), task,
                    "a member of a wait group has no parent");
    check->unlisted.waiters += task->wait.home != 0;
    tk_validate_waiters(check, &task->joiners, TK_STATE_JOIN);
    validate_resources(check, task);
}

void tk_validate_tasks(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_stack_arena *arena = &world->stacks;
    size_t cut = (uintptr_t)world->live.stacks_top - (uintptr_t)arena->start;
    if (!tk_ensure(check, cut <= (size_t)(arena->end - arena->start), &world->live,
                   "the stacks are out of their bounds")) {
        return;
    }
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        validate_task(check, task);
    }
    tk_validate_forest(check, TK_POOL_TASKS, offsetof(tk_task_record, family),
                       offsetof(tk_task_record, children));
}

static void validate_timer(tk_validator *check, const tk_timer_record *timer) {
    const tk_world *world = check->world;
    const tk_node *node = &timer->node;
    tk_validate_node(check, node, TK_NODE_TIMER);
    tk_ensure_unless_loaded(check,
                            !node->record.link.home == ((node->flags & TK_TIMER_PAUSED) != 0),
                            timer, "a timer must be either paused or scheduled");
    if (node->flags & TK_TIMER_OWNED) {
        tk_count_pooled_resource(check, &tk_timer_extra_of(world, timer)->resource);
    }
#if !TK_BARE_METAL
    if (node->flags & TK_TIMER_CLOSURE) {
        (void)tk_claim_block(check, tk_untrusted_ref(world, tk_closure_of(timer->data)),
                             sizeof(tk_closure), "a timer has lost its closure");
    }
#endif
    if (node->number && !check->fault) {
        uint8_t scene = tk_group_of(world, node)->scene;
        bool listed = scene != TK_NO_SCENE && node->number <= TK_TIMER_COUNT &&
                      world->scenes[scene].numbered[node->number - 1] == tk_ref_of(world, timer);
        (void)tk_ensure(check, listed, timer, "a numbered timer is not in its scene");
    }
}

static size_t count_numbered_in_scenes(const tk_world *world) {
    size_t count = 0;
    for (size_t scene = 0; scene < world->live.scene_depth; scene++) {
        for (size_t i = 0; i < TK_TIMER_COUNT; i++) {
            count += world->scenes[scene].numbered[i] != 0;
        }
    }
    return count;
}

void tk_validate_handlers(tk_validator *check) {
    const tk_world *world = check->world;
    size_t numbered = 0;
    TK_EACH_RECORD (const tk_timer_record, timer, world, TK_TIMERS(world)) {
        validate_timer(check, timer);
        numbered += timer->node.number != 0;
    }
    (void)tk_ensure(check,
                    numbered == world->live.numbered_timers &&
                        numbered == count_numbered_in_scenes(world),
                    &world->live, "the count of numbered timers is wrong");
    TK_EACH_RECORD (const tk_job_record, job, world, TK_JOBS(world)) {
        tk_validate_node(check, &job->node, TK_NODE_JOB);
        tk_ensure_unless_loaded(check, job->node.record.link.home != 0, job,
                                "a job will never run");
    }
    TK_EACH_RECORD (const tk_signal_record, signal, world, TK_SIGNALS(world)) {
        tk_validate_waiters(check, &signal->waiters, TK_STATE_SIGNAL);
        tk_count_pooled_resource(check, &signal->resource);
    }
}
#endif
