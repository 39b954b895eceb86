/* The loops over every bullet, in plain C and for each kind of SIMD. All give the same bits. */
#ifndef TICKLET_BULLET_BULLET_KERNEL_H
#define TICKLET_BULLET_BULLET_KERNEL_H

#include "bullet_motion.h"
#include "core/state/bullet_sizes.h"

/* The bytes of a slot's tag. An empty slot is all zero. */
enum { TK_TAG_HITS = 0, TK_TAG_STATE = 8, TK_TAG_CLOCK = 16, TK_TAG_TYPE = 24 };

/* What each step reads of eight bullets. */
typedef struct tk_bullet_block {
    int32_t x[TK_BULLET_LANES], y[TK_BULLET_LANES];
    int32_t velocity_x[TK_BULLET_LANES], velocity_y[TK_BULLET_LANES];
    int32_t bend_x[TK_BULLET_LANES], bend_y[TK_BULLET_LANES];
    uint32_t timing[TK_BULLET_LANES]; /* `due`, above the low half of the tick at age zero */
    uint32_t tag[TK_BULLET_LANES];
} tk_bullet_block;

_Static_assert(sizeof(tk_bullet_block) == (size_t)TK_BULLET_LANES * TK_BULLET_HOT_SIZE,
               "change the size in bullet_sizes.h");

/* A set of kinds in one byte. Two kinds share each bit, which costs only time. */
TK_INLINE uint8_t tk_fold_kinds(uint32_t kinds) {
    return (uint8_t)(kinds | kinds >> 8);
}

#define TK_GRID_BITS 8
#define TK_GRID_SIDE (1 << TK_GRID_BITS)

/* In whole pixels, with all four edges included. */
typedef struct tk_area {
    int32_t left, top, right, bottom;
} tk_area;

/* A scan moves each bullet to the present, and picks the few that need a closer look: those that
 * are unsettled, at the end of an arc, outside `safe`, or in `near`. */
typedef struct tk_scan {
    uint32_t now[TK_MAX_BULLET_GROUPS]; /* the tick on each clock */
    bool one_clock;                     /* every bullet is on clock zero */
    tk_area safe, near;

    /* If not null, a bullet in `near` is picked only if it hits one of the folded kinds in its
     * cell. The cells begin at the corner of `near`, and are 1 << shift pixels wide. Three
     * bytes past the last may be read. */
    const uint8_t *grid;
    int shift;
    uint32_t kinds; /* with no grid: the bits of its tag, one of which a bullet in `near` needs */
} tk_scan;

/* Where a block's bullets are, and where their arcs put them a step ago. */
typedef struct tk_block_places {
    tk_fixed x[TK_BULLET_LANES], y[TK_BULLET_LANES];
    tk_fixed previous_x[TK_BULLET_LANES], previous_y[TK_BULLET_LANES];
    int32_t age[TK_BULLET_LANES];
} tk_block_places;

#define TK_DIGEST_LANES 32U

typedef struct tk_bullet_kernel {
    const char *name;

    /* Writes a byte for each block, with a bit for each slot that is picked. */
    void (*scan)(const tk_scan *scan, const tk_bullet_block *blocks, size_t count, uint8_t *picks);

    /* `step` has the ticks of one step on each clock. */
    void (*place)(const tk_scan *scan, const uint32_t *step, const tk_bullet_block *blocks,
                  size_t count, tk_block_places *places);

    /* Mixes `rows` rows of TK_DIGEST_LANES words into the lanes. */
    void (*digest)(uint32_t *lanes, const uint32_t *words, size_t rows);
} tk_bullet_kernel;

#define TK_DIGEST_FACTOR 0x9E3779B1U

extern const tk_bullet_kernel tk_plain_kernel;

/* The kernels that this CPU can run, best first and plain C last. Null after that. */
const tk_bullet_kernel *tk_bullet_kernel_at(size_t index);

#endif
