/* How the layers above the core (stage, entity, VM) plug into a world. */
#ifndef TICKLET_CORE_STATE_LAYER_H
#define TICKLET_CORE_STATE_LAYER_H

#include "resource.h"

/* A layer plugs itself in when it is first used, so a program links only the layers it calls.
 * Any hook may be null. All run on the host's stack. */
typedef struct tk_layer {
    void (*step)(tk_world *world);  /* after the tasks' turns */
    void (*sweep)(tk_world *world); /* ends what it has in groups that are ending */
    void (*visit)(const tk_world *world, tk_state_visitor *out);
    /* The VM's alone, and called on any stack: frees slots until there are this many, if it can. */
    void (*free_task_slots)(tk_world *world, size_t count);
    /* The stage's alone, and called on any stack, after groups have stopped or started. */
    void (*groups_changed)(tk_world *world);
} tk_layer;

/* In the order in which they step. */
typedef enum tk_layer_id {
    TK_LAYER_STAGE,
    TK_LAYER_ENTITY,
    TK_LAYER_VM,
    TK_LAYER_COUNT
} tk_layer_id;

typedef struct tk_layer_slot {
    const tk_layer *hooks;
    void *state; /* in the heap */
} tk_layer_slot;

#endif
