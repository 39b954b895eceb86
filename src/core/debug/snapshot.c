/* A snapshot is a header and then the world's memory in use, span after span, with no table of
 * contents: each span's place and size follow from the spans before it. So one walk measures,
 * saves and restores. */
#include "core/base/checksum.h"
#include "core/state/bullet_sizes.h"
#include "core/state/entity_sizes.h"
#include "core/state/guard.h"
#include "core/state/heap_block.h"
#include "core/state/input_words.h"
#include "core/state/poison.h"
#include "core/state/profile_event.h"
#include "core/task/stack.h"
#include "core/task/task.h"
#include "outside.h"
#include "port/port.h"

#define SNAPSHOT_MAGIC 0x544B534EU
#define SMALLEST_HOLE 256U /* a smaller free block is quicker to copy than to leave out */

typedef struct snapshot_header {
    uint32_t magic, nonce[2];
    uint32_t code_version;  /* a copy of the world's, to be checked before anything is restored */
    size_t outside_changes; /* likewise; this wide so that no padding goes unchecked */
    size_t size;
    size_t sums[2];
} snapshot_header;

typedef enum walk_mode { MEASURE, SAVE, RESTORE } walk_mode;

typedef struct walker {
    walk_mode mode;
    bool sanitized;
    size_t offset;
    unsigned char *to;
    const unsigned char *from;
#if !TK_BARE_METAL
    tk_partial_checksum *checksum; /* of what has been saved */
#endif
} walker;

TK_INLINE void copy_span(walker *walk, void *memory, size_t size) {
    if (walk->mode == RESTORE) {
        tk_copy(memory, walk->from + walk->offset, size);
#if TK_SANITIZER_SUPPORT
    } else if (walk->mode == SAVE && walk->sanitized) {
        tk_sanitizer_copy(walk->to + walk->offset, memory, size);
#endif
    } else if (walk->mode == SAVE) {
        tk_copy(walk->to + walk->offset, memory, size);
    }
    walk->offset += size;
}

/* The items of an array that has one for each of the pool's slots. */
TK_INLINE void copy_slots(walker *walk, const tk_world *world, const tk_pool *pool, void *items,
                          size_t each) {
    if (!tk_shelved_count(pool)) {
        copy_span(walk, items, pool->used * each);
    } else if (walk->mode == MEASURE) {
        walk->offset += (size_t)(pool->used - tk_shelved_count(pool)) * each;
    } else {
        TK_EACH_RANGE (range, world, pool, 0) {
            copy_span(walk, (char *)items + range.first * each,
                      (size_t)(range.end - range.first) * each);
        }
    }
}

TK_INLINE void copy_pool(walker *walk, const tk_world *world, const tk_pool *pool) {
#if TK_SKIPS_FREE_MEMORY
    if (pool->shelf.count) {
        uint32_t *summary = tk_unshelved_summary(world, pool);
        uint32_t *bits = tk_unshelved_bits(world, pool);
        size_t count = TK_WORDS_FOR_BITS(TK_WORDS_FOR_BITS(pool->used));
        copy_span(walk, tk_at(world, pool->codes), pool->shelf.length * sizeof(uint16_t));
        copy_span(walk, summary, count * sizeof *summary);
        for (size_t i = 0; i < count; i++) {
            for (uint32_t words = summary[i]; words; words &= words - 1) {
                copy_span(walk, &bits[i * 32 + tk_trailing_zeros(words)], sizeof *bits);
            }
        }
    }
#endif
    copy_slots(walk, world, pool, tk_at(world, pool->start), pool->record_size);
}

#if TK_SKIPS_FREE_MEMORY
/* Finding the holes takes a walk over the blocks, which pays only if they are much of the heap. */
static bool has_large_holes(const tk_heap *heap) {
    return heap->top - heap->start - heap->used > heap->used / 2 + 4 * SMALLEST_HOLE;
}

/* The first free block from `at` on that is worth leaving out, or else the heap's top. */
static tk_ref find_hole(const tk_world *world, tk_ref at) {
    while (at != world->live.heap.top) {
        tk_ref size = ((const tk_heap_tag *)tk_at(world, at))->size;
        if (!(size & TK_HEAP_IN_USE) && size >= SMALLEST_HOLE) {
            break;
        }
        at += size & ~TK_HEAP_IN_USE;
    }
    return at;
}

