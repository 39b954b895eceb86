/* The validator's checks of pools, the heap and stacks. */
#include "core/state/entity_sizes.h"
#include "core/state/heap.h"
#include "core/state/heap_block.h"
#include "core/task/stack.h"
#include "core/task/task.h"
#include "validate.h"

#ifdef TK_CHECKED
/* No node or resource lies further into its block than this. */
#define FURTHEST_FIELD 256

static bool starts_record(const tk_pool *pool, tk_ref ref) {
    return tk_pool_contains(pool, ref) && (tk_ref)(ref - pool->start) % pool->record_size == 0;
}

static bool is_shelved(const tk_world *world, const tk_pool *pool, tk_ref slot) {
#if TK_SKIPS_FREE_MEMORY
    return pool->shelf.count && !(tk_unshelved_word(world, pool, slot / 32) >> slot % 32 & 1);
#else
    (void)world, (void)pool, (void)slot;
    return false;
#endif
}

void *tk_valid_record(tk_validator *check, tk_pool_id pool, tk_ref ref, size_t offset,
                      const char *fault) {
    const tk_world *world = check->world;
    tk_ref start = (tk_ref)(ref - offset);
    bool live =
        starts_record(&world->live.pools[pool], start) && tk_record_live(tk_at(world, start));
    if (!live) {
        tk_note_fault(check, ref, fault);
    }
    return check->fault ? NULL : tk_at(world, start);
}

#if TK_SKIPS_FREE_MEMORY
/* The list and the bits must name the same slots, and those must not look live. */
static void validate_shelf(tk_validator *check, const tk_pool *pool) {
    const tk_world *world = check->world;
    tk_shelf list = pool->shelf;
    bool fits = list.count <= pool->used && list.length <= TK_POOL_CODES(pool->capacity);
    uint64_t balance = 0;
    for (; fits && list.count; tk_shelf_pop(world, pool, &list)) {
        fits = list.slot < pool->used && list.generation && list.generation % 2 == 0;
        balance += (uint64_t)tk_hash_mix(0, list.slot) + 1;
    }
    if (!tk_ensure(check, fits && !list.length && !list.repeats, pool, "a shelf is damaged")) {
        return;
    }
    for (tk_ref slot = 0; pool->shelf.count && slot < pool->used; slot++) {
        const tk_record *record = tk_pool_at(world, pool, slot);
        if (is_shelved(world, pool, slot)) {
            balance -= (uint64_t)tk_hash_mix(0, slot) + 1;
            (void)tk_ensure(check, !tk_record_live(record), record, "a shelved record looks live");
        }
    }
    (void)tk_ensure(check, !balance, pool, "a pool's bits disagree with its shelf");
}
#else
#define validate_shelf(check, pool) ((void)0)
#endif

static void validate_pool(tk_validator *check, const tk_pool *pool, size_t record_size) {
    const tk_world *world = check->world;
    bool fits = pool->record_size == record_size && pool->start >= sizeof *world &&
                pool->start % TK_ALIGN == 0 && pool->start <= world->checks.heap_end &&
                pool->used <= pool->capacity &&
                pool->capacity <= (world->checks.heap_end - pool->start) / pool->record_size;
    if (!tk_ensure(check, fits, pool, "a pool is out of its bounds")) {
        return;
    }
    validate_shelf(check, pool);
    size_t live = 0;
    size_t unlisted = 0; /* a slot whose generation has wrapped to zero is retired instead */
    for (tk_ref slot = 0; slot < pool->used; slot++) {
        const tk_record *record = tk_pool_at(world, pool, slot);
        live += tk_record_live(record);
        unlisted += !tk_record_live(record) && record->generation && !is_shelved(world, pool, slot);
    }
    (void)tk_ensure(check, live == pool->live, pool, "a pool's live count is wrong");
    for (tk_ref ref = pool->free; ref; unlisted--) {
        const tk_record *record = tk_at(world, starts_record(pool, ref) ? ref : 0);
        if (!tk_ensure(check, starts_record(pool, ref), pool, "a free list leaves its pool") ||
            !tk_ensure(check, !tk_record_live(record) && record->generation, record,
                       "a free list holds a live or retired record") ||
            !tk_ensure(check,
                       !is_shelved(world, pool, (tk_ref)((ref - pool->start) / pool->record_size)),
                       record, "a free list holds a shelved record") ||
            !tk_ensure(check, unlisted != 0, pool, "a free list has a cycle")) {
            return;
        }
        ref = record->link.next;
    }
    tk_ensure_unless_loaded(check, !unlisted, pool, "a free record is missing from the free list");
}

