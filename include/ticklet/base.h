/* Build options, basic types, handles and statuses. */
#ifndef TICKLET_BASE_H
#define TICKLET_BASE_H

#include "private/platform.h"

#define TK_VERSION_MAJOR 1
#define TK_VERSION_MINOR 1
#define TK_VERSION_PATCH 0

/* How many numbered timers each scene has: 1 to 32. The library and the game must agree. */
#ifndef TK_TIMER_COUNT
#define TK_TIMER_COUNT 8
#endif

/* 0 leaves out the profiler hooks, and the name and line of each wait. The library and the game
 * must agree. A game defines TK_WAIT_LINES to see the source lines of its C waits in the task
 * tree. */
#ifndef TK_DEBUG_TOOLS
#define TK_DEBUG_TOOLS (!TK_BARE_METAL)
#endif

/* Turns a feature off in a def, where zero would pick the default. In a field that allows it,
 * TK_OFF means no pool, or no checks. */
#define TK_OFF 0xFFFFFFFFU

/* Everything that runs on one clock. One thread at a time may use a world. */
typedef struct tk_world tk_world;

/* The running task. Only code that holds its own self can wait. */
typedef struct tk_self tk_self;

/* Handles are values: copy and keep them freely. All zero means none. A handle goes stale when its
 * object ends, and a stale handle does nothing, even if another object has reused its slot. */
typedef struct tk_task {
    uint32_t slot, generation;
} tk_task;

typedef struct tk_timer {
    uint32_t slot, generation;
} tk_timer;

typedef struct tk_signal {
    uint32_t slot, generation;
} tk_signal;

typedef struct tk_group {
    uint32_t slot, generation;
} tk_group;

/* True for the handle that a refused call returns. Takes any kind of handle. */
#define TK_IS_NONE(handle) ((handle).generation == 0)

/* True if two handles are the same. Both must be of one kind, and each is evaluated twice. */
#define TK_IS_SAME(a, b)                                                                           \
    ((void)sizeof(1 ? (a) : (b)), (a).generation == (b).generation && (a).slot == (b).slot)

/* A refused call changes nothing. It calls the world's on_error with one of these and a message,
 * then returns the status, a none handle, null or false. */
typedef enum tk_status {
    TK_OK,
    TK_ERR_ARGUMENT,  /* a bad value */
    TK_ERR_CAPACITY,  /* a full pool; the message names the def field to raise */
    TK_ERR_STATE,     /* not allowed now, such as tk_step inside a step */
    TK_ERR_RUNAWAY,   /* work kept making more work in one jiffy */
    TK_ERR_FORMAT,    /* a damaged or foreign snapshot, save, replay or bytecode */
    TK_ERR_SCRIPT,    /* a run-time error in a script */
    TK_ERR_DESYNC,    /* a frame came out differently in a replay or a sync test */
    TK_ERR_FILE,      /* the system could not read or write a file */
    TK_ERR_EXCEPTION, /* a C++ exception left a task or a handler */
    TK_ERR_NETWORK    /* a match has lost its host, or has no place for this machine */
} tk_status;

/* The callback of a job, a timer, a scene or a deferred clean-up. It runs to completion on the
 * host's stack. */
typedef void tk_handler(tk_world *world, intptr_t data);

TK_BEGIN_DECLS

/* Returns the status as text, such as "TK_ERR_CAPACITY". Never null. */
TK_API const char *tk_status_name(tk_status status);

TK_END_DECLS

#endif
