/* Starting, awaiting and ending an action, for the layers that have actions. */
#include "action.h"

#include "core/base/assertion.h"
#include "core/state/heap.h"
#include "core/state/visitor.h"
#include "wait.h"

bool tk_action_may_start(tk_task_record *task, const char *call) {
    if (!tk_wait_check_timeout(task, call)) {
        return false;
    }
    if (task->self->dismissal == TK_DISMISSAL_PENDING) {
        tk_begin_settled(task, TK_DISMISSED, call);
        return false;
    }
    return true;
}

void tk_begin_await_action(tk_task_record *task, tk_action *action, const char *call) {
    tk_begin_wait_in(task, &action->waiters, TK_STATE_LAYER, call);
}

void tk_action_wake(tk_world *world, tk_action *action, const tk_carry *carry) {
    while (action->waiters) {
        tk_task_record *task = tk_first_waiter(world, action->waiters);
        tk_wake(world, task, TK_DONE);
        task->self->value = 0;
        tk_set_carry(task->self, carry);
    }
}

void tk_action_end(tk_world *world, tk_action *action, tk_outcome outcome) {
    TK_ASSERT(action->alarm.node.kind == TK_NODE_ALARM);
    tk_unschedule(world, &action->alarm.node);
    if (outcome == TK_DONE) {
        tk_action_wake(world, action, &action->carry);
    } else {
        tk_wake_all(world, &action->waiters, outcome, 0);
    }
    if (!tk_action_has_owner(action)) {
        tk_heap_give(world, action);
    }
}

void tk_action_disown(tk_world *world, tk_action *action, bool ended) {
    tk_list_leave(world, &action->resource.link);
    if (ended) {
        TK_ASSERT(!action->alarm.node.record.link.home);
        tk_heap_give(world, action);
    }
}

void tk_visit_action(const tk_world *world, const tk_action *action, tk_state_visitor *out) {
    tk_visit_field(out, "group", tk_visit_group_id(world, action->alarm.node.group));
    tk_visit_schedule(world, &action->alarm.node, out);
    if (action->carry.part && tk_has_rule(world, TK_RULE_EXACT_WAITS)) {
        tk_visit_field(out, "fraction of a jiffy", action->carry.part);
        tk_visit_field(out, "fraction of a jiffy", action->carry.den);
    }
    tk_visit_waiters(world, action->waiters, out);
}
