/* The task tree: what each task waits for, until when, and on which line. */
#ifndef TICKLET_INSPECT_H
#define TICKLET_INSPECT_H

#include "task.h"

typedef enum tk_activity {
    TK_ACTIVITY_RUNNING,
    TK_ACTIVITY_READY, /* new or woken, and in the ready queue */
    TK_ACTIVITY_NEXT,  /* this value through TK_ACTIVITY_OTHER name the wait that the task is in */
    TK_ACTIVITY_SLEEP,
    TK_ACTIVITY_CONDITION,
    TK_ACTIVITY_JOIN,
    TK_ACTIVITY_SIGNAL,
    TK_ACTIVITY_RECEIVE,
    TK_ACTIVITY_ALL, /* in tk_all or tk_call */
    TK_ACTIVITY_RACE,
    TK_ACTIVITY_OTHER, /* a walk, a tween, a hit and so on: see `call` */
    TK_ACTIVITY_ENDING /* it has ended, and is being cleaned up */
} tk_activity;

/* A description of one task. Its strings last until the world next changes. */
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
    tk_task joined;   /* in TK_ACTIVITY_JOIN */
    tk_signal signal; /* in TK_ACTIVITY_SIGNAL */

    /* `timed` is true if the task is sleeping or its wait has a time-out. `until` is then the time
     * at which that ends, by tk_group_now. */
    bool timed;
    tk_time until;

    /* Where it waits. Null and zero for C that was compiled without TK_WAIT_LINES. */
    const char *file;
    uint32_t line, column; /* only a script has a column */
} tk_task_info;

/* Called for each task. `depth` is the number of the task's ancestors. The visitor must not change
 * the world. */
typedef void tk_task_visitor(const tk_task_info *info, uint32_t depth, void *user);

/* Gets one line of text, without a newline. The text lasts for the call. */
typedef void tk_line_writer(const char *line, void *user);

TK_BEGIN_DECLS

/* Describes a task. For a stale handle every field is zero, so `task` is none, and `name` and
 * `call` are "". */
TK_API tk_task_info tk_task_get(const tk_world *world, tk_task task);

/* Visits each parent before its children, and the children oldest first. Returns how many tasks
 * there are. `visit` may be null. */
TK_API size_t tk_tasks_visit(const tk_world *world, tk_task_visitor *visit, void *user);

/* Prints the task tree, a line for each task. With no writer, the lines are logged. Call it from
 * the host or on a large stack. */
TK_API void tk_tasks_print(const tk_world *world, tk_line_writer *write, void *user);

/* True if no task, timer or job will run again unless the host or an entity wakes one. */
TK_API bool tk_world_at_rest(const tk_world *world);

TK_END_DECLS

#endif
