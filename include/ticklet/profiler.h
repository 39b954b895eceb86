/* Hooks that tell a host's profiler what a world runs. */
#ifndef TICKLET_PROFILER_H
#define TICKLET_PROFILER_H

#include "wait.h"

#define TK_MAX_PROFILERS 4 /* on one world */

/* Each BEGIN has its END, and the pairs nest. Ignore kinds that you do not know. */
typedef enum tk_profile_kind {
    TK_PROFILE_STEP_BEGIN,
    TK_PROFILE_STEP_END,
    TK_PROFILE_RUN_BEGIN, /* a task runs, up to its next wait or its end */
    TK_PROFILE_RUN_END,
    TK_PROFILE_TIMER_BEGIN, /* a timer's handler */
    TK_PROFILE_TIMER_END,
    TK_PROFILE_JOB_BEGIN,
    TK_PROFILE_JOB_END,
    TK_PROFILE_TASK_ENDED, /* before its deferred handlers; tk_task_get still knows it */
    TK_PROFILE_SIGNAL,     /* before its waiters wake */
    TK_PROFILE_SCENE,      /* another scene is on top, and its handlers have yet to run */
    TK_PROFILE_RESTORED,
    TK_PROFILE_DESTROYED /* the world's last event */
} tk_profile_kind;

/* Fields that do not apply are zero. */
typedef struct tk_profile_event {
    tk_profile_kind kind;
    tk_task task; /* the task that runs, has ended or emits the signal */

    /* The task's name at RUN_BEGIN and TASK_ENDED, or the scene's name. Valid only during the
     * call. */
    const char *name;

    tk_timer timer;
    tk_signal signal;
    tk_handler *handler; /* the timer's or the job's */
    intptr_t value;      /* the handler's data, or the signal's value */
    tk_outcome outcome;  /* at TASK_ENDED */
    size_t stack_peak;   /* at TASK_ENDED; see tk_task_stack_peak */
} tk_profile_event;

/* Receives each event. It runs on the host's stack, and must not change the world. */
typedef void tk_profiler(const tk_world *world, const tk_profile_event *event, void *user);

TK_BEGIN_DECLS

/* These add and remove a profiler. Profilers slow a world down, but do not change what it does.
 * They are not in snapshots. Neither call is allowed inside a step or a handler, and adding is
 * refused where TK_DEBUG_TOOLS is 0. */
TK_API tk_status tk_profiler_add(tk_world *world, tk_profiler *profiler, void *user);
TK_API tk_status tk_profiler_remove(tk_world *world, tk_profiler *profiler, void *user);

TK_END_DECLS

#endif
