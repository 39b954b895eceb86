/* The room that a world reserves for bullets. The core knows only these sizes, so that it can lay
 * them out and copy them without linking the bullet layer, which asserts that it fits. */
#ifndef TICKLET_CORE_STATE_BULLET_SIZES_H
#define TICKLET_CORE_STATE_BULLET_SIZES_H

#include <ticklet/base.h>

#define TK_MOST_BULLETS 0x1000000U

/* Slots come in blocks. The spare ones hold bullets that are gone until the pool is packed. */
#define TK_BULLET_LANES 8U
#define TK_BULLET_BLOCKS(slots) (((size_t)(slots) + TK_BULLET_LANES - 1) / TK_BULLET_LANES)
#define TK_BULLET_SLOTS(bullets)                                                                   \
    (TK_BULLET_BLOCKS((bullets) + (bullets) / 8 + TK_BULLET_LANES) * TK_BULLET_LANES)

/* For each slot: what every step reads, and the rest. Both are in snapshots. */
#define TK_BULLET_HOT_SIZE 32U
#define TK_BULLET_COLD_SIZE 16U

/* Working memory: a contact for each bullet, and an index of the entities that they can hit. The
 * fixed part holds a grid and a cache of impacts. */
#define TK_BULLET_CONTACT_SIZE 8U
#define TK_BULLET_TARGET_SIZE (TK_BARE_METAL ? 16U : 48U)
#define TK_BULLET_INDEX_SIZE (TK_BARE_METAL ? 0U : 256U * 256U + 20480U)

_Static_assert((TK_BULLET_HOT_SIZE + TK_BULLET_COLD_SIZE) * 9 / 8 + TK_BULLET_CONTACT_SIZE <= 64,
               "a bullet takes at most 64 bytes");

/* `targets` is TK_ENTITY_SCRATCH_SLOTS of the world's entities. */
#define TK_BULLET_MEMORY(bullets, targets)                                                         \
    (TK_BULLET_SLOTS(bullets) * (TK_BULLET_HOT_SIZE + TK_BULLET_COLD_SIZE) +                       \
     (size_t)(bullets)*TK_BULLET_CONTACT_SIZE + (size_t)(targets)*TK_BULLET_TARGET_SIZE +          \
     TK_BULLET_INDEX_SIZE)

#endif
