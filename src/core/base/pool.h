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

/* Whether steps and snapshots skip what a burst has left free, in pools, stacks and the heap. No
 * game can tell, so the ports with too little memory for a burst do without. */
#define TK_SKIPS_FREE_MEMORY (!TK_BARE_METAL && !TK_SMALL)

#if TK_SKIPS_FREE_MEMORY
/* The tail of a long free list, in compressed form; see pool_shelf.c. A shelved record's memory is
 * never copied, and only its generation is read, which may be any even number. */
typedef struct tk_shelf {
    TK_DERIVED tk_ref count;
    /* slot, generation: of the first record */
    TK_DERIVED tk_ref slot;
    TK_DERIVED uint32_t generation;
    /* slot_step, generation_step, repeats: these lead to the next records, so many times */
    TK_DERIVED uint32_t slot_step;
    TK_DERIVED uint32_t generation_step;
    TK_DERIVED tk_ref repeats;
    TK_DERIVED tk_ref length; /* of the codes for later steps */
} tk_shelf;

#define TK_WORDS_FOR_BITS(bits) (((size_t)(bits) + 31) / 32)
#define TK_POOL_CODES(capacity) (3 * (size_t)(capacity))
#endif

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
#if TK_SKIPS_FREE_MEMORY
    TK_DERIVED tk_shelf shelf;
    /* codes, bits, summary: arrays that mean nothing while the shelf is empty */
    TK_DERIVED tk_ref codes;
    TK_DERIVED tk_ref bits;    /* one for each slot, set unless it is shelved */
    TK_DERIVED tk_ref summary; /* one for each word of `bits`; if clear, that word counts as zero */
#endif
} tk_pool;

static inline bool tk_record_live(const tk_record *record) {
    return (record->generation & 1) != 0;
}

static inline tk_ref tk_shelved_count(const tk_pool *pool) {
#if TK_SKIPS_FREE_MEMORY
    return pool->shelf.count;
#else
    (void)pool;
    return 0;
#endif
}

static inline bool tk_pool_full(const tk_pool *pool) {
    return !pool->free && pool->used == pool->capacity && !tk_shelved_count(pool);
}

static inline void *tk_pool_at(const tk_world *world, const tk_pool *pool, tk_ref slot) {
    return tk_at(world, (tk_ref)(pool->start + slot * pool->record_size));
}

#if TK_SKIPS_FREE_MEMORY
static inline uint32_t *tk_unshelved_bits(const tk_world *world, const tk_pool *pool) {
    return tk_at(world, pool->bits);
}

static inline uint32_t *tk_unshelved_summary(const tk_world *world, const tk_pool *pool) {
    return tk_at(world, pool->summary);
}

static inline uint32_t tk_unshelved_word(const tk_world *world, const tk_pool *pool, tk_ref word) {
    bool counts = tk_unshelved_summary(world, pool)[word / 32] >> word % 32 & 1;
    return counts ? tk_unshelved_bits(world, pool)[word] : 0;
}

/* The general case of tk_pool_shelve. */
void tk_pool_shelve_free_list(const tk_world *world, const tk_pool *unchanged);

/* Drops the first record of the pool's shelf, or of a copy of that. */
void tk_shelf_pop(const tk_world *world, const tk_pool *pool, tk_shelf *list);

/* Takes the first shelved record, with its generation as it was when it was given. */
tk_record *tk_pool_unshelve(tk_world *world, tk_pool *pool);

/* Writes the shelved records' headers as if they were in a free list, and returns its head. */
tk_ref tk_pool_spell_out(const tk_world *world, const tk_pool *pool);
#else
#define tk_pool_spell_out(world, pool) ((tk_ref)0)
#endif

/* Shelves the free list if it is long. Call it before going over all of a pool, so that a game that
 * never does so never pays. It changes nothing that a game can see, so the world may be const. */
