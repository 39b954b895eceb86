/* Gives an entity a circle or a capsule to collide with, and reads it. */
#include "shape.h"

#include "body.h"

#define RADIUS_SHIFT (16 - TK_RADIUS_BITS)

const char *tk_shape_fault(const tk_hit_shape *shape) {
    if (shape->radius <= 0 || shape->radius > TK_FIXED(TK_MAX_HIT_RADIUS)) {
        return "a shape's radius must be above 0, and at most 1000";
    }
    return (uint16_t)shape->length > TK_MAX_CAPSULE_LENGTH ? "a capsule's length must be 0 to 4000"
                                                           : NULL;
}

static uint16_t stored_radius(const tk_hit_shape *shape) {
    uint16_t radius = (uint16_t)((shape->radius + (1 << RADIUS_SHIFT) / 2) >> RADIUS_SHIFT);
    return radius ? radius : 1;
}

static unsigned flags_for_shape(const tk_hit_shape *shape) {
    return !shape->length    ? TK_IS_ROUND
           : shape->centered ? TK_SHAPE_FLAGS
                             : TK_IS_ROUND | TK_IS_CAPSULE;
}

void tk_store_shape(tk_entity_record *entity, const tk_hit_shape *shape) {
    entity->round = (tk_round){.radius = stored_radius(shape), .length = (uint16_t)shape->length};
    entity->flags = (uint16_t)((entity->flags & ~TK_SHAPE_FLAGS) | flags_for_shape(shape));
}

void tk_mover_of(const tk_world *world, const tk_entity_record *entity, tk_collider *spare,
                 tk_mover *mover) {
    tk_position3 at = tk_position3_of(world, entity);
    tk_collider_of(entity, spare);
    *mover = (tk_mover){.collider = spare, .from = {at.x, at.y}, .to = {at.x, at.y}};
    if (entity->flags & TK_IS_CAPSULE) {
        tk_body ahead;
        mover->facing = tk_body_for_read(world, entity, &ahead)->facing;
    }
}

static bool shapes_overlap_now(const tk_world *world, const tk_entity_record *a,
                               const tk_entity_record *b) {
    tk_collider colliders[2];
    tk_mover movers[2];
    tk_mover_of(world, a, &colliders[0], &movers[0]);
    tk_mover_of(world, b, &colliders[1], &movers[1]);
    return tk_movers_overlap(&movers[0], &movers[1]);
}

static bool covers_point_now(const tk_world *world, const tk_entity_record *entity, tk_vec point) {
    tk_collider collider;
    tk_mover mover;
    tk_mover_of(world, entity, &collider, &mover);
    return tk_movers_overlap(&(tk_mover){.from = point, .to = point}, &mover);
}

const tk_geometry tk_shape_geometry = {.sweep = tk_sweep,
                                       .locate_contact = tk_locate_contact,
                                       .entities_overlap = shapes_overlap_now,
                                       .covers_point = covers_point_now,
                                       .track_facing = tk_track_facing,
                                       .turn_along = tk_turn_along,
                                       .note_facing = tk_note_facing,
                                       .has_turned = tk_has_turned,
                                       .settle_facing = tk_settle_facing,
                                       .shape_fault = tk_shape_fault,
                                       .store_shape = tk_store_shape};

tk_status tk_enable_shapes(tk_world *world) {
    tk_entity_state *layer = tk_entity_layer_require(world, "tk_enable_shapes");
    if (!layer) {
        return TK_ERR_CAPACITY;
    }
    layer->geometry = &tk_shape_geometry;
    return TK_OK;
}

static bool has_shape(const tk_entity_record *entity, const tk_hit_shape *shape) {
    return (entity->flags & TK_SHAPE_FLAGS) == flags_for_shape(shape) &&
           entity->round.radius == stored_radius(shape) && entity->round.length == shape->length;
}

tk_status tk_entity_set_shape(tk_world *world, tk_entity handle, tk_hit_shape shape) {
    if (tk_shape_fault(&shape)) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_shape", tk_shape_fault(&shape));
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity && !has_shape(entity, &shape)) {
        tk_entity_layer_of(world)->geometry = &tk_shape_geometry;
        tk_trail_write(world, entity, TK_CHANGE_JUMP);
        tk_store_shape(entity, &shape);
        tk_reset_contacts(entity);
        tk_trail_jump(world, entity, TK_JUMP_EXPOSED);
    }
    return TK_OK;
}

tk_hit_shape tk_entity_shape(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? tk_shape_of(entity) : (tk_hit_shape){0};
}

tk_contact_info tk_contact_get(const tk_world *world) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    return layer && layer->contact ? *layer->contact : (tk_contact_info){{0, 0}, {0, 0}};
}
