/* The world's heap, with boundary tags and size bins. Free neighbours merge at once, and a free
 * block at the end lowers the top, so a snapshot copies little more than what is in use. */
#include "heap.h"

#include "error.h"

typedef struct heap_tag {
    TK_DERIVED tk_ref size; /* with this tag; the low bit is set while in use */
    TK_DERIVED tk_ref size_before;
} heap_tag;

#define IN_USE 1U
#define GRAIN (TK_ALIGN < sizeof(heap_tag) ? sizeof(heap_tag) : TK_ALIGN)
#define SMALLEST_BLOCK tk_round_up(sizeof(heap_tag) + sizeof(tk_link), GRAIN)
#define EXACT_BINS 8 /* then one for each power of two */
#define QUICK_TRIES 4

static tk_link *link_of_tag(heap_tag *tag) {
    return (tk_link *)(tag + 1);
}

static heap_tag *tag_after(heap_tag *tag, size_t size) {
    return (heap_tag *)(void *)((char *)tag + size);
}

static unsigned bin_of(size_t size) {
    size_t grains = size / GRAIN;
    if (grains < EXACT_BINS) {
        return (unsigned)grains;
    }
    unsigned bin = EXACT_BINS;
    for (grains /= (size_t)2 * EXACT_BINS; grains && bin < TK_HEAP_BINS - 1; grains /= 2) {
        bin++;
    }
    return bin;
}

/* The block must not be the last, because freeing the last block lowers the top instead. */
static void add_free(tk_world *world, heap_tag *tag, size_t size) {
    TK_ASSERT(size >= SMALLEST_BLOCK && size % GRAIN == 0);
    TK_ASSERT(tk_ref_of(world, tag) + size < world->live.heap.top);
    tk_heap *heap = &world->live.heap;
    unsigned bin = bin_of(size);
    tag->size = (tk_ref)size;
    tag_after(tag, size)->size_before = (tk_ref)size;
    tk_list_prepend(world, &heap->bins[bin], link_of_tag(tag));
    heap->occupied |= (uint32_t)1 << bin;
}

static void remove_free(tk_world *world, heap_tag *tag) {
    TK_ASSERT(!(tag->size & IN_USE));
    tk_heap *heap = &world->live.heap;
    unsigned bin = bin_of(tag->size);
    tk_list_remove(world, link_of_tag(tag));
    if (!heap->bins[bin]) {
        heap->occupied &= ~((uint32_t)1 << bin);
    }
}

static heap_tag *first_fit(tk_world *world, unsigned bin, size_t size, size_t tries) {
    TK_EACH_LINK (link, world, world->live.heap.bins[bin]) {
        heap_tag *tag = (heap_tag *)link - 1;
        if (tag->size >= size) {
            return tag;
        }
        if (--tries == 0) {
            break;
        }
    }
    return NULL;
}

static heap_tag *find_free(tk_world *world, size_t size) {
    const tk_heap *heap = &world->live.heap;
    unsigned bin = bin_of(size);
    heap_tag *tag = first_fit(world, bin, size, QUICK_TRIES);
    if (tag) {
        return tag;
    }
    uint32_t larger = heap->occupied >> bin >> 1;
    if (larger) {
        for (bin++; !(larger & 1); larger >>= 1) {
            bin++;
        }
        return (heap_tag *)tk_at(world, heap->bins[bin]) - 1;
    }
    bool top_has_room = size <= (size_t)(heap->end - heap->top);
    return top_has_room ? NULL : first_fit(world, bin, size, (size_t)-1);
}

void *tk_heap_take(tk_world *world, size_t size) {
    tk_heap *heap = &world->live.heap;
    if (size > (size_t)(heap->end - heap->start)) {
        return NULL;
    }
    size = tk_round_up(size + sizeof(heap_tag), GRAIN);
    size = size < SMALLEST_BLOCK ? SMALLEST_BLOCK : size;
    heap_tag *tag = find_free(world, size);
    if (tag) {
        remove_free(world, tag);
        if (tag->size - size >= SMALLEST_BLOCK) {
            tag_after(tag, size)->size_before = (tk_ref)size;
            add_free(world, tag_after(tag, size), tag->size - size);
        } else {
            size = tag->size;
        }
    } else if (size <= (size_t)(heap->end - heap->top)) {
        tag = tk_at(world, heap->top);
        tag->size_before = heap->last_size;
        heap->top = (tk_ref)(heap->top + size);
        heap->last_size = (tk_ref)size;
    } else {
        return NULL;
    }
    tag->size = (tk_ref)(size | IN_USE);
    heap->used = (tk_ref)(heap->used + size);
    return tag + 1;
}

