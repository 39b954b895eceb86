/* Where an actor is and which way it faces. During a walk, both follow from the route and the
 * clock. */
#include "core/state/heap.h"
#include "stage_state.h"

tk_facing tk_facing_toward(tk_subpixel from, tk_subpixel to, tk_facing otherwise) {
    int32_t across = from.x < to.x ? to.x - from.x : from.x - to.x;
    int32_t along = from.y < to.y ? to.y - from.y : from.y - to.y;
    if (along > across) {
        return to.y < from.y ? TK_FACING_UP : TK_FACING_DOWN;
    }
    if (across) {
        return to.x < from.x ? TK_FACING_LEFT : TK_FACING_RIGHT;
    }
    return otherwise;
}

static tk_pose pose_on_route(const tk_route *route, uint32_t covered, tk_facing facing) {
    TK_ASSERT(route->count >= 2 && covered <= tk_route_end(route).distance);
    tk_pose pose = {route->points[0].point, facing, covered, 1};
    for (uint16_t i = 1; i < route->count && route->points[i - 1].distance <= covered; i++) {
        pose.facing =
            tk_facing_toward(route->points[i - 1].point, route->points[i].point, pose.facing);
        pose.next = i;
    }
    tk_waypoint from = route->points[pose.next - 1];
    tk_waypoint to = route->points[pose.next];
    pose.point = covered == to.distance
                     ? to.point
                     : tk_subpixel_between(from.point, to.point, covered - from.distance,
                                           to.distance - from.distance);
    return pose;
}

tk_pose tk_pose_of(const tk_world *world, const tk_actor_record *actor) {
    if (!actor->walk) {
        return (tk_pose){.point = actor->point, .facing = (tk_facing)actor->facing};
    }
    const tk_walk_record *walk = tk_at(world, actor->walk);
    const tk_route *route = tk_at(world, walk->route);
    uint32_t length = tk_route_end(route).distance;
    uint64_t covered =
        walk->covered + (uint64_t)(tk_action_now(world, &walk->action.base) - walk->since) *
                            (uint32_t)actor->speed / TK_SPEED_SCALE;
    return pose_on_route(route, covered < length ? (uint32_t)covered : length,
                         (tk_facing)actor->facing);
}

void tk_walk_retire(tk_world *world, tk_walk_record *walk, bool arrived) {
    tk_actor_record *actor = tk_actor_in_slot(world, walk->action.actor);
    TK_ASSERT(actor->walk == tk_ref_of(world, walk));
    tk_route *route = tk_at(world, walk->route);
    tk_pose pose =
        arrived ? pose_on_route(route, tk_route_end(route).distance, (tk_facing)actor->facing)
                : tk_pose_of(world, actor);
    actor->point = pose.point;
    actor->facing = (uint8_t)pose.facing;
    actor->walk = 0;
    tk_heap_give(world, route);
    tk_actor_changed(world, actor, TK_ACTOR_MOVED);
}
