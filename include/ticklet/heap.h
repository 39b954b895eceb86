/* The world's allocator. Unlike malloc's, its memory rewinds with the world. */
#ifndef TICKLET_HEAP_H
#define TICKLET_HEAP_H

#include "base.h"

TK_BEGIN_DECLS

/* Allocates zeroed bytes, aligned for any type, that last until they are freed or the world ends.
 * Returns null if refused. */
TK_API void *tk_alloc(tk_world *world, size_t size);

/* Resizes a block, keeping its contents and zeroing any new bytes. If refused, returns null and
 * leaves the old block. */
TK_API void *tk_realloc(tk_world *world, void *block, size_t size);

/* Frees a block. A null block is ignored. */
TK_API void tk_free(tk_world *world, void *block);

TK_END_DECLS

#endif
