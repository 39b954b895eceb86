/* How tasks end. First they are marked dead, and then they are cleaned up in order. */
#ifndef TICKLET_CORE_TASK_TASK_END_H
#define TICKLET_CORE_TASK_TASK_END_H

#include "task.h"

/* Marks a task and its descendants as killed. No other code runs until tk_clean_up. */
void tk_mark_killed(tk_world *world, tk_task_record *task);

/* Cleans up after every dead task and ending group. Call it on the host's stack. Inside a deferred
 * handler it returns at once, and the call that is under way does the work. */
void tk_clean_up(tk_world *world);

/* Whether C++ timers have ended whose closures tk_clean_up has yet to destroy. */
#if TK_BARE_METAL
#define tk_has_ended_timers(world) false
#else
#define tk_has_ended_timers(world) TK_UNLIKELY((world)->cpp.ended_timers)
#endif

/* tk_clean_up from any stack. */
void tk_clean_up_on_host(tk_world *world);

/* Ends the running task as TK_DONE or TK_ABORTED. It returns only to a stackless one, or as
 * tk_on_host_stack does. */
void tk_task_end(tk_self *self, tk_outcome outcome, int code);

/* The same for a task with a stack, whose function has returned. */
void tk_task_return(tk_self *self);

/* Frees a stackless task's state. If the task is running, tk_stackless_resume does so later. */
void tk_stackless_release(tk_world *world, const tk_stackless_type *stackless, tk_self *self);

/* Frees a joinable task that has ended. */
void tk_task_free(tk_world *world, tk_task_record *task);

static inline tk_outcome tk_outcome_of(const tk_task_record *ended) {
    TK_ASSERT(!tk_is_alive(ended));
    return (tk_outcome)ended->node.outcome;
}

static inline int32_t tk_code_of(const tk_task_record *ended) {
    TK_ASSERT(!tk_is_alive(ended));
    return ended->node.abort_code;
}

#endif
