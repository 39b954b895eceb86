/* Random numbers that rewind with the world and are the same on every platform. */
#ifndef TICKLET_RANDOM_H
#define TICKLET_RANDOM_H

#include "base.h"

TK_BEGIN_DECLS

TK_API uint32_t tk_random(tk_world *world);

/* Returns a number from `low` to `high`, both included, with no bias. If low > high, the call is
 * refused and returns `low`. */
TK_API int32_t tk_random_between(tk_world *world, int32_t low, int32_t high);

TK_END_DECLS

#endif
