/* Wait groups: tk_all, tk_race and tk_call spawn member tasks and wait for them. */
#include "wait_group.h"

#include "core/sched/ready_queue.h"
#include "core/state/rules.h"
#include "dismiss.h"
#include "spawn.h"
#include "task_end.h"

static bool is_member(const tk_task_record *child) {
    return (child->node.flags & TK_TASK_MEMBER) != 0;
}

static void kill_members(tk_world *world, tk_task_record *task) {
    for (tk_link *link = tk_list_last(world, task->children); link;
         link = tk_list_prev(world, link)) {
        tk_task_record *child = tk_child_of_link(link);
        if (is_member(child) && tk_is_alive(child)) {
            tk_mark_killed(world, child);
        }
    }
}

static void dismiss_members(tk_world *world, tk_task_record *task, tk_cause cause) {
    TK_EACH_LINK (link, world, task->children) {
        if (is_member(tk_child_of_link(link))) {
            tk_dismiss_for(world, tk_child_of_link(link), cause);
        }
    }
}

static void decide(tk_world *world, tk_task_record *task, tk_outcome outcome) {
    TK_ASSERT(tk_in_wait_group(task));
    task->self->why = (uint8_t)outcome;
    tk_unschedule(world, &task->node); /* its time-out */
    if (task->node.state == TK_STATE_RACE_DISMISSING) {
        dismiss_members(world, task, TK_CAUSE_RACE_LOST);
    } else {
        kill_members(world, task);
    }
}

/* In a race every member is still a child when the first ends, so this is its def's index. */
static uint32_t members_before(const tk_world *world, const tk_task_record *member) {
    uint32_t count = 0;
    for (tk_link *link = tk_list_prev(world, &member->family); link;
         link = tk_list_prev(world, link)) {
        count += is_member(tk_child_of_link(link));
    }
    return count;
}

void tk_wait_group_member_ended(tk_world *world, tk_task_record *member) {
    TK_ASSERT(is_member(member) && member->family.home);
    tk_task_record *task = tk_parent_of(world, member);
    if (!tk_has_stack(member) && member->stackless->cancel) {
        member->stackless->cancel(world, tk_stackless_state(member->self));
    }
    if (!tk_in_wait_group(task)) {
        return;
    }
    tk_self *self = task->self;
    tk_outcome outcome = tk_outcome_of(member);
    bool undecided = self->winner == TK_NO_WINNER && self->why == TK_DONE;
    if (undecided && (task->node.state != TK_STATE_ALL || outcome != TK_DONE)) {
        self->winner = members_before(world, member);
        self->code = tk_code_of(member);
        decide(world, task, outcome);
    }
    if (--self->members == 0) {
        tk_wake(world, task, (tk_outcome)self->why);
    }
}

void tk_wait_group_time_out(tk_world *world, tk_task_record *task) {
    decide(world, task, TK_TIMED_OUT);
    tk_clean_up(world);
}

/* It is woken first, so that the members' ends decide nothing. */
void tk_cancel_any_wait(tk_world *world, tk_task_record *task) {
    bool has_members = tk_in_wait_group(task);
    tk_wake(world, task, TK_DONE);
    if (has_members) {
        kill_members(world, task);
        tk_clean_up(world);
    }
}

static const char *fault_in_members(const tk_task_record *task, const tk_task_def *defs,
                                    size_t count, tk_task_state kind) {
    if (count == 0) {
        return kind == TK_STATE_ALL ? NULL : "a race needs a member";
    }
    if (!defs) {
        return "defs is null";
    }
    for (size_t i = 0; i < count && i < TK_TASKS(task->self->world)->capacity; i++) {
        if (!TK_IS_NONE(defs[i].parent) &&
            tk_find_task(task->self->world, defs[i].parent) != task) {
            return "a member's def names another parent";
        }
    }
    return NULL;
}

/* The members that a refused group did spawn are about to be killed. This puts back the counts that
 * they raised, which the hash can see, unless on_error has raised them further. */
static TK_COLD void uncount_members(tk_world *world, const tk_task_def *defs, size_t spawned,
                                    tk_age spawns, uint32_t armings) {
    uint32_t limits = 0;
    for (size_t i = 0; i < spawned; i++) {
        limits += defs[i].time_limit.num != 0;
    }
    if (world->live.spawns == spawns + spawned && world->live.armings == armings + limits &&
        tk_has_rule(world, TK_RULE_WHOLE_REFUSALS)) {
        world->live.spawns = spawns;
        world->live.armings = armings;
    }
}

