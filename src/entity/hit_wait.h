/* Waits for a hit, as a contact sees them. */
#ifndef TICKLET_ENTITY_HIT_WAIT_H
#define TICKLET_ENTITY_HIT_WAIT_H

#include "entity_state.h"

/* Records that `other` hit the entity and took `lost` power, and wakes the tasks that wait. */
void tk_notify_hit_waits(tk_world *world, const tk_entity_record *entity,
                         const tk_entity_record *other, uint16_t kind, int32_t lost);

#endif
