/* Dismisses tasks, and answers their questions about it. */
#include "dismiss.h"

#include "task.h"
#include "wake.h"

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