/* Of a hole, only the tag and the link are copied. */
TK_INLINE void copy_around_holes(walker *walk, tk_world *world) {
    const tk_heap *heap = &world->live.heap;
    for (tk_ref at = heap->start;;) {
        tk_ref hole = walk->mode == RESTORE ? 0 : find_hole(world, at);
        copy_span(walk, &hole, sizeof hole);
        if (hole == heap->top) {
            copy_span(walk, tk_at(world, at), hole - at);
            return;
        }
        copy_span(walk, tk_at(world, at), hole - at + TK_HEAP_SMALLEST_BLOCK);
        at = hole + ((const tk_heap_tag *)tk_at(world, hole))->size;
    }
}

/* A restore writes nothing to shelved records or to holes. So before it, whatever may lie there is
 * marked as free, or a stale handle or block would pass for a live one. Past the present end of a
 * pool or the heap, that is whatever an earlier restore or load has left. */
static void forget_records(tk_world *world, const unsigned char *saved_live) {
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        const tk_pool *pool = &world->live.pools[i];
        tk_pool saved;
        tk_copy(&saved, saved_live + offsetof(tk_live, pools) + i * sizeof saved, sizeof saved);
        if (saved.shelf.count) {
            TK_EACH_SLOT_FROM (slot, world, pool, 0) {
                ((tk_record *)tk_pool_at(world, pool, slot))->generation = 0;
            }
            for (tk_ref slot = pool->used; slot < saved.used; slot++) {
                ((tk_record *)tk_pool_at(world, pool, slot))->generation = 0;
            }
        }
    }
}

static void forget_blocks(tk_world *world, const unsigned char *saved_live) {
    const tk_heap *heap = &world->live.heap;
    tk_heap saved;
    tk_copy(&saved, saved_live + offsetof(tk_live, heap), sizeof saved);
    if (!has_large_holes(&saved)) {
        return;
    }
    for (size_t at = heap->start; at < heap->top;) {
        tk_heap_tag *tag = tk_at(world, (tk_ref)at);
        tag->size &= ~TK_HEAP_IN_USE;
        at += tag->size ? tag->size : heap->top; /* a restore mends even a damaged heap */
    }
    if (saved.top > heap->top) {
        tk_fill(tk_at(world, heap->top), 0, saved.top - heap->top);
    }
}
#endif

TK_INLINE void copy_heap(walker *walk, tk_world *world) {
    const tk_heap *heap = &world->live.heap;
#if TK_SKIPS_FREE_MEMORY
    if (has_large_holes(heap)) {
        copy_around_holes(walk, world);
        return;
    }
#endif
    copy_span(walk, tk_at(world, heap->start), (size_t)(heap->top - heap->start));
}

TK_INLINE void copy_stack(walker *walk, tk_world *world, const tk_task_record *task, char *sp) {
    tk_fiber *fiber = tk_fiber_of(task);
    copy_span(walk, sp, (size_t)((char *)(fiber + 1) - sp));
    if (walk->mode == RESTORE && !tk_guard_size(world)) {
        tk_stack_set_canary(world, fiber);
    }
}

/* Its header's links, and the fields that outlast a task. */
TK_INLINE void copy_free_stack(walker *walk, tk_fiber *fiber) {
    size_t lasting = offsetof(tk_fiber, base);
    copy_span(walk, &fiber->free, sizeof fiber->free);
    copy_span(walk, (char *)fiber + lasting, sizeof *fiber - lasting);
    if (walk->mode == RESTORE) {
        fiber->fn = NULL; /* any task may have used it since; see tk_stack_paint */
    }
}

TK_INLINE void copy_stacks_outside_run_list(walker *walk, tk_world *world, size_t count) {
    TK_EACH_SLOT_FROM (slot, world, TK_TASKS(world), 0) {
        const tk_task_record *task = tk_pool_at(world, TK_TASKS(world), slot);
        if (tk_record_live(&task->node.record) && !(task->node.flags & TK_TASK_IN_RUN_LIST)) {
            if (tk_is_alive(task) && tk_has_stack(task)) {
                copy_stack(walk, world, task, task->sp);
            }
            if (!--count) {
                return;
            }
        }
    }
}

TK_INLINE void copy_stacks(walker *walk, tk_world *world) {
    const tk_run_slot *end = world->run_list + world->live.run_count;
    size_t unvisited = TK_TASKS(world)->live;
    for (const tk_run_slot *slot = world->run_list; slot < end; slot++) {
        if (walk->mode != MEASURE) {
            tk_private_fetch_task(&slot[TK_PRIVATE_LOOKAHEAD]);
        }
        if (slot->sp) {
            copy_stack(walk, world, tk_at(world, slot->task), slot->sp);
        }
        unvisited -= slot->task != 0;
    }
    if (unvisited) {
        copy_stacks_outside_run_list(walk, world, unvisited);
    }
    for (tk_fiber *first = world->live.free_stacks; first; first = first->free.next_size) {
        for (tk_fiber *fiber = first; fiber; fiber = fiber->free.next) {
            copy_free_stack(walk, fiber);
        }
    }
}

