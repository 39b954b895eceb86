/* The broad phase of bullets: the entities that they can hit in this settling, marked in a grid of
 * bytes for the scan, and indexed for the bullets that the scan picks. It lies in the layer's
 * scratch memory, after the queue of contacts. */
#ifndef TICKLET_BULLET_BULLET_TARGETS_H
#define TICKLET_BULLET_BULLET_TARGETS_H

#include "bullet_flight.h"

/* The scratch memory keeps this many bytes, between the queue and the grid, for a cache. */
#define TK_IMPACT_CACHE_SIZE (TK_BARE_METAL ? 0U : 16384U)

typedef struct tk_target {
    tk_bounds bounds; /* around its whole way since the last settling */
    tk_ref entity;
    uint16_t kind;
} tk_target;

void tk_gather_targets(const tk_world *world, tk_bullet_state *layer, const tk_broad_phase *broad);

/* Makes the scan pick each bullet that may have touched a target. */
void tk_mark_targets(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan);

/* Calls `meet` for each target that the swath may have touched. */
typedef void tk_target_fn(void *context, const tk_entity_record *entity);
void tk_each_target_in(const tk_world *world, const tk_bullet_state *layer, const tk_swath *swath,
                       tk_target_fn *meet, void *context);

#endif
