/* Groups, as the rest of the core and the layers see them. */
#ifndef TICKLET_CORE_WORLD_GROUP_H
#define TICKLET_CORE_WORLD_GROUP_H

#include "core/state/group_lookup.h"

/* A scene's own group, or the persistent one. The pool keeps room for these, unless its slots have
 * run out of generations. */
tk_ref tk_group_create_built_in(tk_world *world, uint8_t scene);

/* Counts the groups that tk_group_create made. */
uint32_t tk_count_own_groups(const tk_world *world);

/* Starts and stops the groups after a pause, a resume, a push or a pop. */
void tk_refresh_groups(tk_world *world);

/* Ends the groups of a scene, or with TK_NO_SCENE the persistent ones, at the next tk_clean_up. */
void tk_end_groups_of(tk_world *world, uint8_t scene);

/* For tk_clean_up: kills the tasks of ending groups or, once there are none, frees the rest. */
void tk_sweep_groups(tk_world *world);

#endif