/* Effects emitted between steps belong to the next one. Those of the last step are the host's. */
TK_INLINE void copy_waiting_effects(walker *walk, tk_world *world) {
    tk_ref count = (tk_ref)(world->effect_count - world->effects_shown);
    copy_span(walk, &count, sizeof count);
    if (walk->mode == RESTORE) {
        world->effects_shown = 0;
        world->effect_count = count;
    }
    copy_span(walk, world->effects + world->effects_shown, count * sizeof *world->effects);
}

#if !TK_BARE_METAL
/* A span that outgrows the cache is summed piece by piece as it is saved. */
TK_INLINE void copy_long_span(walker *walk, char *memory, size_t size) {
    const size_t piece = 16384;
    for (; walk->mode == SAVE && size > piece; size -= piece, memory += piece) {
        copy_span(walk, memory, piece);
        tk_checksum_advance(walk->checksum, walk->to + sizeof(snapshot_header),
                            walk->offset - sizeof(snapshot_header));
    }
    copy_span(walk, memory, size);
}
#endif

/* On bare metal they are in the heap. */
TK_INLINE void copy_bullets(walker *walk, tk_world *world) {
#if TK_BARE_METAL
    (void)walk, (void)world;
#else
    size_t slots = (size_t)world->live.bullet_blocks * TK_BULLET_LANES;
    if (slots) {
        char *cold = world->bullets + TK_BULLET_SLOTS(world->max_bullets) * TK_BULLET_HOT_SIZE;
        copy_long_span(walk, world->bullets, slots * TK_BULLET_HOT_SIZE);
        copy_long_span(walk, cold, slots * TK_BULLET_COLD_SIZE);
    }
#endif
}

/* Returns the snapshot's size. */
TK_INLINE size_t walk_world(walker walk, tk_world *world) {
    tk_live *live = &world->live;
    walk.offset = sizeof(snapshot_header);
#if TK_SANITIZER_SUPPORT
    walk.sanitized = world->sanitized;
#endif
    copy_span(&walk, live, sizeof *live);
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        copy_pool(&walk, world, &live->pools[i]);
    }
#if !TK_BARE_METAL
    copy_slots(&walk, world, TK_TIMERS(world), world->timer_extras, sizeof *world->timer_extras);
#endif
    copy_span(&walk, world->scenes, live->scene_depth * sizeof *world->scenes);
    copy_span(&walk, world->run_list, live->run_count * sizeof *world->run_list);
    copy_heap(&walk, world);
    copy_span(&walk, world->knots, (size_t)live->knot_count * TK_KNOT_SIZE);
    if (tk_settles_on_period(world)) {
        copy_slots(&walk, world, TK_ENTITIES(world), world->shown_positions, TK_SHOWN_SIZE);
    }
    copy_bullets(&walk, world);
    if (world->state) {
        copy_span(&walk, world->state, world->state_size);
    }
    if (world->extra_input_words) {
        copy_span(&walk, world->extra_input, tk_extra_input_count(world) * sizeof(uint32_t));
    }
    copy_stacks(&walk, world);
    copy_waiting_effects(&walk, world);
#if !TK_BARE_METAL
    if (walk.mode == RESTORE) {
        world->entities_indexed = false;
    }
    copy_span(&walk, &world->rules_behind, sizeof world->rules_behind);
    copy_span(&walk, &world->rules_borrowed, sizeof world->rules_borrowed);
#endif
    return walk.offset;
}

static tk_status require_copyable(const tk_world *world, const void *buffer, const char *call) {
    if (!tk_require_idle(world, call) || !tk_require_rewindable(world, call)) {
        return TK_ERR_STATE;
    }
#if TK_SANITIZER_SUPPORT
    if (world->sanitized && tk_sanitizer_moves_locals()) {
        TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
            if (tk_is_alive(task) && tk_has_stack(task)) {
                return tk_refuse(world, TK_E_FAKE_STACK, call);
            }
        }
    }
#endif
    if (!buffer) {
        tk_refuse(world, TK_E_NULL, call, "buffer");
        return TK_ERR_ARGUMENT;
    }
    return TK_OK;
}

