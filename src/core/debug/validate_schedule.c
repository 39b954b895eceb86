/* The validator's checks of groups, timing wheels, the ready queue and the run list. */
#include "core/sched/timer_wheel.h"
#include "core/task/stack.h"
#include "core/task/task.h"
#include "validate.h"

#ifdef TK_CHECKED
static void validate_group(tk_validator *check, const tk_group_record *group) {
    bool readable = tk_is_bool(&group->paused) && tk_is_bool(&group->running) &&
                    tk_is_bool(&group->built_in) && tk_is_bool(&group->ending);
    if (!tk_ensure(check, readable, group, "a group's flags are damaged")) {
        return;
    }
    unsigned depth = check->world->live.scene_depth;
    bool persistent = group->scene == TK_NO_SCENE;
    bool runs = !group->paused && (persistent || group->scene + 1U == depth);
    (void)tk_ensure(check, !group->ending && (persistent || group->scene < depth), group,
                    "a group has outlived its scene");
    (void)tk_ensure(check, group->running == runs, group, "a group's running flag is wrong");
    (void)tk_ensure(check, group->speed_part < group->speed_den && group->phase < group->speed_den,
                    group, "a group's speed is impossible");
    tk_ensure_unless_loaded(check, !group->running || !(group->held || group->held_runners), group,
                            "a running group holds something back");
}

static void validate_built_in_group(tk_validator *check, tk_ref ref, unsigned scene) {
    static const char fault[] = "a scene has lost its group";
    const tk_group_record *group = tk_valid_record(check, TK_POOL_GROUPS, ref, 0, fault);
    if (group) {
        (void)tk_ensure(check, group->built_in && group->scene == scene, group, fault);
    }
}

void tk_validate_groups(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_live *live = &world->live;
    size_t count = 0;
    (void)tk_ensure(check, live->scene_depth >= 1 && live->scene_depth <= world->max_scenes, live,
                    "the depth of scenes is impossible");
    TK_EACH_VALID_LINK (ref, check, &live->groups) {
        const tk_group_record *group = tk_valid_record(
            check, TK_POOL_GROUPS, ref, offsetof(tk_record, link), "a listed group is not live");
        if (group) {
            validate_group(check, group);
        }
        count++;
    }
    (void)tk_ensure(check, count == TK_GROUPS(world)->live, live, "a group is not listed");
    validate_built_in_group(check, live->persistent_group, TK_NO_SCENE);
    for (unsigned scene = 0; scene < live->scene_depth && !check->fault; scene++) {
        validate_built_in_group(check, world->scenes[scene].group, scene);
    }
}

void tk_validate_node(tk_validator *check, const tk_node *node, tk_node_kind kind) {
    (void)tk_ensure(check, node->kind == kind, node, "a node is of the wrong kind");
    (void)tk_valid_record(check, TK_POOL_GROUPS, node->group, 0, "a node's group is not live");
    (void)tk_ensure(check, node->record.link.home || !(node->flags & TK_NODE_QUEUED), node,
                    "an idle node is flagged as queued");
    check->unlisted.nodes += node->record.link.home != 0;
}

/* The node whose link a wheel or a queue leads to. Null after a fault. */
static const tk_node *listed_node(tk_validator *check, tk_ref link, bool queued) {
    static const char fault[] = "a scheduled node is not live";
    static const tk_pool_id pools[] = {TK_POOL_TASKS, TK_POOL_TIMERS, TK_POOL_JOBS};
    tk_ref ref = (tk_ref)(link - offsetof(tk_record, link));
    const tk_node *node = NULL;
    for (size_t i = 0; i < sizeof pools / sizeof *pools; i++) {
        if (tk_pool_contains(&check->world->live.pools[pools[i]], ref)) {
            node = tk_valid_record(check, pools[i], ref, 0, fault);
        }
    }
    node = node ? node : tk_claim_field(check, ref, sizeof *node, fault);
    check->unlisted.nodes--;
    bool valid = node && tk_ensure(check, ((node->flags & TK_NODE_QUEUED) != 0) == queued, node,
                                   "a node's queued flag is wrong");
    return valid ? node : NULL;
}

static void validate_wheel_slot(tk_validator *check, tk_group_record *group, const tk_list *slot) {
    TK_EACH_VALID_LINK (ref, check, slot) {
        const tk_node *node = listed_node(check, ref, false);
        if (node) {
            (void)tk_ensure(check, node->group == tk_ref_of(check->world, group), node,
                            "a node is in another group's wheel");
            (void)tk_ensure(check, slot == tk_wheel_slot(group, node->due, node->due ^ group->now),
                            node, "a node is in the wrong slot of its wheel");
            (void)tk_ensure(check, !tk_is_due(group, node->due), node, "a node is overdue");
        }
    }
}