static inline void tk_pool_shelve(const tk_world *world, const tk_pool *pool) {
#if TK_SKIPS_FREE_MEMORY
    tk_ref listed = pool->used - pool->live - pool->shelf.count;
    if (TK_UNLIKELY(listed > (pool->shelf.count ? pool->live / 8 + 2 : pool->live / 2 + 32))) {
        tk_pool_shelve_free_list(world, pool);
    }
#else
    (void)world, (void)pool;
#endif
}

/* A walk over the slots that are not shelved, a range of neighbours at a time. */
typedef struct tk_slot_range {
    tk_ref first, end;
    bool is_only; /* nothing is shelved, and the one range is still to come */
#if TK_SKIPS_FREE_MEMORY
    uint32_t bits, words; /* what is left of a word of the pool's bits, and of its summary */
    tk_ref word, summary_word, summary_end;
#endif
} tk_slot_range;

/* `from` is at most `used`. */
TK_INLINE tk_slot_range tk_ranges_from(const tk_world *world, const tk_pool *pool, tk_ref from) {
#if TK_SKIPS_FREE_MEMORY
    if (pool->shelf.count && from < pool->used) {
        tk_ref word = from / 32;
        return (tk_slot_range){
            .bits = tk_unshelved_word(world, pool, word) & ~0U << from % 32,
            .words = tk_unshelved_summary(world, pool)[word / 32] & ~1U << word % 32,
            .word = word,
            .summary_word = word / 32,
            .summary_end = (tk_ref)TK_WORDS_FOR_BITS(TK_WORDS_FOR_BITS(pool->used))};
    }
#else
    (void)world;
#endif
    return (tk_slot_range){.first = from, .end = pool->used, .is_only = true};
}

/* Sets `first` and `end` to the next range. False if there is none. */
TK_INLINE bool tk_next_range(const tk_world *world, const tk_pool *pool, tk_slot_range *range) {
    if (range->is_only) {
        range->is_only = false;
        return true;
    }
#if TK_SKIPS_FREE_MEMORY
    while (!range->bits) {
        while (!range->words) {
            if (++range->summary_word >= range->summary_end) {
                return false;
            }
            range->words = tk_unshelved_summary(world, pool)[range->summary_word];
        }
        range->word = range->summary_word * 32 + tk_trailing_zeros(range->words);
        range->words &= range->words - 1;
        range->bits = tk_unshelved_bits(world, pool)[range->word];
    }
    /* Adding the lowest bit clears the lowest run of ones, and sets the bit after it. */
    uint32_t carried = range->bits + (range->bits & (0U - range->bits));
    range->first = range->word * 32 + tk_trailing_zeros(range->bits);
    range->end = range->word * 32 + (carried ? tk_trailing_zeros(carried) : 32);
    range->bits &= carried;
    return true;
#else
    (void)world, (void)pool;
    return false;
#endif
}

#define TK_EACH_RANGE(range, world, pool, from)                                                    \
    for (tk_slot_range(range) = tk_ranges_from(world, pool, from);                                 \
         tk_next_range(world, pool, &(range));)

/* Each slot that may be live, in order. The body must not take records, or `break`. */
#define TK_EACH_SLOT_FROM(slot, world, pool, from)                                                 \
    TK_EACH_RANGE (slot##_range, world, pool, (tk_ref)(from))                                      \
        for (tk_ref(slot) = slot##_range.first; (slot) < slot##_range.end; (slot)++)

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
#if TK_SKIPS_FREE_MEMORY
    } else if (pool->shelf.count) {
        record = tk_pool_unshelve(world, pool);
        record->generation++;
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

/* The same pool, as it was when the world was created. */
static inline tk_pool tk_pool_emptied(const tk_pool *pool) {
    tk_pool empty = {
        .start = pool->start, .record_size = pool->record_size, .capacity = pool->capacity};
#if TK_SKIPS_FREE_MEMORY
    empty.codes = pool->codes;
    empty.bits = pool->bits;
    empty.summary = pool->summary;
#endif
    return empty;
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
