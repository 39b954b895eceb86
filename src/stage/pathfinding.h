/* Shortest ways over a floor, which is a ring of walkboxes. */
#ifndef TICKLET_STAGE_PATHFINDING_H
#define TICKLET_STAGE_PATHFINDING_H

#include "walkbox_geometry.h"

/* The search takes time by the square of this. */
#define TK_MAX_JUNCTIONS 1024

typedef struct tk_waypoint {
    tk_subpixel point;
    uint32_t distance; /* from the start, along the route */
} tk_waypoint;

/* One block in the heap. It has its start and its end at least. */
typedef struct tk_route {
    uint16_t count;
    tk_waypoint points[];
} tk_route;

static inline tk_waypoint tk_route_end(const tk_route *route) {
    return route->points[route->count - 1];
}

static inline tk_walkbox *tk_walkbox_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_walkbox, link);
}

/* True if the straight line never leaves the floor. */
bool tk_line_is_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel a, tk_subpixel b);

/* What tk_plan_route is asked, and its answer. */
typedef struct tk_route_plan {
    tk_list walkboxes;
    tk_subpixel from, to;
    bool nearest;
    tk_route *route;      /* null if there is no way, or for one of the two faults */
    size_t missing_bytes; /* bytes that the heap had no room for */
    bool too_many_junctions;
} tk_route_plan;

/* Runs on the host's stack, and reports nothing. */
void tk_plan_route(tk_world *world, tk_route_plan *plan);

#endif
