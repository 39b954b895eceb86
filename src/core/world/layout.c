/* Fills in a world def's defaults, checks it, and places each part in the world's block. */
#include "layout.h"

#include "core/base/duration.h"
#include "core/state/bullet_sizes.h"
#include "core/state/entity_sizes.h"
#include "core/state/error.h"
#include "core/state/heap_block.h"
#include "core/task/stack.h"
#include "port/port.h"

#define DEFAULT(hosted, bare_metal) (TK_BARE_METAL ? (bare_metal) : (hosted))
/* WebAssembly has no other kind, so there a packed stack must be enough for printf. */
#define PACKED_STACK_SIZE (TK_CPU_WASM ? 16384U : 4096U)
#define MOST_SCENES 64
#define MOST_INTERRUPT_JOBS 255
#define DEFAULT_BULLETS 16384U
#define BASE_RUNS 100000U
#define RUNS_PER_SLOT 256U

/* So that no sum of sizes wraps. */
#define LARGEST_PART ((size_t)-1 / 4)

#define SPARE_RUN_SLOTS (TK_PRIVATE_LOOKAHEAD + 1)

#define COUNT_AT(field) offsetof(tk_world_def, field)

static const struct {
    uint16_t field, fallback;
} default_counts[] = {
    {COUNT_AT(max_tasks), DEFAULT(1024, 16)},      {COUNT_AT(max_timers), DEFAULT(1024, 8)},
    {COUNT_AT(max_jobs), DEFAULT(1024, 8)},        {COUNT_AT(max_signals), DEFAULT(1024, 4)},
    {COUNT_AT(max_entities), DEFAULT(4096, 0)},    {COUNT_AT(max_groups), DEFAULT(32, 1)},
    {COUNT_AT(max_scenes), DEFAULT(8, 2)},         {COUNT_AT(max_effects), DEFAULT(1024, 16)},
    {COUNT_AT(max_interrupt_jobs), DEFAULT(64, 4)}};

static void fill_defaults(tk_world_def *def) {
    for (size_t i = 0; i < sizeof default_counts / sizeof *default_counts; i++) {
        uint32_t *count = (uint32_t *)(void *)((char *)def + default_counts[i].field);
        *count = *count == TK_OFF ? 0 : *count ? *count : default_counts[i].fallback;
    }
#if !TK_BARE_METAL
    if (def->max_bullets == TK_OFF) {
        def->max_bullets = 0;
    } else if (!def->max_bullets && !def->memory && !def->memory_size) {
        def->max_bullets = DEFAULT_BULLETS;
    }
#endif
    def->max_scenes += def->max_scenes == 0;
    def->input_words += def->input_words == 0;
    def->packed_stacks |= !TK_GUARD_PAGES;
    if (!def->frame.num) {
        def->frame = TK_NTSC;
    }
    if (!def->stack_size) {
        def->stack_size = DEFAULT(def->packed_stacks ? PACKED_STACK_SIZE : 65536U, 512U);
    }
    if (def->heap_size == TK_OFF) {
        def->heap_size = 0;
    } else if (!def->heap_size) {
        def->heap_size = DEFAULT(((size_t)def->max_tasks + 4096) * 256, 1024U);
    }
    if (!def->max_runs) {
        uint32_t slots = def->max_tasks + def->max_timers + def->max_jobs;
        uint32_t most = (0xFFFFFFFFU - BASE_RUNS) / RUNS_PER_SLOT;
        def->max_runs = BASE_RUNS + (slots < most ? slots : most) * RUNS_PER_SLOT;
    }
}

typedef struct planner {
    size_t size, limit;
    const char *over_limit; /* the def field that first went over the limit */
} planner;

static size_t reserve(planner *plan, size_t count, size_t each, const char *field) {
    size_t start = plan->size;
    if (count > (plan->limit - start) / each) {
        plan->over_limit = plan->over_limit ? plan->over_limit : field;
    } else {
        plan->size = tk_round_up(start + count * each, TK_WORLD_ALIGN);
    }
    return start;
}

/* `spare` slots are the library's own, beside the `count` that the def asked for. */
static tk_pool reserve_pool(planner *plan, uint32_t count, uint32_t spare, size_t each,
                            const char *field) {
    size_t capacity = count > 0xFFFFFFFFU - spare ? count : count + spare;
    return (tk_pool){.start = (tk_ref)reserve(plan, capacity, each, field),
                     .record_size = (tk_ref)each,
                     .capacity = (tk_ref)capacity};
}

