/* The world's heap, with boundary tags and size bins. Free neighbours merge at once, and a free
 * block at the end lowers the top, so a snapshot copies little more than what is in use. */
#include "heap.h"

#include "error.h"
#include "heap_block.h"

#define QUICK_TRIES 4

static tk_link *link_of_tag(tk_heap_tag *tag) {
    return (tk_link *)(tag + 1);
}

static tk_heap_tag *tag_after(tk_heap_tag *tag, size_t size) {
    return (tk_heap_tag *)(void *)((char *)tag + size);
}

/* A free block's link is poisoned with the rest of its payload, so it is exposed for each use. */
static void expose_link(const tk_world *world, tk_ref link) {
    tk_sanitizer_unpoison(tk_at(world, link), sizeof(tk_link));
}

static void expose_with_neighbours(const tk_world *world, tk_ref link) {
    if (TK_POISONS) {
        expose_link(world, link);
        expose_link(world, ((const tk_link *)tk_at(world, link))->next);
        expose_link(world, ((const tk_link *)tk_at(world, link))->prev);
    }
}

static void hide_with_neighbours(const tk_world *world, const tk_link *link) {
    if (TK_POISONS) {
        tk_link copy = *link;
        tk_sanitizer_poison(tk_at(world, copy.next), sizeof copy);
        tk_sanitizer_poison(tk_at(world, copy.prev), sizeof copy);
        tk_sanitizer_poison(link, sizeof copy);
    }
}

static tk_link *next_in_bin(const tk_world *world, const tk_link *link) {
    tk_sanitizer_unpoison(link, sizeof *link);
    tk_link *next = tk_list_next(world, link);
    tk_sanitizer_poison(link, sizeof *link);
    return next;
}

/* The block must not be the last, because freeing the last block lowers the top instead. */
static void add_free(tk_world *world, tk_heap_tag *tag, size_t size) {
    TK_ASSERT(size >= TK_HEAP_SMALLEST_BLOCK && size % TK_HEAP_GRAIN == 0);
    TK_ASSERT(tk_ref_of(world, tag) + size < world->live.heap.top);
    tk_heap *heap = &world->live.heap;
    unsigned bin = tk_heap_bin(size);
    tag->size = (tk_ref)size;
    tag_after(tag, size)->size_before = (tk_ref)size;
    expose_link(world, tk_ref_of(world, link_of_tag(tag)));
    if (TK_POISONS && heap->bins[bin]) {
        expose_link(world, heap->bins[bin]);
        expose_link(world, tk_list_first(world, heap->bins[bin])->prev);
    }
    tk_list_prepend(world, &heap->bins[bin], link_of_tag(tag));
    hide_with_neighbours(world, link_of_tag(tag));
    heap->occupied |= (uint32_t)1 << bin;
}

static void remove_free(tk_world *world, tk_heap_tag *tag) {
    TK_ASSERT(!(tag->size & TK_HEAP_IN_USE));
    tk_heap *heap = &world->live.heap;
    unsigned bin = tk_heap_bin(tag->size);
    expose_with_neighbours(world, tk_ref_of(world, link_of_tag(tag)));
    tk_list_remove(world, link_of_tag(tag));
    hide_with_neighbours(world, link_of_tag(tag));
    if (!heap->bins[bin]) {
        heap->occupied &= ~((uint32_t)1 << bin);
    }
}

static tk_heap_tag *first_fit(tk_world *world, unsigned bin, size_t size, size_t tries) {
    tk_link *link = tk_list_first(world, world->live.heap.bins[bin]);
    for (; link; link = next_in_bin(world, link)) {
        tk_heap_tag *tag = (tk_heap_tag *)link - 1;
        if (tag->size >= size) {
            return tag;
        }
        if (--tries == 0) {
            break;
        }
    }
    return NULL;
}

static tk_heap_tag *find_free(tk_world *world, size_t size) {
    const tk_heap *heap = &world->live.heap;
    unsigned bin = tk_heap_bin(size);
    tk_heap_tag *tag = first_fit(world, bin, size, QUICK_TRIES);
    if (tag) {
        return tag;
    }
    uint32_t larger = heap->occupied >> bin >> 1;
    if (larger) {
        for (bin++; !(larger & 1); larger >>= 1) {
            bin++;
        }
        return (tk_heap_tag *)tk_at(world, heap->bins[bin]) - 1;
    }
    bool top_has_room = size <= (size_t)(heap->end - heap->top);
    return top_has_room ? NULL : first_fit(world, bin, size, (size_t)-1);
}

