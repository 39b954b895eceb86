/* The narrow phase of bullets: follows a bullet and an entity together, to their first contact. */
#ifndef TICKLET_BULLET_BULLET_SWEEP_H
#define TICKLET_BULLET_BULLET_SWEEP_H

#include "bullet_flight.h"

typedef struct tk_impact {
    uint32_t slot; /* the bullet's */
    tk_ref entity; /* zero for no impact */
    uint32_t time; /* since the last settling, in 65536ths of a jiffy */
    bool is_graze;
    uint8_t type;          /* the bullet's at that time */
    uint16_t flags;        /* the entity's at that time */
    tk_contact_info where; /* as the entity sees it; only if a task may be waiting for it */
} tk_impact;

/* Finds the bullet's first hit or graze on any target that is still in play. */
tk_impact tk_find_impact(const tk_world *world, const tk_bullet_state *layer, uint32_t slot,
                         const tk_swath *swath);

#endif
