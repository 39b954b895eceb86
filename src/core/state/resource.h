/* Resources: things that a task owns, and that are released when it ends. */
#ifndef TICKLET_CORE_STATE_RESOURCE_H
#define TICKLET_CORE_STATE_RESOURCE_H

#include "core/base/list.h"

typedef struct tk_state_visitor tk_state_visitor;

typedef struct tk_resource tk_resource;

/* What all resources of one kind share. Its address identifies the kind. */
typedef struct tk_resource_kind {
    const char *name;
    /* Runs on the host's stack. The resource has already left its task's list. */
    void (*release)(tk_world *world, tk_resource *resource);
    /* May be null. */
    void (*visit)(const tk_world *world, const tk_resource *resource, tk_state_visitor *out);
} tk_resource_kind;

/* Embedded in the thing that is owned. */
struct tk_resource {
    TK_HASHED_SAVED tk_link link; /* in its task's `resources` */
    TK_HASHED_SAVED const tk_resource_kind *kind;
};

#endif
