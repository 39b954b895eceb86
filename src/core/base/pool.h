/* Pools of fixed-size records, addressed by handles. */
#ifndef TICKLET_CORE_BASE_POOL_H
#define TICKLET_CORE_BASE_POOL_H

#include "list.h"
#include "port/sanitizer.h"

/* The start of every pooled record. */
typedef struct tk_record {
    TK_HASHED_SAVED uint32_t generation; /* odd while in use */
    /* for the record's user; while free, `next` chains the free list */
    TK_HASHED_SAVED tk_link link;
} tk_record;

/* After churn the free list jumps about, and following it would miss the cache at every take. So a
 * free record's `prev` points this many records further down the list, for prefetching. */
#define TK_POOL_LOOKAHEAD (TK_BARE_METAL ? 0 : 16)

/* Slots from `used` on have never been touched, so they cost neither memory nor snapshot bytes. */
typedef struct tk_pool {
    TK_DERIVED tk_ref start; /* the first slot */
    TK_DERIVED tk_ref record_size;
    TK_HOST tk_ref capacity;
    TK_SAVED tk_ref used;   /* the count of slots that have ever been taken */
    TK_DERIVED tk_ref live; /* the count of records in use */
    TK_SAVED tk_ref free;   /* the head of the free list, or zero */
#if TK_POOL_LOOKAHEAD
    TK_DERIVED tk_ref first_free[TK_POOL_LOOKAHEAD]; /* the first free records, indexed by `live` */
#endif
} tk_pool;

static inline bool tk_record_live(const tk_record *record) {
    return (record->generation & 1) != 0;
}

static inline bool tk_pool_full(const tk_pool *pool) {
    return !pool->free && pool->used == pool->capacity;
}

static inline void *tk_pool_at(const tk_world *world, const tk_pool *pool, tk_ref slot) {
    return tk_at(world, (tk_ref)(pool->start + slot * pool->record_size));
}

/* A free record's header stays readable, for stale handles and the free list. */
static inline void tk_poison_record(const tk_pool *pool, const tk_record *record) {
    tk_sanitizer_poison(record + 1, pool->record_size - sizeof *record);
}

/* The pool must not be full. Only the generation is set: the caller fills in the rest. */
static inline void *tk_pool_take(tk_world *world, tk_pool *pool) {
    TK_ASSERT(!tk_pool_full(pool));
    tk_record *record = NULL;
    if (TK_LIKELY(pool->free)) {
        record = tk_at(world, pool->free);
        pool->free = record->link.next;
        record->generation++;
#if TK_POOL_LOOKAHEAD
        tk_ref ahead = pool->first_free[pool->live % TK_POOL_LOOKAHEAD] = record->link.prev;
        TK_PREFETCH(tk_at(world, ahead));
        TK_PREFETCH((char *)tk_at(world, ahead) + pool->record_size - 1);
#endif
    } else {
        record = tk_pool_at(world, pool, pool->used++);
        record->generation = 1;
    }
    TK_ASSERT(tk_record_live(record) && pool->live < pool->used);
    pool->live++;
    tk_sanitizer_unpoison(record, pool->record_size);
    return record;
}

static inline void tk_pool_give(tk_world *world, tk_pool *pool, tk_record *record) {
    TK_ASSERT(tk_record_live(record) && pool->live > 0);
    pool->live--;
    tk_poison_record(pool, record);
    /* A slot that has used up its generations is retired, or an old handle could match again. */
    if (TK_LIKELY(++record->generation != 0)) {
        record->link.next = pool->free;
        pool->free = tk_ref_of(world, record);
#if TK_POOL_LOOKAHEAD
        record->link.prev = pool->first_free[pool->live % TK_POOL_LOOKAHEAD];
        pool->first_free[pool->live % TK_POOL_LOOKAHEAD] = pool->free;
#endif
    }
}

/* Null if the handle is stale or none. */
static inline void *tk_pool_find(const tk_world *world, const tk_pool *pool, uint32_t slot,
                                 uint32_t generation) {
    if (slot >= pool->used) {
        return NULL;
    }
    tk_record *record = tk_pool_at(world, pool, (tk_ref)slot);
    return record->generation == generation && tk_record_live(record) ? record : NULL;
}

/* The size is a parameter so that the compiler divides by a constant. */
static inline uint32_t tk_pool_slot(const tk_world *world, const tk_pool *pool, const void *record,
                                    tk_ref record_size) {
    TK_ASSERT(record_size == pool->record_size);
    return (tk_ref)((tk_ref)(tk_ref_of(world, record) - pool->start) / record_size);
}

/* The first live record after `after`, or from the start if that is null. Null at the end. */
void *tk_pool_next(const tk_world *world, const tk_pool *pool, const void *after);

/* In slot order. The body may take and give records. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define TK_EACH_RECORD(type, record, world, pool)                                                  \
    for (type * (record) = tk_pool_next(world, pool, NULL); (record);                              \
         (record) = tk_pool_next(world, pool, record))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