size_t tk_snapshot_size(const tk_world *world) {
    if (!tk_require_idle(world, "tk_snapshot_size")) {
        return 0;
    }
    tk_shelve_free_records(world);
    tk_stack_join_runs(world);
    size_t outside = world->outside_count ? tk_measure_outside(tk_at(world, 0)) : 0;
    return walk_world((walker){.mode = MEASURE}, tk_at(world, 0)) + outside;
}

tk_status tk_snapshot(tk_world *world, void *buffer, size_t capacity) {
    tk_status status = require_copyable(world, buffer, "tk_snapshot");
    if (status != TK_OK) {
        return status;
    }
    size_t size = tk_snapshot_size(world);
    if (size > capacity) {
        return tk_refuse(world, TK_E_SNAPSHOT_ROOM, capacity, size);
    }
#if TK_BARE_METAL
    size_t written = walk_world((walker){.mode = SAVE, .to = buffer}, world);
#else
    tk_partial_checksum checksum = {0};
    size_t written = walk_world((walker){.mode = SAVE, .to = buffer, .checksum = &checksum}, world);
#endif
    TK_ASSERT(written == size || world->outside_count);
    if (world->outside_count && tk_save_outside(world, buffer, &written, size) != TK_OK) {
        return TK_ERR_CAPACITY;
    }
    snapshot_header header = {SNAPSHOT_MAGIC,
                              {world->nonce[0], world->nonce[1]},
                              world->live.code_version,
                              world->outside_changes,
                              written,
                              {0}};
    const char *body = (char *)buffer + sizeof header;
#if TK_BARE_METAL
    tk_checksum(body, written - sizeof header, header.sums);
#else
    tk_checksum_finish(&checksum, body, written - sizeof header, header.sums);
#endif
    tk_copy(buffer, &header, sizeof header);
    return TK_OK;
}

static const char *fault_in_snapshot(const tk_world *world, const void *buffer, size_t size) {
    static const char cut[] = "the snapshot is cut short";
    static const char damaged[] = "the snapshot is damaged";
    snapshot_header header;
    if (size < sizeof header) {
        return cut;
    }
    tk_copy(&header, buffer, sizeof header);
    if (header.magic != SNAPSHOT_MAGIC) {
        return "this is not a snapshot";
    }
    if (header.nonce[0] != world->nonce[0] || header.nonce[1] != world->nonce[1]) {
        return "the snapshot is from another world";
    }
    if (header.size > size) {
        return cut;
    }
    if (header.code_version > world->code_changes ||
        header.size < sizeof header + sizeof(tk_live)) {
        return damaged;
    }
    if (header.code_version < world->oldest_code) {
        return "the snapshot needs a script's old bytecode, which has gone to on_release";
    }
    if (header.outside_changes != world->outside_changes) {
        return "the snapshot is from before outside state was attached or detached";
    }
    size_t sums[2];
    tk_checksum((const char *)buffer + sizeof header, header.size - sizeof header, sums);
    return sums[0] == header.sums[0] && sums[1] == header.sums[1] ? NULL : damaged;
}

tk_status tk_restore(tk_world *world, const void *buffer, size_t size) {
    tk_status status = require_copyable(world, buffer, "tk_restore");
    if (status != TK_OK) {
        return status;
    }
    const char *fault = fault_in_snapshot(world, buffer, size);
    if (fault) {
        return tk_refuse(world, TK_E_SNAPSHOT, fault);
    }
#if TK_SANITIZER_SUPPORT
    if (world->sanitized) {
        TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
            if (tk_is_alive(task) && tk_has_stack(task)) {
                tk_stack_forget_frames(world, tk_fiber_of(task));
            }
        }
    }
#endif
    tk_unpoison_world(world);
#if TK_SKIPS_FREE_MEMORY
    const unsigned char *saved_live = (const unsigned char *)buffer + sizeof(snapshot_header);
    forget_records(world, saved_live);
    forget_blocks(world, saved_live);
#endif
    size_t read = walk_world((walker){.mode = RESTORE, .from = buffer}, world);
    tk_stack_adopt_newer(world);
#if TK_READY_INDEX
    world->ready_index.count = 0;
#endif
    tk_poison_free_memory(world);
    tk_check_world(world);
    world->restores++;
    if (world->outside_count) {
        tk_restore_outside(world, (const unsigned char *)buffer + read);
    }
    tk_profile(world, TK_PROFILE_RESTORED);
    return TK_OK;
}

uint32_t tk_restore_count(const tk_world *world) {
    return world->restores;
}
