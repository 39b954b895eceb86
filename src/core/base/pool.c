/* Iterates over the live records of a pool. */
#include "pool.h"

void *tk_pool_next(const tk_world *world, const tk_pool *pool, const void *after) {
    tk_ref end = (tk_ref)(pool->start + pool->used * pool->record_size);
    tk_ref ref = after ? (tk_ref)(tk_ref_of(world, after) + pool->record_size) : pool->start;
    for (; ref < end; ref = (tk_ref)(ref + pool->record_size)) {
        if (tk_record_live(tk_at(world, ref))) {
            return tk_at(world, ref);
        }
    }
    return NULL;
}
