/* Waits. Each one yields, and returns true if it got what it waited for. */
#ifndef TICKLET_WAIT_H
#define TICKLET_WAIT_H

#include "task.h"

typedef enum tk_outcome {
    TK_DONE,
    TK_DISMISSED,
    TK_TIMED_OUT,
    TK_ABORTED, /* what it waited for aborted; see tk_abort_code */
    TK_KILLED,  /* what it waited for was killed */
    TK_GONE,    /* what it waited for no longer exists */
    TK_REFUSED  /* a bad argument or a full pool; nothing was started */
} tk_outcome;

/* The test for tk_wait_until. It runs on the waiting task's stack. */
typedef bool tk_condition(tk_world *world, void *data);

TK_BEGIN_DECLS

/* How the last wait ended. */
TK_API tk_outcome tk_why(tk_self *self);

/* The code after TK_ABORTED, otherwise 0. */
TK_API int tk_abort_code(tk_self *self);

/* Returns the outcome as text, such as "TK_TIMED_OUT". Never null. */
TK_API const char *tk_outcome_name(tk_outcome outcome);

/* Gives the next wait, of any kind, a time-out, and returns self:
 *     if (!tk_await(tk_within(self, TK_SEC(2)), bell, NULL)) ...
 * With a zero time-out, the wait gives up once what is already queued has run. tk_next keeps its
 * normal turn, and drops the time-out. */
TK_API tk_self *tk_within(tk_self *self, tk_duration timeout);

/* Waits for the next step, so the host draws once between the call and its return. Tasks resume by
 * priority, then by age. */
TK_API bool tk_next(tk_self *self);

/* Waits for the duration, at no cost until the task is due. With zero, the task goes to the back of
 * the ready queue, and resumes in the same jiffy. A task's timed waits add up exactly: each
 * carries its fraction of a jiffy into the next sleep, time-out, tween, path, animation or line. */
TK_API bool tk_wait(tk_self *self, tk_duration duration);

/* Waits until the condition is true. Tests it now, and then once in each step. A signal costs
 * less. */
TK_API bool tk_wait_until(tk_self *self, tk_condition *condition, void *data);

/* Waits for a task to end, and returns true if that task's function returned. A task that has
 * already ended gives TK_GONE, unless it is joinable. */
TK_API bool tk_join(tk_self *self, tk_task task);

/* The calls below run their defs as child tasks. They never return while a child is alive, so the
 * children may point at the caller's locals. If the caller is dismissed, so are the children. A
 * time-out ends the children as if they had lost a race. */

/* Runs one task to its end, and reports that task's outcome. */
TK_API bool tk_call(tk_self *self, const tk_task_def *def);

/* Runs all the tasks, and returns true when all have returned. If one aborts or is killed, it kills
 * the rest and reports that outcome. */
TK_API bool tk_all(tk_self *self, const tk_task_def *defs, size_t count);

/* Runs the tasks until one ends, reports its outcome, and kills the rest before any runs again.
 * `winner` gets that task's index, or `count` if there was no winner, and may be null. */
TK_API bool tk_race(tk_self *self, const tk_task_def *defs, size_t count, size_t *winner);

/* Like tk_race, but dismisses the losers and waits for them to end. */
TK_API bool tk_race_dismissing(tk_self *self, const tk_task_def *defs, size_t count,
                               size_t *winner);

TK_END_DECLS

#include "private/next.h"

#endif
