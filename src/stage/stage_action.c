/* Starts, ends and awaits the stage's actions of any kind, and keeps their tickets. */
#include "core/state/rules.h"
#include "core/task/wait.h"
#include "core/world/group.h"
#include "stage_state.h"

int32_t tk_stage_code_for_script(const tk_world *world, int32_t why) {
    return tk_has_rule(world, TK_RULE_STAGE_REASONS) && why > 0 ? tk_code_with_reason(why) : 0;
}

static void wake_as_aborted(tk_world *world, tk_task_record *task, int32_t why) {
    tk_wake(world, task, TK_ABORTED);
    task->self->code = tk_has_stack(task) ? why : tk_stage_code_for_script(world, why);
}

static void end_stage_action(tk_world *world, tk_stage_action *action, bool aborted,
                             size_t result) {
    TK_ASSERT(!action->over);
    action->over = true;
    action->aborted = aborted;
    action->result = (uint8_t)result;
    if (action->kind == TK_ACTION_WALK) {
        tk_walk_retire(world, (tk_walk_record *)action, !aborted);
    } else if (action->kind == TK_ACTION_LINE) {
        TK_ASSERT(tk_actor_in_slot(world, action->actor)->line == tk_ref_of(world, action));
        tk_actor_in_slot(world, action->actor)->line = 0;
    } else {
        tk_list_remove(world, &((tk_choice_record *)action)->link);
        tk_update_skip(world);
    }
    while (aborted && action->base.waiters) {
        wake_as_aborted(world, tk_first_waiter(world, action->base.waiters), action->result);
    }
    tk_action_end(world, &action->base, TK_DONE);
}

void tk_stage_action_finish(tk_world *world, tk_stage_action *action, size_t result) {
    end_stage_action(world, action, false, result);
}

void tk_stage_action_abort(tk_world *world, tk_ref action, tk_stage_abort why) {
    if (action) {
        end_stage_action(world, tk_at(world, action), true, why);
    }
}

void tk_stage_action_close(tk_world *world, tk_stage_action *action) {
    bool ended = action->over;
    if (action->base.ticket) {
        tk_unfile_ticket(world, action);
    }
    tk_action_disown(world, &action->base, ended);
    if (!ended) {
        end_stage_action(world, action, true, TK_STAGE_STOPPED);
    }
}

static void release_stage_action(tk_world *world, tk_resource *resource) {
    tk_stage_action_close(world, (tk_stage_action *)tk_action_of_resource(resource));
}

static void visit_stage_outcome(const tk_world *world, const tk_resource *resource,
                                tk_state_visitor *out) {
    (void)world;
    const tk_stage_action *action =
        (const void *)((const char *)resource - offsetof(tk_stage_action, base.resource));
    tk_visit_field(out, "kind of cue", action->kind);
    tk_visit_field(out, "cue over", action->over);
    tk_visit_field(out, "cue aborted", action->aborted);
    tk_visit_field(out, "result of cue", action->result);
}

const tk_resource_kind tk_stage_wait_kind = {"cue", release_stage_action, visit_stage_outcome};

void tk_stage_action_fire(tk_world *world, tk_alarm *alarm) {
    tk_stage_action *action = (tk_stage_action *)alarm;
    if (action->kind == TK_ACTION_LINE && ((tk_line_record *)action)->hold) {
        ((tk_line_record *)action)->hold = TK_HOLD_OVERDUE;
    } else {
        tk_stage_action_finish(world, action, 0);
    }
}

void tk_stage_action_init(tk_world *world, tk_stage_action *action, tk_stage_action_kind kind,
                          tk_stage_owner owner, tk_actor actor) {
    tk_stage *stage = tk_stage_of(world);
    const tk_actor_record *record =
        kind == TK_ACTION_CHOICE ? NULL : tk_actor_in_slot(world, actor.slot);
    TK_ASSERT(!record || record->generation == actor.generation);
    const tk_task_record *caller = tk_running_task(world);
    *action = (tk_stage_action){.actor = (tk_ref)actor.slot, .kind = (uint8_t)kind};
    tk_alarm_init(&action->base.alarm, tk_stage_action_fire,
                  record ? record->group : tk_callers_group(world, NULL),
                  caller ? (int)caller->node.priority : 0);
    if (owner.task) {
        tk_resource_attach(world, owner.task, &action->base.resource, &tk_stage_wait_kind);
    } else if (owner.ticket) {
        stage->last_ticket = stage->last_ticket == UINT32_MAX ? 1 : stage->last_ticket + 1;
        *owner.ticket = action->base.ticket = stage->last_ticket;
        tk_list_prepend(world, &stage->ticketed, &action->base.resource.link);
        tk_file_ticket(world, action);
    }
}

void tk_stage_action_set_alarm(tk_world *world, tk_stage_action *action, uint64_t jiffies) {
    tk_unschedule(world, &action->base.alarm.node);
    tk_arm(world, &action->base.alarm.node,
           jiffies < TK_MAX_JIFFIES ? (uint32_t)jiffies : TK_MAX_JIFFIES);
}

void tk_begin_aborted(tk_task_record *task, int32_t code, const char *call) {
    if (tk_wait_open(task, TK_STATE_LAYER, call)) {
        wake_as_aborted(task->self->world, task, code);
    }
}

tk_task_record *tk_stage_waiter(tk_self *self, const char *call) {
    tk_task_record *task = tk_waiter(self, call);
    if (task && !tk_action_may_start(task, call)) {
        (void)tk_wait_finish(task);
        return NULL;
    }
    return task;
}

bool tk_stage_wait(tk_task_record *task, tk_start_result started, size_t *result,
                   const char *call) {
    tk_world *world = task->self->world;
    if (started != TK_START_OK) {
        if (started == TK_START_REFUSED) {
            tk_wait_refuse(task);
        } else {
            tk_begin_aborted(task, started, call);
        }
        return tk_wait_finish(task);
    }
    tk_stage_action *action = TK_CONTAINER(tk_find_resource(world, task, &tk_stage_wait_kind),
                                           tk_stage_action, base.resource);
    tk_begin_await_action(task, &action->base, call);
    bool done = tk_wait_finish(task);
    if (done && result) {
        *result = action->result;
    }
    tk_stage_action_close(world, action);
    return done;
}

void tk_visit_stage_action(const tk_world *world, const tk_stage_action *action,
                           tk_state_visitor *out) {
    const tk_task_record *task =
        action->base.ticket ? NULL : tk_resource_owner(world, &action->base.resource);
    tk_visit_field(out, "kind of cue", action->kind);
    tk_visit_field(out, "owner", tk_visit_task_id(world, task));
    tk_visit_field(out, "ticket", action->base.ticket);
    tk_visit_field(out, "priority", (uint32_t)action->base.alarm.node.priority);
    tk_visit_action(world, &action->base, out);
}

void tk_visit_tickets(const tk_world *world, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, tk_stage_of(world)->ticketed) {
        const tk_stage_action *action = TK_CONTAINER(link, tk_stage_action, base.resource.link);
        tk_visit_object(out, "ticket", action->base.ticket, NULL);
        visit_stage_outcome(world, &action->base.resource, out);
    }
}
