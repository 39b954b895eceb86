/* Follows an entity's track in step with something else: another entity, or a bullet. */
#ifndef TICKLET_ENTITY_FOLLOWER_H
#define TICKLET_ENTITY_FOLLOWER_H

#include "shape.h"

/* Later than every knot. */
#define TK_NO_MOMENT 0xFFFFFFFFU

/* Its track is one knot ahead. */
typedef struct tk_follower {
    tk_vec at;
    const tk_collider *collider; /* null while it cannot collide */
    tk_moment next;              /* of the track's knot, or TK_NO_MOMENT after the last */
    bool entered;                /* it has been in the field */
    tk_track track;
    tk_mover mover; /* its last stretch, if the layer has its geometry */
} tk_follower;

TK_INLINE void tk_follower_begin(tk_follower *one, const tk_world *world,
                                 const tk_entity_record *entity, uint16_t jiffy) {
    tk_track_begin(&one->track, world, entity);
    if (jiffy) {
        tk_track_skip(&one->track, jiffy);
    }
    one->at = one->track.at;
    one->collider = NULL;
    one->mover.facing = 0;
    one->mover.turn = 0;
    one->next = one->track.moment;
    one->entered = (entity->state & TK_HAS_ENTERED) != 0;
}

/* Moves it on to a moment that is no later than its next knot. */
TK_INLINE void tk_follower_move(tk_follower *one, tk_moment from, tk_moment to) {
    const tk_track *track = &one->track;
    if (one->next == to) {
        one->at = track->at;
        one->collider = track->marks & TK_KNOT_ABSENT ? NULL : track->collider;
    } else if ((one->at.x != track->at.x || one->at.y != track->at.y) && one->collider &&
               !(one->next & TK_MOMENT_TURN)) {
        one->at = tk_vec_lerp(one->at, track->at, tk_share_of_way(from, to, one->next));
    }
}

TK_INLINE void tk_follower_pass_knot(tk_follower *one, tk_vec from, tk_moment moment) {
    if (one->next != moment) {
        return;
    }
    if (TK_UNLIKELY(one->track.entity->state & TK_IS_LEAVING) && moment && !(uint16_t)moment &&
        tk_track_has_left_field(&one->track, from, &one->entered)) {
        one->collider = NULL;
        one->next = TK_NO_MOMENT;
    } else {
        one->next = tk_track_next(&one->track) ? one->track.moment : TK_NO_MOMENT;
    }
}

#endif
