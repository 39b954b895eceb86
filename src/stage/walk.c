/* Starts, stops and awaits an actor's walk, and plans it again when the walkboxes change. */
#include "core/state/heap.h"
#include "core/task/wait.h"
#include "stage_state.h"

/* Routes whose lengths differ by less than this differ only by rounding. */
#define SAME_LENGTH (TK_SUBPIXELS / 8)

static void arm_arrival(tk_world *world, tk_walk_record *walk) {
    TK_ASSERT(walk->covered <= tk_route_end(tk_at(world, walk->route)).distance);
    const tk_actor_record *actor = tk_actor_in_slot(world, walk->action.actor);
    uint32_t speed = (uint32_t)actor->speed;
    uint32_t left = tk_route_end(tk_at(world, walk->route)).distance - walk->covered;
    uint64_t jiffies = ((uint64_t)left * TK_SPEED_SCALE + speed - 1) / speed;
    uint32_t passed = tk_action_now(world, &walk->action.base) - walk->since;
    tk_stage_action_set_alarm(world, &walk->action, jiffies > passed ? jiffies - passed : 0);
    tk_actor_changed(world, actor, TK_ACTOR_MOVED);
}

/* Times the rest of the walk from now, and sets the alarm for its end. */
static void schedule_arrival(tk_world *world, tk_walk_record *walk, uint32_t covered) {
    walk->since = tk_action_now(world, &walk->action.base);
    walk->covered = covered;
    arm_arrival(world, walk);
}

/* Returns why a plan has no route. A full heap or too many junctions is also reported as an error.
 * */
static tk_start_result report_no_route(tk_world *world, const tk_route_plan *plan,
                                       const char *call) {
    if (plan->too_many_junctions) {
        tk_refuse(world, TK_E_JUNCTIONS, call, TK_MAX_JUNCTIONS);
    } else if (plan->missing_bytes) {
        tk_refuse(world, TK_E_HEAP_FULL, call, plan->missing_bytes);
    } else {
        return TK_STAGE_NO_WAY;
    }
    return TK_START_REFUSED;
}

static tk_subpixel centre_as_goal(const tk_world *world, const tk_walkbox *box) {
    tk_subpixel centre = tk_walkbox_centre(box);
    tk_spot spot = tk_spot_of(centre);
    bool rounds_off = tk_has_rule(world, TK_RULE_STEADY_WALKS) &&
                      !tk_walkbox_contains(box, tk_subpixel_of(spot.x, spot.y));
    return rounds_off ? tk_walkbox_nearest_pixel(box, centre, UINT32_MAX) : centre;
}

static tk_start_result locate_goal(const tk_world *world, tk_goal goal, tk_route_plan *plan,
                                   const char *call) {
    if (goal.box) {
        const tk_walkbox *box = tk_find_walkbox(world, plan->walkboxes, goal.box);
        if (!box) {
            return TK_STAGE_NO_WAY;
        }
        plan->to = centre_as_goal(world, box);
    } else if (tk_require_spot(world, goal.spot, call)) {
        plan->to = tk_subpixel_of(goal.spot.x, goal.spot.y);
    } else {
        return TK_START_REFUSED;
    }
    return TK_START_OK;
}

static bool route_is_open(const tk_world *world, tk_list walkboxes, const tk_route *route,
                          tk_pose pose) {
    tk_subpixel from = pose.point;
    for (uint16_t i = pose.next; i < route->count; from = route->points[i++].point) {
        if (!tk_line_is_walkable(world, walkboxes, from, route->points[i].point)) {
            return false;
        }
    }
    return true;
}

/* Whether the walk under way is as good as the plan, but for rounding. */
static bool is_same_walk(const tk_world *world, const tk_actor_record *actor,
                         const tk_route_plan *plan) {
    if (!actor->walk || !tk_has_rule(world, TK_RULE_STEADY_WALKS)) {
        return false;
    }
    const tk_route *route =
        tk_at(world, ((const tk_walk_record *)tk_at(world, actor->walk))->route);
    tk_pose pose = tk_pose_of(world, actor);
    tk_waypoint end = tk_route_end(plan->route);
    if (!tk_same_subpixel(tk_route_end(route).point, end.point) ||
        tk_route_end(route).distance - pose.covered > end.distance + SAME_LENGTH) {
        return false;
    }
    if (pose.next == 1 && !tk_walkbox_under(world, plan->walkboxes, pose.point) &&
        route->count > 2) {
        pose.point = route->points[pose.next++].point; /* it is stepping onto the floor */
    }
    return route_is_open(world, plan->walkboxes, route, pose);
}

/* Starting afresh from a rounded position would lose a little at each order. So the new walk takes
 * the old one's route and progress, and the old one ends at the start of the unused route. */
static void take_over_route(tk_world *world, tk_walk_record *walk, tk_walk_record *old) {
    tk_ref unused = walk->route;
    walk->route = old->route;
    walk->since = old->since;
    walk->covered = old->covered;
    old->route = unused;
    old->since = tk_action_now(world, &old->action.base);
    old->covered = 0;
}

