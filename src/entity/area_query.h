/* The queries by area, for a caller that takes the results one at a time. */
#ifndef TICKLET_ENTITY_AREA_QUERY_H
#define TICKLET_ENTITY_AREA_QUERY_H

#include <ticklet/collision.h>

/* Returns whether to go on. It must change no entity, and make no query. */
typedef bool tk_entity_taker(void *context, tk_entity entity);

void tk_each_in_circle(const tk_world *world, tk_vec center, tk_fixed radius, uint32_t kinds,
                       tk_entity_taker *take, void *context);
void tk_each_in_box(const tk_world *world, tk_box box, uint32_t kinds, tk_entity_taker *take,
                    void *context);

#endif
