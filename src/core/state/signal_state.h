/* The record of a signal. */
#ifndef TICKLET_CORE_STATE_SIGNAL_STATE_H
#define TICKLET_CORE_STATE_SIGNAL_STATE_H

#include "core/base/pool.h"
#include "resource.h"

typedef struct tk_signal_record {
    TK_HASHED_SAVED tk_record record;
    TK_HASHED_SAVED tk_list waiters;      /* tasks, linked by `wait` */
    TK_HASHED_SAVED tk_resource resource; /* in its owner's list, if it has an owner */
} tk_signal_record;

#endif
