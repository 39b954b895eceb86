/* Shortest routes through a scene's walkboxes. */
#ifndef TICKLET_STAGE_PATHFINDING_H
#define TICKLET_STAGE_PATHFINDING_H

#include "walkbox_index.h"

/* A junction is a point where the edges of two boxes meet at a corner of a wall. The search's time
 * grows with the square of their number. */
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

/* The first box that contains the point, or null. */
const tk_walkbox *tk_walkbox_under(const tk_world *world, tk_list walkboxes, tk_subpixel point);

/* What tk_plan_route is asked, and its answer. */
typedef struct tk_route_plan {
    tk_list walkboxes;
    tk_subpixel from, to;
    bool nearest;         /* if the goal cannot be reached, go as near as possible */
    tk_route *route;      /* null if there is no route, or after either failure below */
    size_t missing_bytes; /* the size of a block that the heap had no room for */
    bool too_many_junctions;
    uint32_t work; /* the boxes, edges and junctions looked at, for tests of growth */
} tk_route_plan;

/* Runs on the host's stack. The caller reports any failure. */
void tk_plan_route(tk_world *world, tk_route_plan *plan);

#endif
