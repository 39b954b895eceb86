/* Dismissal: asking a task to leave, by cutting its waits short. */
#ifndef TICKLET_CORE_TASK_DISMISS_H
#define TICKLET_CORE_TASK_DISMISS_H

#include "core/state/world_state.h"

/* Dismisses the task, and the members of the wait group that it is in. */
void tk_dismiss_for(tk_world *world, tk_task_record *task, tk_cause cause);

#endif
