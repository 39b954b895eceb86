#include "core/state/heap.h"
#include "core/task/wait.h"
#include "stage.h"

/* A speed times jiffies, over this, is a fine distance. */
#define SPEED_SCALE ((uint64_t)TK_JIFFIES_PER_SECOND * (TK_FIXED_ONE / TK_FINE_PIXEL))

static tk_waypoint route_end(const tk_route *route) {
    return route->points[route->count - 1];
}

static tk_time walk_clock(const tk_world *world, const tk_walk_record *walk) {
    return tk_group_of(world, &walk->cue.alarm.node)->now;
}

static tk_stance stance_on_route(const tk_route *route, uint32_t covered, tk_facing facing) {
    tk_stance stance = {route->points[0].point, facing, covered, 1};
    for (uint16_t i = 1; i < route->count && route->points[i - 1].distance <= covered; i++) {
        stance.facing =
            tk_facing_toward(route->points[i - 1].point, route->points[i].point, stance.facing);
        stance.next = i;
    }
    tk_waypoint from = route->points[stance.next - 1];
    tk_waypoint to = route->points[stance.next];
    stance.point = covered == to.distance
                       ? to.point
                       : tk_fine_between(from.point, to.point, covered - from.distance,
                                         to.distance - from.distance);
    return stance;
}

tk_stance tk_stance_of(const tk_world *world, const tk_actor_record *actor) {
    if (!actor->walk) {
        return (tk_stance){.point = actor->point, .facing = (tk_facing)actor->facing};
    }
    const tk_walk_record *walk = tk_at(world, actor->walk);
    const tk_route *route = tk_at(world, walk->route);
    uint32_t length = route_end(route).distance;
    uint64_t covered = walk->covered + (uint64_t)(walk_clock(world, walk) - walk->since) *
                                           (uint32_t)actor->speed / SPEED_SCALE;
    return stance_on_route(route, covered < length ? (uint32_t)covered : length,
                           (tk_facing)actor->facing);
}

/* Counts the walk afresh from now, and sets the alarm for its end. */
static void time_walk(tk_world *world, tk_walk_record *walk, uint32_t covered) {
    uint32_t speed = (uint32_t)tk_actor_in_slot(world, walk->cue.actor)->speed;
    uint32_t left = route_end(tk_at(world, walk->route)).distance - covered;
    uint64_t jiffies = ((uint64_t)left * SPEED_SCALE + speed - 1) / speed;
    walk->since = walk_clock(world, walk);
    walk->covered = covered;
    tk_cue_set_alarm(world, &walk->cue, jiffies);
}

void tk_walk_retire(tk_world *world, tk_walk_record *walk, bool arrived) {
    tk_actor_record *actor = tk_actor_in_slot(world, walk->cue.actor);
    tk_route *route = tk_at(world, walk->route);
    tk_stance stance =
        arrived ? stance_on_route(route, route_end(route).distance, (tk_facing)actor->facing)
                : tk_stance_of(world, actor);
    actor->point = stance.point;
    actor->facing = (uint8_t)stance.facing;
    actor->walk = 0;
    tk_heap_give(world, route);
}

/* Why a plan has no route. A fault is reported. */
static tk_order explain_plan(tk_world *world, const tk_route_plan *plan, const char *call) {
    if (plan->too_intricate) {
        tk_refuse(world, TK_E_JUNCTIONS, call, TK_MAX_JUNCTIONS);
    } else if (plan->lacking) {
        tk_refuse(world, TK_E_HEAP_FULL, call, plan->lacking);
    } else {
        return TK_STAGE_NO_WAY;
    }
    return TK_ORDER_REFUSED;
}

/* Its own scene's, even under a pushed one. A persistent actor is in whichever is on top. */
static tk_list floor_under(const tk_world *world, const tk_actor_record *actor) {
    uint8_t scene = ((const tk_group_record *)tk_at(world, actor->group))->scene;
    return scene == TK_NO_SCENE ? tk_top_floor(world) : tk_stage_of(world)->floors[scene];
}

static tk_order locate_goal(const tk_world *world, tk_goal goal, tk_route_plan *plan,
                            const char *call) {
    if (goal.box) {
        const tk_walkbox *box = tk_find_walkbox(world, plan->floor, goal.box);
        if (!box) {
            return TK_STAGE_NO_WAY;
        }
        plan->to = tk_box_centre(box);
    } else if (tk_require_spot(world, goal.spot, call)) {
        plan->to = tk_fine_of(goal.spot.x, goal.spot.y);
    } else {
        return TK_ORDER_REFUSED;
    }
    return TK_ORDER_BEGUN;
}

