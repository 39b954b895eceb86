/* The kinds of resource that the core makes, apart from deferred handlers. Saves tell them
 * apart. */
#ifndef TICKLET_CORE_TASK_TASK_RESOURCES_H
#define TICKLET_CORE_TASK_TASK_RESOURCES_H

#include "task.h"
#include "time_limit.h"

struct tk_time_limit {
    TK_HASHED_SAVED tk_node node;
    TK_HASHED_SAVED tk_resource resource;
};

/* It has room for its task's mailbox_size. */
typedef struct tk_mailbox {
    TK_HASHED_SAVED tk_resource resource;
    TK_DERIVED uint8_t oldest; /* an index: `messages` is a circular buffer */
    TK_HASHED_SAVED uint8_t count;
    TK_SAVED intptr_t messages[];
} tk_mailbox;

extern const tk_resource_kind tk_owned_timer_kind, tk_owned_signal_kind, tk_limit_kind,
    tk_mailbox_kind;

#endif
