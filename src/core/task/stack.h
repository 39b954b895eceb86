/* Stack memory: guarded pages, or packed blocks with a canary. */
#ifndef TICKLET_CORE_TASK_STACK_H
#define TICKLET_CORE_TASK_STACK_H

#include "core/state/world_state.h"

#define TK_FIBER_SIZE tk_round_up(sizeof(tk_fiber), TK_ALIGN)
#define TK_MIN_STACK (48 * sizeof(void *))
#define TK_MAX_STACK ((size_t)1 << 30)

/* The memory that a stack of this size takes, with its guard. `page` is zero when packed. */
size_t tk_stack_footprint(size_t size, size_t page);

/* The place in the list of free sizes that holds the first span in the range, or else its end. */
static inline tk_fiber **tk_stack_find(tk_world *world, size_t least, size_t most) {
    tk_fiber **place = &world->live.free_stacks;
    while (*place && TK_UNLIKELY((*place)->span < least || (*place)->span > most)) {
        place = &(*place)->free.next_size;
    }
    return place;
}

#if TK_SKIPS_FREE_MEMORY
/* Takes the lowest stack of a run of several. */
tk_fiber *tk_stack_split_run(const tk_world *world, tk_fiber *run);

/* If many stacks are free, joins neighbours of one size into runs, since a snapshot holds one
 * header for each. It changes only which address a task gets. The world must be idle. */
void tk_stack_join_runs(const tk_world *world);
#else
#define tk_stack_join_runs(world) ((void)0)
#endif

static inline tk_fiber *tk_stack_pop(const tk_world *world, tk_fiber **place) {
    tk_fiber *fiber = *place;
#if TK_SKIPS_FREE_MEMORY
    if (fiber && TK_UNLIKELY(fiber->free_run > 1)) {
        return tk_stack_split_run(world, fiber);
    }
    if (fiber) {
        fiber->free_run = 0;
    }
#else
    (void)world;
#endif
    if (fiber && fiber->free.next) {
        fiber->free.next->free.next_size = fiber->free.next_size;
        *place = fiber->free.next;
    } else if (fiber) {
        *place = fiber->free.next_size;
    }
    return fiber;
}

/* Lists a stack as free, without telling a sanitizer. */
static inline void tk_stack_reuse(tk_world *world, tk_fiber *fiber) {
    tk_fiber **place = tk_stack_find(world, fiber->span, fiber->span);
    fiber->free.next = *place;
    fiber->free.next_size = *place ? (*place)->free.next_size : NULL;
    *place = fiber;
#if TK_SKIPS_FREE_MEMORY
    fiber->free_run = 1;
#endif
}

/* The general case of tk_stack_take. */
tk_fiber *tk_stack_take_any(tk_world *world, size_t size, const char *name);

/* Refuses in the name of the task, and returns null, if there is no room. */
TK_HOT tk_fiber *tk_stack_take(tk_world *world, size_t size, const char *name) {
#if TK_GUARD_PAGES
    tk_fiber *first = world->live.free_stacks;
    const tk_stack_arena *arena = &world->stacks;
    if (TK_LIKELY(size == arena->default_size && first && first->span == arena->default_span)) {
        first->asked_size = (uint32_t)size;
        return tk_stack_pop(world, &world->live.free_stacks);
    }
#endif
    return tk_stack_take_any(world, size, name);
}

/* Readies a stack that was just taken, for tk_stack_peak. Its header is still its last task's. */
void tk_stack_paint(const tk_world *world, tk_fiber *fiber, tk_task_fn *fn, const char *name);

/* Whether the arena has room for another stack of this size. */
bool tk_stack_fits(tk_world *world, size_t size);

void tk_stack_give(tk_world *world, tk_fiber *fiber);

/* As a task's canary it matches no task, so that tk_next always goes through the host. */
extern const tk_ref tk_unmatched_canary;

/* As tk_task_stack_peak, for a task that still has its self. */
size_t tk_stack_peak(const tk_world *world, const tk_task_record *task);

/* Points the task's canary at its place, and writes it there. */
void tk_stack_set_canary(tk_world *world, tk_fiber *fiber);

/* Ends the program with a message if the task has overflowed a packed stack. */
void tk_stack_check_packed(const tk_fiber *fiber, const void *sp);

static inline void tk_stack_check(const tk_world *world, const tk_fiber *fiber, const void *sp) {
    if (!tk_guard_size(world)) {
        tk_stack_check_packed(fiber, sp);
    }
}

/* Tells a sanitizer that a stack's frames are gone: before it is freed, or a restore overwrites
 * it. */
void tk_stack_forget_frames(const tk_world *world, tk_fiber *fiber);

/* After a restore: frees the guarded stacks that were made since the snapshot. */
void tk_stack_adopt_newer(tk_world *world);

/* For tk_watch: if a fault at this address is a stack overflow, writes its message and returns
 * true. */
bool tk_stack_explain_fault(const tk_world *world, const void *address, char *text,
                            size_t capacity);

#ifdef TK_CHECKED
/* Whether a stack's header could lie there, and so is safe for the validator to read. */
bool tk_is_stack_header(const tk_world *world, const tk_fiber *fiber);
#endif

#endif
