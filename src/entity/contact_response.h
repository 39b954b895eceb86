/* What happens once two entities have touched. */
#ifndef TICKLET_ENTITY_CONTACT_RESPONSE_H
#define TICKLET_ENTITY_CONTACT_RESPONSE_H

#include "broad_phase.h"

/* Settles the contacts that tk_find_contacts listed, in order. It may run the game's handler. */
void tk_settle_contacts(tk_world *world, tk_entity_record *hitter, const tk_candidate *contact,
                        const tk_candidate *end);

#endif
