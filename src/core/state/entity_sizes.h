/* The room that a world reserves for each entity. The core knows only these sizes, so that one def
 * can size a whole world without linking the entity layer, which asserts that it fits. */
#ifndef TICKLET_CORE_STATE_ENTITY_SIZES_H
#define TICKLET_CORE_STATE_ENTITY_SIZES_H

#include <ticklet/base.h>

/* In a pool, and so in snapshots. */
#define TK_ENTITY_RECORD_SIZE (TK_SMALL && _Alignof(int32_t) == 2 ? 192 : 256)

/* Working memory that holds nothing from one step to the next. */
#define TK_ENTITY_SCRATCH_SIZE (TK_SMALL && sizeof(void *) == 4 ? 24 : 64)

#endif
