/* The layout of a world, and small accessors that every part uses. */
#ifndef TICKLET_CORE_STATE_WORLD_STATE_H
#define TICKLET_CORE_STATE_WORLD_STATE_H

#include "cpp_state.h"
#include "fiber_state.h"
#include "group_state.h"
#include "layer.h"
#include "port/sanitizer.h"
#include "signal_state.h"
#include "task_state.h"
#include "timer_state.h"

#define TK_HEAP_BINS (TK_SMALL ? 20 : 32)

typedef enum tk_pool_id {
    TK_POOL_TASKS,
    TK_POOL_TIMERS,
    TK_POOL_JOBS,
    TK_POOL_SIGNALS,
    TK_POOL_GROUPS,
    TK_POOL_ENTITIES,
    TK_POOL_COUNT
} tk_pool_id;

typedef struct tk_heap {
    TK_DERIVED tk_ref start;
    TK_DERIVED tk_ref top; /* blocks lie from start to top, and the rest is unused */
    TK_DERIVED tk_ref end;
    TK_DERIVED tk_ref last_size;           /* of the block that ends at top */
    TK_DERIVED tk_ref used;                /* bytes in blocks that are in use, with their tags */
    TK_DERIVED tk_ref game_blocks;         /* from tk_alloc, which a save must account for */
    TK_DERIVED uint32_t occupied;          /* a bit for each bin that is not empty */
    TK_DERIVED tk_list bins[TK_HEAP_BINS]; /* free blocks, by size */
#ifdef TK_CHECKED
    TK_DERIVED tk_ref name_blocks; /* the names in a loaded save, kept until the next load */
#endif
} tk_heap;

/* The part of the world's header that rewinds. */
typedef struct tk_live {
    TK_HASHED_SAVED tk_time now;
    TK_HASHED_SAVED tk_time clock_zero; /* `now` when tk_clock was last zero */
    TK_HASHED_SAVED uint32_t frame;
    /* the fraction of a jiffy that the steps so far have left over */
    TK_HASHED_SAVED uint32_t frame_phase;
    TK_HASHED uint32_t jiffies_owed; /* still to run in this step, or left over by a runaway */
    TK_SAVED uint32_t armings;       /* counts nodes armed, to order those that fall due together */

    /* When contacts and scenes were last settled, and when they will be next. */
    TK_HASHED_SAVED tk_time settled_at;
    TK_HASHED_SAVED tk_time next_settling;
    TK_HASHED_SAVED uint32_t settle_phase; /* like frame_phase */
    TK_HASHED_SAVED tk_ref knot_count;     /* of the world's `knots` that are in use */
    TK_DERIVED tk_ref removed_entities;    /* which keep their slots until the next settling */

    /* A cache for bare metal: of the next quiet_jiffies, only the last can have work in a wheel. It
     * holds while `armings` equals armings_seen, and zero makes the step compute it again. Neither
     * field is in the hash. */
    TK_DERIVED uint32_t quiet_jiffies;
    TK_DERIVED uint32_t armings_seen;

    TK_SAVED tk_age spawns;

    TK_HASHED_SAVED tk_list ready;   /* the ready queue */
    TK_HASHED_SAVED tk_list batched; /* once_per_step timers that are due */
    TK_HASHED_SAVED tk_list groups;
    TK_SAVED tk_ref persistent_group;
    TK_DERIVED tk_ref numbered_timers; /* their count, which max_timers does not include */

    TK_TRANSIENT tk_list joined_this_step; /* tasks that came to tk_next in this step */
    TK_DERIVED tk_list pending_joins;      /* tasks that came earlier, and have no run slot yet */
    TK_DERIVED tk_ref run_count;           /* the length of the run list, with its gaps */
    TK_DERIVED tk_ref first_gap;           /* no run slot before this index is empty */

    TK_HASHED_SAVED uint8_t scene_depth;
    TK_HASHED_SAVED uint8_t request_count; /* of `requests` */
    TK_DERIVED bool input_changed;         /* since the last step ended; or there is extra input */
    TK_SAVED bool muted; /* effects are dropped, while a cutscene is skipped; not in the hash */

    TK_SAVED tk_pool pools[TK_POOL_COUNT];
    TK_HASHED_SAVED tk_layer_slot layers[TK_LAYER_COUNT];
    TK_DERIVED tk_heap heap;

    TK_DERIVED char *stacks_top;      /* where the arena's next new stack starts */
    TK_DERIVED tk_fiber *free_stacks; /* a list of sizes, each with a list of stacks */

    TK_HASHED_SAVED uint32_t random[4];
    TK_HASHED_SAVED uint32_t notes; /* the hash of the values given to tk_hash_note */
    TK_HOST uint32_t code_version;  /* the count of code_changes when its scripts last changed */
    TK_HASHED_SAVED uint32_t input[TK_PLAYER_COUNT];
    TK_HASHED_SAVED uint32_t old_input[TK_PLAYER_COUNT];
    TK_HASHED_SAVED tk_scene_request requests[TK_MAX_SCENE_REQUESTS]; /* oldest first */
#if !TK_BARE_METAL
    TK_DERIVED uint32_t timeline;      /* see tk_mark_timeline */
    TK_DERIVED uint32_t bullet_blocks; /* of the world's `bullets` that are in use */
#endif
} tk_live;

