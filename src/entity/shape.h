/* The geometry of hit shapes. A box, a circle and a capsule are each a rectangle, which may be only
 * a point or a line, widened by a radius. */
#ifndef TICKLET_ENTITY_SHAPE_H
#define TICKLET_ENTITY_SHAPE_H

#include "track.h"

/* A shape that moves and turns evenly. */
typedef struct tk_mover {
    const tk_collider *collider; /* null for a circle of `radius` */
    tk_fixed radius;
    tk_vec from, to;
    tk_angle facing; /* at `from` */
    int16_t turn;
} tk_mover;

/* A share of a sweep is from 0 to TK_WHOLE_SWEEP, which is fine enough for a ray across a world. */
#define TK_SWEEP_BITS 24
#define TK_WHOLE_SWEEP ((int32_t)1 << TK_SWEEP_BITS)
#define TK_SWEEP_MISSES (-1)

/* The first share at which they overlap, which is 0 if they do at the start. */
int32_t tk_sweep(const tk_mover *a, const tk_mover *b);

/* Whether they overlap at the start. */
bool tk_movers_overlap(const tk_mover *a, const tk_mover *b);

/* Where they meet at this share. The normal points from b toward a. */
void tk_locate_contact(const tk_mover *a, const tk_mover *b, int32_t share, tk_contact_info *info);

/* An entity as the caller should see it now, standing still. `spare` holds its collider. */
void tk_mover_of(const tk_world *world, const tk_entity_record *entity, tk_collider *spare,
                 tk_mover *mover);

/* A capsule's facing at the knot that the track has reached. Zero for any other shape. */
tk_angle tk_track_facing(const tk_track *track);

/* Turns a mover on from one moment to another, which is no later than the track's knot. Call it
 * for every stretch in which the entity is a capsule, on a mover that began at zero. */
void tk_turn_along(tk_mover *mover, const tk_track *track, tk_moment from, tk_moment to);

/* Gives a capsule's knot the facing that the entity's body has then. */
void tk_note_facing(const tk_world *world, const tk_entity_record *entity, tk_knot *knot);

/* Whether a capsule's facing was set after the track's knot, which must be the trail's last. */
bool tk_has_turned(const tk_track *track);

/* A capsule's part of a settling. */
void tk_settle_facing(const tk_world *world, tk_entity_record *entity);

/* Null if the shape is valid. */
const char *tk_shape_fault(const tk_hit_shape *shape);

/* Stores a valid shape that has a radius, and nothing more. */
void tk_store_shape(tk_entity_record *entity, const tk_hit_shape *shape);

/* The rest of the layer calls the functions above through this table, so that a game for bare metal
 * links them only if it asks for them. */
struct tk_geometry {
    int32_t (*sweep)(const tk_mover *a, const tk_mover *b);
    void (*locate_contact)(const tk_mover *a, const tk_mover *b, int32_t share,
                           tk_contact_info *info);
    bool (*entities_overlap)(const tk_world *world, const tk_entity_record *a,
                             const tk_entity_record *b);
    bool (*covers_point)(const tk_world *world, const tk_entity_record *entity, tk_vec point);
    tk_angle (*track_facing)(const tk_track *track);
    void (*turn_along)(tk_mover *mover, const tk_track *track, tk_moment from, tk_moment to);
    void (*note_facing)(const tk_world *world, const tk_entity_record *entity, tk_knot *knot);
    bool (*has_turned)(const tk_track *track);
    void (*settle_facing)(const tk_world *world, tk_entity_record *entity);
    const char *(*shape_fault)(const tk_hit_shape *shape);
    void (*store_shape)(tk_entity_record *entity, const tk_hit_shape *shape);
};

extern const tk_geometry tk_shape_geometry;

/* Gives a mover its next stretch, once its collider is set. A jump has only its end. */
TK_INLINE void tk_move_along(tk_mover *mover, const tk_track *track, tk_vec start, tk_vec end,
                             tk_moment from, tk_moment to) {
    mover->from = tk_is_jump(to) ? end : start;
    mover->to = end;
    if (mover->collider && (mover->collider->flags & TK_IS_CAPSULE)) {
        tk_geometry_of(track->world)->turn_along(mover, track, from, to);
    }
}

TK_INLINE tk_hit_shape tk_shape_of(const tk_entity_record *entity) {
    if (!(entity->flags & TK_IS_ROUND)) {
        return (tk_hit_shape){0};
    }
    return (tk_hit_shape){tk_radius_of(&entity->round), (int16_t)entity->round.length,
                          (entity->flags & TK_IS_CENTERED) != 0};
}

/* A square that holds a round shape at any facing. The sines' error needs a pixel. */
TK_INLINE const tk_box *tk_box_around(const tk_round *round, unsigned flags, tk_box *box) {
    int16_t reach = (int16_t)((round->radius >> TK_RADIUS_BITS) + 1);
    if (flags & TK_IS_CAPSULE) {
        reach =
            (int16_t)(reach + 2 + (flags & TK_IS_CENTERED ? round->length >> 1 : round->length));
    }
    box->x = box->y = (int16_t)-reach;
    box->width = box->height = (int16_t)(2 * reach);
    return box;
}

/* These give a box that holds the hit shape. It may be in `spare`. */
TK_INLINE const tk_box *tk_entity_bounds(const tk_entity_record *entity, tk_box *spare) {
    return TK_UNLIKELY(entity->flags & TK_IS_ROUND)
               ? tk_box_around(&entity->round, entity->flags, spare)
               : &entity->box;
}

TK_INLINE const tk_box *tk_collider_bounds(const tk_collider *collider, tk_box *spare) {
    return TK_UNLIKELY(collider->flags & TK_IS_ROUND)
               ? tk_box_around(&collider->round, collider->flags, spare)
               : &collider->box;
}

/* A small CPU keeps round shapes off the fast path, which then need not test for them. */
#define TK_SLOW_SHAPES (TK_SMALL ? TK_IS_ROUND : TK_IS_CAPSULE)

TK_INLINE const tk_box *tk_fast_path_bounds(const tk_entity_record *entity, tk_box *spare) {
    return TK_SMALL ? &entity->box : tk_entity_bounds(entity, spare);
}

#endif
