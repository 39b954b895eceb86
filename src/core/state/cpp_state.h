/* What a world keeps for C++: the closures that it owns, and the task that is unwinding. Bare metal
 * has none of it. */
#ifndef TICKLET_CORE_STATE_CPP_STATE_H
#define TICKLET_CORE_STATE_CPP_STATE_H

#include <ticklet/private/closure.h>

#include "task_state.h"

#if !TK_BARE_METAL
/* A heap block. The callable follows, unless it lies with its task's args. */
typedef struct tk_closure {
    /* among its task's resources; a timer's is only ever in the world's `ended_timers` */
    TK_TRANSIENT tk_resource resource;
    TK_TRANSIENT tk_link pin; /* in the world's `pinned` */
    TK_TRANSIENT const tk_private_closure_type *type;
    TK_TRANSIENT const char *role; /* "task", "timer" or "defer" */
    TK_TRANSIENT const char *name;
    TK_TRANSIENT tk_task_record *task; /* if it is a task's function */
    TK_TRANSIENT int shields;
    TK_TRANSIENT bool finished; /* its task has no frames left; or its timer ended in its call */
} tk_closure;

/* The words that a tk_private_thread_state points to. */
typedef struct tk_exceptions {
    void *caught;
    int uncaught;
    void *context;
} tk_exceptions;

/* None of it rewinds. While the world is idle only `pinned` can hold a closure, and that forbids a
 * snapshot. */
typedef struct tk_cpp_state {
    const tk_private_runtime *runtime; /* null until C++ with exceptions has used the world */
    tk_closure *unwinding;             /* of the ended task whose stack is in use, or null */
    uint32_t waits_left;               /* for that task, before it is abandoned */
    tk_list pinned;                    /* closures that a restore would corrupt */
    uint32_t pinned_ends;              /* counts those that have been destroyed */
    tk_list ended_timers;              /* closures for tk_clean_up to destroy */
    void (*destroy_ended_timer)(tk_world *world);
    tk_exceptions none; /* what the world's `thread` points to when it is not in use */
    char exception[TK_PRIVATE_EXCEPTION_TEXT_SIZE]; /* the last one that the runtime's guard caught
                                                     */
} tk_cpp_state;
#endif

#endif
