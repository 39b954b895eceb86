/* The record of a task, and its self. Their sizes are budgets, which are asserted below. */
#ifndef TICKLET_CORE_STATE_TASK_STATE_H
#define TICKLET_CORE_STATE_TASK_STATE_H

#include "node.h"
#include "resource.h"

typedef struct tk_stackless_type tk_stackless_type;

typedef enum tk_task_state {
    TK_STATE_ACTIVE, /* ready, running or in tk_next */
    TK_STATE_SLEEP,
    TK_STATE_STALL, /* in a sleep that its time-out will cut short */
    TK_STATE_POLL,  /* tests a condition once a step */
    TK_STATE_JOIN,
    TK_STATE_SIGNAL,
    TK_STATE_MAIL,
    TK_STATE_LAYER, /* in a list of waiters that a layer keeps */
    TK_STATE_ALL,
    TK_STATE_RACE,
    TK_STATE_RACE_DISMISSING,
    TK_STATE_DYING, /* ended, but not yet cleaned up */
    TK_STATE_ENDED  /* joinable, and not yet joined */
} tk_task_state;

/* The count of spawns before a task, which orders tasks of one priority. 32 bits serve a small
 * port, since a console cannot spawn 2^32 tasks in a month. */
#if TK_SMALL
typedef uint32_t tk_age;
#else
typedef uint64_t tk_age;
#endif

typedef struct tk_task_record {
    TK_HASHED_SAVED tk_node node;
    TK_HASHED_SAVED tk_link wait;      /* among waiters; in the run list, `next` caches its index */
    TK_HASHED_SAVED tk_link family;    /* among its parent's children, oldest first */
    TK_HASHED_SAVED tk_list children;  /* linked by `family` */
    TK_HASHED_SAVED tk_list joiners;   /* tasks in tk_join on this one, linked by `wait` */
    TK_HASHED_SAVED tk_list resources; /* released from the back, where the deferred handlers are */
    TK_HASHED_SAVED tk_age age;
    union {
        TK_DERIVED void *sp; /* while it is in the run list, its slot holds this instead */
        TK_DERIVED const tk_stackless_type *stackless;
    };
    TK_HASHED_SAVED tk_self *self; /* null once it is TK_STATE_ENDED */
} tk_task_record;

typedef enum tk_dismissal {
    TK_DISMISSAL_NONE,
    TK_DISMISSAL_PENDING, /* it has yet to cut a wait short */
    TK_DISMISSAL_SEEN,    /* it has cut a wait short, and later waits return false */
    TK_DISMISSAL_ACCEPTED /* after tk_accept_dismissal, waits give their usual results */
} tk_dismissal;

/* Reasons for a wait to leave its fast path. */
enum tk_alert { TK_ALERT_DISMISSAL = 1 << 0, TK_ALERT_TIMEOUT = 1 << 1 };

/* At the top of a task's stack, or in the heap before a stackless task's state. */
struct tk_self {
    TK_DERIVED tk_world *world;
    TK_DERIVED const tk_ref *canary;   /* see tk_private_self */
    TK_SAVED uint8_t alert;            /* bits of tk_alert */
    TK_HASHED_SAVED uint8_t why;       /* the tk_outcome of its last wait */
    TK_HASHED_SAVED uint8_t dismissal; /* a tk_dismissal */
    TK_SAVED uint8_t mailbox_size;
    TK_DERIVED tk_ref task; /* its record; zero once a stackless task has ended */
    union {
        TK_TRANSIENT tk_duration timeout; /* from tk_within to the wait */
        TK_SAVED intptr_t value;          /* from whatever ended the wait */
        struct {
            TK_HASHED_SAVED int32_t code;    /* the abort code, if `why` is TK_ABORTED */
            TK_HASHED_SAVED uint32_t winner; /* the index of the member that decided a wait group */
        };
    };
    union {
        struct {
            /* remainder, remainder_den: the tk_carry of its last timed wait */
            TK_HASHED_SAVED uint32_t remainder;
            TK_HASHED_SAVED uint32_t remainder_den;
        };
        TK_HASHED_SAVED uint32_t members; /* still alive, in tk_all or tk_race */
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
    /* The size of its state, in place of the def's args_size. Zero after a refusal. May be null. */
    size_t (*measure)(const tk_world *world, const void *pointer, size_t args_size);
    /* Called inside the spawn, so it must end no task. May be null. */
    void (*start)(tk_self *self, void *state);
    /* Called when it has ended as a member of a wait group, before its parent's deferred handlers
     * run. May be null. */
    void (*cancel)(tk_world *world, void *state);
    void (*release)(tk_world *world, void *state); /* after its deferred handlers; may be null */
    /* May be null. */
    void (*visit)(const tk_world *world, const void *state, tk_state_visitor *out);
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

static inline bool tk_is_alive(const tk_task_record *task) {
    return task->node.state < TK_STATE_DYING;
}

static inline bool tk_in_wait_group(const tk_task_record *task) {
    return task->node.state >= TK_STATE_ALL && task->node.state <= TK_STATE_RACE_DISMISSING;
}

static inline bool tk_has_stack(const tk_task_record *task) {
    return !(task->node.flags & TK_TASK_STACKLESS);
}

/* A stackless task's state lies after its self. The 68000 family aligns nothing to more than two
 * bytes, but scripts count the distance between frames in words of four. */
#define TK_STACKLESS_STATE_OFFSET                                                                  \
    tk_round_up(sizeof(tk_self), _Alignof(int64_t) < 4 ? 4 : _Alignof(int64_t))

static inline void *tk_stackless_state(tk_self *self) {
    return (char *)self + TK_STACKLESS_STATE_OFFSET;
}

/* True once a running stackless task has ended, by its own call or another's. Its state stays
 * valid until its resume returns, which it must now do. */
static inline bool tk_stackless_stopped(const tk_self *self) {
    return self->task == 0;
}

#endif
