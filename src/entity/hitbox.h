/* Collision kinds, as the rest of the layer sets them. */
#ifndef TICKLET_ENTITY_HITBOX_H
#define TICKLET_ENTITY_HITBOX_H

#include "entity_state.h"

/* tk_kind_fault must have accepted the pair. */
void tk_assign_kind(const tk_world *world, tk_entity_record *entity, uint32_t kind, uint32_t hits);

#endif
