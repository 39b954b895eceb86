/* The steps that every wait shares, and tk_next, tk_wait, tk_wait_until and tk_join. */
#include "wait.h"

#include "carry.h"
#include "core/sched/timer_wheel.h"
#include "task_end.h"

#undef tk_next

static bool take_timeout(tk_self *self) {
    bool given = (self->alert & TK_ALERT_TIMEOUT) != 0;
    self->alert &= (uint8_t)~TK_ALERT_TIMEOUT;
    return given;
}

void tk_wait_refuse(tk_task_record *task) {
    if (tk_is_unwinding(task->self->world, task->self)) {
        return; /* on_error has ended it */
    }
    (void)take_timeout(task->self);
    tk_wake(task->self->world, task, TK_REFUSED);
}

void tk_wait_refuse_because(tk_task_record *task, const char *call, const char *fault) {
    tk_world *world = task->self->world;
    tk_wait_refuse(task);
    tk_refuse(world, TK_E_WAIT, call, tk_name_of(world, task), fault);
}

static TK_COLD void refuse_duration(tk_task_record *task, const char *call, const char *what,
                                    const char *fault) {
    tk_world *world = task->self->world;
    tk_wait_refuse(task);
    tk_refuse(world, TK_E_WAIT_DURATION, call, tk_name_of(world, task), what, fault);
}

bool tk_wait_check_timeout(tk_task_record *task, const char *call) {
    const tk_self *self = task->self;
    const char *fault = self->alert & TK_ALERT_TIMEOUT ? tk_duration_fault(self->timeout) : NULL;
    if (fault) {
        refuse_duration(task, call, "time-out", fault);
    }
    return !fault;
}

TK_HOT void enter_state(tk_task_record *task, tk_self *self, tk_task_state state,
                        const char *call) {
    task->node.state = (uint8_t)state;
    self->why = TK_DONE;
#if TK_DEBUG_TOOLS
    if (tk_has_stack(task)) {
        ((tk_fiber *)self)->call = call;
    }
#else
    (void)call;
#endif
}

bool tk_wait_open(tk_task_record *task, tk_task_state state, const char *call) {
    if (tk_is_unwinding(task->self->world, task->self)) {
        return false; /* a condition or on_error has ended it */
    }
    TK_ASSERT(task == tk_running_task(task->self->world));
    TK_ASSERT(state > TK_STATE_ACTIVE && state < TK_STATE_DYING);
    tk_self *self = task->self;
    tk_world *world = self->world;
    if (!tk_wait_check_timeout(task, call)) {
        return false;
    }
    bool timed = take_timeout(self);
    tk_run_list_leave(world, task);
    if (TK_UNLIKELY(task->node.record.link.home)) {
        tk_unschedule(world, &task->node); /* a condition waited inside tk_wait_until */
    }
    if (self->dismissal == TK_DISMISSAL_PENDING) {
        self->dismissal = TK_DISMISSAL_SEEN;
        tk_wake(world, task, TK_DISMISSED);
        return false;
    }
    enter_state(task, self, state, call);
    if (timed) {
        tk_period period = tk_period_of(self->timeout);
        tk_carry carry = tk_carry_of(self);
        tk_arm(world, &task->node, tk_carry_advance(&carry, &period));
        tk_set_carry(self, &carry); /* which any other end of the wait replaces */
    }
    return true;
}

void tk_begin_wait_in(tk_task_record *task, tk_list *waiters, tk_task_state state,
                      const char *call) {
    if (tk_wait_open(task, state, call)) {
        tk_list_append(task->self->world, waiters, &task->wait);
    }
}

void tk_begin_settled(tk_task_record *task, tk_outcome outcome, const char *call) {
    tk_carry carry = tk_carry_of(task->self);
    if (tk_wait_open(task, TK_STATE_LAYER, call)) {
        tk_wake(task->self->world, task, outcome);
        tk_set_carry(task->self, &carry);
    }
}

bool tk_wait_finish(tk_task_record *task) {
    tk_self *self = task->self;
    tk_suspend(self->world, task);
    return tk_wait_close(self);
}

void tk_wait_misused(tk_self *self, const char *call) {
    tk_world *world = self->world;
    if (tk_is_unwinding(world, self)) {
        tk_unwind(world);
        return;
    }
    tk_refuse(world, TK_E_NOT_RUNNING, call);
    tk_task_record *caller = tk_running_task(world);
    if (caller && tk_has_stack(caller)) {
        tk_wait_refuse(caller);
        (void)tk_wait_finish(caller);
    }
}

