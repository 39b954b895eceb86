/* The narrow phase: whether two entities that the broad phase found really touch, and when. */
#ifndef TICKLET_ENTITY_NARROW_PHASE_H
#define TICKLET_ENTITY_NARROW_PHASE_H

#include "broad_phase.h"
#include "contact_queue.h"

/* Offers the queue each contact that the hitter has made with these candidates since the last
 * settling. It changes nothing else. */
void tk_find_contacts(const tk_world *world, const tk_entity_record *hitter,
                      const tk_candidate *first, const tk_candidate *end, tk_contact_queue *queue);

TK_INLINE bool tk_shot_passes_through(unsigned flags, unsigned others) {
    return ((flags & TK_FLAG_SHOT) && (others & TK_FLAG_UNSHOOTABLE)) ||
           ((others & TK_FLAG_SHOT) && (flags & TK_FLAG_UNSHOOTABLE));
}

#endif