typedef struct tk_interrupt_job {
    tk_handler *handler;
    intptr_t data;
    int priority;
} tk_interrupt_job;

/* A circular queue of jobs from interrupts to the step. Each counter has one writer, so neither
 * side needs a lock. */
typedef struct tk_interrupts {
    volatile uint16_t frames_counted;
    uint16_t frames_taken;
    volatile uint8_t write_at, read_at;
    volatile uint8_t dropped, dropped_reported; /* differ while a lost job is unreported */
    uint8_t last; /* the queue's last index; one entry always stays empty */
    tk_interrupt_job *jobs;
} tk_interrupts;

/* The memory that stacks are taken from. */
typedef struct tk_stack_arena {
    char *start, *end;
    char *guarded_top; /* like stacks_top, but does not rewind, because guard pages do not */
    size_t default_size;
#if TK_GUARD_PAGES
    size_t default_span; /* the span of a stack of default_size */
#endif
    size_t page;   /* the size of a guard; zero when packed */
    bool painted;  /* new stacks are filled with a pattern, to measure their use */
    bool measured; /* every spawn fills the whole stack, not only the part that was used */
} tk_stack_arena;

typedef void tk_host_stack_fn(tk_world *world, void *argument);

/* The group that a handler runs in. The generation shows whether that group has since ended. */
typedef struct tk_context {
    tk_ref group;
    uint32_t generation;
} tk_context;

/* Something of the host's that follows a world's steps, such as a history. The world is idle in
 * each hook. A status other than TK_OK becomes the step's. */
typedef struct tk_observer tk_observer;
struct tk_observer {
    tk_observer *next;
    void (*before_step)(tk_observer *observer);
    tk_status (*after_step)(tk_observer *observer);
    void (*at_end)(tk_observer *observer); /* as the world is destroyed; may be null, or free it */
#if !TK_BARE_METAL
    /* From a match, after its steps: the frames after this one rest on guesses. May be null. */
    void (*on_confirmed)(tk_observer *observer, uint32_t frame);
#endif
    uint32_t needs_code; /* the code_version of its oldest snapshot, plus one; or zero */
    bool goes_first;     /* it changes the world before a step, so the others must follow it */
    bool world_gone;     /* set by tk_world_destroy */
};

/* While set, it receives the next refusal's message in place of on_error. */
typedef struct tk_error_interceptor {
    void (*intercept)(void *data, const char *message);
    void *data;
} tk_error_interceptor;