/* Every def is checked before any is spawned, so that a bad one starts nothing. */
static bool spawn_members(tk_world *world, tk_task_record *task, const tk_task_def *defs,
                          size_t count, const char *call) {
    if (!tk_has_task_slots(world, count) && !tk_find_task_slots(world, count)) {
        tk_refuse(world, TK_E_NO_ROOM_FOR_MEMBERS, call, tk_name_of(world, task), count);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!tk_spawn_check(world, &defs[i], task)) {
            return false;
        }
    }
    tk_age spawns = world->live.spawns;
    uint32_t armings = world->live.armings;
    for (size_t i = 0; i < count; i++) {
        tk_ref group = tk_spawn_check(world, &defs[i], task);
        tk_task_record *member = tk_spawn_checked(world, &defs[i], task, group);
        if (!member) {
            uncount_members(world, defs, i, spawns, armings);
            return false;
        }
        tk_clear_flags(&member->node, TK_TASK_JOINABLE);
        member->node.flags |= TK_TASK_MEMBER;
    }
    return true;
}

void tk_begin_wait_group(tk_task_record *task, const tk_task_def *defs, size_t count,
                         tk_task_state kind, const char *call) {
    TK_ASSERT(kind >= TK_STATE_ALL && kind <= TK_STATE_RACE_DISMISSING);
    tk_self *self = task->self;
    tk_world *world = self->world;
    TK_WILL_CALL(world, tk_wait_group_member_ended);
    TK_WILL_CALL(world, tk_wait_group_time_out);
    const char *fault = fault_in_members(task, defs, count, kind);
    if (fault) {
        tk_wait_refuse_because(task, call, fault);
    } else if (count == 0) {
        tk_begin_settled(task, TK_DONE, call);
    } else if (!tk_wait_check_timeout(task, call)) {
        /* refused */
    } else if (spawn_members(world, task, defs, count, call)) {
        /* A pending dismissal passes to the members, and the wait lasts until they have left. */
        if (self->dismissal == TK_DISMISSAL_PENDING) {
            self->dismissal = TK_DISMISSAL_SEEN;
            dismiss_members(world, task, TK_CAUSE_PARENT);
        }
        (void)tk_wait_open(task, kind, call);
        self->members = (uint32_t)count;
    } else if (!tk_stackless_stopped(self)) {
        tk_wait_refuse(task);
        kill_members(world, task); /* stacks or heap ran out part of the way; none has run */
        tk_clean_up_on_host(world);
    }
    self->winner = TK_NO_WINNER;
}

static bool wait_for_group(tk_self *self, const tk_task_def *defs, size_t count, size_t *winner,
                           tk_task_state kind, const char *call) {
    tk_task_record *task = tk_waiter(self, call);
    bool done = false;
    if (task) {
        tk_begin_wait_group(task, defs, count, kind, call);
        done = tk_wait_finish(task);
    }
    if (winner) {
        *winner = task && self->winner != TK_NO_WINNER ? self->winner : count;
    }
    return done;
}

bool tk_call(tk_self *self, const tk_task_def *def) {
    return wait_for_group(self, def, 1, NULL, TK_STATE_ALL, "tk_call");
}

bool tk_private_call(tk_self *self, tk_task_fn *fn, const char *name, const void *args,
                     size_t args_size) {
    return tk_call(self,
                   &(tk_task_def){.fn = fn, .name = name, .args = args, .args_size = args_size});
}

bool tk_all(tk_self *self, const tk_task_def *defs, size_t count) {
    return wait_for_group(self, defs, count, NULL, TK_STATE_ALL, "tk_all");
}

bool tk_race(tk_self *self, const tk_task_def *defs, size_t count, size_t *winner) {
    return wait_for_group(self, defs, count, winner, TK_STATE_RACE, "tk_race");
}

bool tk_race_dismissing(tk_self *self, const tk_task_def *defs, size_t count, size_t *winner) {
    return wait_for_group(self, defs, count, winner, TK_STATE_RACE_DISMISSING,
                          "tk_race_dismissing");
}
