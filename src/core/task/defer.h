/* A deferred handler, as the heap holds it. */
#ifndef TICKLET_CORE_TASK_DEFER_H
#define TICKLET_CORE_TASK_DEFER_H

#include "core/state/world_state.h"

/* For tk_defer_copy, the bytes follow at TK_DEFERRAL_SIZE. */
typedef struct tk_deferral {
    TK_HASHED_SAVED tk_resource resource;
    TK_SAVED tk_handler *handler;
    TK_HASHED_SAVED intptr_t data; /* hashed only if it is the number of a routine */
} tk_deferral;

#define TK_DEFERRAL_SIZE tk_round_up(sizeof(tk_deferral), TK_ALIGN)

extern const tk_resource_kind tk_deferral_kind;

#endif