/* Functions that the core calls through a table. On bare metal a feature fills in its entries with
 * TK_WILL_CALL when it is first used, so a game without that feature does not link them. */
typedef struct tk_optional {
    /* Upcalls: real recursion, in which a lower module calls a higher one. Every port calls these
     * through the table, with TK_UPCALL. Hosted ports fill them in when the world is created. */
    bool (*tk_settle_scenes)(tk_world *world, bool start_tasks);
    void (*tk_sweep_groups)(tk_world *world);
    void (*tk_wait_group_member_ended)(tk_world *world, tk_task_record *member);

#if TK_BARE_METAL
    /* Called with TK_OPTIONAL, which is a direct call on hosted ports. */
    void (*tk_drop_shown_effects)(tk_world *world);
    void (*tk_wait_group_time_out)(tk_world *world, tk_task_record *task);
    void (*tk_interrupts_deliver)(tk_world *world);
    void (*tk_stackless_release)(tk_world *world, const tk_stackless_type *stackless,
                                 tk_self *self);
    void (*tk_stackless_resume)(tk_world *world, tk_task_record *task);
    bool (*tk_run_jiffy_at_speeds)(tk_world *world);
    void (*tk_time_limit_expire)(tk_world *world, tk_node *node);
    void (*tk_timers_queue_batch)(tk_world *world);
#endif
} tk_optional;

#define TK_UPCALL(world, function) ((world)->optional.function)

#if TK_BARE_METAL
#define TK_WILL_CALL(world, function) ((void)((world)->optional.function = (function)))
#define TK_OPTIONAL(world, function) ((world)->optional.function)
#else
#define TK_WILL_CALL(world, function) ((void)0)
#define TK_OPTIONAL(world, function) (function)
#endif

/* A sparse index of the ready queue's priorities; see ready_queue.c. A small port has too few nodes
 * to need it. */
#define TK_READY_INDEX (!TK_SMALL)
#define TK_LEVELS_PER_ENTRY 8

typedef struct tk_ready_entry {
    int32_t priority;
    tk_ref first; /* the first node that has it */
} tk_ready_entry;

typedef struct tk_ready_index {
    tk_ready_entry *entries; /* lowest priority first */
    tk_ref count, capacity;
} tk_ready_index;

typedef struct tk_profiler_slot {
    tk_profiler *hook;
    void *data;
} tk_profiler_slot;

/* What the validator keeps, in a checked build. */
typedef struct tk_checks {
    tk_ref *heap_marks;          /* scratch: one for each grain of the heap */
    tk_ref heap_start, heap_end; /* copies that a stray write to `live` leaves alone */
    size_t steps, last_checked_step;
} tk_checks;

/* How much more work the running script may cause; see vm/work.h. Each run sets it afresh. */
typedef struct tk_script_work {
    int64_t left; /* wide, so that no run can wrap it between two checks */
    int32_t layout_left;
} tk_script_work;

typedef struct tk_script_tracer tk_script_tracer; /* see vm/script_tracer.h */

struct tk_world {
    /* The running task's slot: in the run list, or else solo[0], whose task is zero while none
     * runs. The inline tk_next reads it. */
    tk_run_slot *running;
#if !TK_BARE_METAL
    tk_private_thread_state thread; /* never null; in C++, the inline tk_next reads it too */
#endif
    tk_run_slot solo[2]; /* the second stays empty, which keeps tk_next off its fast path */

