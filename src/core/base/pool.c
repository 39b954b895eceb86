/* Iterates over the live records of a pool. */
#include "pool.h"

#if TK_SKIPS_FREE_MEMORY
static TK_NOT_INLINE void *next_around_shelf(const tk_world *world, const tk_pool *pool,
                                             tk_ref from) {
    TK_EACH_SLOT_FROM (slot, world, pool, from) {
        if (tk_record_live(tk_pool_at(world, pool, slot))) {
            return tk_pool_at(world, pool, slot);
        }
    }
    return NULL;
}
#endif

void *tk_pool_next(const tk_world *world, const tk_pool *pool, const void *after) {
    tk_ref end = (tk_ref)(pool->start + pool->used * pool->record_size);
    tk_ref ref = after ? (tk_ref)(tk_ref_of(world, after) + pool->record_size) : pool->start;
    for (; ref < end; ref = (tk_ref)(ref + pool->record_size)) {
        if (tk_record_live(tk_at(world, ref))) {
            return tk_at(world, ref);
        }
#if TK_SKIPS_FREE_MEMORY
        if (pool->shelf.count) {
            return next_around_shelf(world, pool, (ref - pool->start) / pool->record_size + 1);
        }
#endif
    }
    return NULL;
}
