/* What snapshots and the state visitor need of a world's outside state. */
#ifndef TICKLET_CORE_DEBUG_OUTSIDE_H
#define TICKLET_CORE_DEBUG_OUTSIDE_H

#include "core/state/visitor.h"

/* The most that tk_save_outside will write. */
size_t tk_measure_outside(tk_world *world);

/* Writes from `*offset` on, and moves that to the end. Refuses a state that does not fit. */
tk_status tk_save_outside(tk_world *world, unsigned char *buffer, size_t *offset, size_t capacity);

void tk_restore_outside(tk_world *world, const unsigned char *bytes);
void tk_visit_outside(const tk_world *world, tk_state_visitor *out);

#endif
