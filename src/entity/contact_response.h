/* What happens once two entities have touched. */
#ifndef TICKLET_ENTITY_CONTACT_RESPONSE_H
#define TICKLET_ENTITY_CONTACT_RESPONSE_H

#include "broad_phase.h"

/* Finds every contact since the last settling, and settles each in order of impact. */
void tk_settle_contacts(tk_world *world, tk_broad_phase *broad);

#endif
