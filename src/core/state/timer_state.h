/* The records of timers and jobs, which both call a handler when they come due. */
#ifndef TICKLET_CORE_STATE_TIMER_STATE_H
#define TICKLET_CORE_STATE_TIMER_STATE_H

#include "core/base/duration.h"
#include "node.h"
#include "resource.h"

typedef struct tk_job_record {
    TK_HASHED_SAVED tk_node node;
    TK_SAVED tk_handler *handler;
    TK_HASHED_SAVED intptr_t data; /* hashed only if it is the number of a routine */
} tk_job_record;

/* What only some timers need. On hosted ports these lie in a separate array, so that a timer's
 * record fits in one cache line. */
typedef struct tk_timer_extra {
    TK_HASHED_SAVED tk_resource resource; /* set if it is TK_TIMER_OWNED */
    /* set if it repeats: how far `due` is past the exact time, over period.den */
    TK_HASHED_SAVED uint32_t remainder;
} tk_timer_extra;

typedef struct tk_timer_record {
    TK_HASHED_SAVED tk_node node;
    TK_HASHED_SAVED tk_period period; /* den is zero for a one-shot */
    TK_SAVED tk_handler *handler;
    TK_HASHED_SAVED intptr_t data; /* hashed only if it is the number of a routine */
#if TK_BARE_METAL
    TK_HASHED_SAVED tk_timer_extra extra;
#endif
} tk_timer_record;

#endif