void tk_validate_pools(tk_validator *check) {
    static const size_t record_sizes[TK_POOL_COUNT] = {
        [TK_POOL_TASKS] = sizeof(tk_task_record),   [TK_POOL_TIMERS] = sizeof(tk_timer_record),
        [TK_POOL_JOBS] = sizeof(tk_job_record),     [TK_POOL_SIGNALS] = sizeof(tk_signal_record),
        [TK_POOL_GROUPS] = sizeof(tk_group_record), [TK_POOL_ENTITIES] = TK_ENTITY_RECORD_SIZE};
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        validate_pool(check, &check->world->live.pools[i], record_sizes[i]);
    }
}

tk_ref *tk_heap_mark_at(const tk_world *world, tk_ref ref) {
    const tk_heap *heap = &world->live.heap;
    bool inside = ref > heap->start && ref < heap->top && ref % TK_HEAP_GRAIN == 0;
    return inside ? &world->checks.heap_marks[(size_t)(ref - heap->start) / TK_HEAP_GRAIN] : NULL;
}

void *tk_claim_block(tk_validator *check, tk_ref ref, size_t size, const char *fault) {
    const tk_world *world = check->world;
    tk_ref *mark = tk_heap_mark_at(world, ref);
    if (!mark || *mark < TK_MARK_UNCLAIMED || tk_heap_block_size(tk_at(world, ref)) < size) {
        tk_note_fault(check, ref, fault);
    } else if (*mark == TK_MARK_UNCLAIMED) {
        *mark = TK_MARK_CLAIMED;
        check->unclaimed_blocks--;
    }
    return check->fault ? NULL : tk_at(world, ref);
}

void *tk_claim_field(tk_validator *check, tk_ref ref, size_t size, const char *fault) {
    tk_ref block = (tk_ref)(ref - ref % TK_HEAP_GRAIN);
    const tk_ref *mark = tk_heap_mark_at(check->world, block);
    while (mark && *mark == TK_MARK_NONE && ref - block < FURTHEST_FIELD) {
        block = (tk_ref)(block - TK_HEAP_GRAIN);
        mark = tk_heap_mark_at(check->world, block);
    }
    size += (size_t)(ref - block);
    return tk_claim_block(check, block, size, fault) ? tk_at(check->world, ref) : NULL;
}

/* Marks where each block starts, and returns how many are free. */
static TK_UNSANITIZED size_t validate_block_chain(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_heap *heap = &world->live.heap;
    size_t size = 0;
    size_t used = 0;
    size_t free_blocks = 0;
    bool after_free = false;
    for (size_t at = heap->start; at < heap->top; at += size) {
        const tk_heap_tag *tag = tk_at(world, (tk_ref)at);
        bool in_use = (tag->size & TK_HEAP_IN_USE) != 0;
        (void)tk_ensure(check, tag->size_before == size, tag, "neighbouring heap tags disagree");
        size = tag->size & ~TK_HEAP_IN_USE;
        bool fits =
            size >= TK_HEAP_SMALLEST_BLOCK && size % TK_HEAP_GRAIN == 0 && size <= heap->top - at;
        if (!tk_ensure(check, fits, tag, "a heap block has an impossible size") ||
            !tk_ensure(check, in_use || (!after_free && at + size < heap->top), tag,
                       "a free heap block was not merged")) {
            return 0;
        }
        *tk_heap_mark_at(world, tk_ref_of(world, tag + 1)) =
            in_use ? TK_MARK_UNCLAIMED : TK_MARK_FREE;
        used += in_use ? size : 0;
        check->unclaimed_blocks += in_use;
        free_blocks += !in_use;
        after_free = !in_use;
    }
    (void)tk_ensure(check, heap->last_size == size, heap, "the heap's last size is wrong");
    (void)tk_ensure(check, heap->used == used, heap, "the heap's total is wrong");
    return free_blocks;
}