void tk_heap_give(tk_world *world, void *block) {
    tk_heap *heap = &world->live.heap;
    heap_tag *tag = (heap_tag *)block - 1;
    size_t size = tag->size & ~IN_USE;
    TK_ASSERT((tag->size & IN_USE) && size <= heap->used);
    tag->size = (tk_ref)size;
    heap->used = (tk_ref)(heap->used - size);
    heap_tag *after = tag_after(tag, size);
    heap_tag *before = (heap_tag *)(void *)((char *)tag - tag->size_before);
    if (before != tag && !(before->size & IN_USE)) {
        remove_free(world, before);
        size += before->size;
        tag = before;
    }
    if (tk_ref_of(world, after) == heap->top) {
        heap->top = tk_ref_of(world, tag);
        heap->last_size = tag->size_before;
        return;
    }
    if (!(after->size & IN_USE)) {
        remove_free(world, after);
        size += after->size;
    }
    add_free(world, tag, size);
}

size_t tk_heap_block_size(const void *block) {
    return (((const heap_tag *)block - 1)->size & ~IN_USE) - sizeof(heap_tag);
}

void *tk_heap_next(const tk_world *world, void *block) {
    const tk_heap *heap = &world->live.heap;
    heap_tag *tag = block ? (heap_tag *)(void *)((char *)block + tk_heap_block_size(block))
                          : tk_at(world, heap->start);
    if (tk_ref_of(world, tag) != heap->top && !(tag->size & IN_USE)) {
        tag = tag_after(tag, tag->size);
    }
    return tk_ref_of(world, tag) == heap->top ? NULL : tag + 1;
}

void tk_heap_init(tk_heap *heap, tk_ref start, tk_ref size) {
    /* Offsets the first tag, so that the memory after each tag is aligned to GRAIN. */
    heap->start = heap->top = size ? (tk_ref)(start + GRAIN - sizeof(heap_tag)) : start;
    heap->end = (tk_ref)(start + size);
}

void *tk_heap_require(tk_world *world, size_t size, const char *call) {
    void *block = tk_heap_take(world, size);
    if (!block) {
        tk_refuse(world, TK_E_HEAP_FULL, call, size);
        return NULL;
    }
    tk_fill(block, 0, tk_heap_block_size(block));
    return block;
}

/* A real block's tag agrees with both of its neighbours'. */
static bool is_block(const tk_world *world, const void *block) {
    const tk_heap *heap = &world->live.heap;
    uintptr_t at = (uintptr_t)block - (uintptr_t)world - sizeof(heap_tag);
    if (at < heap->start || at >= heap->top || (at - heap->start) % GRAIN != 0) {
        return false;
    }
    heap_tag *tag = tk_at(world, (tk_ref)at);
    size_t size = tag->size & ~IN_USE;
    if (!(tag->size & IN_USE) || size % GRAIN != 0 || size == 0 || size > heap->top - at ||
        tag->size_before % GRAIN != 0 || tag->size_before > at - heap->start) {
        return false;
    }
    const heap_tag *before = tk_at(world, (tk_ref)(at - tag->size_before));
    size_t size_seen_after =
        at + size == heap->top ? heap->last_size : tag_after(tag, size)->size_before;
    return size_seen_after == size &&
           (at == heap->start || (before->size & ~IN_USE) == tag->size_before);
}

static bool require_block(tk_world *world, const void *block, const char *call) {
    bool valid = is_block(world, block);
    if (!valid) {
        tk_refuse(world, TK_E_NOT_A_BLOCK, call);
    }
    return valid;
}

static void *take_for_game(tk_world *world, size_t size, const char *call) {
    void *block = tk_heap_require(world, size, call);
    world->live.heap.game_blocks = (tk_ref)(world->live.heap.game_blocks + (block != NULL));
    return block;
}

void *tk_alloc(tk_world *world, size_t size) {
    return take_for_game(world, size, "tk_alloc");
}

void *tk_realloc(tk_world *world, void *block, size_t size) {
    if (!block) {
        return take_for_game(world, size, "tk_realloc");
    }
    if (!require_block(world, block, "tk_realloc")) {
        return NULL;
    }
    size_t room = tk_heap_block_size(block);
    void *moved = NULL;
    if (size > room) {
        moved = tk_heap_require(world, size, "tk_realloc");
    } else if (size < room / 2 && (moved = tk_heap_take(world, size)) != NULL) {
        tk_fill(moved, 0, tk_heap_block_size(moved));
    } else {
        tk_fill((char *)block + size, 0, room - size); /* in case it grows again */
        return block;
    }
    if (moved) {
        tk_copy(moved, block, size < room ? size : room);
        tk_heap_give(world, block);
    }
    return moved;
}

void tk_free(tk_world *world, void *block) {
    if (block && require_block(world, block, "tk_free")) {
        world->live.heap.game_blocks--;
        tk_heap_give(world, block);
    }
}
