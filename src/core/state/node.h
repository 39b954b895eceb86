/* The node: the part of a task, timer, job or alarm that the scheduler works with. */
#ifndef TICKLET_CORE_STATE_NODE_H
#define TICKLET_CORE_STATE_NODE_H

#include "core/base/pool.h"

typedef enum tk_node_kind {
    TK_NODE_TASK,
    TK_NODE_TIMER,
    TK_NODE_JOB,
    TK_NODE_LIMIT,
    TK_NODE_ALARM
} tk_node_kind;

enum tk_node_flag {
    TK_NODE_QUEUED = 1 << 0, /* in the ready queue, or held back from it by a paused group */

    TK_TASK_IN_RUN_LIST = 1 << 1, /* has a slot in the run list */
    TK_TASK_JOINABLE = 1 << 2,    /* keeps its record after it ends, until it is joined */
    TK_TASK_MEMBER = 1 << 3,      /* of its parent's tk_all or tk_race */
    TK_TASK_STACKLESS = 1 << 4,
    TK_TASK_STARTED = 1 << 6,   /* a C task whose function has been entered */
    TK_TASK_RESTARTED = 1 << 7, /* a load has made it start again */

    TK_TIMER_PAUSED = 1 << 1,
    TK_TIMER_BATCHED = 1 << 2,     /* once_per_step */
    TK_TIMER_BATCH_READY = 1 << 3, /* batched, and the frame's last jiffy has passed */
    TK_TIMER_CATCHING_UP = 1 << 4, /* due again in the same jiffy, and not counted as a run */
    TK_TIMER_OWNED = 1 << 5,       /* is a resource of a task */
    TK_TIMER_CLOSURE = 1 << 6,     /* its data is a C++ callable, which ends with it */

    TK_ALARM_ENDLESS = 1 << 1 /* repeats for ever, so tk_world_at_rest ignores it */
};

/* Something that can fall due and then run. Its link is in at most one list: usually a wheel's slot
 * or the ready queue. In that queue, only the first node of each priority keeps next_level up to
 * date. */
typedef struct tk_node {
    TK_HASHED_SAVED tk_record record;
    union {
        TK_HASHED_SAVED tk_time due;        /* on its group's clock */
        TK_HASHED_SAVED uint32_t time_left; /* of a paused timer */
        TK_HASHED_SAVED int32_t abort_code; /* of a task that has ended */
    };
    union {
        /* in a wheel: the world's count of armings when it was armed */
        TK_HASHED_SAVED uint32_t order;
        TK_HASHED_SAVED uint32_t outcome; /* of a task that has ended: a tk_outcome */
        /* in the ready queue: the first node of the next lower priority */
        TK_DERIVED tk_ref next_level;
    };
    TK_HASHED_SAVED int32_t priority;
    TK_HASHED_SAVED tk_ref group;
    TK_HASHED uint8_t kind;        /* a tk_node_kind */
    TK_HASHED_SAVED uint8_t flags; /* of tk_node_flag; most bits depend on the kind */
    TK_HASHED_SAVED uint8_t state; /* of a task: a tk_task_state */
    union {
        TK_HASHED_SAVED uint8_t cause;  /* of a task's dismissal */
        TK_HASHED_SAVED uint8_t number; /* of a numbered timer, plus one */
    };
} tk_node;

static inline tk_node *tk_node_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_node, record.link);
}

static inline void tk_clear_flags(tk_node *node, unsigned flags) {
    node->flags = (uint8_t)(node->flags & ~flags);
}

/* Fills in the node of a record that was just taken, and keeps its generation. */
static inline void tk_node_init(tk_node *node, tk_node_kind kind, tk_ref group, int priority) {
    *node = (tk_node){.record.generation = node->record.generation,
                      .priority = priority,
                      .group = group,
                      .kind = (uint8_t)kind};
}

#endif
