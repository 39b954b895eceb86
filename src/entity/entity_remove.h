/* Removing entities. */
#ifndef TICKLET_ENTITY_ENTITY_REMOVE_H
#define TICKLET_ENTITY_ENTITY_REMOVE_H

#include "entity_state.h"

/* Frees it, and the children that go with it. No code of the game's runs. */
void tk_entity_free(tk_world *world, tk_entity_record *entity);

/* Dismisses its owner, or with none frees it. */
void tk_entity_finish(tk_world *world, tk_entity_record *entity, tk_cause cause);

#endif
