/* Keeps AddressSanitizer's view of a world right when the world is rewritten as a whole. At other
 * times the heap and the pools poison what they free, and unpoison what they hand out. */
#ifndef TICKLET_CORE_STATE_POISON_H
#define TICKLET_CORE_STATE_POISON_H

#include "world_state.h"

#if TK_POISONS
/* Before a restore or a load, and before the world's memory goes back to its owner. */
void tk_unpoison_world(const tk_world *world);

/* After a restore or a load. */
void tk_poison_free_memory(const tk_world *world);
#else
#define tk_unpoison_world(world) ((void)0)
#define tk_poison_free_memory(world) ((void)0)
#endif

#endif
