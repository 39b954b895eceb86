/* Allocates tasks' stacks from one arena, reuses them by size, and detects overflows. */
#include "stack.h"

#include "core/state/error.h"
#include "port/port.h"
#include "task.h"

#define CACHE_LINE 64
#define PAINT 0xA5

/* Guarded stacks all end on a page boundary, which would put every task's hot lines in one cache
 * set. So each starts up to 46 lines lower: a prime count, to spread any stride, that still leaves
 * a typical task within one page. */
#define STAGGER_LINES 47

/* The lowest bytes of a packed stack: the task's ref, then paint. */
#define CANARY_SIZE (4 * sizeof(tk_ref))
#define PAINTED_REF ((tk_ref)0xA5A5A5A5U)

const tk_ref tk_unmatched_canary = 1;

size_t tk_stack_footprint(size_t size, size_t page) {
    if (TK_GUARD_PAGES && page) {
        return (tk_round_up(size + (size_t)STAGGER_LINES * CACHE_LINE, page) + page) | page;
    }
    if (TK_BARE_METAL) {
        return tk_round_up(size, TK_ALIGN);
    }
    return tk_round_up(size, CACHE_LINE) | CACHE_LINE; /* an odd count spreads over cache sets */
}

static tk_fiber *header_below(const tk_stack_arena *arena, char *end) {
    if (TK_GUARD_PAGES && arena->page) {
        end -= (size_t)(end - arena->start) / arena->page % STAGGER_LINES * CACHE_LINE;
    }
    return (tk_fiber *)(void *)(end - TK_FIBER_SIZE);
}

#ifdef TK_CHECKED
bool tk_is_stack_header(const tk_world *world, const tk_fiber *fiber) {
    const tk_stack_arena *arena = &world->stacks;
    size_t at = (uintptr_t)fiber - (uintptr_t)arena->start;
    size_t end = tk_round_up(at + TK_FIBER_SIZE, arena->page ? arena->page : TK_ALIGN);
    size_t top = (size_t)(world->live.stacks_top - arena->start);
    return at < top && end <= top && header_below(arena, arena->start + end) == fiber;
}
#endif

static TK_COLD tk_fiber *allocate_stack(tk_world *world, size_t size, size_t span,
                                        const char *name) {
    tk_stack_arena *arena = &world->stacks;
    if (span + tk_guard_size(world) > (size_t)(arena->end - world->live.stacks_top)) {
        tk_fiber *larger = tk_stack_pop(tk_stack_find(world, span, (size_t)-1));
        if (!larger) {
            tk_refuse(world, TK_E_STACKS_FULL, name, size);
        }
        return larger;
    }
    char *base = world->live.stacks_top + tk_guard_size(world);
#if TK_GUARD_PAGES
    if (arena->page && !tk_port_guard(base, span)) {
        tk_refuse(world, TK_E_NO_GUARD, name);
        return NULL;
    }
#endif
    world->live.stacks_top = arena->guarded_top = base + span;
    tk_fiber *fiber = header_below(arena, base + span);
    *fiber = (tk_fiber){.base = base, .span = (uint32_t)span};
    return fiber;
}

bool tk_stack_fits(tk_world *world, size_t size) {
    size_t footprint = tk_stack_footprint(size, tk_guard_size(world));
    return footprint <= (size_t)(world->stacks.end - world->live.stacks_top) ||
           *tk_stack_find(world, footprint - tk_guard_size(world), (size_t)-1);
}

tk_fiber *tk_stack_take_any(tk_world *world, size_t size, const char *name) {
    size_t span = tk_stack_footprint(size, tk_guard_size(world)) - tk_guard_size(world);
    tk_fiber *fiber = tk_stack_pop(tk_stack_find(world, span, span));
    if (!fiber && (fiber = allocate_stack(world, size, span, name)) == NULL) {
        return NULL;
    }
    if (!TK_GUARD_PAGES || world->stacks.painted) {
        tk_fill(fiber->base, PAINT, (size_t)((char *)fiber - fiber->base));
    }
    TK_ASSERT(fiber->span >= size);
    fiber->asked_size = (uint32_t)size;
    return fiber;
}

