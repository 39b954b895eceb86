/* What the rest of the core needs of the step. */
#ifndef TICKLET_CORE_WORLD_STEP_H
#define TICKLET_CORE_WORLD_STEP_H

#include "core/state/world_state.h"

/* Each returns false if it met a runaway. */
bool tk_run_jiffy_at_speeds(tk_world *world);
bool tk_settle_scenes(tk_world *world, bool start_tasks);

/* Carries out the host's scene request at once, and any that its handlers make. */
tk_status tk_settle_scenes_between_steps(tk_world *world);

/* Sets the time of the next settling, one period from now. */
void tk_plan_settling(tk_world *world);

#endif
