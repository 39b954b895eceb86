/* What the rest of the core needs of the step. */
#ifndef TICKLET_CORE_STEP_H
#define TICKLET_CORE_STEP_H

#include "world.h"

/* Carries out the host's scene request at once, and any that its handlers make. */
tk_status tk_settle_scenes_between_steps(tk_world *world);

#endif
