/* Resources: things that a task owns, and that are released when it ends. */
#ifndef TICKLET_CORE_STATE_RESOURCE_H
#define TICKLET_CORE_STATE_RESOURCE_H

#include "core/base/list.h"

typedef struct tk_state_visitor tk_state_visitor;

/* Ties something to a task, so that it is released when the task ends. */
typedef struct tk_resource tk_resource;
typedef struct tk_resource_kind {
    const char *name;
    void (*release)(tk_world *world,
                    tk_resource *resource); /* on the host's stack, already untied */
    void (*visit)(const tk_world *world, const tk_resource *resource,
                  tk_state_visitor *out); /* may be null */
} tk_resource_kind;

struct tk_resource {
    TK_HASHED_SAVED tk_link link;
    TK_HASHED_SAVED const tk_resource_kind *kind;
};

#endif