    /* Meaningful only inside a call. */
    tk_run_slot *left_slot; /* the slot that the running task left; the pass resumes there */
    void *host_sp;          /* the host's stack pointer, while a task runs */
    tk_host_stack_fn *host_stack_fn; /* what the suspended task asks the host to run */
    void *host_stack_argument;
    tk_self *running_stackless;
    tk_context context;
    tk_error_interceptor interceptor;
    tk_list dying;              /* ended tasks that await clean-up */
    tk_list cleaned;            /* cleaned-up tasks whose memory is still to be freed */
    tk_timer_record *firing;    /* the timer whose handler is running, or null */
    uint32_t firing_generation; /* kept, since a one-shot is freed before its handler runs */
    uint32_t firings;           /* how many firings that call stands for */
    uint16_t busy;              /* depth of steps and handlers */
    bool cleaning_up;           /* inside tk_clean_up */
    bool groups_ending;         /* some group is `ending` */
    bool reporting;             /* inside on_error */
    bool scene_leaving;         /* inside the old scene's handlers for requests[0] */
    bool main_reserved;         /* the last task slot is kept for the coming scene's task */
    bool in_run_list;           /* inside tk_run_next_tasks */
#if TK_DEBUG_TOOLS
    uint8_t profiler_count; /* the host's, but kept here to share a cache line */
#endif

    tk_live live;

    /* Fixed at creation. */
    tk_run_slot *run_list;
    tk_scene_record *scenes;
    void *state; /* the game's own, which rewinds */
    size_t state_size;
    tk_duration frame;
    tk_period frame_period;
    tk_duration settle_every; /* zero to settle at each step's end */
    tk_period settle_period;
    char *knots;           /* the entity layer's trails, which rewind */
    char *shown_positions; /* one for each entity if it settles on a period; they rewind too */
    tk_ref max_knots;
    uint32_t max_bullets;
    bool coarse_sweeps;
    uint32_t max_runs;
    tk_ref max_timers, max_groups, max_effects;
    uint8_t max_scenes;
    uint8_t extra_input_words; /* for each player; see input_words.h */
    uint32_t *extra_input;     /* which rewinds, and is hashed and saved */
    void *user;
    void (*on_error)(tk_world *world, tk_status status, const char *message);
    uint32_t (*hash_state)(const void *state, uint32_t hash);
    uint32_t nonce[2]; /* tells this world's snapshots from another's */
    uint32_t seed;

    /* The host's side, which does not rewind. */
    tk_stack_arena stacks;
    tk_interrupts interrupts;
    tk_layer_host_slot layer_hosts[TK_LAYER_COUNT];
#if !TK_BARE_METAL
    void *entity_index;    /* memory for the entity layer's queries */
    bool entities_indexed; /* cleared when entities move on without `now` doing so */
#endif
    tk_effect *effects;
    tk_ref effect_count;
    tk_ref effects_shown; /* how many belong to the last step */
    uint32_t restores, loads;
    uint32_t script_loads; /* so far */
    uint32_t code_changes; /* reloads and unloads of scripts so far */
    uint32_t oldest_code;
    /* a snapshot with a lower code_version needs bytecode that is gone */ /* counts, by which
                                                                              an observer sees
                                                                              that the world has
                                                                              jumped */
    tk_observer *observers;
    bool stepping_again; /* inside tk_step_again */
    tk_optional optional;
#if TK_READY_INDEX
    tk_ready_index ready_index; /* only a cache, which a restore empties */
#endif
    tk_script_work script_work;
    uint16_t outside_count;
    uint32_t outside_changes; /* attachings and detachings so far */
    tk_outside_def outside[TK_MAX_OUTSIDE_STATES];
#if !TK_BARE_METAL
    tk_timer_extra *timer_extras; /* fixed, but what it points to rewinds */
    char *bullets;                /* the same; see bullet_sizes.h */
    size_t mapped_size;           /* zero if the host supplied the memory */
    tk_cpp_state cpp;

    /* See rules.h. The first two rewind. */
    uint8_t rules_behind;  /* by how many versions, for an old replay */
    bool rules_borrowed;   /* from a recorded frame, so they end at the game's own next step */
    bool in_recorded_step; /* a replay or a history is running this step */
#endif
#if TK_DEBUG_TOOLS
    tk_profiler_slot profilers[TK_MAX_PROFILERS];
    tk_script_tracer *script_tracer;
    bool checks_instructions; /* there is a tracer, or a range of code is being run */
#endif
#if TK_SANITIZER_SUPPORT
    bool sanitized; /* a sanitizer must be told of each stack switch */
    tk_stack_bounds host_stack;
#endif
#ifdef TK_CHECKED
    tk_checks checks;
#endif
};

