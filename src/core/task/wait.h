/* Waits in three steps: begin, suspend, close. A stackless task suspends by returning. */
#ifndef TICKLET_CORE_TASK_WAIT_H
#define TICKLET_CORE_TASK_WAIT_H

#include "fiber.h"
#include "task.h"
#include "wake.h"

/* Every tk_begin function, and tk_wait_open and tk_wait_refuse too, takes the running task, and
 * arranges for it to be resumed later. So the caller always suspends next. */

/* Puts the task into a waiting state, and arms the time-out that tk_within gave. False if the wait
 * is over already, by a dismissal or a bad time-out. `call` names it in messages. */
bool tk_wait_open(tk_task_record *task, tk_task_state state, const char *call);

/* Refuses the wait, and returns false, if tk_within was given an invalid time-out. */
bool tk_wait_check_timeout(tk_task_record *task, const char *call);

/* Ends a wait as TK_REFUSED. Report the cause before or after. */
void tk_wait_refuse(tk_task_record *task);

/* Refuses a wait, with the message "CALL in TASK: FAULT". */
void tk_wait_refuse_because(tk_task_record *task, const char *call, const char *fault);

/* Waits in a list, until tk_wake or tk_wake_all. */
void tk_begin_wait_in(tk_task_record *task, tk_list *waiters, tk_task_state state,
                      const char *call);

/* A wait whose outcome is known from the start. It still yields. */
void tk_begin_settled(tk_task_record *task, tk_outcome outcome, const char *call);

void tk_begin_next(tk_task_record *task);
void tk_begin_sleep(tk_task_record *task, tk_duration duration);
void tk_begin_join(tk_task_record *task, tk_task other);
void tk_begin_await(tk_task_record *task, tk_signal signal);
void tk_begin_receive(tk_task_record *task); /* after a true result, call tk_try_receive */

/* For a task with a stack that has opened a TK_STATE_POLL wait. Returns when the condition holds,
 * or when something else has ended the wait. */
void tk_poll_each_step(tk_task_record *task, tk_condition *condition, void *data);

/* After it has been resumed: sets tk_why, and gives the wait's result. */
static inline bool tk_wait_close(tk_self *self) {
#if TK_DEBUG_TOOLS
    if (self->task && tk_has_stack(tk_record_of(self))) {
        ((tk_fiber *)self)->place = NULL; /* its next wait may be in a file that notes none */
    }
#endif
    if (self->dismissal == TK_DISMISSAL_SEEN && self->why != TK_REFUSED) {
        self->why = TK_DISMISSED;
    }
    return self->why == TK_DONE;
}

/* A script's abort code can be TK_WAITERR_ABORTED together with a reason, such as why a walk
 * failed. Being a code, the reason passes through calls, joins and races. Scripts and the host are
 * shown only the plain code. */
#define TK_MAX_ABORT_REASON 15

static inline int32_t tk_code_with_reason(int32_t reason) {
    return reason ? INT32_MIN + (reason & TK_MAX_ABORT_REASON) : TK_WAITERR_ABORTED;
}

static inline int32_t tk_reason_in_code(int32_t code) {
    return code <= INT32_MIN + TK_MAX_ABORT_REASON ? code - INT32_MIN : 0;
}

static inline int32_t tk_plain_code(int32_t code) {
    return tk_reason_in_code(code) ? TK_WAITERR_ABORTED : code;
}

/* A public wait starts with this. If it gives null, the misuse has been reported, whoever is really
 * running has yielded, and the wait returns false. */
TK_COLD void tk_wait_misused(tk_self *self, const char *call);

static inline tk_task_record *tk_waiter(tk_self *self, const char *call) {
    tk_task_record *task = tk_record_of(self);
    if (TK_UNLIKELY(self->world->running->task != self->task || !self->task ||
                    !tk_has_stack(task))) {
        tk_wait_misused(self, call);
        return NULL;
    }
    return task;
}

/* A public wait ends with this. It suspends the task, then closes the wait. */
bool tk_wait_finish(tk_task_record *task);

#endif
