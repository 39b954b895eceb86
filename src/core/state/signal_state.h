/* The record of a signal. */
#ifndef TICKLET_CORE_STATE_SIGNAL_STATE_H
#define TICKLET_CORE_STATE_SIGNAL_STATE_H

#include "core/base/pool.h"
#include "resource.h"

typedef struct tk_signal_record {
    tk_record record;
    tk_list waiters;
    tk_resource resource;
} tk_signal_record;

#endif