tk_start_result tk_start_walk(tk_world *world, tk_stage_owner owner, tk_actor actor, tk_goal goal,
                              const char *call) {
    tk_start_result started = tk_check_actor(world, actor, call);
    if (started != TK_START_OK) {
        return started;
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    tk_route_plan plan = {.walkboxes = tk_walkboxes_under(world, record), .nearest = goal.nearest};
    started = locate_goal(world, goal, &plan, call);
    if (started != TK_START_OK) {
        return started;
    }
    plan.from = tk_pose_of(world, record).point;
    tk_plan_route(world, &plan);
    if (!plan.route) {
        return report_no_route(world, &plan, call);
    }
    tk_walk_record *walk = tk_heap_take(world, sizeof *walk);
    if (!walk) {
        tk_heap_give(world, plan.route);
        plan.missing_bytes = sizeof *walk;
        return report_no_route(world, &plan, call);
    }
    walk->route = tk_ref_of(world, plan.route);
    walk->since = ((const tk_group_record *)tk_at(world, record->group))->now;
    walk->covered = 0;
    walk->nearest = goal.nearest;
    if (is_same_walk(world, record, &plan)) {
        take_over_route(world, walk, tk_at(world, record->walk));
    }
    tk_stage_action_abort(world, record->walk, TK_STAGE_REPLACED);
    tk_stage_action_init(world, &walk->action, TK_ACTION_WALK, owner, actor);
    record->walk = tk_ref_of(world, walk);
    arm_arrival(world, walk);
    return TK_START_OK;
}

static void reroute_walk(tk_world *world, const tk_actor_record *actor, const char *call) {
    tk_walk_record *walk = tk_at(world, actor->walk);
    tk_route *route = tk_at(world, walk->route);
    tk_pose pose = tk_pose_of(world, actor);
    if (route_is_open(world, tk_top_walkboxes(world), route, pose)) {
        return;
    }
    tk_route_plan plan = {.walkboxes = tk_top_walkboxes(world),
                          .from = pose.point,
                          .to = tk_route_end(route).point,
                          .nearest = walk->nearest};
    tk_plan_route(world, &plan);
    if (plan.route) {
        tk_heap_give(world, route);
        walk->route = tk_ref_of(world, plan.route);
        schedule_arrival(world, walk, 0);
    } else {
        tk_stage_action_abort(world, actor->walk, TK_STAGE_NO_WAY);
        (void)report_no_route(world, &plan, call);
    }
}

void tk_reroute_walks(tk_world *world, const char *call) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        const tk_actor_record *record = tk_find_actor(world, actor);
        uint8_t scene = ((const tk_group_record *)tk_at(world, record->group))->scene;
        if (record->walk && (scene == TK_NO_SCENE || scene + 1 == world->live.scene_depth)) {
            reroute_walk(world, record, call);
        }
    }
}

tk_status tk_actor_set_speed(tk_world *world, tk_actor actor, tk_fixed speed) {
    if (speed <= 0) {
        return tk_refuse(world, TK_E_ACTOR_SPEED, "tk_actor_set_speed");
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record && record->speed != speed) {
        uint32_t covered = tk_pose_of(world, record).covered;
        record->speed = speed;
        if (record->walk) {
            schedule_arrival(world, tk_at(world, record->walk), covered);
        }
    }
    return TK_OK;
}

static bool walk_and_wait(tk_self *self, tk_actor actor, tk_goal goal, const char *call) {
    tk_task_record *task = tk_stage_waiter(self, call);
    return task &&
           tk_stage_wait(
               task, tk_start_walk(self->world, (tk_stage_owner){.task = task}, actor, goal, call),
               NULL, call);
}

bool tk_walk(tk_self *self, tk_actor actor, tk_goal goal) {
    return walk_and_wait(self, actor, goal, "tk_walk");
}

bool tk_walk_to(tk_self *self, tk_actor actor, tk_spot spot) {
    return walk_and_wait(self, actor, (tk_goal){.spot = spot}, "tk_walk_to");
}

bool tk_walk_to_box(tk_self *self, tk_actor actor, int32_t box) {
    return walk_and_wait(self, actor, tk_goal_of_box(box), "tk_walk_to_box");
}

bool tk_actor_start_walk(tk_world *world, tk_actor actor, tk_goal goal) {
    return tk_start_walk(world, (tk_stage_owner){0}, actor, goal, "tk_actor_start_walk") ==
           TK_START_OK;
}

void tk_begin_await_walk(tk_task_record *task, tk_actor actor, const char *call) {
    tk_world *world = task->self->world;
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (TK_IS_NONE(actor)) {
        tk_wait_refuse_because(task, call, "the actor is none");
    } else if (!record) {
        tk_begin_aborted(task, TK_STAGE_REMOVED, call);
    } else if (record->walk) {
        tk_stage_action *action = tk_at(world, record->walk);
        tk_begin_await_action(task, &action->base, call);
    } else {
        tk_begin_settled(task, TK_DONE, call);
    }
}

bool tk_await_walk(tk_self *self, tk_actor actor) {
    static const char call[] = "tk_await_walk";
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return false;
    }
    tk_begin_await_walk(task, actor, call);
    return tk_wait_finish(task);
}

void tk_actor_stop(tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->walk, TK_STAGE_STOPPED);
    }
}

size_t tk_actor_route(const tk_world *world, tk_actor actor, tk_spot *spots, size_t capacity) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (!record || !record->walk) {
        return 0;
    }
    const tk_walk_record *walk = tk_at(world, record->walk);
    const tk_route *route = tk_at(world, walk->route);
    size_t next = tk_pose_of(world, record).next;
    for (size_t i = 0; spots && i < capacity && next + i < route->count; i++) {
        spots[i] = tk_spot_of(route->points[next + i].point);
    }
    return route->count - next;
}
