/* Speeds up the commonest crowd: many small bullets that can all hit one player.
 *
 * Each step predicts the area where that single target can be in the next step. A small bullet
 * outside the area stays out of the broad phase. The prediction is checked once the target has
 * moved, and if it was wrong the broad phase is filled again. So the cull never changes a result.
 */
#ifndef TICKLET_ENTITY_BROAD_PHASE_CULL_H
#define TICKLET_ENTITY_BROAD_PHASE_CULL_H

#include "broad_phase.h"

/* The most pixels that a small bullet goes in a step. The step checks this of one that accelerates.
 */
#define TK_SMALL_BULLET_STEP 8

/* Whether an entity on the fast path is small and slow, hits one kind, and is hit by nothing. */
bool tk_is_small_bullet(const tk_entity_record *entity, uint16_t target_kinds);

TK_INLINE bool tk_box_has_point(const tk_box *box, tk_point point) {
    return (uint16_t)(point.y - box->y) < (uint16_t)box->height &&
           (uint16_t)(point.x - box->x) < (uint16_t)box->width;
}

/* Returns whether the prediction for this step was right, and makes the one for the next. */
bool tk_bullet_cull_check(tk_bullet_cull *cull, const tk_broad_phase *broad);

#endif
