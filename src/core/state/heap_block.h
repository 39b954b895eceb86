/* The layout of a block in the heap, for the allocator and for the checks that walk it. */
#ifndef TICKLET_CORE_STATE_HEAP_BLOCK_H
#define TICKLET_CORE_STATE_HEAP_BLOCK_H

#include "world_state.h"

/* It lies just before the block's payload. A free block's payload starts with its link in a bin. */
typedef struct tk_heap_tag {
    TK_DERIVED tk_ref size; /* with this tag; the low bit is set while in use */
    TK_DERIVED tk_ref size_before;
} tk_heap_tag;

#define TK_HEAP_IN_USE 1U
#define TK_HEAP_GRAIN (TK_ALIGN < sizeof(tk_heap_tag) ? sizeof(tk_heap_tag) : TK_ALIGN)
#define TK_HEAP_SMALLEST_BLOCK tk_round_up(sizeof(tk_heap_tag) + sizeof(tk_link), TK_HEAP_GRAIN)
#define TK_HEAP_EXACT_BINS 8 /* then one for each power of two */

static inline unsigned tk_heap_bin(size_t size) {
    size_t grains = size / TK_HEAP_GRAIN;
    if (grains < TK_HEAP_EXACT_BINS) {
        return (unsigned)grains;
    }
    unsigned bin = TK_HEAP_EXACT_BINS;
    for (grains /= (size_t)2 * TK_HEAP_EXACT_BINS; grains && bin < TK_HEAP_BINS - 1; grains /= 2) {
        bin++;
    }
    return bin;
}

#endif
