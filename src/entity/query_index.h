/* Finds the entities near an area, as they are at this instant, for queries.
 *
 * The first few searches of an instant look at every entity. After that, all go into a broad phase
 * of their own, which serves until time passes. An entity that is changed meanwhile is listed
 * apart. What a search finds never depends on whether there is an index. Bare metal has none. */
#ifndef TICKLET_ENTITY_QUERY_INDEX_H
#define TICKLET_ENTITY_QUERY_INDEX_H

#include "broad_phase.h"

typedef struct tk_search tk_search;

struct tk_search {
    const tk_world *world;
    tk_bounds area;
    uint32_t kinds; /* zero for any */
    /* Returns whether to go on. It must change nothing, and start no other search. */
    bool (*meet)(tk_search *search, const tk_entity_record *entity, const tk_bounds *bounds);
};

/* Calls `meet`, in order of slot, for each tangible entity in play whose bounds meet the area. */
void tk_search_entities(tk_search *search);

/* Around the entity's hit shape. */
tk_bounds tk_bounds_now(const tk_world *world, const tk_entity_record *entity);

TK_INLINE tk_bounds tk_widen_bounds(tk_bounds bounds, int32_t pixels) {
    return (tk_bounds){tk_clamp_pixel(bounds.left - pixels), tk_clamp_pixel(bounds.top - pixels),
                       tk_clamp_pixel(bounds.right + pixels),
                       tk_clamp_pixel(bounds.bottom + pixels)};
}

/* Whether the next search will use the index. */
bool tk_searches_are_indexed(const tk_world *world);

#endif
