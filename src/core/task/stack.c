/* Allocates tasks' stacks from one arena, reuses them by size, and detects overflows. */
#include "stack.h"

#include "core/state/error.h"
#include "port/port.h"
#include "task.h"

#define CACHE_LINE 64
#define PAINT 0xA5
#define SPARE_RUNS 8 /* of free stacks, beside one for each task, which may split a run in two */

/* Guarded stacks all end on a page boundary, which would put every task's hot lines in one cache
 * set. So each starts up to 46 lines lower: a prime count, to spread any stride, that still leaves
 * a typical task within one page. */
#define STAGGER_LINES 47

/* The lowest bytes of a packed stack: the task's ref, then paint. */
#define CANARY_SIZE (4 * sizeof(tk_ref))
#define PAINTED_WORD 0xA5A5A5A5U
#define PAINTED_REF ((tk_ref)PAINTED_WORD)

/* So much paint in a row is taken for the end of what a stack's last task used. It is more than the
 * red zone that a switch steps over. */
#define CLEAN_STRETCH ((size_t)(TK_BARE_METAL ? 32 : 256))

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
        tk_fiber *larger = tk_stack_pop(world, tk_stack_find(world, span, (size_t)-1));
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
    tk_fiber *fiber = tk_stack_pop(world, tk_stack_find(world, span, span));
    if (!fiber && (fiber = allocate_stack(world, size, span, name)) == NULL) {
        return NULL;
    }
    TK_ASSERT(fiber->span >= size);
    fiber->asked_size = (uint32_t)size;
    return fiber;
}

static bool is_clean(const char *stretch) {
    const uint32_t *words = (const uint32_t *)(const void *)stretch;
    size_t count = CLEAN_STRETCH / sizeof *words;
#if TK_BARE_METAL /* from the top, where a mark is most likely */
    while (count && words[count - 1] == PAINTED_WORD) {
        count--;
    }
    return !count;
#else /* with no early exit, so that it compiles to vector instructions */
    uint32_t dirt = 0;
    for (size_t i = 0; i < count; i++) {
        dirt |= words[i] ^ PAINTED_WORD;
    }
    return !dirt;
#endif
}

/* A large local that was never written looks like the end of the used part, and hides the marks
 * below it. So only a task of the last one's function is spared the rest of the stack: any mark
 * left there is a depth that this function has really reached. */
void tk_stack_paint(const tk_world *world, tk_fiber *fiber, tk_task_fn *fn, const char *name) {
    char *from = fiber->base;
    if (fiber->fn == fn && fiber->name == name && !world->stacks.measured &&
        !tk_is_sanitized(world)) {
        char *used = (char *)fiber;
        do {
            used = (size_t)(used - from) < 2 * CLEAN_STRETCH ? from : used - CLEAN_STRETCH;
        } while (used != from && !is_clean(used - CLEAN_STRETCH));
        from = used;
    }
    tk_fill(from, PAINT, (size_t)((char *)fiber - from));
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

#if TK_SKIPS_FREE_MEMORY
static size_t footprint_of(const tk_world *world, const tk_fiber *fiber) {
    return fiber->span + tk_guard_size(world);
}

/* Where the memory of `count` stacks begins, of which this is the highest. */
static char *run_start(const tk_world *world, const tk_fiber *fiber, size_t count) {
    return fiber->base + fiber->span - count * footprint_of(world, fiber);
}

tk_fiber *tk_stack_split_run(const tk_world *world, tk_fiber *run) {
    char *end = run_start(world, run, --run->free_run);
    tk_fiber *fiber = header_below(&world->stacks, end);
    *fiber = (tk_fiber){.base = end - run->span, .span = run->span};
    return fiber;
}

static bool has_many_runs(const tk_world *world) {
    size_t allowed = (size_t)TK_TASKS(world)->live + SPARE_RUNS;
    for (const tk_fiber *first = world->live.free_stacks; first; first = first->free.next_size) {
        for (const tk_fiber *run = first; run; run = run->free.next) {
            if (!allowed--) {
                return true;
            }
        }
    }
    return false;
}

/* The sizes keep their order, which decides the stack that a task gets when the arena is full. */
static void unlist_empty_runs(tk_world *world) {
    for (tk_fiber **size = &world->live.free_stacks; *size; size = &(*size)->free.next_size) {
        tk_fiber *next_size = (*size)->free.next_size;
        for (tk_fiber **place = size; *place;) {
            if ((*place)->free_run) {
                place = &(*place)->free.next;
            } else {
                *place = (*place)->free.next;
            }
        }
        TK_ASSERT(*size);                    /* each run was joined to one of its own size */
        (*size)->free.next_size = next_size; /* NOLINT(clang-analyzer-core.NullDereference) */
    }
}

void tk_stack_join_runs(const tk_world *world) {
    if (!has_many_runs(world)) {
        return;
    }
    tk_fiber *above = NULL; /* the free run that begins at `end` */
    for (char *end = world->live.stacks_top; end > world->stacks.start;) {
        tk_fiber *fiber = header_below(&world->stacks, end);
        end = run_start(world, fiber, fiber->free_run ? fiber->free_run : 1);
        if (fiber->free_run && above && above->span == fiber->span) {
            above->free_run += fiber->free_run;
            fiber->free_run = 0;
        } else {
            above = fiber->free_run ? fiber : NULL;
        }
    }
    unlist_empty_runs(tk_at(world, 0));
}

/* Lists the stacks below `end` as free, for as long as they have one size, and returns where they
 * begin. Guarded stacks never change size, so even a stale run still tells of so many alike. */
static char *adopt_run(tk_world *world, char *end) {
    tk_fiber *run = header_below(&world->stacks, end);
    size_t most = (size_t)(end - world->live.stacks_top) / footprint_of(world, run);
    size_t count = 0;
    while (count < most) {
        const tk_fiber *next = header_below(&world->stacks, run_start(world, run, count));
        if (next->span != run->span) {
            break;
        }
        count += next->free_run ? next->free_run : 1;
    }
    tk_stack_reuse(world, run);
    run->free_run = (tk_ref)(count < most ? count : most);
    return run_start(world, run, run->free_run);
}
#else
static char *adopt_run(tk_world *world, char *end) {
    tk_fiber *fiber = header_below(&world->stacks, end);
    tk_stack_reuse(world, fiber);
    return fiber->base - world->stacks.page;
}
#endif

void tk_stack_adopt_newer(tk_world *world) {
    const tk_stack_arena *arena = &world->stacks;
    if (!tk_guard_size(world)) {
        return;
    }
    for (char *end = arena->guarded_top; end > world->live.stacks_top;) {
        end = adopt_run(world, end);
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
    ((tk_world *)tk_at(world, 0))->stacks.measured = true; /* so later peaks are exact */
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