static void validate_group_queues(tk_validator *check, tk_group_record *group) {
    for (size_t i = 0; i < sizeof group->wheel / sizeof *group->wheel; i++) {
        if (group->wheel[i]) {
            validate_wheel_slot(check, group, &group->wheel[i]);
        }
    }
    TK_EACH_VALID_LINK (ref, check, &group->held) {
        const tk_node *node = listed_node(check, ref, true);
        (void)tk_ensure(check, node && node->group == tk_ref_of(check->world, group), group,
                        "a group holds another group's node");
    }
}

static void validate_ready_queue(tk_validator *check) {
    static const char wrong_level[] = "the ready queue's priority levels are wrong";
    const tk_world *world = check->world;
    const tk_node *level = NULL; /* the first node of the latest priority */
    TK_EACH_VALID_LINK (ref, check, &world->live.ready) {
        const tk_node *node = listed_node(check, ref, true);
        if (node && level && node->priority != level->priority) {
            (void)tk_ensure(check, node->priority < level->priority, node,
                            "the ready queue is out of order");
            (void)tk_ensure(check, level->next_level == tk_ref_of(world, node), level, wrong_level);
            level = node;
        }
        level = level ? level : node;
    }
    if (level) {
        (void)tk_ensure(check, !level->next_level, level, wrong_level);
    }
}

void tk_validate_queues(tk_validator *check) {
    const tk_world *world = check->world;
    TK_EACH_RECORD (tk_group_record, group, world, TK_GROUPS(world)) {
        validate_group_queues(check, group);
    }
    validate_ready_queue(check);
    TK_EACH_VALID_LINK (ref, check, &world->live.batched) {
        const tk_node *node = listed_node(check, ref, false);
        (void)tk_ensure(check,
                        node && node->kind == TK_NODE_TIMER && node->flags & TK_TIMER_BATCHED,
                        &world->live.batched, "the batch holds what is not a batched timer");
    }
}

static bool waits_for_a_step(const tk_task_record *task) {
    return task->node.state == TK_STATE_ACTIVE || task->node.state == TK_STATE_POLL;
}

static void validate_pending_joins(tk_validator *check, const tk_list *list) {
    TK_EACH_VALID_LINK (ref, check, list) {
        const tk_task_record *task = tk_valid_record(
            check, TK_POOL_TASKS, ref, offsetof(tk_task_record, wait), "a waiter is not live");
        (void)tk_ensure(check, task && waits_for_a_step(task), list,
                        "a task is to join the run list, but waits for something else");
        check->unlisted.waiters--;
    }
}

/* Returns the slot's task, or null after a fault. */
static const tk_task_record *validate_run_slot(tk_validator *check, const tk_run_slot *slot,
                                               const tk_task_record *before) {
    static const char fault[] = "the run list holds a task that does not belong there";
    const tk_task_record *task = tk_valid_record(check, TK_POOL_TASKS, slot->task, 0, fault);
    if (!task) {
        return NULL;
    }
    bool belongs = task->node.flags & TK_TASK_IN_RUN_LIST && waits_for_a_step(task) &&
                   !task->wait.home && tk_group_of(check->world, &task->node)->running;
    bool in_order = !before || before->node.priority > task->node.priority ||
                    (before->node.priority == task->node.priority && before->age < task->age);
    (void)tk_ensure(check, belongs, slot, fault);
    tk_ensure_unless_loaded(check, in_order, slot, "the run list is out of order");
    (void)tk_ensure(check, (slot->sp != NULL) == tk_has_stack(task), slot,
                    "a run slot's stack pointer is wrong");
    return task;
}

void tk_validate_run_list(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_live *live = &world->live;
    const tk_task_record *before = NULL;
    size_t unlisted = 0;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        unlisted += (task->node.flags & TK_TASK_IN_RUN_LIST) != 0;
    }
    (void)tk_ensure(check, live->run_count <= TK_TASKS(world)->capacity, live,
                    "the run list is too long");
    for (tk_ref index = 0; index < live->run_count && !check->fault; index++) {
        const tk_run_slot *slot = &world->run_list[index];
        if (slot->task) {
            before = validate_run_slot(check, slot, before);
            unlisted--;
        } else {
            (void)tk_ensure(check, index >= live->first_gap && !slot->sp, slot,
                            "the run list has a gap that it does not know of");
        }
    }
    (void)tk_ensure(check, !unlisted, live, "a task is missing from the run list");
    validate_pending_joins(check, &live->joined_this_step);
    validate_pending_joins(check, &live->pending_joins);
    TK_EACH_RECORD (const tk_group_record, group, world, TK_GROUPS(world)) {
        validate_pending_joins(check, &group->held_runners);
    }
}
#endif
