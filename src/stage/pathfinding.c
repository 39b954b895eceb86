/* Finds the shortest route through walkboxes. Such a route bends only at a concave corner of the
 * walkable area. Boxes are convex, so each such corner is a junction, where the edges of two boxes
 * meet. This is A* over the junctions. It tests a line of sight only if it would shorten a route.
 * */
#include "pathfinding.h"

#include "core/state/heap.h"
#include "core/task/fiber.h"

#define UNREACHED UINT32_MAX
#define LONGEST_ROUTE 0x7FFFFFFFU /* eight million pixels: no sum of two lengths can wrap */

enum { START_JUNCTION, GOAL_JUNCTION, FIRST_CORNER_JUNCTION };

typedef struct junction {
    tk_subpixel point;
    uint32_t cost;     /* the length of the best route to it so far */
    uint32_t estimate; /* the straight distance to the goal */
    uint16_t before;   /* the junction before it on that route */
    bool settled;      /* its cost is final */
} junction;

typedef struct route_search {
    tk_world *world;
    tk_route_plan *plan;
    junction *junctions;
    uint16_t count, capacity;
} route_search;

static bool bounds_near(const tk_walkbox *box, tk_spot spot) {
    return spot.x >= box->low.x - 1 && spot.x <= box->high.x + 1 && spot.y >= box->low.y - 1 &&
           spot.y <= box->high.y + 1;
}

/* Follows the line from box to box, each time choosing the box that covers it furthest. */
bool tk_line_is_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel a, tk_subpixel b) {
    int32_t reached = walkboxes ? 0 : TK_WHOLE_LINE;
    while (reached < TK_WHOLE_LINE) {
        tk_spot here = tk_spot_of(tk_subpixel_between(a, b, (uint32_t)reached, TK_WHOLE_LINE));
        int32_t furthest = reached;
        TK_EACH_LINK (link, world, walkboxes) {
            if (bounds_near(tk_walkbox_of_link(link), here)) {
                tk_interval interval = tk_walkbox_clip(tk_walkbox_of_link(link), a, b);
                furthest =
                    interval.from <= reached && interval.to > furthest ? interval.to : furthest;
            }
        }
        if (furthest == reached) {
            return false;
        }
        reached = furthest;
    }
    return true;
}

static tk_subpixel nearest_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel point) {
    tk_subpixel best = point;
    uint32_t least = UNREACHED;
    TK_EACH_LINK (link, world, walkboxes) {
        if (tk_walkbox_contains(tk_walkbox_of_link(link), point)) {
            return point;
        }
    }
    TK_EACH_LINK (link, world, walkboxes) {
        tk_subpixel candidate = tk_walkbox_nearest(tk_walkbox_of_link(link), point);
        uint32_t distance = tk_subpixel_distance(candidate, point);
        if (distance < least) {
            least = distance;
            best = candidate;
        }
    }
    return best;
}

static void *take_for_plan(route_search *search, size_t size) {
    void *block = tk_heap_take(search->world, size);
    search->plan->missing_bytes = block ? 0 : size;
    return block;
}

