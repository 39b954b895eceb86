/* A task's time limit. It lives in the heap, so a task without one pays nothing, and it is no
 * timer, so tk_timers_reset leaves it alone. */
#include "time_limit.h"

#include "core/base/duration.h"
#include "core/sched/timer_wheel.h"
#include "core/state/heap.h"
#include "core/state/visitor.h"
#include "dismiss.h"
#include "task.h"
#include "task_resources.h"

static void release_limit(tk_world *world, tk_resource *resource) {
    tk_time_limit *limit = TK_CONTAINER(resource, tk_time_limit, resource);
    tk_list_leave(world, &resource->link);
    tk_unschedule(world, &limit->node);
    tk_heap_give(world, limit);
}

static void visit_limit(const tk_world *world, const tk_resource *resource, tk_state_visitor *out) {
    const void *limit = (const char *)resource - offsetof(tk_time_limit, resource);
    tk_visit_schedule(world, limit, out);
}

const tk_resource_kind tk_limit_kind = {"time limit", release_limit, visit_limit};

tk_time_limit *tk_time_limit_take(tk_world *world) {
    return tk_heap_take(world, sizeof(tk_time_limit));
}

tk_status tk_time_limit_refuse(tk_world *world, const char *call) {
    return tk_refuse(world, TK_E_HEAP_FULL, call, sizeof(tk_time_limit));
}

void tk_time_limit_start(tk_world *world, tk_time_limit *limit, tk_task_record *task,
                         tk_duration duration) {
    TK_WILL_CALL(world, tk_time_limit_expire);
    limit->node.record.generation = 0;
    tk_node_init(&limit->node, TK_NODE_LIMIT, task->node.group, task->node.priority);
    tk_resource_attach(world, task, &limit->resource, &tk_limit_kind);
    tk_arm(world, &limit->node, tk_duration_jiffies(duration));
}

void tk_time_limit_expire(tk_world *world, tk_node *node) {
    TK_ASSERT(node->kind == TK_NODE_LIMIT);
    tk_resource *resource = &TK_CONTAINER(node, tk_time_limit, node)->resource;
    tk_task_record *task = tk_resource_owner(world, resource);
    release_limit(world, resource);
    tk_dismiss_for(world, task, TK_CAUSE_TIME_LIMIT);
}

tk_status tk_task_set_time_limit(tk_world *world, tk_task handle, tk_duration limit) {
    static const char call[] = "tk_task_set_time_limit";
    if (!tk_require_duration(world, limit, call, "limit")) {
        return TK_ERR_ARGUMENT;
    }
    tk_task_record *task = tk_find_task(world, handle);
    if (!task) {
        return TK_OK;
    }
    tk_resource *old = tk_find_resource(world, task, &tk_limit_kind);
    if (old) {
        release_limit(world, old); /* which leaves room for the new one */
    }
    if (!limit.num) {
        return TK_OK;
    }
    tk_time_limit *fresh = tk_time_limit_take(world);
    if (!fresh) {
        return tk_time_limit_refuse(world, call);
    }
    tk_time_limit_start(world, fresh, task, limit);
    return TK_OK;
}