#if TK_SKIPS_FREE_MEMORY
static void reserve_shelf(planner *plan, tk_pool *pool, const char *field) {
    size_t capacity = plan->over_limit ? 0 : pool->capacity;
    size_t words = TK_WORDS_FOR_BITS(capacity);
    size_t summary_size = TK_WORDS_FOR_BITS(words) * sizeof(uint32_t);
    size_t size =
        summary_size + words * sizeof(uint32_t) + TK_POOL_CODES(capacity) * sizeof(uint16_t);
    pool->summary = (tk_ref)reserve(plan, size, 1, field);
    pool->bits = (tk_ref)(pool->summary + summary_size);
    pool->codes = (tk_ref)(pool->bits + words * sizeof(uint32_t));
}
#endif

static const char *place_parts(tk_layout *layout) {
    const tk_world_def *def = &layout->def;
    tk_pool *pools = layout->pools;
    size_t reach = TK_MAX_REF < LARGEST_PART ? TK_MAX_REF : LARGEST_PART;
    planner plan = {tk_round_up(sizeof(tk_world), TK_WORLD_ALIGN), reach & ~(TK_WORLD_ALIGN - 1),
                    NULL};
    layout->scenes = reserve(&plan, def->max_scenes, sizeof(tk_scene_record), "max_scenes");
    pools[TK_POOL_GROUPS] = reserve_pool(&plan, def->max_groups, def->max_scenes + 1,
                                         sizeof(tk_group_record), "max_groups");
    pools[TK_POOL_TASKS] =
        reserve_pool(&plan, def->max_tasks, 0, sizeof(tk_task_record), "max_tasks");
    layout->run_list =
        reserve_pool(&plan, def->max_tasks, SPARE_RUN_SLOTS, sizeof(tk_run_slot), "max_tasks")
            .start;
    pools[TK_POOL_TIMERS] = reserve_pool(&plan, def->max_timers, def->max_scenes * TK_TIMER_COUNT,
                                         sizeof(tk_timer_record), "max_timers");
#if !TK_BARE_METAL
    layout->timer_extras =
        reserve(&plan, pools[TK_POOL_TIMERS].capacity, sizeof(tk_timer_extra), "max_timers");
#endif
    pools[TK_POOL_JOBS] = reserve_pool(&plan, def->max_jobs, 0, sizeof(tk_job_record), "max_jobs");
    pools[TK_POOL_SIGNALS] =
        reserve_pool(&plan, def->max_signals, 0, sizeof(tk_signal_record), "max_signals");
    pools[TK_POOL_ENTITIES] =
        reserve_pool(&plan, def->max_entities, 0, TK_ENTITY_RECORD_SIZE, "max_entities");
#if TK_SKIPS_FREE_MEMORY
    static const char *const fields[TK_POOL_COUNT] = {
        [TK_POOL_TASKS] = "max_tasks",   [TK_POOL_TIMERS] = "max_timers",
        [TK_POOL_JOBS] = "max_jobs",     [TK_POOL_SIGNALS] = "max_signals",
        [TK_POOL_GROUPS] = "max_groups", [TK_POOL_ENTITIES] = "max_entities"};
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        reserve_shelf(&plan, &pools[i], fields[i]);
    }
#endif
    layout->effects = /* for two steps, each with a spare place for a save request */
        reserve_pool(&plan, def->max_effects, 1, 2 * sizeof(tk_effect), "max_effects").start;
#if TK_READY_INDEX
    layout->ready_index_size = 1 + def->max_tasks / TK_LEVELS_PER_ENTRY +
                               def->max_timers / TK_LEVELS_PER_ENTRY +
                               def->max_jobs / TK_LEVELS_PER_ENTRY;
    layout->ready_index =
        reserve(&plan, layout->ready_index_size, sizeof(tk_ready_entry), "max_tasks");
#endif
    layout->interrupt_jobs = reserve(&plan, def->max_interrupt_jobs + (def->max_interrupt_jobs > 0),
                                     sizeof(tk_interrupt_job), "max_interrupt_jobs");
    layout->heap = reserve(&plan, def->heap_size, 1, "heap_size");

    /* No ref points into what follows. */
    plan.limit = LARGEST_PART & ~(TK_WORLD_ALIGN - 1);
    layout->state = reserve(&plan, def->state_size, 1, "state_size");
    layout->extra_input =
        reserve(&plan, def->input_words - 1, TK_PLAYER_COUNT * sizeof(uint32_t), "input_words");
    if (def->max_entities) { /* a count that could wrap here is already over the limit */
        size_t count = def->max_entities;
        layout->max_knots = (uint32_t)TK_KNOTS(count);
        layout->entity_scratch =
            reserve(&plan, TK_ENTITY_SCRATCH_SLOTS(count), TK_ENTITY_SCRATCH_SIZE, "max_entities");
#if !TK_BARE_METAL
        layout->entity_index =
            reserve(&plan, count + TK_ENTITY_INDEX_HEAD / TK_ENTITY_INDEX_SIZE + 1,
                    TK_ENTITY_INDEX_SIZE, "max_entities");
#endif
        layout->knots = reserve(&plan, layout->max_knots, TK_KNOT_SIZE, "max_entities");
        layout->shown_positions =
            reserve(&plan, def->settle_every.num ? count : 0, TK_SHOWN_SIZE, "max_entities");
    }
