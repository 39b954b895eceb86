/* The narrow phase: which of the broad phase's candidates really touch a hitter, and when. */
#ifndef TICKLET_ENTITY_NARROW_PHASE_H
#define TICKLET_ENTITY_NARROW_PHASE_H

#include "broad_phase.h"

/* Keeps the candidates that begin to touch the hitter in this step, earliest first, and returns the
 * new end of the list. It changes nothing else. */
tk_candidate *tk_find_contacts(const tk_world *world, const tk_entity_record *hitter,
                               tk_candidate *first, const tk_candidate *end);

#endif
