/* Follows one bullet from the last settling to the present: along its arcs, through the orders in
 * the log, and out of the field. It changes only its own copy. */
#ifndef TICKLET_BULLET_BULLET_FLIGHT_H
#define TICKLET_BULLET_BULLET_FLIGHT_H

#include "bullet_pool.h"

typedef struct tk_flight {
    tk_bullet bullet; /* at `jiffy`, after that jiffy's orders */
    tk_vec at;
    tk_time tick;
    uint16_t jiffy;
    uint32_t slot;
    uint32_t next_order;
    const tk_world *world;
    const tk_bullet_state *layer;
} tk_flight;

/* Starts at the last settling, or at the bullet's firing if that is later. */
void tk_flight_begin(tk_flight *flight, const tk_world *world, const tk_bullet_state *layer,
                     uint32_t slot);

/* Goes on by one jiffy. False if the bullet is gone already, or at the present. */
bool tk_flight_next(tk_flight *flight);

/* What a bullet may have touched since the last settling. */
typedef struct tk_swath {
    tk_bounds bounds; /* around its circle, and the ring in which it grazes */
    uint16_t hits;    /* of every type that it has had */

    /* If `group` is not zero, the bullet went evenly from one place to the other on that group's
     * clock, and touched nothing further from that line than `around`. */
    tk_ref group;
    tk_vec from, to;
    tk_fixed around;
} tk_swath;

/* Gives the bullet as it is at the present, and its swath if that is not null. */
void tk_follow_bullet(const tk_world *world, const tk_bullet_state *layer, uint32_t slot,
                      tk_bullet *bullet, tk_swath *swath);

/* Writes a bullet that has been followed to the present back to its slot. */
void tk_settle_slot(const tk_world *world, tk_bullet_state *layer, uint32_t slot,
                    tk_bullet *bullet);

/* Where the centre of a bullet with this margin may be, however it moves. */
tk_area tk_roaming_area(const tk_world *world, int32_t margin);

/* How far from the present place of a settled bullet, in the middle of an arc, its way since the
 * last settling can lead. In pixels. */
typedef struct tk_reach {
    int32_t back; /* along either axis */
    int32_t bow;  /* beyond a place at which it was heading outward */
} tk_reach;

tk_reach tk_reach_of(const tk_bullet_type_record *type, uint32_t ticks);

/* The ticks that a clock has made since the last settling, or zero if it has no bullets. */
uint32_t tk_ticks_of_clock(const tk_world *world, const tk_bullet_state *layer, uint32_t clock);

/* The most ticks that any bullet's clock has made since the last settling. */
uint32_t tk_most_ticks(const tk_world *world, const tk_bullet_state *layer);

/* Fills in a scan that picks each bullet whose slot alone may not give its place, or that may have
 * left the field. False if a scan cannot tell. */
bool tk_scan_for_changes(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan);

TK_INLINE bool tk_filter_takes(const tk_world *world, const tk_bullet_state *layer,
                               const tk_bullet_filter *filter, uint32_t type, uint32_t clock,
                               tk_vec at) {
    uint64_t x = tk_gap(at.x, filter->center.x);
    uint64_t y = tk_gap(at.y, filter->center.y);
    uint64_t radius = (uint32_t)filter->radius;
    return (!filter->type || filter->type == type) &&
           (!filter->kinds || (filter->kinds & tk_type_record(world, layer, type)->kind)) &&
           (!radius || (x <= radius && y <= radius && x * x + y * y <= radius * radius)) &&
           !tk_is_covered(world, tk_clock_group(world, layer, clock));
}

static inline bool tk_filter_picks(const tk_world *world, const tk_bullet_state *layer,
                                   const tk_bullet_filter *filter, const tk_bullet *bullet) {
    return bullet->type && tk_filter_takes(world, layer, filter, bullet->type, bullet->clock,
                                           tk_bullet_place(bullet));
}

void tk_obey_order(tk_bullet *bullet, const tk_bullet_order *order);

#endif