#if !TK_BARE_METAL
    if (def->max_bullets && !plan.over_limit) {
        size_t targets = TK_ENTITY_SCRATCH_SLOTS((size_t)def->max_entities);
        size_t size = def->max_bullets > TK_MOST_BULLETS
                          ? plan.limit
                          : TK_BULLET_MEMORY(def->max_bullets, targets);
        layout->bullets = reserve(&plan, size, 1, "max_bullets");
    }
#endif
#ifdef TK_CHECKED
    size_t grains = (layout->state - layout->heap) / TK_HEAP_GRAIN;
    layout->heap_marks = reserve(&plan, grains, sizeof(tk_ref), "heap_size");
#endif
    layout->size = plan.size;
    return plan.over_limit;
}

static const char *size_stacks(tk_layout *layout) {
    tk_world_def *def = &layout->def;
    size_t each = tk_stack_footprint(def->stack_size, layout->page);
    if (def->stack_memory == TK_OFF) {
        def->stack_memory = 0;
    } else if (!def->stack_memory) {
        if (def->max_tasks > LARGEST_PART / each) {
            return "max_tasks or stack_size";
        }
        def->stack_memory = def->max_tasks * each;
    }
    return def->stack_memory > LARGEST_PART ? "stack_memory" : NULL;
}

static bool check_fields(const tk_world_def *def) {
    static const char call[] = "tk_world_create";
    const char *fault = tk_duration_fault(def->frame);
    const char *field = fault ? "frame" : "settle_every";
    fault = fault || !def->settle_every.num ? fault : tk_duration_fault(def->settle_every);
    size_t least = def->packed_stacks ? TK_MIN_STACK : 1;
    if (fault) {
        tk_refuse_def(def, TK_E_DURATION, call, field, fault);
    } else if (def->max_scenes > MOST_SCENES) {
        tk_refuse_def(def, TK_E_OVER_LIMIT, call, "max_scenes", (size_t)def->max_scenes,
                      (size_t)MOST_SCENES);
    } else if (def->max_interrupt_jobs > MOST_INTERRUPT_JOBS) {
        tk_refuse_def(def, TK_E_OVER_LIMIT, call, "max_interrupt_jobs",
                      (size_t)def->max_interrupt_jobs, (size_t)MOST_INTERRUPT_JOBS);
    } else if (def->input_words > TK_MAX_INPUT_WORDS) {
        tk_refuse_def(def, TK_E_OVER_LIMIT, call, "input_words", (size_t)def->input_words,
                      (size_t)TK_MAX_INPUT_WORDS);
    } else if (def->stack_size < least || def->stack_size > TK_MAX_STACK) {
        tk_refuse_def(def, TK_E_STACK_SIZE, call, def->stack_size, least, TK_MAX_STACK);
    } else {
        return true;
    }
    return false;
}

bool tk_plan_layout(const tk_world_def *def, tk_layout *layout) {
    tk_fill(layout, 0, sizeof *layout);
    if (def) {
        layout->def = *def;
    }
    fill_defaults(&layout->def);
    if (!check_fields(&layout->def)) {
        return false;
    }
#if TK_GUARD_PAGES
    layout->page = layout->def.packed_stacks ? 0 : tk_port_page_size();
#endif
    const char *over_limit = place_parts(layout);
    over_limit = over_limit ? over_limit : size_stacks(layout);
    if (over_limit) {
        tk_refuse_def(&layout->def, TK_E_WORLD_TOO_BIG, over_limit);
    }
    return !over_limit;
}

size_t tk_layout_block_size(const tk_layout *layout) {
    return TK_WORLD_ALIGN - 1 + layout->size + layout->page + layout->def.stack_memory;
}

size_t tk_world_memory_size(const tk_world_def *def) {
    tk_layout layout;
#if !TK_BARE_METAL
    tk_world_def lent = def ? *def : (tk_world_def){.seed = 0};
    lent.memory_size = 1; /* the defaults are those for memory that the host supplies */
    def = &lent;
#endif
    return tk_plan_layout(def, &layout) ? tk_layout_block_size(&layout) : 0;
}
