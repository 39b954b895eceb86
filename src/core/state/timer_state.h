/* The records of timers and jobs, which both call a handler when they come due. */
#ifndef TICKLET_CORE_STATE_TIMER_STATE_H
#define TICKLET_CORE_STATE_TIMER_STATE_H

#include "core/base/duration.h"
#include "node.h"
#include "resource.h"

typedef struct tk_job_record {
    tk_node node;
    tk_handler *handler;
    intptr_t data;
} tk_job_record;

/* What only some timers need. Where there is a cache these lie in an array of their own, so that a
 * timer's record is one line. */
typedef struct tk_timer_extra {
    tk_resource resource; /* set if it is TK_TIMER_OWNED */
    uint32_t
        remainder; /* set if it repeats: how far `due` is past the exact time, over period.den */
} tk_timer_extra;

typedef struct tk_timer_record {
    tk_node node;
    tk_period period; /* den is zero for a one-shot */
    tk_handler *handler;
    intptr_t data;
#if TK_BARE_METAL
    tk_timer_extra extra;
#endif
} tk_timer_record;

#endif
