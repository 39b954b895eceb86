/* The records that a world is made of. Their sizes are budgets: see the assertions at the end. */
#ifndef TICKLET_CORE_STATE_RECORDS_H
#define TICKLET_CORE_STATE_RECORDS_H

#include "core/base/pool.h"

typedef struct tk_state_visitor tk_state_visitor;
typedef struct tk_stackless_type tk_stackless_type;

typedef enum tk_node_kind {
    TK_NODE_TASK,
    TK_NODE_TIMER,
    TK_NODE_JOB,
    TK_NODE_LIMIT,
    TK_NODE_ALARM
} tk_node_kind;

enum tk_node_flag {
    TK_NODE_QUEUED = 1 << 0, /* in the ready queue, or held back from it by a paused group */

    TK_TASK_IN_RUN_LIST = 1 << 1, /* has a place in the turn array */
    TK_TASK_JOINABLE = 1 << 2,
    TK_TASK_MEMBER = 1 << 3, /* of its parent's tk_all or tk_race */
    TK_TASK_STACKLESS = 1 << 4,

    TK_TIMER_PAUSED = 1 << 1,
    TK_TIMER_BATCHED = 1 << 2,     /* once_per_step */
    TK_TIMER_BATCH_READY = 1 << 3, /* batched, and the frame's last jiffy has passed */
    TK_TIMER_CATCHING_UP = 1 << 4, /* due again in the jiffy in which it fired */
    TK_TIMER_OWNED = 1 << 5,

    TK_ALARM_ENDLESS = 1 << 1 /* it only keeps an entity going round, so the world can be at rest */
};

/* Something that can fall due and then run. Its link is in a wheel, the ready queue or nothing. */
typedef struct tk_node {
    tk_record record;
    tk_time due; /* on its group's clock */
    union {
        uint32_t order;    /* in a wheel: the world's count of armings when it was armed */
        tk_ref next_level; /* first of its priority in the ready queue: first of the next */
    };
    int32_t priority;
    tk_ref group;
    uint8_t kind, flags;
    uint8_t state; /* of a task */
    union {
        uint8_t cause;  /* of a task's dismissal */
        uint8_t number; /* of a numbered timer, plus one */
    };
} tk_node;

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
    tk_link link;
    const tk_resource_kind *kind;
};

/* A duration of whole + part / den jiffies, ready to be added up without dividing. */
typedef struct tk_period {
    uint32_t whole, part, den;
} tk_period;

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
    tk_node node;     /* while paused, `due` is the time left */
    tk_period period; /* den is zero for a one-shot */
    tk_handler *handler;
    intptr_t data;
#if TK_BARE_METAL
    tk_timer_extra extra;
#endif
} tk_timer_record;

typedef struct tk_signal_record {
    tk_record record;
    tk_list waiters;
    tk_resource resource;
} tk_signal_record;

#define TK_WHEEL_BITS (TK_BARE_METAL ? 4 : 6)
#define TK_WHEEL_SLOTS (1U << TK_WHEEL_BITS)
#define TK_WHEEL_LEVELS ((32 + TK_WHEEL_BITS - 1) / TK_WHEEL_BITS)
#define TK_NO_SCENE 0xFF

typedef struct tk_group_record {
    tk_record record; /* in the world's ring of groups, oldest first */
    tk_time now;
    tk_duration dt;
    uint16_t speed_whole, speed_part, speed_den, phase;
    uint16_t extra_ticks; /* still to run in this jiffy, above normal speed */
    uint8_t scene;        /* its depth, or TK_NO_SCENE */
    bool paused;
    bool running;  /* neither paused nor under a pushed scene */
    bool built_in; /* a scene's own, or the persistent one */
    bool ending;
    tk_list held;         /* nodes that became ready while it was not running */
    tk_list held_runners; /* tasks in tk_next, likewise */
    tk_ref next_due;      /* chains the groups that have something due in one jiffy */
    tk_list wheel[TK_WHEEL_LEVELS * TK_WHEEL_SLOTS];
} tk_group_record;

typedef struct tk_scene_record {
    tk_scene_def def;
    tk_ref group;
    tk_ref numbered[TK_TIMER_COUNT];
} tk_scene_record;

