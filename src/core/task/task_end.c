/* Ends tasks: kills, returns and aborts, and the clean-up that follows. */
#include "task_end.h"

#include "core/sched/ready_queue.h"
#include "core/state/heap.h"
#include "core/state/profile_event.h"
#include "dismiss.h"
#include "fiber.h"
#include "wake.h"

static void mark_dead(tk_world *world, tk_task_record *task, tk_outcome outcome, int32_t code) {
    TK_ASSERT(tk_is_alive(task));
    tk_unschedule(world, &task->node);
    tk_stop_waiting(world, task);
    task->node.state = TK_STATE_DYING;
    task->node.outcome = outcome;
    task->node.abort_code = code;
    tk_list_append(world, &world->dying, &task->node.record.link);
}

/* The first live task from this sibling back to the oldest, or null. */
static tk_task_record *live_from(const tk_world *world, tk_link *sibling) {
    while (sibling && !tk_is_alive(tk_child_of_link(sibling))) {
        sibling = tk_list_prev(world, sibling);
    }
    return sibling ? tk_child_of_link(sibling) : NULL;
}

static tk_task_record *youngest_descendant(const tk_world *world, tk_task_record *task) {
    for (tk_task_record *child = task; child;
         child = live_from(world, tk_list_last(world, task->children))) {
        task = child;
    }
    return task;
}

/* Children before parents, and the youngest first. A family can be deeper than any stack, so the
 * walk does not recurse. */
void tk_mark_killed(tk_world *world, tk_task_record *task) {
    tk_task_record *victim = youngest_descendant(world, task);
    while (victim != task) {
        mark_dead(world, victim, TK_KILLED, 0);
        tk_task_record *older_sibling = live_from(world, tk_list_prev(world, &victim->family));
        victim =
            older_sibling ? youngest_descendant(world, older_sibling) : tk_parent_of(world, victim);
    }
    mark_dead(world, task, TK_KILLED, 0);
}

void tk_task_free(tk_world *world, tk_task_record *task) {
    TK_ASSERT(task->node.state == TK_STATE_ENDED);
    tk_list_leave(world, &task->family);
    tk_pool_give(world, TK_TASKS(world), &task->node.record);
}

static void release_resources(tk_world *world, tk_task_record *task) {
    tk_context outer = tk_enter_group(world, task->node.group);
    while (task->resources) {
        tk_resource *resource =
            TK_CONTAINER(tk_list_last(world, task->resources), tk_resource, link);
        tk_list_remove(world, &resource->link);
        resource->kind->release(world, resource);
    }
    world->context = outer;
}

static void orphan_children(tk_world *world, tk_task_record *task) {
    while (task->children) {
        tk_task_record *child = tk_child_of_link(tk_at(world, task->children));
        tk_list_remove(world, &child->family);
        tk_clear_flags(&child->node, TK_TASK_JOINABLE | TK_TASK_MEMBER);
        if (child->node.state == TK_STATE_ENDED) {
            tk_task_free(world, child);
        } else {
            tk_dismiss_for(world, child, TK_CAUSE_PARENT);
        }
    }
}

static TK_COLD void profile_end(tk_world *world, const tk_task_record *task) {
    tk_tell_profilers(world, &(tk_profile_event){.kind = TK_PROFILE_TASK_ENDED,
                                                 .task = tk_task_handle(world, task),
                                                 .name = tk_name_of(world, task),
                                                 .outcome = tk_outcome_of(task),
                                                 .stack_peak = tk_stack_peak(world, task)});
}

static void clean_up(tk_world *world, tk_task_record *task) {
    TK_ASSERT(task->node.state == TK_STATE_DYING);
    if (TK_PROFILED(world)) {
        profile_end(world, task);
    }
    if (task->resources) {
        release_resources(world, task);
    }
    orphan_children(world, task);
    while (task->joiners) {
        tk_task_record *joiner = tk_first_waiter(world, task->joiners);
        tk_wake(world, joiner, tk_outcome_of(task));
        joiner->self->code = tk_code_of(task);
        tk_clear_flags(&task->node, TK_TASK_JOINABLE);
    }
    if (task->node.flags & TK_TASK_MEMBER) {
        TK_UPCALL(world, tk_wait_group_member_ended)(world, task);
    }
}

void tk_stackless_release(tk_world *world, const tk_stackless_type *stackless, tk_self *self) {
    self->task = 0;
    if (self == world->running_stackless) {
        return; /* its resume is still using it */
    }
    if (stackless->release) {
        stackless->release(world, tk_stackless_state(self));
    }
    tk_heap_give(world, self);
}

