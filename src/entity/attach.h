/* Parents and children, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_ATTACH_H
#define TICKLET_ENTITY_ATTACH_H

#include "entity_state.h"

/* Walks the tree under `root`, parents first. It does not recurse, since the stack may be small. */
static inline tk_entity_record *tk_next_descendant(const tk_world *world,
                                                   const tk_entity_record *root,
                                                   const tk_entity_record *entity) {
    tk_link *link = tk_list_first(world, entity->children);
    for (; !link && entity != root; entity = tk_entity_parent_of(world, entity)) {
        link = tk_list_next(world, &entity->sibling);
    }
    return link ? TK_CONTAINER(link, tk_entity_record, sibling) : NULL;
}

/* Call this after a teleport, so that neither the entity nor its descendants are swept or
 * interpolated from where they were. */
void tk_entity_jumped(tk_world *world, tk_entity_record *entity);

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