static void validate_bins(tk_validator *check, size_t unlisted) {
    const tk_heap *heap = &check->world->live.heap;
    for (unsigned bin = 0; bin < TK_HEAP_BINS; bin++) {
        (void)tk_ensure(check, (heap->occupied >> bin & 1) == (heap->bins[bin] != 0), heap,
                        "the heap's mask of bins is wrong");
        TK_EACH_VALID_LINK (ref, check, &heap->bins[bin]) {
            const tk_ref *mark = tk_heap_mark_at(check->world, ref);
            const tk_heap_tag *tag = (tk_heap_tag *)tk_at(check->world, ref) - 1;
            (void)tk_ensure(check, mark && *mark == TK_MARK_FREE && tk_heap_bin(tag->size) == bin,
                            tag, "a bin holds what is not a free block of its size");
            unlisted--;
        }
    }
    (void)tk_ensure(check, !unlisted, heap, "a free heap block is in no bin");
}

void tk_validate_heap(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_heap *heap = &world->live.heap;
    size_t size = (size_t)(heap->top - heap->start);
    bool fits = heap->start == world->checks.heap_start && heap->end == world->checks.heap_end &&
                heap->start <= heap->top && heap->top <= heap->end && size % TK_HEAP_GRAIN == 0;
    if (tk_ensure(check, fits, heap, "the heap is out of its bounds")) {
        tk_fill(world->checks.heap_marks, 0,
                size / TK_HEAP_GRAIN * sizeof *world->checks.heap_marks);
        validate_bins(check, validate_block_chain(check));
    }
}

/* Takes a stack's memory from what is left of the arena, so a cycle soon runs out. */
static bool account_for_stack(tk_validator *check, const tk_fiber *fiber, bool is_free,
                              size_t *left) {
    const tk_world *world = check->world;
    const void *at = &world->live.free_stacks;
    if (!tk_ensure(check, tk_is_stack_header(world, fiber), at, "a free stack is not a stack")) {
        return false;
    }
    size_t size = fiber->span + tk_guard_size(world);
#if TK_SKIPS_FREE_MEMORY
    (void)tk_ensure(check, is_free == (fiber->free_run != 0), at,
                    "a stack is wrongly marked as free or in use");
    size *= is_free ? fiber->free_run : 1;
#else
    (void)is_free;
#endif
    bool fits = (uintptr_t)fiber - (uintptr_t)fiber->base < fiber->span;
    (void)tk_ensure(check, fits, at, "a stack's header is damaged");
    (void)tk_ensure(check, size <= *left, at, "a stack is listed twice");
    *left -= size;
    return !check->fault;
}

void tk_validate_stacks(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_live *live = &world->live;
    size_t left = (uintptr_t)live->stacks_top - (uintptr_t)world->stacks.start;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_has_stack(task)) {
            (void)account_for_stack(check, tk_fiber_of(task), false, &left);
        }
    }
    for (const tk_fiber *first = live->free_stacks; first; first = first->free.next_size) {
        for (const tk_fiber *fiber = first; fiber; fiber = fiber->free.next) {
            if (!account_for_stack(check, fiber, true, &left) ||
                !tk_ensure(check, fiber->span == first->span, &live->free_stacks,
                           "a free stack is among those of another size")) {
                return;
            }
        }
    }
    (void)tk_ensure(check, !left, &live->free_stacks, "a stack has leaked");
}
#endif
