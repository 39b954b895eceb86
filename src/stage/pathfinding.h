/* Shortest routes through a scene's walkboxes. */
#ifndef TICKLET_STAGE_PATHFINDING_H
#define TICKLET_STAGE_PATHFINDING_H

#include "walkbox_geometry.h"

/* A junction is a point where the edges of two boxes meet. The search's time grows with the square
 * of their number. */
#define TK_MAX_JUNCTIONS 1024

typedef struct tk_waypoint {
    TK_HASHED_SAVED tk_subpixel point;
    TK_SAVED uint32_t distance; /* from the start, along the route */
} tk_waypoint;

/* One block in the heap, with at least two points: the start and the end. */
typedef struct tk_route {
    TK_HASHED_SAVED uint16_t count;
    TK_HASHED_SAVED tk_waypoint points[];
} tk_route;

static inline tk_waypoint tk_route_end(const tk_route *route) {
    return route->points[route->count - 1];
}

static inline tk_walkbox *tk_walkbox_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_walkbox, link);
}

/* True if the straight line never leaves the walkboxes, or if there are none. */
bool tk_line_is_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel a, tk_subpixel b);

/* What tk_plan_route is asked, and its answer. */
typedef struct tk_route_plan {
    tk_list walkboxes;
    tk_subpixel from, to;
    bool nearest;         /* if the goal cannot be reached, go as near as possible */
    tk_route *route;      /* null if there is no route, or after either failure below */
    size_t missing_bytes; /* the size of a block that the heap had no room for */
    bool too_many_junctions;
} tk_route_plan;

/* Runs on the host's stack. The caller reports any failure. */
void tk_plan_route(tk_world *world, tk_route_plan *plan);

#endif
