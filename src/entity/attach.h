/* Parents and children, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_ATTACH_H
#define TICKLET_ENTITY_ATTACH_H

#include "entity_state.h"

/* Call this after a teleport, so that neither the entity nor its descendants are swept or
 * interpolated from where they were. */
void tk_entity_jumped(tk_world *world, tk_entity_record *entity);

/* Sets `current` for every attached entity that is not covered, in one walk of each tree. */
void tk_place_all_attached(const tk_world *world);

/* Unlinks the entity from its parent, if it has one. */
TK_INLINE void tk_leave_parent(tk_world *world, tk_entity_record *entity) {
    if (entity->sibling.home) {
        tk_forget_still_chain(world);
        tk_list_remove(world, &entity->sibling);
    }
}

/* The entity keeps its position in the world. */
void tk_detach_from_parent(tk_world *world, tk_entity_record *entity);

#endif
