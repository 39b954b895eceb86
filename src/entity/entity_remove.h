/* Removing entities. */
#ifndef TICKLET_ENTITY_ENTITY_REMOVE_H
#define TICKLET_ENTITY_ENTITY_REMOVE_H

#include "entity_state.h"

/* Frees the entity and its descendants. A child that a task owns is detached instead. None of the
 * game's code runs. */
void tk_entity_free(tk_world *world, tk_entity_record *entity);

/* Dismisses the entity's owner, or frees the entity if it has no owner. */
void tk_entity_finish(tk_world *world, tk_entity_record *entity, tk_cause cause);

/* An entity that is removed between two settlings may have made contacts before it went. It is set
 * aside, where the game cannot see it, until those are settled. Putting it back returns true. */
void tk_entity_set_aside(tk_world *world, tk_entity_record *entity);
bool tk_entity_put_back(tk_world *world, tk_entity_record *entity);
void tk_free_removed_entities(tk_world *world);

/* If the pool is full, frees an entity that was set aside, whose last contacts are then lost. */
void tk_make_room_for_entity(tk_world *world);

#endif
