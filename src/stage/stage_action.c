#include "core/state/heap.h"
#include "core/task/wait.h"
#include "core/world/group.h"
#include "stage.h"

/* Scripts have one code for all of these causes, which is what 0 means to them. */
static void wake_as_aborted(tk_world *world, tk_task_record *task, int32_t why) {
    tk_wake(world, task, TK_ABORTED);
    task->self->code = tk_has_stack(task) ? why : 0;
}

static void end_cue(tk_world *world, tk_cue *cue, bool aborted, size_t result) {
    cue->over = true;
    cue->aborted = aborted;
    cue->result = (uint8_t)result;
    tk_unschedule(world, &cue->alarm.node);
    if (cue->kind == TK_CUE_WALK) {
        tk_walk_retire(world, (tk_walk_record *)cue, !aborted);
    } else if (cue->kind == TK_CUE_LINE) {
        tk_actor_in_slot(world, cue->actor)->line = 0;
    } else {
        tk_choice_retire(world, (tk_choice_record *)cue);
    }
    while (aborted && cue->waiters) {
        wake_as_aborted(world, tk_first_waiter(world, cue->waiters), cue->result);
    }
    tk_wake_all(world, &cue->waiters, TK_DONE, 0);
    if (!cue->resource.link.home) {
        tk_heap_give(world, cue);
    }
}

void tk_cue_finish(tk_world *world, tk_cue *cue, size_t result) {
    end_cue(world, cue, false, result);
}

void tk_cue_interrupt(tk_world *world, tk_ref cue, tk_stage_abort why) {
    if (cue) {
        end_cue(world, tk_at(world, cue), true, why);
    }
}

void tk_close_cue(tk_world *world, tk_cue *cue) {
    tk_list_leave(world, &cue->resource.link);
    if (cue->over) {
        tk_heap_give(world, cue);
    } else {
        end_cue(world, cue, true, TK_STAGE_STOPPED);
    }
}

static void release_cue(tk_world *world, tk_resource *resource) {
    tk_close_cue(world, TK_CONTAINER(resource, tk_cue, resource));
}

static void describe_cue_outcome(const tk_world *world, const tk_resource *resource,
                                 tk_state_visitor *out) {
    (void)world;
    const tk_cue *cue = (const void *)((const char *)resource - offsetof(tk_cue, resource));
    tk_visit_field(out, "kind of cue", cue->kind);
    tk_visit_field(out, "cue over", cue->over);
    tk_visit_field(out, "cue aborted", cue->aborted);
    tk_visit_field(out, "result of cue", cue->result);
}

static const tk_resource_kind cue_tie_kind = {"cue", release_cue, describe_cue_outcome};

tk_cue *tk_find_cue(const tk_world *world, uint32_t ticket) {
    const tk_stage *stage = tk_stage_of(world);
    TK_EACH_LINK (link, world, stage ? stage->ticketed : 0) {
        tk_cue *cue = TK_CONTAINER(link, tk_cue, resource.link);
        if (cue->ticket == ticket) {
            return cue;
        }
    }
    return NULL;
}

void tk_ring_cue(tk_world *world, tk_alarm *alarm) {
    tk_cue_finish(world, (tk_cue *)alarm, 0);
}

void tk_cue_init(tk_world *world, tk_cue *cue, tk_cue_kind kind, tk_cue_owner owner,
                 tk_actor actor) {
    tk_stage *stage = tk_stage_of(world);
    const tk_actor_record *record = tk_find_actor(world, actor);
    const tk_task_record *caller = tk_running_task(world);
    *cue = (tk_cue){.actor = (tk_ref)actor.slot, .kind = (uint8_t)kind};
    tk_alarm_init(&cue->alarm, tk_ring_cue, record ? record->group : tk_callers_group(world, NULL),
                  caller ? (int)caller->node.priority : 0);
    if (owner.task) {
        tk_resource_attach(world, owner.task, &cue->resource, &cue_tie_kind);
    } else if (owner.ticket) {
        stage->last_ticket = stage->last_ticket == UINT32_MAX ? 1 : stage->last_ticket + 1;
        *owner.ticket = cue->ticket = stage->last_ticket;
        tk_list_prepend(world, &stage->ticketed, &cue->resource.link);
    }
}

void tk_cue_set_alarm(tk_world *world, tk_cue *cue, uint64_t jiffies) {
    tk_unschedule(world, &cue->alarm.node);
    tk_arm(world, &cue->alarm.node, jiffies < TK_MAX_JIFFIES ? (uint32_t)jiffies : TK_MAX_JIFFIES);
}

void tk_begin_aborted(tk_task_record *task, int32_t code, const char *call) {
    if (tk_wait_open(task, TK_STATE_LAYER, call)) {
        wake_as_aborted(task->self->world, task, code);
    }
}

tk_task_record *tk_cue_waiter(tk_self *self, const char *call) {
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return NULL;
    }
    if (self->dismissal == TK_DISMISSAL_PENDING) {
        tk_begin_settled(task, TK_DISMISSED, call);
    } else if (tk_wait_check_timeout(task, call)) {
        return task;
    }
    (void)tk_wait_finish(task);
    return NULL;
}

bool tk_cue_wait(tk_task_record *task, tk_order order, size_t *result, const char *call) {
    tk_world *world = task->self->world;
    if (order != TK_ORDER_BEGUN) {
        if (order == TK_ORDER_REFUSED) {
            tk_wait_refuse(task);
        } else {
            tk_begin_aborted(task, order, call);
        }
        return tk_wait_finish(task);
    }
    tk_cue *cue = TK_CONTAINER(tk_find_resource(world, task, &cue_tie_kind), tk_cue, resource);
    tk_begin_wait_in(task, &cue->waiters, TK_STATE_LAYER, call);
    bool done = tk_wait_finish(task);
    if (done && result) {
        *result = cue->result;
    }
    tk_close_cue(world, cue);
    return done;
}

void tk_visit_cue(const tk_world *world, const tk_cue *cue, tk_state_visitor *out) {
    const tk_task_record *task = cue->ticket ? NULL : tk_resource_owner(world, &cue->resource);
    tk_visit_field(out, "kind of cue", cue->kind);
    tk_visit_field(out, "owner", tk_visit_task_id(world, task));
    tk_visit_field(out, "ticket", cue->ticket);
    tk_visit_field(out, "priority", (uint32_t)cue->alarm.node.priority);
    tk_visit_field(out, "group", tk_visit_group_id(world, cue->alarm.node.group));
    tk_visit_schedule(world, &cue->alarm.node, out);
    tk_visit_waiters(world, cue->waiters, out);
}

void tk_visit_tickets(const tk_world *world, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, tk_stage_of(world)->ticketed) {
        const tk_cue *cue = TK_CONTAINER(link, tk_cue, resource.link);
        tk_visit_object(out, "ticket", cue->ticket, NULL);
        describe_cue_outcome(world, &cue->resource, out);
    }
}
