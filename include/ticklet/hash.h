/* A hash of a world's logical state, equal on every CPU and compiler. */
#ifndef TICKLET_HASH_H
#define TICKLET_HASH_H

#include "base.h"

TK_BEGIN_DECLS

/* Returns the world's hash. It does not cover tasks' locals, handlers' data, messages or the
 * contents of tk_alloc blocks. It covers tk_state through the world def's hash_state. */
TK_API uint32_t tk_hash(const tk_world *world);

/* Returns `hash` with `value` mixed in. */
TK_API uint32_t tk_hash_mix(uint32_t hash, uint32_t value);

/* Makes a value, such as a task's local, count in every later tk_hash. */
TK_API void tk_hash_note(tk_world *world, uint32_t value);

TK_END_DECLS

#endif