tk_order tk_order_walk(tk_world *world, tk_cue_owner owner, tk_actor actor, tk_goal goal,
                       const char *call) {
    tk_order order = tk_check_actor(world, actor, call);
    if (order != TK_ORDER_BEGUN) {
        return order;
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    tk_route_plan plan = {.floor = floor_under(world, record), .nearest = goal.nearest};
    order = locate_goal(world, goal, &plan, call);
    if (order != TK_ORDER_BEGUN) {
        return order;
    }
    plan.from = tk_stance_of(world, record).point;
    tk_plan_route(world, &plan);
    if (!plan.route) {
        return explain_plan(world, &plan, call);
    }
    tk_walk_record *walk = tk_heap_take(world, sizeof *walk);
    if (!walk) {
        tk_heap_give(world, plan.route);
        plan.lacking = sizeof *walk;
        return explain_plan(world, &plan, call);
    }
    tk_cue_interrupt(world, record->walk, TK_STAGE_REPLACED);
    tk_cue_init(world, &walk->cue, TK_CUE_WALK, owner, actor);
    walk->route = tk_ref_of(world, plan.route);
    walk->nearest = goal.nearest;
    record->walk = tk_ref_of(world, walk);
    time_walk(world, walk, 0);
    return TK_ORDER_BEGUN;
}

static bool way_is_open(const tk_world *world, const tk_route *route, tk_stance stance) {
    tk_fine from = stance.point;
    for (uint16_t i = stance.next; i < route->count; from = route->points[i++].point) {
        if (!tk_floor_is_clear(world, tk_top_floor(world), from, route->points[i].point)) {
            return false;
        }
    }
    return true;
}

static void review_walk(tk_world *world, const tk_actor_record *actor, const char *call) {
    tk_walk_record *walk = tk_at(world, actor->walk);
    tk_route *route = tk_at(world, walk->route);
    tk_stance stance = tk_stance_of(world, actor);
    if (way_is_open(world, route, stance)) {
        return;
    }
    tk_route_plan plan = {.floor = tk_top_floor(world),
                          .from = stance.point,
                          .to = route_end(route).point,
                          .nearest = walk->nearest};
    tk_plan_route(world, &plan);
    if (plan.route) {
        tk_heap_give(world, route);
        walk->route = tk_ref_of(world, plan.route);
        time_walk(world, walk, 0);
    } else {
        tk_cue_interrupt(world, actor->walk, TK_STAGE_NO_WAY);
        (void)explain_plan(world, &plan, call);
    }
}

void tk_review_walks(tk_world *world, const char *call) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        const tk_actor_record *record = tk_find_actor(world, actor);
        uint8_t scene = ((const tk_group_record *)tk_at(world, record->group))->scene;
        if (record->walk && (scene == TK_NO_SCENE || scene + 1 == world->live.scene_depth)) {
            review_walk(world, record, call);
        }
    }
}

tk_status tk_actor_set_speed(tk_world *world, tk_actor actor, tk_fixed speed) {
    if (speed <= 0) {
        return tk_refuse(world, TK_E_ACTOR_SPEED, "tk_actor_set_speed");
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record && record->speed != speed) {
        uint32_t covered = tk_stance_of(world, record).covered;
        record->speed = speed;
        if (record->walk) {
            time_walk(world, tk_at(world, record->walk), covered);
        }
    }
    return TK_OK;
}

static bool walk_and_wait(tk_self *self, tk_actor actor, tk_goal goal, const char *call) {
    tk_task_record *task = tk_cue_waiter(self, call);
    return task &&
           tk_cue_wait(task,
                       tk_order_walk(self->world, (tk_cue_owner){.task = task}, actor, goal, call),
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
    return tk_order_walk(world, (tk_cue_owner){0}, actor, goal, "tk_actor_start_walk") ==
           TK_ORDER_BEGUN;
}

void tk_begin_await_walk(tk_task_record *task, tk_actor actor, const char *call) {
    tk_world *world = task->self->world;
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (TK_IS_NONE(actor)) {
        tk_wait_refuse_because(task, call, "the actor is none");
    } else if (!record) {
        tk_begin_aborted(task, TK_STAGE_REMOVED, call);
    } else if (record->walk) {
        tk_cue *cue = tk_at(world, record->walk);
        tk_begin_wait_in(task, &cue->waiters, TK_STATE_LAYER, call);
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
        tk_cue_interrupt(world, record->walk, TK_STAGE_STOPPED);
    }
}

size_t tk_actor_route(const tk_world *world, tk_actor actor, tk_spot *spots, size_t capacity) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (!record || !record->walk) {
        return 0;
    }
    const tk_walk_record *walk = tk_at(world, record->walk);
    const tk_route *route = tk_at(world, walk->route);
    size_t next = tk_stance_of(world, record).next;
    for (size_t i = 0; spots && i < capacity && next + i < route->count; i++) {
        spots[i] = tk_spot_of(route->points[next + i].point);
    }
    return route->count - next;
}

void tk_visit_walk(const tk_world *world, const tk_walk_record *walk, tk_state_visitor *out) {
    const tk_route *route = tk_at(world, walk->route);
    tk_visit_cue(world, &walk->cue, out);
    tk_visit_field(out, "walking since", walk->since);
    tk_visit_field(out, "distance covered", walk->covered);
    tk_visit_field(out, "to the nearest point", walk->nearest);
    for (size_t i = 0; i < route->count; i++) {
        tk_visit_field(out, "waypoint x", (uint32_t)route->points[i].point.x);
        tk_visit_field(out, "waypoint y", (uint32_t)route->points[i].point.y);
    }
}
