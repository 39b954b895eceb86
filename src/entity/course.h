/* Bounds the way that an entity took since the last settling, for the broad phase, without
 * following it jiffy by jiffy. */
#ifndef TICKLET_ENTITY_COURSE_H
#define TICKLET_ENTITY_COURSE_H

#include "broad_phase.h"

/* A `stray` that is too great for its byte. The entity has to be followed after all. */
#define TK_STRAYS_FAR 0xFF

/* Up to this many ticks, the products that bound a stray cannot overflow. */
#define TK_MOST_PLOTTED 255

/* Once a force has turned it round, it comes back by at most half_accel * ticks^2. */
TK_INLINE uint32_t tk_stray_under_forces(const tk_body *body, uint16_t ticks) {
    uint32_t most = tk_magnitude(body->x.half_accel.whole) | tk_magnitude(body->y.half_accel.whole);
    return (tk_mul16((uint16_t)((most >> 4) + 1), (uint16_t)tk_mul16(ticks, ticks)) >> 12) + 1;
}

/* Sets the body's `course` and `stray`, once `current` holds its new offset from its parent.
 * `since` is its group's clock at the last settling. */
void tk_plot_course(const tk_world *world, tk_entity_record *entity, tk_time since, bool dirty);

/* Adds what its parent did. */
void tk_inherit_course(tk_entity_record *entity, const tk_entity_record *parent);

/* Says that nothing is known of its way, so that it is followed jiffy by jiffy. */
TK_INLINE void tk_lose_course(tk_entity_record *entity) {
    entity->body.course |= TK_COURSE_CURVED | TK_COURSE_DISPLACED;
    entity->body.stray = TK_STRAYS_FAR;
}

/* tk_broad_add for an entity that has a trail, strays or is round. It adds a proxy for each kind
 * that the entity has had. */
tk_proxy *tk_add_winding(const tk_world *world, tk_broad_phase *broad, tk_proxy *end,
                         const tk_entity_record *entity);

/* An upper bound on how far it went along either axis, in pixels. */
TK_INLINE uint32_t tk_pixels_moved(tk_fixed from_x, tk_fixed from_y, const tk_position3 *to) {
    return ((tk_gap(from_x, to->x) | tk_gap(from_y, to->y)) >> 16) + 1;
}

#endif
