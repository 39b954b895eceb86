/* A world's logical state as a stream of named numbers, to be hashed or compared. */
#ifndef TICKLET_CORE_DEBUG_STATE_VISITOR_H
#define TICKLET_CORE_DEBUG_STATE_VISITOR_H

#include "core/state/visitor.h"

/* Replays check themselves against the stream, so a change to it goes behind a rule in rules.h. */
void tk_visit_world(const tk_world *world, tk_state_visitor *out);

/* How the stream is mixed, as a replay states it. One that a reader does not know plays unchecked.
 */
#define TK_SERIAL_HASH_VERSION 1
#define TK_HASH_VERSION 2

/* The hash of version 1, which gives each value to tk_hash_mix in turn. Not on bare metal. */
uint32_t tk_serial_hash(const tk_world *world);

#endif