static bool add_junction(route_search *search, tk_subpixel point) {
    if (search->count == FIRST_CORNER_JUNCTION + TK_MAX_JUNCTIONS) {
        search->plan->too_many_junctions = true;
        return false;
    }
    if (search->count == search->capacity) {
        uint16_t capacity = (uint16_t)(search->capacity + search->capacity / 2 + 8);
        junction *grown = take_for_plan(search, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        if (search->junctions) {
            tk_copy(grown, search->junctions, search->count * sizeof *grown);
            tk_heap_give(search->world, search->junctions);
        }
        search->junctions = grown;
        search->capacity = capacity;
    }
    search->junctions[search->count++] = (junction){.point = point, .cost = UNREACHED};
    return true;
}

static bool is_new_junction(const route_search *search, tk_subpixel point) {
    TK_EACH_LINK (link, search->world, search->plan->walkboxes) {
        if (tk_walkbox_strictly_contains(tk_walkbox_of_link(link), point)) {
            return false;
        }
    }
    for (size_t i = search->count; i > FIRST_CORNER_JUNCTION; i--) {
        if (tk_same_subpixel(search->junctions[i - 1].point, point)) {
            return false;
        }
    }
    return true;
}

static bool add_junctions_of(route_search *search, const tk_walkbox *a, const tk_walkbox *b) {
    if (a->low.x > b->high.x || b->low.x > a->high.x || a->low.y > b->high.y ||
        b->low.y > a->high.y) {
        return true;
    }
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            tk_subpixel point;
            if (tk_edges_meet(a, i, b, j, &point) && is_new_junction(search, point) &&
                !add_junction(search, point)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_all_junctions(route_search *search) {
    const tk_world *world = search->world;
    TK_EACH_LINK (link, world, search->plan->walkboxes) {
        for (tk_link *later = tk_list_next(world, link); later;
             later = tk_list_next(world, later)) {
            if (!add_junctions_of(search, tk_walkbox_of_link(link), tk_walkbox_of_link(later))) {
                return false;
            }
        }
    }
    return true;
}

static void relax_edge(const route_search *search, uint16_t from, junction *to) {
    const junction *origin = &search->junctions[from];
    uint32_t cost = origin->cost + tk_subpixel_distance(origin->point, to->point);
    if (cost < to->cost && cost <= LONGEST_ROUTE &&
        tk_line_is_walkable(search->world, search->plan->walkboxes, origin->point, to->point)) {
        to->cost = cost;
        to->before = from;
    }
}

/* Stops at the goal. If there is no route, it settles every junction that can be reached. */
static void settle_junctions(const route_search *search) {
    junction *all = search->junctions;
    for (size_t i = 0; i < search->count; i++) {
        all[i].estimate = tk_subpixel_distance(all[i].point, all[GOAL_JUNCTION].point);
    }
    for (uint16_t next = START_JUNCTION; next != GOAL_JUNCTION;) {
        uint16_t current = next;
        uint32_t least = UNREACHED;
        all[current].settled = true;
        next = GOAL_JUNCTION;
        for (uint16_t i = GOAL_JUNCTION; i < search->count; i++) {
            if (all[i].settled) {
                continue;
            }
            relax_edge(search, current, &all[i]);
            if (all[i].cost != UNREACHED && all[i].cost + all[i].estimate < least) {
                least = all[i].cost + all[i].estimate;
                next = i;
            }
        }
    }
}

/* Moves the goal to the nearest point of a box that can be reached. */
static void move_goal_to_nearest(const route_search *search) {
    tk_subpixel wanted = search->plan->to;
    uint32_t least = UNREACHED;
    TK_EACH_LINK (link, search->world, search->plan->walkboxes) {
        junction goal = {.point = tk_walkbox_nearest(tk_walkbox_of_link(link), wanted),
                         .cost = UNREACHED};
        uint32_t shortfall = tk_subpixel_distance(goal.point, wanted);
        for (uint16_t i = 0; i < search->count && shortfall < least; i++) {
            if (search->junctions[i].settled) {
                relax_edge(search, i, &goal);
            }
        }
        if (goal.cost != UNREACHED) {
            least = shortfall;
            search->junctions[GOAL_JUNCTION] = goal;
        }
    }
}

static void trace_route(route_search *search) {
    const junction *all = search->junctions;
    tk_route_plan *plan = search->plan;
    /* If rounding left the actor just outside the boxes, add no segment for the step back in, since
     * the actor would turn to face along it. */
    uint32_t step_on = tk_subpixel_distance(plan->from, all[START_JUNCTION].point);
    step_on = step_on < TK_SUBPIXELS / 8 ? 0 : step_on;
    uint16_t count = step_on ? 2 : 1;
    for (uint16_t i = GOAL_JUNCTION; i != START_JUNCTION; i = all[i].before) {
        count++;
    }
    tk_route *route = take_for_plan(search, sizeof *route + count * sizeof(tk_waypoint));
    if (!route) {
        return;
    }
    route->count = count;
    route->points[0] = (tk_waypoint){plan->from, 0};
    for (uint16_t i = GOAL_JUNCTION; i != START_JUNCTION; i = all[i].before) {
        route->points[--count] = (tk_waypoint){all[i].point, step_on + all[i].cost};
    }
    route->points[count - 1] = (tk_waypoint){all[START_JUNCTION].point, step_on};
    plan->route = route;
}

static void search_route(route_search *search) {
    const tk_route_plan *plan = search->plan;
    tk_subpixel goal = nearest_walkable(search->world, plan->walkboxes, plan->to);
    if ((!plan->nearest && !tk_same_subpixel(goal, plan->to)) ||
        !add_junction(search, nearest_walkable(search->world, plan->walkboxes, plan->from)) ||
        !add_junction(search, goal)) {
        return;
    }
    search->junctions[START_JUNCTION].cost = 0;
    relax_edge(search, START_JUNCTION, &search->junctions[GOAL_JUNCTION]);
    if (search->junctions[GOAL_JUNCTION].cost == UNREACHED) {
        if (!add_all_junctions(search)) {
            return;
        }
        settle_junctions(search);
    }
    if (search->junctions[GOAL_JUNCTION].cost == UNREACHED && plan->nearest) {
        move_goal_to_nearest(search);
    }
    if (search->junctions[GOAL_JUNCTION].cost != UNREACHED) {
        trace_route(search);
    }
}

static void plan_route_on_host(tk_world *world, void *plan) {
    route_search search = {.world = world, .plan = plan};
    search_route(&search);
    if (search.junctions) {
        tk_heap_give(world, search.junctions);
    }
}

void tk_plan_route(tk_world *world, tk_route_plan *plan) {
    tk_on_host_stack(world, plan_route_on_host, plan);
}