/* A task that has a run slot keeps it, and must be left just as tk_next's fast path leaves it, or
 * the hash would depend on which path ran. */
void tk_begin_next(tk_task_record *task) {
    TK_ASSERT(task == tk_running_task(task->self->world));
    tk_self *self = task->self;
    if (!(task->node.flags & TK_TASK_IN_RUN_LIST)) {
        self->remainder = 0;
        self->why = TK_DONE;
        tk_list_leave(self->world, &task->wait);
        tk_list_append(self->world, &self->world->live.joined_this_step, &task->wait);
    }
}

/* The inline switch is safe only in a function that makes a call, and this is that call. */
TK_NOT_INLINE bool tk_private_next_alerted(tk_self *self) {
    if (tk_is_unwinding(self->world, self)) {
        tk_unwind(self->world);
        return false;
    }
    if (self->dismissal == TK_DISMISSAL_PENDING) {
        self->dismissal = TK_DISMISSAL_SEEN;
    }
    bool leaving = self->dismissal == TK_DISMISSAL_SEEN;
    self->alert = leaving ? TK_ALERT_DISMISSAL : 0;
    self->why = leaving ? TK_DISMISSED : TK_DONE;
    return !leaving;
}

bool tk_private_next_slowly(tk_self *self) {
    tk_task_record *task = tk_waiter(self, "tk_next");
    if (!task) {
        return false;
    }
    tk_begin_next(task);
    tk_suspend(self->world, task);
    return tk_private_next_alerted(self);
}

bool tk_next(tk_self *self) {
#ifdef TK_PRIVATE_SWITCH
    if (tk_has_exceptions(self->world)) {
        return tk_private_next_slowly(self);
    }
    return tk_private_next(self);
#elif TK_CPU_WASM
    return tk_private_next_slowly(self); /* a task can only unwind to its host */
#else
    tk_world *world = self->world;
    tk_run_slot *slot = world->running;
    if (TK_UNLIKELY(slot->task != *self->canary || !slot[1].sp || tk_has_exceptions(world))) {
        return tk_private_next_slowly(self);
    }
    world->running = slot + 1;
    tk_private_fetch_task(&slot[TK_PRIVATE_LOOKAHEAD]);
    tk_port_switch(&slot->sp, slot[1].sp);
    return TK_LIKELY(!self->alert) || tk_private_next_alerted(self);
#endif
}

TK_GENERAL void begin_any_sleep(tk_task_record *task, tk_duration duration) {
    tk_self *self = task->self;
    tk_world *world = self->world;
    if (TK_UNLIKELY(duration.den == 0 || duration.num > TK_MAX_JIFFIES)) {
        const char *fault = tk_duration_fault(duration);
        if (fault) {
            refuse_duration(task, "tk_wait", "duration", fault);
            return;
        }
    }
    tk_carry carry = {self->remainder, self->remainder_den};
    if (!tk_wait_open(task, TK_STATE_SLEEP, "tk_wait")) {
        return;
    }
    tk_period period = tk_period_of(duration);
    if (!tk_has_rule(world, TK_RULE_EXACT_WAITS) && period.den != carry.den) {
        carry.part = 0;
    }
    uint32_t jiffies = tk_carry_advance(&carry, &period);
    tk_time now = tk_group_of(world, &task->node)->now;
    if (TK_UNLIKELY(task->node.record.link.home)) {
        if (task->node.due - now < jiffies) {
            task->node.state = TK_STATE_STALL;
            return;
        }
        tk_unschedule(world, &task->node);
    }
    self->remainder = carry.part;
    self->remainder_den = carry.den;
    tk_arm_at(world, &task->node, now + jiffies);
}

/* Most sleeps are for whole jiffies, with no time-out, dismissal or fraction to take into account.
 */
void tk_begin_sleep(tk_task_record *task, tk_duration duration) {
    tk_self *self = task->self;
    tk_world *world = self->world;
    bool plain = !TK_BARE_METAL && duration.den == 1 && duration.num - 1 < TK_MAX_JIFFIES &&
                 !self->alert && !self->remainder && !task->node.record.link.home &&
                 !(task->node.flags & TK_TASK_IN_RUN_LIST);
    if (TK_UNLIKELY(!plain)) {
        begin_any_sleep(task, duration);
        return;
    }
    tk_group_record *group = tk_group_of(world, &task->node);
    enter_state(task, self, TK_STATE_SLEEP, "tk_wait");
    self->remainder_den = TK_DECIMAL_DEN;
    tk_wheel_insert(world, group, &task->node, group->now + duration.num);
}