TK_HOT void release_memory(tk_world *world, tk_task_record *task) {
    TK_ASSERT(!task->resources && !task->children && !task->joiners);
    if (tk_has_stack(task)) {
        tk_stack_give(world, tk_fiber_of(task));
    } else {
        TK_OPTIONAL(world, tk_stackless_release)(world, task->stackless, task->self);
    }
    task->self = NULL;
    task->node.state = TK_STATE_ENDED;
    if (!(task->node.flags & TK_TASK_JOINABLE)) {
        tk_task_free(world, task);
    }
}

static tk_task_record *take_first(tk_world *world, tk_list list) {
    tk_link *link = tk_at(world, list);
    tk_list_remove(world, link);
    return TK_CONTAINER(link, tk_task_record, node.record.link);
}

void tk_clean_up(tk_world *world) {
    TK_ASSERT(!tk_running_task(world));
    if (world->cleaning_up) {
        return;
    }
    world->cleaning_up = true;
    /* No stack is reused until every handler has run, since one may read another task's locals. */
    for (;;) {
        if (world->dying) {
            tk_task_record *task = take_first(world, world->dying);
            clean_up(world, task);
            tk_list_append(world, &world->cleaned, &task->node.record.link);
#if !TK_BARE_METAL
        } else if (tk_has_ended_timers(world)) {
            world->cpp.destroy_ended_timer(world);
#endif
        } else if (world->cleaned) {
            release_memory(world, take_first(world, world->cleaned));
        } else if (world->groups_ending) {
            TK_UPCALL(world, tk_sweep_groups)(world);
        } else {
            break;
        }
    }
    world->cleaning_up = false;
}

static void clean_up_call(tk_world *world, void *unused) {
    (void)unused;
    tk_clean_up(world);
}

void tk_clean_up_on_host(tk_world *world) {
    tk_on_host_stack(world, clean_up_call, NULL);
}

static void kill_call(tk_world *world, void *task) {
    tk_mark_killed(world, task);
    tk_clean_up(world);
}

void tk_kill(tk_world *world, tk_task handle) {
    tk_task_record *task = tk_find_task(world, handle);
    if (task) {
        tk_on_host_stack(world, kill_call, task);
    }
}

/* True for the usual end: the task owns nothing, and nothing waits for it or watches it. */
TK_HOT bool needs_no_clean_up(const tk_world *world, const tk_task_record *task) {
    tk_ref links = task->resources | task->children | task->joiners | task->node.record.link.home;
    return !links && !task->wait.home && !TK_PROFILED(world) &&
           !(task->node.flags & (TK_TASK_JOINABLE | TK_TASK_MEMBER | TK_TASK_STACKLESS));
}

static void end_call(tk_world *world, void *argument) {
    const tk_self *self = argument;
    tk_task_record *task = tk_record_of(self);
    if (needs_no_clean_up(world, task)) {
        release_memory(world, task);
        return;
    }
    mark_dead(world, task, (tk_outcome)self->why, self->code);
    tk_clean_up(world);
}

void tk_task_end(tk_self *self, tk_outcome outcome, int code) {
    TK_ASSERT(tk_record_of(self) == tk_running_task(self->world));
    self->why = (uint8_t)outcome;
    self->code = code;
    tk_on_host_stack(self->world, end_call, self);
}

void tk_task_return(tk_self *self) {
    tk_world *world = self->world;
    tk_task_record *task = tk_record_of(self);
    /* With no canary for the host to check, it can free its own stack: nothing else runs before
     * it has left. */
    if (TK_LIKELY(tk_guard_size(world) && !tk_is_sanitized(world) &&
                  needs_no_clean_up(world, task))) {
        tk_run_list_leave(world, task);
        tk_stack_reuse(world, (tk_fiber *)self);
        task->node.state = TK_STATE_ENDED;
        tk_task_free(world, task);
        tk_port_leave(&task->sp, world->host_sp);
    }
    tk_task_end(self, TK_DONE, 0);
}

void tk_abort(tk_self *self, int code) {
    tk_world *world = self->world;
    /* It cannot return, so with the wrong self the best that is left is to abort the caller. */
    if (tk_is_unwinding(world, self)) {
        tk_unwind(world);
    } else {
        (void)tk_require_running(self, "tk_abort");
    }
    const tk_task_record *caller = tk_running_task(world);
    if (caller && tk_has_stack(caller)) {
        tk_task_end(caller->self, TK_ABORTED, code);
    }
    if (tk_is_unwinding(world, self)) {
        tk_unwind_finish(world);
    }
    tk_port_panic("tk_abort was called outside a task with a stack; use tk_kill there");
}
