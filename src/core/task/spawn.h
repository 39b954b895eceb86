/* The parts of a spawn, for wait groups and for loading a save. */
#ifndef TICKLET_CORE_TASK_SPAWN_H
#define TICKLET_CORE_TASK_SPAWN_H

#include "core/state/world_state.h"

/* The two halves of tk_spawn: all that can be checked beforehand, then the rest. Each refuses.
 * The first gives the group to join, or zero. */
tk_ref tk_spawn_check(tk_world *world, const tk_task_def *def, const tk_task_record *parent);
tk_task_record *tk_spawn_checked(tk_world *world, const tk_task_def *def, tk_task_record *parent,
                                 tk_ref group);

/* A stack that is ready to run the def's function. The caller fills in the self, and sets the
 * canary. Null after a refusal. */
tk_self *tk_create_fiber(tk_world *world, const tk_task_def *def, void **sp);

#endif
