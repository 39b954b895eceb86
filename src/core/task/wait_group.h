/* Waits for several tasks at once: tk_all, tk_race and tk_call. */
#ifndef TICKLET_CORE_TASK_WAIT_GROUP_H
#define TICKLET_CORE_TASK_WAIT_GROUP_H

#include "wait.h"

#define TK_NO_WINNER 0xFFFFFFFFU

/* `kind` is TK_STATE_ALL or one of the races. After the wait, self->winner is the member that
 * decided it, or TK_NO_WINNER. */
void tk_begin_wait_group(tk_task_record *task, const tk_task_def *defs, size_t count,
                         tk_task_state kind, const char *call);

/* These two are for the scheduler, on the host's stack. */
void tk_wait_group_member_ended(tk_world *world, tk_task_record *member);
void tk_wait_group_time_out(tk_world *world, tk_task_record *task);

/* Queues a task, whatever it waits in, and kills its members if it has any. On the host's stack. */
void tk_cancel_any_wait(tk_world *world, tk_task_record *task);

#endif
