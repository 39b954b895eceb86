/* Removing entities. */
#ifndef TICKLET_ENTITY_ENTITY_REMOVE_H
#define TICKLET_ENTITY_ENTITY_REMOVE_H

#include "entity_state.h"

/* Frees the entity and its descendants. A child that a task owns is detached instead. None of the
 * game's code runs. */
void tk_entity_free(tk_world *world, tk_entity_record *entity);

/* Dismisses the entity's owner, or frees the entity if it has no owner. */
void tk_entity_finish(tk_world *world, tk_entity_record *entity, tk_cause cause);

#endif
