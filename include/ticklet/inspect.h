/* The task tree: what each task waits for, until when, and on which line. */
#ifndef TICKLET_INSPECT_H
#define TICKLET_INSPECT_H

#include "task.h"

typedef enum tk_activity {
    TK_RUNNING,
    TK_READY, /* new or woken, and in the ready queue */
    TK_IN_NEXT,
    TK_IN_SLEEP,
    TK_IN_CONDITION,
    TK_IN_JOIN,
    TK_IN_SIGNAL,
    TK_IN_RECEIVE,
    TK_IN_ALL, /* or in tk_call */
    TK_IN_RACE,
    TK_IN_OTHER, /* a walk, a tween, a hit and so on: see `call` */
    TK_ENDING    /* it has ended, and is being cleaned up */
} tk_activity;

/* Its strings last until the world next changes. */
typedef struct tk_task_info {
    tk_task task, parent;
    tk_group group;
    const char *name;
    tk_task_fn *fn; /* null for a script task */
    int priority;
    size_t stack_size; /* zero for a script task; see also tk_task_stack_peak */
    bool dismissed;
    bool paused; /* its group is paused, or its scene is under another */

    tk_activity activity;
    const char *call; /* the wait, such as "tk_await_hit"; "" if it is in none */
    tk_task joined;   /* in TK_IN_JOIN */
    tk_signal signal; /* in TK_IN_SIGNAL */

    /* Whether a sleep's end or a time-out is booked, and if so when, by tk_group_now. */
    bool timed;
    tk_time until;

    /* Where it waits. Null and zero for C that was compiled without TK_WAIT_LINES. */
    const char *file;
    uint32_t line, column; /* only a script has a column */
} tk_task_info;

/* `depth` is the number of its ancestors. It must not change the world. */
typedef void tk_task_visitor(const tk_task_info *info, uint32_t depth, void *data);

/* Gets one line of text, without a newline. The text lasts for the call. */
typedef void tk_line_writer(const char *line, void *data);

TK_BEGIN_DECLS

/* False, with `info` zeroed, if the handle is stale. */
TK_API bool tk_inspect_task(const tk_world *world, tk_task task, tk_task_info *info);

/* Visits each parent before its children, and those oldest first. Returns how many tasks there are.
 * `visit` may be null. */
TK_API size_t tk_each_task(const tk_world *world, tk_task_visitor *visit, void *data);

/* The tree as text, a line for each task. With no writer, the lines are logged. Call it from the
 * host or on a large stack. */
TK_API void tk_print_tasks(const tk_world *world, tk_line_writer *write, void *data);

TK_END_DECLS

#endif
