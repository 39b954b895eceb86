/* The header at the top of a task's stack. */
#ifndef TICKLET_CORE_STATE_FIBER_STATE_H
#define TICKLET_CORE_STATE_FIBER_STATE_H

#include "port/sanitizer.h"
#include "task_state.h"

typedef struct tk_fiber tk_fiber;

/* The header at the top of a stack. The task's args lie just below it, then its frames. */
struct tk_fiber {
    union {
        TK_HASHED_SAVED tk_self self;
        struct {
            TK_DERIVED tk_fiber *next;      /* the next free stack of the same size */
            TK_DERIVED tk_fiber *next_size; /* in each size's first stack: the next size's first */
        } free;
    };
#ifdef TK_PRIVATE_GUESS_NEXT
    TK_DERIVED void *next_sp; /* tk_next's guess of the next stack; see tk_private_self */
#endif
#if TK_DEBUG_TOOLS
    /* of the wait that it is in, from tk_private_note_place, or null */
    TK_TRANSIENT const char *place;
    TK_TRANSIENT const char *call; /* the name of the last wait that it opened, or null */
#endif
    TK_SAVED tk_task_fn *fn;
    TK_SAVED void *args;
    TK_SAVED const char *name;
    TK_DERIVED char *base;        /* the stack's lowest address */
    TK_DERIVED uint32_t span;     /* from base to the end of its memory */
    TK_SAVED uint32_t asked_size; /* the stack_size that the def asked for */
    TK_HOST uint32_t args_size;
#if TK_SKIPS_FREE_MEMORY
    /* Zero while in use. Else this header stands for so many free stacks, from this one down. */
    TK_DERIVED tk_ref free_run;
#endif
#if TK_SANITIZER_SUPPORT
    TK_DERIVED void *fake_stack; /* where ASan keeps the task's locals */
#endif
};

#if TK_DEBUG_TOOLS && defined(TK_PRIVATE_SWITCH)
_Static_assert(offsetof(tk_fiber, place) == offsetof(tk_private_self, place), "tk_next writes it");
#endif

#ifdef TK_PRIVATE_GUESS_NEXT
_Static_assert(offsetof(tk_fiber, next_sp) == offsetof(tk_private_self, next_sp),
               "tk_next uses it");
#endif

static inline tk_fiber *tk_fiber_of(const tk_task_record *task) {
    TK_ASSERT(tk_has_stack(task));
    return (tk_fiber *)task->self;
}

#endif
