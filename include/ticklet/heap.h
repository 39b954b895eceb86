/* The world's allocator. Unlike malloc's, its memory rewinds with the world. */
#ifndef TICKLET_HEAP_H
#define TICKLET_HEAP_H

#include "base.h"

TK_BEGIN_DECLS

/* Zeroed bytes, aligned for any type, that last until freed or until the world ends. Null if
 * refused. */
TK_API void *tk_alloc(tk_world *world, size_t size);

/* Keeps the contents and zeroes what is new. If refused, returns null and leaves the old block. */
TK_API void *tk_realloc(tk_world *world, void *block, size_t size);

/* Null does nothing. */
TK_API void tk_free(tk_world *world, void *block);

TK_END_DECLS

#endif
