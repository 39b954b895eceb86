/* Creates and destroys a world, and answers simple questions about it. */
#include "core/base/duration.h"
#include "core/state/error.h"
#include "core/state/heap.h"
#include "core/state/input_words.h"
#include "core/state/poison.h"
#include "core/state/profile_event.h"
#include "core/task/stack.h"
#include "core/task/wait_group.h"
#include "group.h"
#include "layout.h"
#include "port/port.h"
#include "random.h"
#include "scene.h"
#include "step.h"

typedef struct placement {
    tk_world *world;
    char *stacks, *stacks_end;
} placement;

static char *align_up(void *pointer, size_t alignment) {
    return (char *)pointer + (-(uintptr_t)pointer & (alignment - 1));
}

/* Whatever the block has to spare goes to the stacks. */
static placement place_in_block(const tk_layout *layout, void *block, size_t size) {
    char *start = align_up(block, TK_WORLD_ALIGN);
    char *stacks = TK_GUARD_PAGES && layout->page ? align_up(start + layout->size, layout->page)
                                                  : start + layout->size;
    return (placement){(tk_world *)(void *)start, stacks, (char *)block + size};
}

#if !TK_BARE_METAL
/* Address space is free until it is touched, so tasks can ask for larger stacks with no set-up. */
static size_t spare_address_space(size_t stack_memory) {
    return sizeof(void *) < 8 ? (size_t)16 << 20 : ((size_t)1 << 30) + stack_memory / 2;
}

static placement place_in_system_memory(const tk_layout *layout, bool spare_stacks) {
    size_t stack_memory = layout->def.stack_memory;
    size_t size = layout->size + (layout->page ? 0 : stack_memory);
    char *block = tk_port_map(size, false);
    placement placed = {0};
    if (block && (!layout->page || !stack_memory)) {
        placed = (placement){(tk_world *)(void *)block, block + layout->size, block + size};
    } else if (block) {
        size_t ample = stack_memory + (spare_stacks ? spare_address_space(stack_memory) : 0);
        char *stacks = tk_port_map(ample, true);
        if (!stacks) {
            ample = stack_memory;
            stacks = tk_port_map(ample, true);
        }
        if (stacks) {
            placed = (placement){(tk_world *)(void *)block, stacks, stacks + ample};
        } else {
            tk_port_unmap(block, size);
        }
    }
    if (placed.world) {
        tk_fill(placed.world, 0, sizeof(tk_world));
        placed.world->mapped_size = size;
    } else {
        tk_refuse_def(&layout->def, TK_E_NO_MEMORY, layout->size + stack_memory);
    }
    return placed;
}

static void return_memory(tk_world *world) {
#if TK_GUARD_PAGES
    const tk_stack_arena *arena = &world->stacks;
    if (arena->page && arena->start != arena->end) {
        if (world->mapped_size) {
            tk_port_unmap(arena->start, (size_t)(arena->end - arena->start));
        } else {
            tk_port_unguard(arena->start, (size_t)(arena->guarded_top - arena->start));
        }
    }
#endif
    if (world->mapped_size) {
        tk_port_unmap(world, world->mapped_size);
    }
}
#endif

/* The world's header and the game's state come back zeroed. */
static placement place_world(const tk_layout *layout, bool spare_stacks) {
    const tk_world_def *def = &layout->def;
    size_t needed = tk_layout_block_size(layout);
#if !TK_BARE_METAL
    if (!def->memory && !def->memory_size) {
        return place_in_system_memory(layout, spare_stacks);
    }
#else
    (void)spare_stacks;
#endif
    if (!def->memory) {
        tk_refuse_def(def, TK_E_NULL, "tk_world_create", "memory");
    } else if (def->memory_size < needed) {
        tk_refuse_def(def, TK_E_MEMORY_SMALL, def->memory_size, needed);
    } else {
        placement placed = place_in_block(layout, def->memory, def->memory_size);
        tk_sanitizer_unpoison(def->memory, needed); /* it may hold a world that was abandoned */
        tk_fill(placed.world, 0, sizeof(tk_world));
        tk_fill((char *)placed.world + layout->state, 0, def->state_size);
        return placed;
    }
    return (placement){0};
}

static TK_NOT_INLINE tk_duration in_lowest_terms(tk_duration duration, tk_period *period) {
    uint32_t factor = tk_gcd(duration.num, duration.den);
    duration = (tk_duration){duration.num / factor, duration.den / factor};
    *period = tk_period_of(duration);
    return duration;
}

