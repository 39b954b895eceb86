/* The room that a world reserves for each entity. The core knows only these sizes, so that one def
 * can size a whole world without linking the entity layer, which asserts that it fits. */
#ifndef TICKLET_CORE_STATE_ENTITY_SIZES_H
#define TICKLET_CORE_STATE_ENTITY_SIZES_H

#include <ticklet/base.h>

/* In a pool, and so in snapshots. */
#define TK_ENTITY_RECORD_SIZE (TK_SMALL && _Alignof(int32_t) == 2 ? 196 : 256)

/* Working memory that holds nothing from one step to the next. There are more slots than entities,
 * since an entity that changes its kind in mid-frame takes two. */
#define TK_ENTITY_SCRATCH_SIZE (TK_SMALL ? sizeof(void *) == 4 ? 24 : 40 : 112)
#define TK_ENTITY_SCRATCH_SLOTS(entities) (TK_BARE_METAL ? (entities) + 4 : 2 * (entities) + 32)

/* The index that queries build: a head, and so much for each entity. Bare metal has none. */
#define TK_ENTITY_INDEX_HEAD 2048
#define TK_ENTITY_INDEX_SIZE 56

/* The knots of trails, which record what entities have done since contacts were last settled. */
#define TK_KNOT_SIZE (TK_SMALL ? 32 : 36)
#define TK_KNOTS(entities) (TK_BARE_METAL ? (entities) : 8 * (entities) + 64)

/* Where an entity was at the last step's end, in a world that settles on a period. */
#define TK_SHOWN_SIZE 12

#endif
