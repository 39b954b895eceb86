/* The run list: the tasks that are in tk_next, as one dense array in run order. */
#ifndef TICKLET_CORE_SCHED_RUN_LIST_H
#define TICKLET_CORE_SCHED_RUN_LIST_H

#include "core/state/run_slot.h"

/* Takes out the tasks of groups that have stopped, and puts them in their groups' held_runners. */
void tk_run_list_hold_stopped(tk_world *world);

/* Closes the gaps and adds the pending tasks. Returns the empty slot that ends the list. */
tk_run_slot *tk_run_list_prepare(tk_world *world);

#endif
