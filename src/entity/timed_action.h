/* What tweens and paths share: an action that runs from one jiffy to another. */
#ifndef TICKLET_ENTITY_TIMED_ACTION_H
#define TICKLET_ENTITY_TIMED_ACTION_H

#include "action.h"

typedef struct tk_leg {
    tk_action action;
    tk_time start;
    uint32_t length;
    uint32_t reciprocal; /* 2^32 / length, so that a frame needs no division */
} tk_leg;

/* From now. Its alarm rings at the end. */
void tk_leg_begin(tk_world *world, tk_leg *leg, uint32_t jiffies);

/* From 0 to TK_FIXED_ONE. */
TK_INLINE tk_fixed tk_leg_progress(const tk_leg *leg, tk_time now) {
    uint32_t elapsed = now - leg->start;
    if (elapsed >= leg->length) {
        return TK_FIXED_ONE;
    }
    if (leg->length > 0xFFFF) {
        return tk_fraction(elapsed, leg->length); /* the reciprocal is too coarse */
    }
    /* The product is at least 2^16 short of 2^32, so rounding cannot overflow. */
    return (tk_fixed)((tk_mul32x16(leg->reciprocal, (uint16_t)elapsed) + 0x8000U) >> 16);
}

/* Brings the entity to the present, and takes these properties from whatever was moving them. */
tk_body *tk_take_control(tk_world *world, tk_entity_record *entity, unsigned concerns);

/* The `stop` of an entity's tween or path: it leaves the entity where it has got to. */
void tk_leg_stop(tk_world *world, tk_action *action);

#endif
