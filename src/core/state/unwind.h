/* C++ on a task's stack: keeping each task's exceptions apart, and unwinding a task that has ended.
 * task/closure.c starts the unwinding.
 *
 * An ended task is resumed once more, as a deferred handler would be called: inside tk_clean_up,
 * with no task running. Its wait throws. Where it cannot, that wait and every later one fails at
 * once, until the function returns. */
#ifndef TICKLET_CORE_STATE_UNWIND_H
#define TICKLET_CORE_STATE_UNWIND_H

#include "world_state.h"

#if TK_BARE_METAL
#define tk_is_unwinding(world, self) false
#define tk_has_exceptions(world) false
#define tk_unwind(world) ((void)0)
#define tk_unwind_finish(world) ((void)0)
#else
/* How many waits may fail before a task that goes on regardless is abandoned. */
#define TK_MAX_WAITS_AFTER_END 1000

static inline bool tk_is_unwinding(const tk_world *world, const tk_self *self) {
    return TK_UNLIKELY(world->cpp.unwinding) && world->cpp.unwinding->task->self == self;
}

/* Whether the code that is running is in a catch block, or has an exception in flight. */
static inline bool tk_has_exceptions(const tk_world *world) {
    return TK_UNLIKELY(world->cpp.runtime) && (*world->thread.caught || *world->thread.uncaught);
}

/* On the unwinding task's stack, in place of a wait. It throws, returns, or abandons the task. */
void tk_unwind(tk_world *world);

/* On the unwinding task's stack: goes back to the host for good. */
void tk_unwind_finish(tk_world *world);

/* The runtime keeps exceptions for each thread, and expects them to nest. So the host puts its own
 * aside while tasks run, and so does a task while it is suspended. */
typedef struct tk_host_exceptions {
    tk_private_thread_state thread;
    tk_exceptions own;
} tk_host_exceptions;

void tk_exceptions_leave_host(tk_world *world, tk_host_exceptions *host);
void tk_exceptions_return_to_host(tk_world *world, const tk_host_exceptions *host);
void tk_suspend_with_exceptions(tk_world *world, tk_task_record *task, void **save);

extern const char tk_task_closure_name[];

/* Null if it is not a C++ task. */
tk_closure *tk_closure_of_task(const tk_world *world, const tk_task_record *task);
#endif

#endif
