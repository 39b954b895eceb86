/* Turns a world def into sizes and places. */
#ifndef TICKLET_CORE_WORLD_LAYOUT_H
#define TICKLET_CORE_WORLD_LAYOUT_H

#include "core/state/world_state.h"

/* Offsets are from the world's start. */
typedef struct tk_layout {
    tk_world_def def; /* with every default filled in */
    tk_pool pools[TK_POOL_COUNT];
    size_t scenes, run_list, timer_extras, effects, interrupt_jobs, heap, state, extra_input;
    size_t entity_scratch, knots, shown_positions;
#if !TK_BARE_METAL
    size_t entity_index, bullets;
#endif
    uint32_t max_knots;
#ifdef TK_CHECKED
    size_t heap_marks;
#endif
    size_t page; /* zero for packed stacks */
    size_t size; /* of everything but the stacks */
#if TK_READY_INDEX
    size_t ready_index, ready_index_size; /* its offset, and its count of entries */
#endif
} tk_layout;

/* A world starts on a cache line, where there is a cache. */
#define TK_WORLD_ALIGN (TK_BARE_METAL ? TK_ALIGN : (size_t)64)

/* Refuses a bad def, and returns false. */
bool tk_plan_layout(const tk_world_def *def, tk_layout *layout);

/* The size of one block that holds the world and its stacks, wherever it starts. */
size_t tk_layout_block_size(const tk_layout *layout);

#endif
