/* Seeding the world's generator. */
#ifndef TICKLET_CORE_WORLD_RANDOM_H
#define TICKLET_CORE_WORLD_RANDOM_H

#include "core/state/world_state.h"

void tk_random_seed(tk_world *world, uint32_t seed);

#endif
