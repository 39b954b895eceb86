/* What a contact does. */
#ifndef TICKLET_ENTITY_DAMAGE_H
#define TICKLET_ENTITY_DAMAGE_H

#include "entity_hooks.h"

/* Deals the damage, spends shots and tells those who wait. `hitter` has hit `target`. */
void tk_settle_contact(tk_world *world, tk_entity_record *hitter, tk_entity_record *target);

#endif
