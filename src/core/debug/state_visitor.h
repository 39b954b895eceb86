/* A world's logical state as a stream of named numbers, to be hashed or compared. */
#ifndef TICKLET_CORE_DEBUG_STATE_VISITOR_H
#define TICKLET_CORE_DEBUG_STATE_VISITOR_H

#include "core/state/visitor.h"

/* Replays check themselves against the stream, so raise this in any release that changes it. */
#define TK_VISIT_VERSION 1

static inline uint32_t tk_hash_object(uint32_t hash, const char *kind, uint32_t slot) {
    return tk_hash_mix(hash, (uint32_t)(unsigned char)kind[0] << 24 ^ slot);
}

/* A task's or a group's slot plus one, or zero for none. */
uint32_t tk_visit_task_id(const tk_world *world, const tk_task_record *task);
uint32_t tk_visit_group_id(const tk_world *world, tk_ref group);

/* The slots of the tasks in a ring of waiters. */
void tk_visit_waiters(const tk_world *world, tk_list waiters, tk_state_visitor *out);

void tk_visit_world(const tk_world *world, tk_state_visitor *out);

#endif
