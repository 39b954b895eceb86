/* Parents and children, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_ATTACH_H
#define TICKLET_ENTITY_ATTACH_H

#include "entity_state.h"

/* After a jump: neither it nor what it carries is swept or interpolated from where it was. */
void tk_entity_jumped(tk_world *world, tk_entity_record *entity);

void tk_detach_from_parent(tk_world *world, tk_entity_record *entity);

#endif
