/* Dismissal, and questions about a task. */
#include "task.h"

#include "core/world/group.h"
#include "fiber.h"
#include "wait_group.h"

const char *tk_name_of(const tk_world *world, const tk_task_record *task) {
    if (tk_has_stack(task)) {
        return tk_fiber_of(task)->name;
    }
    return task->stackless->name(world, tk_stackless_state(task->self));
}

bool tk_require_owner(tk_world *world, tk_task handle, const char *call, tk_task_record **owner) {
    *owner = TK_IS_NONE(handle) ? NULL : tk_find_task(world, handle);
    if (!*owner && !TK_IS_NONE(handle)) {
        tk_refuse(world, TK_E_STALE, call, "owner");
        return false;
    }
    return true;
}

tk_resource *tk_find_resource(const tk_world *world, const tk_task_record *task,
                              const tk_resource_kind *kind) {
    TK_EACH_LINK (link, world, task->resources) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        if (resource->kind == kind) {
            return resource;
        }
    }
    return NULL;
}

/* Returns whether its members are to be dismissed too. */
static bool dismiss_one(tk_world *world, tk_task_record *task, tk_cause cause) {
    tk_self *self = task->self;
    if (!tk_is_alive(task) || self->dismissal != TK_DISMISSAL_NONE) {
        return false;
    }
    task->node.cause = (uint8_t)cause;
    self->alert |= TK_ALERT_DISMISSAL;
    if (task->node.state == TK_STATE_ACTIVE) {
        self->dismissal = TK_DISMISSAL_PENDING;
        return false;
    }
    self->dismissal = TK_DISMISSAL_SEEN;
    if (tk_in_wait_group(task)) {
        return true;
    }
    tk_wake(world, task, TK_DISMISSED);
    return false;
}

/* Calls can nest to any depth, and this may be a small stack, so the walk does not recurse. */
void tk_dismiss_for(tk_world *world, tk_task_record *task, tk_cause cause) {
    if (!dismiss_one(world, task, cause)) {
        return;
    }
    tk_task_record *parent = task;
    tk_link *link = tk_list_first(world, parent->children);
    while (link || parent != task) {
        if (!link) {
            link = tk_list_next(world, &parent->family);
            parent = tk_parent_of(world, parent);
            continue;
        }
        tk_task_record *child = tk_child_of_link(link);
        if ((child->node.flags & TK_TASK_MEMBER) && dismiss_one(world, child, TK_CAUSE_PARENT)) {
            parent = child;
            link = tk_list_first(world, child->children);
        } else {
            link = tk_list_next(world, link);
        }
    }
}

void tk_dismiss(tk_world *world, tk_task handle) {
    tk_task_record *task = tk_find_task(world, handle);
    if (task) {
        tk_dismiss_for(world, task, TK_CAUSE_REQUEST);
    }
}

bool tk_dismissed(tk_self *self) {
    return self->dismissal != TK_DISMISSAL_NONE;
}

tk_cause tk_dismissal_cause(tk_self *self) {
    return self->task && tk_dismissed(self) ? (tk_cause)tk_record_of(self)->node.cause
                                            : TK_CAUSE_NONE;
}

void tk_accept_dismissal(tk_self *self) {
    if (tk_dismissed(self)) {
        self->dismissal = TK_DISMISSAL_ACCEPTED;
    }
}

bool tk_task_alive(const tk_world *world, tk_task task) {
    return tk_find_task(world, task) != NULL;
}

const char *tk_task_name(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    return task ? tk_name_of(world, task) : "";
}

tk_task tk_task_parent(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    const tk_task_record *parent = task ? tk_parent_of(world, task) : NULL;
    return parent ? tk_task_handle(world, parent) : (tk_task){0};
}

tk_group tk_task_group(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    return task ? tk_group_handle(world, task->node.group) : (tk_group){0};
}

tk_world *tk_world_of(tk_self *self) {
    return self->world;
}

tk_task tk_task_of(tk_self *self) {
    return self->task ? tk_task_handle(self->world, tk_record_of(self)) : (tk_task){0};
}

tk_duration tk_dt(tk_self *self) {
    return self->task ? tk_group_of(self->world, &tk_record_of(self)->node)->dt
                      : self->world->frame;
}
