/* A short cut for the commonest crowd: many small bullets that all hunt one player.
 *
 * The haunt is a guess, made in one step, at where that lone prey can be in the next. A pellet that
 * is far from it stays out of the broad phase. The guess is checked once the prey has moved, and if
 * it was wrong the broad phase is filled again. So it never changes a result. */
#ifndef TICKLET_ENTITY_BROAD_PHASE_CULL_H
#define TICKLET_ENTITY_BROAD_PHASE_CULL_H

#include "broad_phase.h"

/* Whether a coasting entity is small and slow, hunts one kind, and is hunted by none. */
bool tk_is_small_bullet(const tk_entity_record *entity, uint16_t target_kinds);

TK_INLINE bool tk_box_has_point(const tk_box *box, tk_point point) {
    return (uint16_t)(point.y - box->y) < (uint16_t)box->height &&
           (uint16_t)(point.x - box->x) < (uint16_t)box->width;
}

/* Whether the guess was right. Then it makes the next. */
bool tk_bullet_cull_check(tk_bullet_cull *cull, const tk_broad_phase *broad);

#endif
