/* The players' scores, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_SCORE_H
#define TICKLET_ENTITY_SCORE_H

#include "entity_state.h"

/* False after a refusal, if there is no such player. */
bool tk_require_scorer(const tk_world *world, int player);

#endif
