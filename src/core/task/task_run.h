/* Running tasks' code: a fiber's entry point, a stackless task's resume, and the run list's pass.
 */
#ifndef TICKLET_CORE_TASK_TASK_RUN_H
#define TICKLET_CORE_TASK_TASK_RUN_H

#include "core/state/world_state.h"

/* Where every task with a stack begins. */
void tk_fiber_main(void *fiber);

/* Runs a stackless task until it waits, and ends it if it returns. */
void tk_stackless_resume(tk_world *world, tk_task_record *task);

/* Runs each task that is in tk_next, once. */
void tk_run_next_tasks(tk_world *world);

/* Runs one task between a begin and an end event. `sp` is null for a stackless task. */
#if TK_DEBUG_TOOLS
TK_COLD void tk_run_profiled(tk_world *world, tk_task_record *task, void *sp);
#else
#define tk_run_profiled(world, task, sp) ((void)0)
#endif

#endif