bool tk_wait(tk_self *self, tk_duration duration) {
    tk_task_record *task = tk_waiter(self, "tk_wait");
    if (!task) {
        return false;
    }
    tk_begin_sleep(task, duration);
    return tk_wait_finish(task);
}

void tk_poll_each_step(tk_task_record *task, tk_condition *condition, void *data) {
    TK_ASSERT(task->node.state == TK_STATE_POLL);
    tk_self *self = task->self;
    tk_world *world = self->world;
    tk_carry at_time_out = tk_carry_of(self);
    do {
        task->node.state = TK_STATE_POLL;
        tk_begin_next(task);
        tk_suspend(world, task);
        if (task->node.state != TK_STATE_POLL) {
            if (self->why == TK_TIMED_OUT) {
                tk_set_carry(self, &at_time_out);
            }
            return;
        }
        task->node.state = TK_STATE_ACTIVE; /* or a dismissal would queue a running task */
    } while (!condition(world, data) && self->dismissal != TK_DISMISSAL_PENDING &&
             !tk_is_unwinding(world, self));
    if (tk_is_unwinding(world, self)) {
        return;
    }
    tk_unschedule(world, &task->node);
    (void)tk_private_next_alerted(self);
}

bool tk_wait_until(tk_self *self, tk_condition *condition, void *data) {
    static const char call[] = "tk_wait_until";
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return false;
    }
    if (!condition) {
        tk_wait_refuse_because(task, call, "condition is null");
    } else if (condition(self->world, data)) {
        tk_begin_settled(task, TK_DONE, call);
    } else if (tk_wait_open(task, TK_STATE_POLL, call)) {
        tk_poll_each_step(task, condition, data);
        return tk_wait_close(self);
    }
    return tk_wait_finish(task);
}

void tk_begin_join(tk_task_record *task, tk_task handle) {
    static const char call[] = "tk_join";
    tk_self *self = task->self;
    tk_world *world = self->world;
    tk_task_record *other = tk_pool_find(world, TK_TASKS(world), handle.slot, handle.generation);
    if (TK_IS_NONE(handle) || other == task) {
        tk_wait_refuse_because(task, call,
                               other ? "a task cannot join itself" : "the task is none");
    } else if (other && tk_is_alive(other)) {
        tk_begin_wait_in(task, &other->joiners, TK_STATE_JOIN, call);
    } else if (!tk_wait_open(task, TK_STATE_JOIN, call)) {
        return;
    } else if (other) {
        tk_wake(world, task, tk_outcome_of(other));
        self->code = tk_code_of(other);
        tk_task_free(world, other);
    } else {
        tk_wake(world, task, TK_GONE);
        tk_refuse(world, TK_E_JOIN_GONE, tk_name_of(world, task));
    }
}

bool tk_join(tk_self *self, tk_task other) {
    tk_task_record *task = tk_waiter(self, "tk_join");
    if (!task) {
        return false;
    }
    tk_begin_join(task, other);
    return tk_wait_finish(task);
}

tk_self *tk_within(tk_self *self, tk_duration timeout) {
    if (self->world->running->task == self->task) { /* otherwise the wait reports the misuse */
        self->timeout = timeout;
        self->alert |= TK_ALERT_TIMEOUT;
    }
    return self;
}

tk_self *tk_private_note_place(tk_self *self, const char *place) {
#if TK_DEBUG_TOOLS
    ((tk_fiber *)self)->place = place;
#else
    (void)place;
#endif
    return self;
}

tk_outcome tk_why(tk_self *self) {
    return (tk_outcome)self->why;
}

int tk_abort_code(tk_self *self) {
    return self->why == TK_ABORTED && !(self->alert & TK_ALERT_TIMEOUT)
               ? (int)tk_plain_code(self->code)
               : 0;
}

const char *tk_outcome_name(tk_outcome outcome) {
    static const char *const names[] = {"TK_DONE",   "TK_DISMISSED", "TK_TIMED_OUT", "TK_ABORTED",
                                        "TK_KILLED", "TK_GONE",      "TK_REFUSED"};
    return (size_t)outcome < sizeof names / sizeof *names ? names[outcome] : "an unknown outcome";
}
