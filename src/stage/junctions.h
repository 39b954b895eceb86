/* The points at which a route can start, end or bend. */
#ifndef TICKLET_STAGE_JUNCTIONS_H
#define TICKLET_STAGE_JUNCTIONS_H

#include "bend.h"
#include "pathfinding.h"

#define TK_UNREACHED UINT32_MAX

enum { TK_START_JUNCTION, TK_GOAL_JUNCTION, TK_FIRST_CORNER_JUNCTION };

typedef struct tk_junction {
    tk_subpixel point;
    uint32_t cost;     /* the length of the best route to it so far */
    uint32_t estimate; /* the straight distance to the goal */
    uint16_t before;   /* the junction before it on that route */
    bool settled;      /* its cost is final */
    tk_bend bend;
} tk_junction;

typedef struct tk_route_search {
    tk_world *world;
    tk_route_plan *plan;
    tk_junction *junctions;
    uint16_t count, capacity;
    tk_walkbox_index index; /* built only if the way is not straight */
} tk_route_search;

/* Each notes a failure in the plan. */
void *tk_take_for_plan(tk_route_search *search, size_t size);
bool tk_add_junction(tk_route_search *search, tk_subpixel point);

/* Builds the index, and adds the points where the edges of two boxes meet at a corner of a wall. */
bool tk_add_corner_junctions(tk_route_search *search);

#endif
