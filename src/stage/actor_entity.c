/* The entities that actors carry. An entity is given its actor's velocity, so it is in the right
 * place between settlings too, and each settling corrects it for rounding and for corners. */
#include "entity/draw_order.h"
#include "stage_state.h"

static tk_fixed share_of_speed(tk_fixed speed, int32_t part, uint32_t length) {
    uint64_t share = (uint64_t)tk_magnitude(part) * (uint32_t)speed / length;
    tk_fixed size = share < (uint32_t)speed ? (tk_fixed)share : speed;
    return part < 0 ? -size : size;
}

static tk_vec velocity_of_actor(const tk_world *world, const tk_actor_record *actor, tk_pose pose) {
    if (!actor->walk) {
        return (tk_vec){0, 0};
    }
    const tk_route *route = tk_at(world, ((tk_walk_record *)tk_at(world, actor->walk))->route);
    tk_waypoint from = route->points[pose.next - 1];
    tk_waypoint to = route->points[pose.next];
    uint32_t length = to.distance - from.distance;
    return length ? (tk_vec){share_of_speed(actor->speed, to.point.x - from.point.x, length),
                             share_of_speed(actor->speed, to.point.y - from.point.y, length)}
                  : (tk_vec){0, 0};
}

static tk_angle angle_of_facing(tk_facing facing) {
    return (tk_angle)(((unsigned)facing + 1) << 14);
}

/* The position that puts the middle of the entity's bottom edge on the point. */
static tk_vec position_standing_on(const tk_entity_record *entity, tk_subpixel point) {
    const tk_box *extent = &entity->extent;
    tk_vec foot = {TK_FIXED(extent->x + extent->width / 2), TK_FIXED(extent->y + extent->height)};
    return tk_vec_sub((tk_vec){point.x * TK_FIXED_PER_SUBPIXEL, point.y * TK_FIXED_PER_SUBPIXEL},
                      foot);
}

static bool is_same_vec(tk_vec a, tk_vec b) {
    return a.x == b.x && a.y == b.y;
}

/* Only what differs is set, so that a standing actor's entity stays on the fast path. */
static void move_with_actor(tk_world *world, const tk_actor_record *actor, bool jumped) {
    tk_entity handle = tk_carried_by(actor);
    tk_pose pose = tk_pose_of(world, actor);
    tk_vec velocity = velocity_of_actor(world, actor, pose);
    tk_vec offset = tk_vec_sub(position_standing_on(tk_find_entity(world, handle), pose.point),
                               tk_entity_position(world, tk_entity_parent(world, handle)));
    if (jumped) {
        tk_entity_teleport(world, handle, offset);
    } else if (!is_same_vec(tk_entity_offset(world, handle), offset)) {
        tk_entity_set_position(world, handle, offset);
    }
    if (!is_same_vec(tk_entity_velocity(world, handle), velocity)) {
        tk_entity_set_velocity(world, handle, velocity);
    }
    if (tk_entity_facing(world, handle) != angle_of_facing(pose.facing)) {
        tk_entity_set_facing(world, handle, angle_of_facing(pose.facing));
    }
}

void tk_apply_actor_change(tk_world *world, const tk_actor_record *actor, tk_actor_change change) {
    if (!tk_find_entity(world, tk_carried_by(actor))) {
        return;
    }
    if (change == TK_ACTOR_REMOVED) {
        tk_entity_remove(world, tk_carried_by(actor));
    } else if (change == TK_ACTOR_SHOWN_OR_HIDDEN) {
        (void)tk_entity_set_flags(world, tk_carried_by(actor), TK_FLAG_HIDDEN, actor->hidden);
    } else {
        move_with_actor(world, actor, change == TK_ACTOR_PLACED);
    }
}

tk_entity tk_actor_create_entity(tk_world *world, tk_actor actor, const tk_entity_def *def) {
    static const char call[] = "tk_actor_create_entity";
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (!record) {
        tk_refuse(world, TK_E_ACTOR_GONE, call);
        return (tk_entity){0};
    }
    tk_entity_def own = def ? *def : (tk_entity_def){0};
    own.group = tk_actor_get(world, actor).group;
    own.persistent = false;
    own.parent = (tk_entity){0};
    own.flags |= TK_FLAG_ROAMING | (record->hidden ? TK_FLAG_HIDDEN : 0U);
    tk_entity entity = tk_entity_create(world, &own);
    if (!TK_IS_NONE(entity)) {
        tk_actor_record *carrier = tk_find_actor(world, actor);
        tk_stage_of(world)->on_actor_change = tk_apply_actor_change;
        tk_apply_actor_change(world, carrier, TK_ACTOR_REMOVED);
        carrier->entity_slot = entity.slot;
        carrier->entity_generation = entity.generation;
        tk_apply_actor_change(world, carrier, TK_ACTOR_PLACED);
    }
    return entity;
}

tk_entity tk_actor_entity(const tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    return record && tk_find_entity(world, tk_carried_by(record)) ? tk_carried_by(record)
                                                                  : (tk_entity){0};
}

static tk_actor carrier_of(const tk_world *world, tk_entity entity) {
    tk_actor actor = {0};
    while (!TK_IS_NONE(actor = tk_actor_next(world, actor)) &&
           !TK_IS_SAME(tk_carried_by(tk_find_actor(world, actor)), entity)) {
    }
    return actor;
}

tk_actor tk_entity_actor(const tk_world *world, tk_entity entity) {
    tk_actor actor = {0};
    for (; TK_IS_NONE(actor) && tk_find_entity(world, entity);
         entity = tk_entity_parent(world, entity)) {
        actor = carrier_of(world, entity);
    }
    return actor;
}

static bool is_carried(const tk_world *world, tk_entity entity) {
    return !TK_IS_NONE(tk_entity_actor(world, entity));
}

tk_actor tk_actor_at(const tk_world *world, tk_spot spot) {
    if (spot.x < INT16_MIN || spot.x > INT16_MAX || spot.y < INT16_MIN || spot.y > INT16_MAX) {
        return (tk_actor){0};
    }
    tk_vec point = {TK_FIXED(spot.x), TK_FIXED(spot.y)};
    return tk_entity_actor(world, tk_frontmost_entity(world, point, TK_ANY_KIND, is_carried));
}