static void set_fixed_parts(tk_world *world, const tk_layout *layout) {
    const tk_world_def *def = &layout->def;
    char *start = (char *)world;
    world->running = world->solo;
    world->run_list = (tk_run_slot *)(void *)(start + layout->run_list);
#if !TK_BARE_METAL
    world->thread.caught = &world->cpp.none.caught;
    world->thread.uncaught = &world->cpp.none.uncaught;
    world->timer_extras = (tk_timer_extra *)(void *)(start + layout->timer_extras);
    world->bullets = start + layout->bullets;
    world->optional = (tk_optional){.tk_settle_scenes = tk_settle_scenes,
                                    .tk_sweep_groups = tk_sweep_groups,
                                    .tk_wait_group_member_ended = tk_wait_group_member_ended};
#endif
#if TK_READY_INDEX
    world->ready_index.entries = (tk_ready_entry *)(void *)(start + layout->ready_index);
    world->ready_index.capacity = (tk_ref)layout->ready_index_size;
#endif
    world->scenes = (tk_scene_record *)(void *)(start + layout->scenes);
    world->effects = (tk_effect *)(void *)(start + layout->effects);
    world->interrupts.jobs = (tk_interrupt_job *)(void *)(start + layout->interrupt_jobs);
    world->interrupts.last = (uint8_t)def->max_interrupt_jobs;
    world->state = def->state_size ? start + layout->state : NULL;
    world->layer_hosts[TK_LAYER_ENTITY].data = start + layout->entity_scratch;
#if !TK_BARE_METAL
    world->entity_index = start + layout->entity_index;
#endif
    world->state_size = def->state_size;
    world->frame = in_lowest_terms(def->frame, &world->frame_period);
    if (def->settle_every.num) {
        bool brief = def->settle_every.num < def->settle_every.den;
        world->settle_every =
            in_lowest_terms(brief ? TK_JIFFIES(1) : def->settle_every, &world->settle_period);
    }
    world->knots = start + layout->knots;
    world->shown_positions = start + layout->shown_positions;
    world->max_knots = (tk_ref)layout->max_knots;
    world->max_bullets = def->max_bullets;
    world->coarse_sweeps = def->coarse_sweeps;
    world->max_runs = def->max_runs;
    world->max_timers = (tk_ref)def->max_timers;
    world->max_groups = (tk_ref)def->max_groups;
    world->max_effects = (tk_ref)def->max_effects;
    world->max_scenes = (uint8_t)def->max_scenes;
    world->extra_input_words = (uint8_t)(def->input_words - 1);
    world->extra_input = (uint32_t *)(void *)(start + layout->extra_input);
    world->seed = def->seed;
    world->user = def->user;
    world->on_error = def->on_error;
    world->hash_state = def->hash_state;
    tk_port_nonce(world->nonce);
}

static void set_live_parts(tk_world *world, const tk_layout *layout) {
    tk_live *live = &world->live;
    live->now = live->clock_zero = live->settled_at = layout->def.start;
    tk_plan_settling(world);
    live->stacks_top = world->stacks.start;
    tk_copy(live->pools, layout->pools, sizeof live->pools);
    tk_heap_init(&live->heap, (tk_ref)layout->heap, (tk_ref)(layout->state - layout->heap));
    tk_fill(world->extra_input, 0, tk_extra_input_count(world) * sizeof *world->extra_input);
    tk_random_seed(world, layout->def.seed);
    live->scene_depth = 1;
    live->persistent_group = tk_group_create_built_in(world, TK_NO_SCENE);
    world->scenes[0] = (tk_scene_record){.group = tk_group_create_built_in(world, 0)};
}

tk_world *tk_world_create(const tk_world_def *def) {
    tk_layout layout;
    if (!tk_plan_layout(def, &layout)) {
        return NULL;
    }
    if (tk_port_shadow_stack_active()) {
        tk_refuse_def(&layout.def, TK_E_SHADOW_STACK);
        return NULL;
    }
    placement placed = place_world(&layout, !def || !def->stack_memory);
    tk_world *world = placed.world;
    if (!world) {
        return NULL;
    }
    world->stacks = (tk_stack_arena){.start = placed.stacks,
                                     .end = placed.stacks_end,
                                     .guarded_top = placed.stacks,
                                     .default_size = layout.def.stack_size,
                                     .page = layout.page,
                                     .painted = !layout.page || layout.def.measure_stacks,
                                     .measured = layout.def.measure_stacks};
#if TK_GUARD_PAGES
    world->stacks.default_span =
        tk_stack_footprint(layout.def.stack_size, layout.page) - layout.page;
#endif
    set_fixed_parts(world, &layout);
    set_live_parts(world, &layout);
#ifdef TK_CHECKED
    world->checks = (tk_checks){.heap_marks = (void *)((char *)world + layout.heap_marks),
                                .heap_start = world->live.heap.start,
                                .heap_end = world->live.heap.end};
#endif
#if TK_SANITIZER_SUPPORT
    world->sanitized = tk_sanitizer_present();
#endif
#if TK_GUARD_PAGES
    tk_port_catch_overflows();
#endif
    return world;
}

void tk_world_destroy(tk_world *world) {
    if (!world || !tk_require_idle(world, "tk_world_destroy")) {
        return;
    }
    world->busy++;
    tk_scenes_end_all(world);
    tk_profile(world, TK_PROFILE_DESTROYED);
    for (tk_observer *observer = world->observers, *next = NULL; observer; observer = next) {
        next = observer->next;
        observer->world_gone = true;
        if (observer->at_end) {
            observer->at_end(observer);
        }
    }
    for (size_t i = 0; i < TK_LAYER_COUNT; i++) {
        const tk_layer *hooks = world->live.layers[i].hooks;
        if (hooks && hooks->end) {
            hooks->end(world);
        }
    }
    tk_unpoison_world(world);
#if !TK_BARE_METAL
    return_memory(world);
#endif
}

tk_time tk_now(const tk_world *world) {
    return world->live.now;
}

uint16_t tk_clock(const tk_world *world) {
    return (uint16_t)(world->live.now - world->live.clock_zero);
}

uint32_t tk_frame(const tk_world *world) {
    return world->live.frame;
}

tk_duration tk_frame_length(const tk_world *world) {
    return world->frame;
}

tk_duration tk_settle_period(const tk_world *world) {
    return world->settle_every;
}

void *tk_state(const tk_world *world) {
    return world->state;
}

void *tk_user(const tk_world *world) {
    return world->user;
}

tk_usage tk_world_usage(const tk_world *world) {
    return (tk_usage){.tasks = TK_TASKS(world)->live,
                      .timers = TK_TIMERS(world)->live,
                      .jobs = TK_JOBS(world)->live,
                      .signals = TK_SIGNALS(world)->live,
                      .groups = tk_count_own_groups(world),
                      .entities = (uint32_t)TK_ENTITIES(world)->live - world->live.removed_entities,
                      .heap_bytes = world->live.heap.used};
}
