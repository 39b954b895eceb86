/* How the layers above the core (stage, entity, VM) plug into a world. */
#ifndef TICKLET_CORE_STATE_LAYER_H
#define TICKLET_CORE_STATE_LAYER_H

#include "group_state.h"
#include "resource.h"

typedef struct tk_validator tk_validator;

/* A layer's hooks. It installs them when it is first used, so a program links only the layers that
 * it calls. Any hook may be null. */
typedef struct tk_layer {
    /* These run on the host's stack. */
    void (*step)(tk_world *world);  /* at each settling: by default, after the tasks in tk_next */
    void (*show)(tk_world *world);  /* at each step's end, if the world settles on a period */
    void (*sweep)(tk_world *world); /* ends the layer's objects in groups that are ending */
    void (*end)(tk_world *world);   /* last of all, when the world is destroyed */
    void (*visit)(const tk_world *world, tk_state_visitor *out);

    /* These run on any stack. */
    void (*free_task_slots)(tk_world *world, size_t count); /* tries to leave `count` slots free */
    void (*groups_changed)(tk_world *world); /* after groups have stopped or started */
    /* If a scene's `enter` is the layer's and spawns a task, the heap that it needs. Else zero. */
    size_t (*heap_for_scene)(const tk_world *world, const tk_scene_def *def);
    /* before a group stops, starts or changes speed; for the entity layer only */
    void (*clock_changing)(tk_world *world, const tk_group_record *group);
#ifdef TK_CHECKED
    void (*validate)(tk_validator *check); /* required; see debug/validate.h */
#endif
} tk_layer;

/* The last line of a tk_layer's initializer. */
#ifdef TK_CHECKED
#define TK_VALIDATE_WITH(function) .validate = (function)
#else
#define TK_VALIDATE_WITH(function)
#endif

/* In the order in which they step. */
typedef enum tk_layer_id {
    TK_LAYER_STAGE,
    TK_LAYER_ENTITY,
    TK_LAYER_VM,
    TK_LAYER_COUNT
} tk_layer_id;

/* The part of a layer that rewinds. */
typedef struct tk_layer_slot {
    TK_DERIVED const tk_layer *hooks; /* null until the layer is first used */
    TK_HASHED_SAVED void *state;      /* in the heap */
} tk_layer_slot;

/* The part of a layer that a restore or a load leaves alone. Each layer gives it its own meaning:
 * the stage keeps the speech listener here, and the entity layer its scratch memory. */
typedef struct tk_layer_host_slot {
    void (*callback)(void); /* the layer casts it back to its real type */
    void *data;
} tk_layer_host_slot;

#endif
