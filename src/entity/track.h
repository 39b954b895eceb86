/* Follows an entity from the last settling on, knot by knot: first through its trail, if it has
 * one, and then jiffy by jiffy as its body tells. Between two knots it moves in a straight line. */
#ifndef TICKLET_ENTITY_TRACK_H
#define TICKLET_ENTITY_TRACK_H

#include "trail.h"

typedef struct tk_track {
    /* The knot that it has reached. */
    tk_moment moment;
    tk_vec at;
    const tk_collider *collider;
    uint8_t marks;

    bool past_trail; /* the knots come from the body */
    bool coarse;     /* the caller wants no knots in the middle of a straight line */
    tk_ref knot;     /* the number of the trail's knot that it has reached, or zero */
    const tk_world *world;
    const tk_entity_record *entity;
    tk_moment until;
    tk_moment glide_from;
    tk_vec lag; /* how far it was behind its body at glide_from; it has caught up at `until` */
    tk_collider present_collider;
} tk_track;

/* Starts at the entity's first knot, to go on to the present. For use while settling. */
void tk_track_begin(tk_track *track, const tk_world *world, const tk_entity_record *entity);

/* Starts at the last knot of the entity's trail, or else at the last settling. */
void tk_track_resume(tk_track *track, const tk_world *world, const tk_entity_record *entity,
                     tk_moment until);

/* False at the end. */
bool tk_track_next(tk_track *track);

/* Skips to a later jiffy. The entity must have no trail, and must fly straight. */
void tk_track_skip(tk_track *track, uint16_t jiffy);

/* An entity with no owner hits nothing after the jiffy at which it left the field. Ask at each
 * whole jiffy. `from` is its last place, and `entered` keeps whether it has been in the field. */
bool tk_track_has_left_field(const tk_track *track, tk_vec from, bool *entered);

/* Where the entity's present motion puts it in the world at a moment. */
tk_vec tk_position_at(const tk_world *world, const tk_entity_record *entity, tk_moment moment);

/* The group's clock, this many jiffies after the last settling. */
tk_time tk_tick_at(const tk_world *world, const tk_group_record *group, uint16_t jiffy);

/* Returns the group's clock at the end of this jiffy, and writes a knot's `clock_speed`. */
tk_time tk_read_clock(const tk_group_record *group, uint16_t speed[4]);

/* The share of the way from one moment to another that has passed at `now`, in 65536ths. */
TK_INLINE uint16_t tk_share_of_way(tk_moment from, tk_moment now, tk_moment to) {
    return tk_fraction((now >> 8) - (from >> 8), (to >> 8) - (from >> 8));
}

TK_INLINE void tk_collider_of(const tk_entity_record *entity, tk_collider *collider) {
    collider->box = entity->box;
    collider->kind = entity->kind;
    collider->hits = entity->hits;
    collider->flags = entity->flags;
}

#endif
