/* Poisons and unpoisons all of a world's free memory at once. */
#include "poison.h"

#include "heap_block.h"

#if TK_POISONS
void tk_unpoison_world(const tk_world *world) {
    tk_sanitizer_unpoison(world, world->live.heap.end);
}

static void poison_free_records(const tk_world *world, const tk_pool *pool) {
    for (tk_ref slot = 0; slot < pool->used; slot++) {
        const tk_record *record = tk_pool_at(world, pool, slot);
        if (!tk_record_live(record)) {
            tk_poison_record(pool, record);
        }
    }
}

void tk_poison_free_memory(const tk_world *world) {
    const tk_heap *heap = &world->live.heap;
    if (!tk_is_sanitized(world)) {
        return;
    }
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        if (i != TK_POOL_ENTITIES) { /* the step reads the marks of free entities */
            poison_free_records(world, &world->live.pools[i]);
        }
    }
    for (tk_ref at = heap->start; at < heap->top;) {
        const tk_heap_tag *tag = tk_at(world, at);
        if (!(tag->size & TK_HEAP_IN_USE)) {
            tk_sanitizer_poison(tag + 1, tag->size - sizeof *tag);
        }
        at = (tk_ref)(at + (tag->size & ~TK_HEAP_IN_USE));
    }
    tk_sanitizer_poison(tk_at(world, heap->top), (size_t)(heap->end - heap->top));
}
#endif