#if !TK_BARE_METAL
_Static_assert(offsetof(tk_world, thread) == sizeof(void *), "the inline tk_next reads it");
#endif

/* Each ends the program with a message if the idle world is corrupt. The second passes over some
 * steps of a world that is huge, or has run for long. Both are in debug/validate.c. */
#ifdef TK_CHECKED
void tk_check_world(const tk_world *world);
void tk_check_step(tk_world *world);
#else
#define tk_check_world(world) ((void)0)
#define tk_check_step(world) ((void)0)
#endif

#define TK_TASKS(world) (&(world)->live.pools[TK_POOL_TASKS])
#define TK_TIMERS(world) (&(world)->live.pools[TK_POOL_TIMERS])
#define TK_JOBS(world) (&(world)->live.pools[TK_POOL_JOBS])
#define TK_SIGNALS(world) (&(world)->live.pools[TK_POOL_SIGNALS])
#define TK_ENTITIES(world) (&(world)->live.pools[TK_POOL_ENTITIES])
#define TK_GROUPS(world) (&(world)->live.pools[TK_POOL_GROUPS])

/* The handle, of the given type, for a record that begins with a tk_record. */
#define TK_HANDLE(type, world, pool, object)                                                       \
    ((type){tk_pool_slot(world, pool, object, sizeof *(object)),                                   \
            ((const tk_record *)(const void *)(object))->generation})

static inline void tk_shelve_free_records(const tk_world *world) {
    for (size_t i = 0; TK_SKIPS_FREE_MEMORY && i < TK_POOL_COUNT; i++) {
        tk_pool_shelve(world, &world->live.pools[i]);
    }
}

/* Zero when stacks are packed, and so a constant where they always are. */
static inline size_t tk_guard_size(const tk_world *world) {
    return TK_GUARD_PAGES ? world->stacks.page : 0;
}

static inline bool tk_is_sanitized(const tk_world *world) {
#if TK_SANITIZER_SUPPORT
    return TK_UNLIKELY(world->sanitized);
#else
    (void)world;
    return false;
#endif
}

static inline bool tk_settles_on_period(const tk_world *world) {
    return world->settle_every.num != 0;
}

static inline tk_group_record *tk_group_of(const tk_world *world, const tk_node *node) {
    return tk_at(world, node->group);
}

static inline tk_scene_record *tk_top_scene(const tk_world *world) {
    return &world->scenes[world->live.scene_depth - 1];
}

static inline const char *tk_top_scene_name(const tk_world *world) {
    const char *name = tk_top_scene(world)->def.name;
    return name ? name : "";
}

/* Mixes a change of input into live.timeline. By that hash a recorder tells whether a restored
 * snapshot lies on the way that it has recorded. Bare metal has no recorder. */
static inline void tk_mark_timeline(tk_world *world, uint32_t lane, uint32_t value) {
#if TK_BARE_METAL
    (void)world, (void)lane, (void)value;
#else
    uint32_t hash = (world->live.timeline + (world->live.frame << 4 | lane)) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15 ^ value) * 0x85EBCA77U;
    world->live.timeline = hash ^ hash >> 13;
#endif
}

/* Null in a handler and on the host. */
static inline tk_task_record *tk_running_task(const tk_world *world) {
    return world->running->task ? tk_at(world, world->running->task) : NULL;
}

/* Sets the group that handlers run in. Returns the old context, for the caller to put back. */
static inline tk_context tk_enter_group(tk_world *world, tk_ref group) {
    tk_context outer = world->context;
    world->context = (tk_context){group, ((tk_record *)tk_at(world, group))->generation};
    return outer;
}

#endif
