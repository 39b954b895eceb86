/* Compresses a pool's free list, so that the slots that a burst has left free cost almost nothing.
 *
 * The order of the list and each slot's generation decide future handles, so both are kept exactly.
 * Each record is told by its *step* from the one before: the change of slot and of generation. A
 * burst that ends in order makes one step that repeats, and one that ends at random makes two bytes
 * a slot. The steps are a stack of numbers, each in codes of 15 bits and a flag for more. */
#include "pool.h"

#if TK_SKIPS_FREE_MEMORY
#include "varint.h"

#define CODE_BITS 15
#define MORE_CODES (1U << CODE_BITS)
#define MOST_CODES_PER_STEP 7

static void push_number(uint16_t *codes, tk_shelf *list, uint32_t number) {
    uint32_t more = 0;
    do {
        codes[list->length++] = (uint16_t)(number % MORE_CODES | more);
        more = MORE_CODES;
    } while (number >>= CODE_BITS);
}

static uint32_t pop_number(const uint16_t *codes, tk_shelf *list) {
    uint32_t number = 0;
    for (uint32_t code = MORE_CODES; (code & MORE_CODES) && list->length;) {
        code = codes[--list->length];
        number = number << CODE_BITS | code % MORE_CODES;
    }
    return number;
}

/* A number's low bit says whether another lies under it. A free record's generation is even, so
 * its step has that bit to spare. */
static void push_step(uint16_t *codes, tk_shelf *list) {
    bool repeats = list->repeats > 1;
    bool unusual = repeats || list->generation_step;
    if (repeats) {
        push_number(codes, list, list->repeats);
    }
    if (unusual) {
        uint32_t folded = tk_fold_sign(list->generation_step); /* ends in binary 00 or 11 */
        push_number(codes, list, (folded & ~1U) | repeats);
    }
    push_number(codes, list, tk_fold_sign(list->slot_step) << 1 | unusual);
}

static void pop_step(const uint16_t *codes, tk_shelf *list) {
    uint32_t slot = pop_number(codes, list);
    uint32_t generation = slot & 1 ? pop_number(codes, list) : 0;
    list->repeats = generation & 1 ? pop_number(codes, list) : 1;
    list->slot_step = tk_unfold_sign(slot >> 1);
    list->generation_step = tk_unfold_sign((generation & ~1U) | (generation >> 1 & 1));
}

static void push_record(uint16_t *codes, tk_shelf *list, tk_ref slot, uint32_t generation) {
    uint32_t slot_step = list->slot - slot;
    uint32_t generation_step = list->generation - generation;
    if (list->repeats &&
        (slot_step != list->slot_step || generation_step != list->generation_step)) {
        push_step(codes, list);
        list->repeats = 0;
    }
    list->repeats += list->count++ != 0;
    list->slot_step = slot_step;
    list->generation_step = generation_step;
    list->slot = slot;
    list->generation = generation;
}

void tk_shelf_pop(const tk_world *world, const tk_pool *pool, tk_shelf *list) {
    TK_ASSERT(list->count);
    if (--list->count) {
        if (!list->repeats) {
            pop_step(tk_at(world, pool->codes), list);
        }
        list->repeats--;
        list->slot += list->slot_step;
        list->generation += list->generation_step;
    }
}

static void set_first_bits(uint32_t *words, size_t count) {
    tk_fill(words, 0xFF, count / 32 * sizeof *words);
    if (count % 32) {
        words[count / 32] = (1U << count % 32) - 1;
    }
}

static void mark_shelved(const tk_world *world, const tk_pool *pool, tk_ref slot) {
    uint32_t *word = &tk_unshelved_bits(world, pool)[slot / 32];
    *word &= ~(1U << slot % 32);
    if (!*word) {
        tk_unshelved_summary(world, pool)[slot / 1024] &= ~(1U << slot / 32 % 32);
    }
}

static void mark_unshelved(const tk_world *world, const tk_pool *pool, tk_ref slot) {
    tk_unshelved_bits(world, pool)[slot / 32] =
        tk_unshelved_word(world, pool, slot / 32) | 1U << slot % 32;
    tk_unshelved_summary(world, pool)[slot / 1024] |= 1U << slot / 32 % 32;
}

/* Empties the free list, and returns it with its last record first. */
static tk_ref take_reversed(const tk_world *world, tk_pool *pool) {
    tk_ref reversed = 0;
    while (pool->free) {
        tk_record *record = tk_at(world, pool->free);
        TK_PREFETCH(tk_at(world, record->link.prev));
        pool->free = record->link.next;
        record->link.next = reversed;
        reversed = tk_ref_of(world, record);
    }
    return reversed;
}

static bool has_room_for_step(const tk_pool *pool) {
    return pool->shelf.length + MOST_CODES_PER_STEP <= TK_POOL_CODES(pool->capacity);
}

/* What there is no room for stays in the free list. */
void tk_pool_shelve_free_list(const tk_world *world, const tk_pool *unchanged) {
    tk_pool *pool = tk_at(world, tk_ref_of(world, unchanged));
    if (!pool->free || !has_room_for_step(pool)) {
        return;
    }
    if (!pool->shelf.count) {
        set_first_bits(tk_unshelved_bits(world, pool), pool->used);
        set_first_bits(tk_unshelved_summary(world, pool), TK_WORDS_FOR_BITS(pool->used));
    }
    for (tk_ref ref = take_reversed(world, pool), next = 0; ref; ref = next) {
        tk_record *record = tk_at(world, ref);
        next = record->link.next;
        if (has_room_for_step(pool)) {
            tk_ref slot = (ref - pool->start) / pool->record_size;
            push_record(tk_at(world, pool->codes), &pool->shelf, slot, record->generation);
            mark_shelved(world, pool, slot);
        } else {
            record->link.next = pool->free;
            pool->free = ref;
        }
    }
}

tk_record *tk_pool_unshelve(tk_world *world, tk_pool *pool) {
    tk_record *record = tk_pool_at(world, pool, pool->shelf.slot);
    record->generation = pool->shelf.generation;
    mark_unshelved(world, pool, pool->shelf.slot);
    tk_shelf_pop(world, pool, &pool->shelf);
    TK_PREFETCH(tk_pool_at(world, pool, pool->shelf.slot));
    return record;
}

tk_ref tk_pool_spell_out(const tk_world *world, const tk_pool *pool) {
    tk_ref first = 0;
    tk_ref *place = &first;
    for (tk_shelf list = pool->shelf; list.count; tk_shelf_pop(world, pool, &list)) {
        tk_record *record = tk_pool_at(world, pool, list.slot);
        record->generation = list.generation;
        *place = tk_ref_of(world, record);
        place = &record->link.next;
    }
    *place = 0;
    return first;
}
#endif
