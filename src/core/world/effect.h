/* The queue of effects, as the step sees it. */
#ifndef TICKLET_CORE_WORLD_EFFECT_H
#define TICKLET_CORE_WORLD_EFFECT_H

#include "core/state/world_state.h"

/* Makes room for a new step's effects. */
void tk_drop_shown_effects(tk_world *world);

#endif
