/* What tweens and paths share: an action that runs from one jiffy to another. */
#ifndef TICKLET_ENTITY_TIMED_ACTION_H
#define TICKLET_ENTITY_TIMED_ACTION_H

#include "entity_action.h"

typedef struct tk_timed_action {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED tk_time start;
    TK_SAVED uint32_t length;       /* in jiffies */
    TK_DERIVED uint32_t reciprocal; /* 2^32 / length, so that a frame needs no division */
} tk_timed_action;

/* Starts it now, less its carry, and sets its alarm for the end. Aligns the period. */
void tk_timed_action_begin(tk_world *world, tk_timed_action *timed, tk_period *period);

/* From 0 to TK_FIXED_ONE. */
TK_INLINE tk_fixed tk_timed_action_progress(const tk_timed_action *timed, tk_time now) {
    uint32_t elapsed = now - timed->start;
    if (elapsed >= timed->length) {
        return TK_FIXED_ONE;
    }
    if (timed->length > 0xFFFF) {
        return tk_fraction(elapsed, timed->length); /* the reciprocal is too coarse */
    }
    /* The product is at least 2^16 short of 2^32, so rounding cannot overflow. */
    return (tk_fixed)((tk_mul32x16(timed->reciprocal, (uint16_t)elapsed) + 0x8000U) >> 16);
}

/* An upper bound on the progress that it makes in this many ticks, in 65536ths. */
TK_INLINE uint16_t tk_timed_action_share(const tk_timed_action *timed, uint16_t ticks) {
    return ticks >= timed->length ? 0xFFFF
                                  : (uint16_t)(tk_mul32x16(timed->reciprocal, ticks) >> 16 | 1);
}

/* Runs the entity to the present, and stops the actions and the motion on these channels. */
tk_body *tk_take_control(tk_world *world, tk_entity_record *entity, unsigned channels);

/* The `stop` of an entity's tween or path. It leaves the entity at the point that it has reached.
 * */
void tk_timed_action_stop(tk_world *world, tk_entity_action *action);

#endif
