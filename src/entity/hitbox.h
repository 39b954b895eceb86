/* Collision kinds, as the rest of the layer sets them. */
#ifndef TICKLET_ENTITY_HITBOX_H
#define TICKLET_ENTITY_HITBOX_H

#include "entity_hooks.h"

/* Notes that something can hit these kinds. */
TK_INLINE void tk_add_target_kinds(const tk_world *world, uint32_t hits) {
    tk_entity_state *layer = tk_entity_layer_of(world);
    if ((uint16_t)(hits & ~(uint32_t)layer->target_kinds)) {
        layer->target_kinds |= (uint16_t)hits;
        tk_mark_all_dirty(world); /* a small bullet of a kind that can be hit must not be culled */
    }
}

/* tk_kind_fault must have accepted the pair. */
void tk_assign_kind(const tk_world *world, tk_entity_record *entity, uint32_t kind, uint32_t hits);

#endif
