/* Finds the shortest route through walkboxes. Such a route bends only at a junction, where a wall
 * comes to a point. This is A* over the junctions. It tests a line of sight only if the line suits
 * the bends at its ends, and would shorten a route. */
#include "pathfinding.h"

#include "core/state/heap.h"
#include "core/state/rules.h"
#include "core/task/fiber.h"
#include "junctions.h"

#define LONGEST_ROUTE 0x7FFFFFFFU /* eight million pixels: no sum of two lengths can wrap */

/* The first of the boxes that are nearest to the point. Null if there are none. */
static const tk_walkbox *nearest_walkbox(const tk_world *world, tk_list walkboxes,
                                         tk_subpixel point) {
    const tk_walkbox *best = tk_walkbox_under(world, walkboxes, point);
    uint32_t least = best ? 0 : TK_UNREACHED;
    TK_EACH_LINK (link, world, least ? walkboxes : 0) {
        const tk_walkbox *box = tk_walkbox_of_link(link);
        uint32_t distance = tk_subpixel_distance(tk_walkbox_nearest(box, point), point);
        if (distance < least) {
            least = distance;
            best = box;
        }
    }
    return best;
}

/* An actor that is sent near a point ends on a whole pixel, so that the game can name its place. */
static tk_subpixel goal_in_box(const tk_world *world, const tk_walkbox *box, tk_subpixel wanted) {
    tk_subpixel point = tk_walkbox_nearest(box, wanted);
    bool moved = !tk_same_subpixel(point, wanted) && tk_has_rule(world, TK_RULE_STEADY_WALKS);
    return moved ? tk_walkbox_nearest_pixel(box, point, TK_UNREACHED) : point;
}

static void relax_edge(tk_route_search *search, uint16_t from, tk_junction *to) {
    const tk_junction *origin = &search->junctions[from];
    search->index.work++;
    if (to->cost <= origin->cost ||
        !tk_bends_allow(&origin->bend, origin->point, &to->bend, to->point)) {
        return;
    }
    uint32_t most = to->cost == TK_UNREACHED ? LONGEST_ROUTE : to->cost - 1;
    if (tk_subpixels_within(origin->point, to->point, most - origin->cost) &&
        tk_in_sight(&search->index, origin->point, to->point)) {
        to->cost = origin->cost + tk_subpixel_distance(origin->point, to->point);
        to->before = from;
    }
}

/* Stops at the goal. If there is no route, it settles every junction that can be reached. */
static void settle_junctions(tk_route_search *search) {
    tk_junction *all = search->junctions;
    for (size_t i = 0; i < search->count; i++) {
        all[i].estimate = tk_subpixel_distance(all[i].point, all[TK_GOAL_JUNCTION].point);
    }
    for (uint16_t next = TK_START_JUNCTION; next != TK_GOAL_JUNCTION;) {
        uint16_t current = next;
        uint32_t least = TK_UNREACHED;
        all[current].settled = true;
        tk_bend_enter(&all[current].bend, all[current].point, all[all[current].before].point);
        next = TK_GOAL_JUNCTION;
        for (uint16_t i = TK_GOAL_JUNCTION; i < search->count; i++) {
            if (all[i].settled) {
                continue;
            }
            relax_edge(search, current, &all[i]);
            if (all[i].cost != TK_UNREACHED && all[i].cost + all[i].estimate < least) {
                least = all[i].cost + all[i].estimate;
                next = i;
            }
        }
    }
}

/* Moves the goal to the nearest point of a box that can be reached. Each box's note is how far
 * short of the goal it lies, until it has been tried. */
static void move_goal_to_nearest(tk_route_search *search) {
    tk_walkbox_index *index = &search->index;
    tk_subpixel wanted = search->plan->to;
    for (size_t i = 0; i < index->count; i++) {
        index->notes[i] =
            tk_subpixel_distance(tk_walkbox_nearest(tk_indexed_box(index, i), wanted), wanted);
    }
    tk_junction *goal = &search->junctions[TK_GOAL_JUNCTION];
    for (size_t tried = 0; tried < index->count && goal->cost == TK_UNREACHED; tried++) {
        size_t best = 0;
        for (size_t i = 1; i < index->count; i++) {
            best = index->notes[i] < index->notes[best] ? i : best;
        }
        index->notes[best] = TK_UNREACHED;
        goal->point = goal_in_box(search->world, tk_indexed_box(index, best), wanted);
        for (uint16_t i = 0; i < search->count; i++) {
            if (search->junctions[i].settled) {
                relax_edge(search, i, goal);
            }
        }
    }
}

static void trace_route(tk_route_search *search) {
    const tk_junction *all = search->junctions;
    tk_route_plan *plan = search->plan;
    /* If rounding left the actor just outside the boxes, add no segment for the step back in, since
     * the actor would turn to face along it. */
    uint32_t step_on = tk_subpixel_distance(plan->from, all[TK_START_JUNCTION].point);
    step_on = step_on < TK_SUBPIXELS / 8 ? 0 : step_on;
    uint16_t count = step_on ? 2 : 1;
    for (uint16_t i = TK_GOAL_JUNCTION; i != TK_START_JUNCTION; i = all[i].before) {
        count++;
    }
    tk_route *route = tk_take_for_plan(search, sizeof *route + count * sizeof(tk_waypoint));
    if (!route) {
        return;
    }
    route->count = count;
    route->points[0] = (tk_waypoint){plan->from, 0};
    for (uint16_t i = TK_GOAL_JUNCTION; i != TK_START_JUNCTION; i = all[i].before) {
        route->points[--count] = (tk_waypoint){all[i].point, step_on + all[i].cost};
    }
    route->points[count - 1] = (tk_waypoint){all[TK_START_JUNCTION].point, step_on};
    plan->route = route;
}

static void search_route(tk_route_search *search) {
    const tk_route_plan *plan = search->plan;
    const tk_world *world = search->world;
    const tk_walkbox *first = nearest_walkbox(world, plan->walkboxes, plan->from);
    const tk_walkbox *last = nearest_walkbox(world, plan->walkboxes, plan->to);
    tk_subpixel start = first ? tk_walkbox_nearest(first, plan->from) : plan->from;
    tk_subpixel goal = last ? goal_in_box(world, last, plan->to) : plan->to;
    if ((!plan->nearest && !tk_same_subpixel(goal, plan->to)) || !tk_add_junction(search, start) ||
        !tk_add_junction(search, goal)) {
        return;
    }
    search->junctions[TK_START_JUNCTION].cost = 0;
    if (tk_line_is_walkable(world, plan->walkboxes, start, goal)) {
        search->junctions[TK_GOAL_JUNCTION].cost = tk_subpixel_distance(start, goal);
    } else if (tk_add_corner_junctions(search)) {
        settle_junctions(search);
    } else {
        return;
    }
    if (search->junctions[TK_GOAL_JUNCTION].cost == TK_UNREACHED && plan->nearest) {
        move_goal_to_nearest(search);
    }
    if (search->junctions[TK_GOAL_JUNCTION].cost != TK_UNREACHED) {
        trace_route(search);
    }
}

static void plan_route_on_host(tk_world *world, void *plan) {
    tk_route_search search = {.world = world, .plan = plan};
    search_route(&search);
    search.plan->work = search.index.work;
    if (search.index.boxes) {
        tk_heap_give(world, search.index.boxes);
    }
    if (search.junctions) {
        tk_heap_give(world, search.junctions);
    }
}

void tk_plan_route(tk_world *world, tk_route_plan *plan) {
    tk_on_host_stack(world, plan_route_on_host, plan);
}
