/* A task's time limit, which dismisses it. */
#ifndef TICKLET_CORE_TASK_TIME_LIMIT_H
#define TICKLET_CORE_TASK_TIME_LIMIT_H

#include "core/state/world_state.h"

/* A time limit, in two steps so that a spawn can fail before it has changed anything. */
typedef struct tk_time_limit tk_time_limit;
tk_time_limit *tk_time_limit_take(tk_world *world); /* null when the heap is full */
tk_status tk_time_limit_refuse(tk_world *world, const char *call);
void tk_time_limit_start(tk_world *world, tk_time_limit *limit, tk_task_record *task,
                         tk_duration duration);
void tk_time_limit_expire(tk_world *world, tk_node *node);

#endif
