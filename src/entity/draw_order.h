/* The order of drawing within a layer, and the search for what is in front at a point. */
#ifndef TICKLET_ENTITY_DRAW_ORDER_H
#define TICKLET_ENTITY_DRAW_ORDER_H

#include "entity_state.h"

/* Sets which layers are drawn in order of baseline: a bit for each. */
void tk_set_baseline_layers(tk_entity_state *layer, uint16_t layers);

typedef bool tk_entity_filter(const tk_world *world, tk_entity entity);

/* tk_entity_at_point, among the entities that pass the filter, which may be null. */
tk_entity tk_frontmost_entity(const tk_world *world, tk_vec point, uint32_t kinds,
                              tk_entity_filter *filter);

#endif
