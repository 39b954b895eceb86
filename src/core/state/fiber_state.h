/* The header at the top of a task's stack. */
#ifndef TICKLET_CORE_STATE_FIBER_STATE_H
#define TICKLET_CORE_STATE_FIBER_STATE_H

#include "port/sanitizer.h"
#include "task_state.h"

typedef struct tk_fiber tk_fiber;

/* The header at the top of a stack. The task's args lie just below it, then its frames. */
struct tk_fiber {
    union {
        tk_self self;
        struct {
            tk_fiber *next;      /* a free stack of the same size */
            tk_fiber *next_size; /* in the first of a size: the first of another */
        } free;
    };
#ifdef TK_PRIVATE_GUESS_NEXT
    void *next_sp; /* tk_next's */
#endif
#if TK_DEBUG_TOOLS
    const char *place; /* of the wait that it is in, from tk_private_note_place, or null */
    const char *call;  /* the name of the last wait that it opened, or null */
#endif
    tk_task_fn *fn;
    void *args;
    const char *name;
    char *base;
    uint32_t span; /* from base to the end of its memory */
    uint32_t asked_size, args_size;
#if TK_SANITIZER_SUPPORT
    void *fake_stack;
#endif
};

#if TK_DEBUG_TOOLS && defined(TK_PRIVATE_SWITCH)
_Static_assert(offsetof(tk_fiber, place) == offsetof(tk_private_self, place), "tk_next writes it");
#endif

#ifdef TK_PRIVATE_GUESS_NEXT
_Static_assert(offsetof(tk_fiber, next_sp) == offsetof(tk_private_self, next_sp), "and this");
#endif

static inline tk_fiber *tk_fiber_of(const tk_task_record *task) {
    return (tk_fiber *)task->self;
}

#endif