void *tk_heap_take(tk_world *world, size_t size) {
    tk_heap *heap = &world->live.heap;
    if (size > (size_t)(heap->end - heap->start)) {
        return NULL;
    }
    size = tk_round_up(size + sizeof(tk_heap_tag), TK_HEAP_GRAIN);
    size = size < TK_HEAP_SMALLEST_BLOCK ? TK_HEAP_SMALLEST_BLOCK : size;
    tk_heap_tag *tag = find_free(world, size);
    if (tag) {
        remove_free(world, tag);
        if (tag->size - size >= TK_HEAP_SMALLEST_BLOCK) {
            tk_sanitizer_unpoison(tag_after(tag, size), sizeof *tag);
            tag_after(tag, size)->size_before = (tk_ref)size;
            add_free(world, tag_after(tag, size), tag->size - size);
        } else {
            size = tag->size;
        }
    } else if (size <= (size_t)(heap->end - heap->top)) {
        tag = tk_at(world, heap->top);
        tk_sanitizer_unpoison(tag, sizeof *tag);
        tag->size_before = heap->last_size;
        heap->top = (tk_ref)(heap->top + size);
        heap->last_size = (tk_ref)size;
    } else {
        return NULL;
    }
    tk_sanitizer_unpoison(tag, size);
    tag->size = (tk_ref)(size | TK_HEAP_IN_USE);
    heap->used = (tk_ref)(heap->used + size);
    return tag + 1;
}

void tk_heap_give(tk_world *world, void *block) {
    tk_heap *heap = &world->live.heap;
    tk_heap_tag *tag = (tk_heap_tag *)block - 1;
    size_t size = tag->size & ~TK_HEAP_IN_USE;
    TK_ASSERT((tag->size & TK_HEAP_IN_USE) && size <= heap->used);
    tag->size = (tk_ref)size;
    heap->used = (tk_ref)(heap->used - size);
    tk_sanitizer_poison(block, size - sizeof *tag);
    tk_heap_tag *after = tag_after(tag, size);
    tk_heap_tag *before = (tk_heap_tag *)(void *)((char *)tag - tag->size_before);
    if (before != tag && !(before->size & TK_HEAP_IN_USE)) {
        remove_free(world, before);
        size += before->size;
        tag = before;
    }
    if (tk_ref_of(world, after) == heap->top) {
        heap->top = tk_ref_of(world, tag);
        heap->last_size = tag->size_before;
        return;
    }
    if (!(after->size & TK_HEAP_IN_USE)) {
        remove_free(world, after);
        size += after->size;
    }
    add_free(world, tag, size);
}

size_t tk_heap_block_size(const void *block) {
    return (((const tk_heap_tag *)block - 1)->size & ~TK_HEAP_IN_USE) - sizeof(tk_heap_tag);
}

void *tk_heap_next(const tk_world *world, void *block) {
    const tk_heap *heap = &world->live.heap;
    tk_heap_tag *tag = block ? (tk_heap_tag *)(void *)((char *)block + tk_heap_block_size(block))
                             : tk_at(world, heap->start);
    if (tk_ref_of(world, tag) != heap->top && !(tag->size & TK_HEAP_IN_USE)) {
        tag = tag_after(tag, tag->size);
    }
    return tk_ref_of(world, tag) == heap->top ? NULL : tag + 1;
}

void tk_heap_init(tk_heap *heap, tk_ref start, tk_ref size) {
    /* Offsets the first tag, so that the memory after each tag is aligned to TK_HEAP_GRAIN. */
    heap->start = heap->top = size ? (tk_ref)(start + TK_HEAP_GRAIN - sizeof(tk_heap_tag)) : start;
    heap->end = (tk_ref)(start + size);
}

bool tk_heap_fits(tk_world *world, size_t size) {
    void *block = tk_heap_take(world, size);
    if (block) {
        tk_heap_give(world, block);
    }
    return block != NULL;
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
static TK_UNSANITIZED bool is_block(const tk_world *world, const void *block) {
    const tk_heap *heap = &world->live.heap;
    uintptr_t at = (uintptr_t)block - (uintptr_t)world - sizeof(tk_heap_tag);
    if (at < heap->start || at >= heap->top || (at - heap->start) % TK_HEAP_GRAIN != 0) {
        return false;
    }
    tk_heap_tag *tag = tk_at(world, (tk_ref)at);
    size_t size = tag->size & ~TK_HEAP_IN_USE;
    if (!(tag->size & TK_HEAP_IN_USE) || size % TK_HEAP_GRAIN != 0 || size == 0 ||
        size > heap->top - at || tag->size_before % TK_HEAP_GRAIN != 0 ||
        tag->size_before > at - heap->start) {
        return false;
    }
    const tk_heap_tag *before = tk_at(world, (tk_ref)(at - tag->size_before));
    size_t size_seen_after =
        at + size == heap->top ? heap->last_size : tag_after(tag, size)->size_before;
    return size_seen_after == size &&
           (at == heap->start || (before->size & ~TK_HEAP_IN_USE) == tag->size_before);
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
