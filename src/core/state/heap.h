/* The allocator, for the library's own use. */
#ifndef TICKLET_CORE_STATE_HEAP_H
#define TICKLET_CORE_STATE_HEAP_H

#include "world_state.h"

/* Not zeroed. Null when there is no room, which the caller reports. */
void *tk_heap_take(tk_world *world, size_t size);
void tk_heap_give(tk_world *world, void *block);

/* Whether tk_heap_take would succeed. */
bool tk_heap_fits(tk_world *world, size_t size);

/* Zeroed. When there is no room it refuses in the name of `call`, and returns null. */
void *tk_heap_require(tk_world *world, size_t size, const char *call);

/* The bytes that the block can hold: at least what was asked for. */
size_t tk_heap_block_size(const void *block);

/* The first block in use after this one, or from the start if that is null. Null at the end. */
void *tk_heap_next(const tk_world *world, void *block);

void tk_heap_init(tk_heap *heap, tk_ref start, tk_ref size);

#endif
