/* A world's logical state as a stream of named numbers, to be hashed or compared. */
#ifndef TICKLET_CORE_DEBUG_STATE_VISITOR_H
#define TICKLET_CORE_DEBUG_STATE_VISITOR_H

#include "core/state/visitor.h"

/* Replays check themselves against the stream, so a change to it goes behind a rule in rules.h.
 * Raise this only for a change that cannot: older replays then play unchecked. */
#define TK_VISIT_VERSION 1

static inline uint32_t tk_hash_object(uint32_t hash, const char *kind, uint32_t slot) {
    return tk_hash_mix(hash, (uint32_t)(unsigned char)kind[0] << 24 ^ slot);
}

void tk_visit_world(const tk_world *world, tk_state_visitor *out);

#endif
