/* Tasks. A task is a function on its own stack, which can wait at any call depth. */
#ifndef TICKLET_TASK_H
#define TICKLET_TASK_H

#include "duration.h"

/* A task's function. A kill, an abort or a restore runs none of its C++ destructors; for a task
 * that has those, see ticklet.hpp. */
typedef void tk_task_fn(tk_self *self, void *args);

typedef struct tk_task_def {
    tk_task_fn *fn;
    const char *name; /* for messages; not copied, so it must outlast the task */
    const void *args; /* copied into the task, aligned for any type; at most half its stack */
    size_t args_size;
    void *pointer;     /* instead of args: passed to fn without copying */
    tk_task parent;    /* none: the task stands alone, and outlives whoever spawned it */
    int priority;      /* higher runs first; 0 is normal */
    size_t stack_size; /* Default: the world's */

    /* After the task ends, keep its outcome and its slot until one join reads the outcome, or the
     * parent or scene ends. */
    bool joinable;

    bool persistent;        /* outlives its scene */
    uint8_t mailbox_size;   /* in messages. Default: 8 */
    tk_group group;         /* Default: the caller's */
    tk_duration time_limit; /* dismiss the task after this long. Default: no limit */

    /* Instead of fn, in defs that the library fills. */
    const struct tk_stackless_type *private_stackless;
} tk_task_def;

/* Why a task was dismissed. */
typedef enum tk_cause {
    TK_CAUSE_NONE,
    TK_CAUSE_REQUEST, /* tk_dismiss */
    TK_CAUSE_PARENT,  /* its parent ended, or was dismissed while waiting for it */
    TK_CAUSE_TIME_LIMIT,
    TK_CAUSE_RACE_LOST,
    TK_CAUSE_DESTROYED, /* its entity ran out of power */
    TK_CAUSE_LEFT_FIELD /* its entity left the field */
} tk_cause;

TK_BEGIN_DECLS

/* Queues a new task. It never runs inside this call. See typed.h for typed arguments. */
TK_API tk_task tk_spawn(tk_world *world, const tk_task_def *def);

TK_API bool tk_task_alive(const tk_world *world, tk_task task);

/* Asks a task to finish in its own way. Its current wait, or else its next wait, ends at once,
 * though tk_next still resumes at its normal turn. Later waits take their full time, but return
 * false with TK_DISMISSED. A second dismissal does nothing. */
TK_API void tk_dismiss(tk_world *world, tk_task task);

/* Ends a task and its descendants without resuming them, then runs their deferred handlers,
 * youngest child first. If the caller is among them, the call does not return. Called from a
 * deferred handler, it always returns, and the newly killed tasks' handlers run after those already
 * pending. */
TK_API void tk_kill(tk_world *world, tk_task task);

/* Replaces the time limit, counting from now. A zero duration removes the limit. */
TK_API tk_status tk_task_set_time_limit(tk_world *world, tk_task task, tk_duration limit);

/* For a stale handle these give "", none and 0. */
TK_API const char *tk_task_name(const tk_world *world, tk_task task);
TK_API tk_task tk_task_parent(const tk_world *world, tk_task task);
TK_API tk_group tk_task_group(const tk_world *world, tk_task task);

/* The most bytes of stack that the task has used. Zero unless stacks are packed or measured.
 * Without measure_stacks, a reused stack is not wholly cleared until this has been called once, so
 * until then a task may inherit the peak of an earlier task with the same function. */
TK_API size_t tk_task_stack_peak(const tk_world *world, tk_task task);

TK_API tk_world *tk_world_of(tk_self *self);
TK_API tk_task tk_task_of(tk_self *self);

/* The length of one frame on this task's clock. */
TK_API tk_duration tk_dt(tk_self *self);

/* True if the task had begun before a save, and a load has made it start again from the top. It
 * then still has its children and all that it owned. */
TK_API bool tk_restarted(tk_self *self);

TK_API bool tk_dismissed(tk_self *self);
TK_API tk_cause tk_dismissal_cause(tk_self *self);

/* Makes waits normal again, for a death animation. tk_dismissed stays true. */
TK_API void tk_accept_dismissal(tk_self *self);

/* Ends the task as failed. As after a return, its children are dismissed. */
TK_NORETURN TK_API void tk_abort(tk_self *self, int code);

TK_END_DECLS

#endif
