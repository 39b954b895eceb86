/* Private: what ticklet.hpp needs from the library. A closure is a C++ callable that a world owns.
 * Bare metal has none of this. */
#ifndef TICKLET_PRIVATE_CLOSURE_H
#define TICKLET_PRIVATE_CLOSURE_H

#include "../binding.h"
#include "../timer.h"
#include "../wait.h"

#if !TK_BARE_METAL
#define TK_PRIVATE_EXCEPTION_TEXT_SIZE 160

/* Where the C++ runtime keeps the exceptions of the calling thread. */
typedef struct tk_private_thread_state {
    void **caught;  /* the innermost exception that a catch block is handling */
    int *uncaught;  /* how many are in flight */
    void **context; /* a third word, which some runtimes have; or null */
} tk_private_thread_state;

/* What only C++ can do, in a program that has exceptions. */
typedef struct tk_private_runtime {
    /* Calls the handler. False if it threw, after a call of tk_private_note_exception. */
    bool (*guard)(tk_world *world, tk_handler *handler, intptr_t data);
    void (*locate)(tk_private_thread_state *state); /* may be null */
} tk_private_runtime;

typedef struct tk_private_closure_type {
    tk_handler *call;                /* for a timer or a defer; its data is the callable */
    void (*destroy)(void *callable); /* may be null */
    void (*unwind)(void);            /* for a task: throws, if it can; null with no exceptions */
    const char *name;
    bool rewindable;
} tk_private_closure_type;

typedef enum tk_private_group_kind {
    TK_PRIVATE_CALL,
    TK_PRIVATE_ALL,
    TK_PRIVATE_RACE,
    TK_PRIVATE_RACE_DISMISSING
} tk_private_group_kind;

TK_BEGIN_DECLS

TK_API void tk_private_set_runtime(tk_world *world, const tk_private_runtime *runtime);
TK_API void tk_private_note_exception(tk_world *world, const char *type, const char *what);

/* Returns room for a callable, which stands for the closure in the calls below. Null if refused. */
TK_API void *tk_private_closure_create(tk_world *world, const tk_private_closure_type *type,
                                       size_t size);

/* Frees a closure that nothing has adopted. The caller has destroyed the callable. */
TK_API void tk_private_closure_free(tk_world *world, void *closure);

/* Each of these adopts its closures, and sets the caller's pointers to null, unless it refuses. */
TK_API tk_task tk_private_closure_spawn(tk_world *world, tk_task_def *def, void **closure);
TK_API tk_timer tk_private_closure_timer(tk_world *world, tk_timer_def *def, void **closure);
TK_API tk_status tk_private_closure_defer(tk_self *self, void **closure);

/* A member whose closure is null is a plain def. Null defs refuse the wait.
 * `winner` gets what tk_race would give it. */
TK_API bool tk_private_closure_group(tk_self *self, tk_private_group_kind kind, tk_task_def *defs,
                                     void **const *closures, size_t count, size_t *winner);

/* Like tk_abort, but returns if the task cannot unwind by throwing. */
TK_API void tk_private_abort(tk_self *self, int code);

/* While a task has more than zero, its end makes its waits return instead of throwing. */
TK_API void tk_private_add_shields(tk_self *self, int count);

/* The declaration that was bound, at the address that the binding gave. */
TK_API const char *tk_private_host_declaration(const tk_host_call *call);
TK_API bool tk_private_host_failed(const tk_host_call *call);

TK_END_DECLS
#endif

#endif