void tk_stack_forget_frames(const tk_world *world, tk_fiber *fiber) {
#if TK_SANITIZER_SUPPORT
    if (world->sanitized) {
        size_t below_header = (size_t)((char *)fiber - fiber->base);
        tk_sanitizer_abandon(fiber->fake_stack, (tk_stack_bounds){fiber->base, below_header});
        fiber->fake_stack = NULL;
    }
#else
    (void)world;
    (void)fiber;
#endif
}

void tk_stack_give(tk_world *world, tk_fiber *fiber) {
    tk_stack_forget_frames(world, fiber);
    tk_stack_reuse(world, fiber);
}

void tk_stack_adopt_newer(tk_world *world) {
    const tk_stack_arena *arena = &world->stacks;
    if (!tk_guard_size(world)) {
        return;
    }
    for (char *end = arena->guarded_top; end > world->live.stacks_top;) {
        tk_fiber *fiber = header_below(arena, end);
        end = fiber->base - arena->page;
        tk_stack_reuse(world, fiber);
    }
    world->live.stacks_top = arena->guarded_top;
}

void tk_stack_set_canary(tk_world *world, tk_fiber *fiber) {
    TK_ASSERT(fiber->self.task);
    tk_self *self = &fiber->self;
    self->canary = &self->task;
    if (!tk_guard_size(world)) {
        tk_ref *canary = (tk_ref *)(void *)fiber->base;
        canary[0] = self->task;
        canary[1] = canary[2] = canary[3] = PAINTED_REF;
        self->canary = canary;
    }
    if (tk_is_sanitized(world)) {
        self->canary = &tk_unmatched_canary; /* a sanitizer must hear of every switch */
    }
}

static bool canary_intact(const tk_fiber *fiber) {
    const tk_ref *canary = (const tk_ref *)(const void *)fiber->base;
    return canary[0] == fiber->self.task && canary[1] == PAINTED_REF && canary[2] == PAINTED_REF &&
           canary[3] == PAINTED_REF;
}

static void format_overflow(const tk_fiber *fiber, char *text, size_t capacity) {
    tk_format(text, capacity, TK_OVERFLOW_TEXT, fiber->name, (size_t)fiber->asked_size);
}

static TK_COLD void panic_overflow(const tk_fiber *fiber) {
    char text[TK_MESSAGE_SIZE];
    format_overflow(fiber, text, sizeof text);
    tk_port_panic(text);
}

void tk_stack_check_packed(const tk_fiber *fiber, const void *sp) {
    if (!canary_intact(fiber) || (const char *)sp < fiber->base + CANARY_SIZE) {
        panic_overflow(fiber);
    }
}

bool tk_stack_explain_fault(const tk_world *world, const void *address, char *text,
                            size_t capacity) {
    const tk_stack_arena *arena = &world->stacks;
    const tk_task_record *task = tk_running_task(world);
#if !TK_BARE_METAL
    task = world->cpp.unwinding ? world->cpp.unwinding->task : task;
#endif
    uintptr_t at = tk_port_untagged(address);
    if (!task || !tk_has_stack(task)) {
        return false;
    }
    if (!arena->page) {
        if (canary_intact(tk_fiber_of(task))) {
            return false;
        }
    } else if (at < tk_port_untagged(arena->start) || at >= tk_port_untagged(arena->guarded_top)) {
        return false;
    } else if (world->running > world->run_list && world->running != world->solo &&
               world->running[-1].sp) {
        /* The fault may have struck in mid-switch, when world->running has already moved on. */
        const tk_task_record *before = tk_at(world, world->running[-1].task);
        if (tk_port_untagged(tk_fiber_of(before)->base) - at - 1 < arena->page) {
            task = before;
        }
    }
    format_overflow(tk_fiber_of(task), text, capacity);
    return true;
}

size_t tk_stack_peak(const tk_world *world, const tk_task_record *task) {
    if (!tk_has_stack(task) || !world->stacks.painted) {
        return 0;
    }
    const char *top = (const char *)task->self + TK_FIBER_SIZE;
    const char *lowest = tk_fiber_of(task)->base + CANARY_SIZE;
#if TK_SANITIZER_SUPPORT
    lowest = tk_sanitizer_skip(lowest, top, PAINT);
#else
    while (lowest < top && (unsigned char)*lowest == PAINT) {
        lowest++;
    }
#endif
    return (size_t)(top - lowest);
}

size_t tk_task_stack_peak(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    return task ? tk_stack_peak(world, task) : 0;
}