typedef enum tk_task_state {
    TK_STATE_ACTIVE, /* ready, running or in tk_next */
    TK_STATE_SLEEP,
    TK_STATE_STALL, /* in a sleep that its time-out will cut short */
    TK_STATE_POLL,
    TK_STATE_JOIN,
    TK_STATE_SIGNAL,
    TK_STATE_MAIL,
    TK_STATE_LAYER, /* in a ring of waiters that a layer keeps */
    TK_STATE_ALL,
    TK_STATE_RACE,
    TK_STATE_RACE_DISMISSING,
    TK_STATE_DYING, /* ended, with clean-up still owed */
    TK_STATE_ENDED  /* joinable, and not yet joined */
} tk_task_state;

/* Spawns so far. A console cannot spawn 2^32 tasks in a month. */
#if TK_SMALL
typedef uint32_t tk_age;
#else
typedef uint64_t tk_age;
#endif

typedef struct tk_task_record {
    tk_node node;   /* once ended, `due` is the abort code and `order` the outcome */
    tk_link wait;   /* among waiters; while seated, `next` is its last known place */
    tk_link family; /* among its parent's children, oldest first */
    tk_list children, joiners;
    tk_list resources; /* released from the back, where the deferred handlers are */
    tk_age age;
    union {
        void *sp; /* unless seated, when its turn holds it */
        const tk_stackless_type *stackless;
    };
    tk_self *self;
} tk_task_record;

typedef enum tk_dismissal {
    TK_DISMISSAL_NONE,
    TK_DISMISSAL_PENDING, /* it has yet to cut a wait short */
    TK_DISMISSAL_SEEN,
    TK_DISMISSAL_ACCEPTED
} tk_dismissal;

enum tk_alert { TK_ALERT_DISMISSAL = 1 << 0, TK_ALERT_TIMEOUT = 1 << 1 };

/* At the top of a task's stack, or in the heap before a stackless task's state. */
struct tk_self {
    tk_world *world;
    const tk_ref *canary;
    uint8_t alert, why, dismissal, mailbox_size;
    tk_ref task;
    union {
        tk_duration timeout; /* from tk_within to the wait */
        intptr_t value;      /* from a waker */
        struct {
            int32_t code;
            uint32_t winner;
        };
    };
    union {
        struct {
            uint32_t remainder, remainder_den; /* how far the last sleep was rounded up */
        };
        uint32_t members; /* still alive, in tk_all or tk_race */
    };
};

/* The state of a stackless task is a copy of its def's args, or else args_size zeroes. It runs on
 * the host's stack. During `start`, self->value is the def's pointer. */
struct tk_stackless_type {
    /* Runs it until it has begun a wait (true) or returned (false). After a wait it reads the
     * result with tk_wait_close. Any call that can kill a task may kill this one: see
     * tk_stackless_stopped. */
    bool (*resume)(tk_self *self, void *state);
    const char *(*name)(const tk_world *world, const void *state);
    void (*start)(tk_self *self,
                  void *state); /* inside the spawn, so it ends no task; may be null */
    /* When it has ended as a member, before its parent's deferred handlers; may be null. */
    void (*cancel)(tk_world *world, void *state);
    void (*release)(tk_world *world, void *state); /* after its deferred handlers; may be null */
    void (*visit)(const tk_world *world, const void *state,
                  tk_state_visitor *out); /* may be null */
#if TK_DEBUG_TOOLS
    /* Sets the place at which it waits. May be null. */
    void (*locate)(const tk_world *world, const void *state, tk_task_info *info);
#endif
};

typedef tk_private_run_slot tk_run_slot;

_Static_assert(sizeof(tk_task_record) + sizeof(tk_run_slot) <= (TK_SMALL ? 64 : 128),
               "a task's cost beside its stack");
#ifdef TK_PRIVATE_SWITCH
_Static_assert(offsetof(tk_self, world) == offsetof(tk_private_self, running) &&
                   offsetof(tk_self, canary) == offsetof(tk_private_self, canary) &&
                   offsetof(tk_self, alert) == offsetof(tk_private_self, alert),
               "the inline tk_next reads these");
#endif

#endif
