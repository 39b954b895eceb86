/* Damage and destruction, as a contact applies them. */
#ifndef TICKLET_ENTITY_DAMAGE_H
#define TICKLET_ENTITY_DAMAGE_H

#include "entity_state.h"

/* Returns the power that the entity lost. If it is destroyed, `player` gets its score. */
int32_t tk_deal_damage(tk_world *world, tk_entity_record *entity, int32_t damage, int player);

/* Dismisses the entity's owner. An entity with no owner stays until tk_remove_if_destroyed, so that
 * the tasks that wait for a hit can be told first. */
void tk_mark_destroyed(tk_world *world, tk_entity_record *entity);
void tk_remove_if_destroyed(tk_world *world, tk_entity_record *entity);

#endif
