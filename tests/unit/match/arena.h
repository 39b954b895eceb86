/* A small game for matches. It uses buttons, analog input, the stage's input, entities, random
 * numbers, effects and outside state, and every bit of input has a lasting effect on its hash. */
#ifndef TESTS_UNIT_MATCH_ARENA_H
#define TESTS_UNIT_MATCH_ARENA_H

#include <stdlib.h>
#include <string.h>

#include <ticklet/ticklet.h>

enum { ARENA_FIRE = 1, ARENA_GONE = 1 << 30 };
enum { NO_FAULT, FAULT_IN_ENTITY, FAULT_IN_CRATE, EXTRA_TIMER, EXTRA_CRATE };

/* What one machine keeps outside its world. */
typedef struct arena {
    uint32_t *weights; /* of the crates, which are its outside state */
    uint32_t crates;
    int fault; /* what this machine does differently, at fault_frame */
    uint32_t fault_frame, fault_crate;
    int errors;
    tk_status status;
    char message[256];
} arena;

static inline void arena_resize(arena *own, uint32_t crates) {
    own->weights = realloc(own->weights, (crates + 1) * sizeof *own->weights);
    if (!own->weights) {
        abort();
    }
    for (; own->crates < crates; own->crates++) {
        own->weights[own->crates] = 1000 + own->crates;
    }
    own->crates = crates;
}

static inline size_t arena_save(void *buffer, size_t capacity, void *user) {
    const arena *own = user;
    size_t size = own->crates * sizeof *own->weights;
    if (buffer && size <= capacity) {
        memcpy(buffer, own->weights, size);
    }
    return size;
}

static inline void arena_restore(const void *bytes, size_t size, void *user) {
    arena *own = user;
    arena_resize(own, (uint32_t)(size / sizeof *own->weights));
    memcpy(own->weights, bytes, size);
}

static inline void arena_hash(tk_hasher *hasher, void *user) {
    const arena *own = user;
    for (uint32_t i = 0; i < own->crates; i++) {
        tk_hasher_object(hasher, "crate", i);
        tk_hasher_field(hasher, "weight", own->weights[i]);
    }
}

static inline void arena_never(tk_world *world, intptr_t data) {
    (void)world, (void)data;
}

static inline void arena_plant_fault(tk_world *world, arena *own, tk_entity ship) {
    if (own->fault == FAULT_IN_ENTITY) {
        tk_entity_set_power(world, ship, 7);
    } else if (own->fault == FAULT_IN_CRATE) {
        own->weights[own->fault_crate] += 5;
    } else if (own->fault == EXTRA_CRATE) {
        arena_resize(own, own->crates + 1);
    } else if (own->fault == EXTRA_TIMER) {
        tk_timer_start(world, &(tk_timer_def){.period = TK_SEC(9), .handler = arena_never});
    }
}

static inline void arena_rules(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    arena *own = tk_user(world);
    tk_entity ship = tk_entity_create(world, &(tk_entity_def){.name = "ship", .power = 9});
    (void)args;
    do {
        for (int player = 0; player < TK_MAX_MATCH_PLAYERS; player++) {
            for (size_t word = 0; word < tk_input_word_count(world); word++) {
                own->weights[0] = tk_hash_mix(own->weights[0], tk_input_word(world, player, word));
            }
            if (tk_input_pressed(world, player) & ARENA_FIRE) {
                tk_effect_emit(world, player, tk_random_between(world, 0, 999));
            }
        }
        if (tk_frame(world) == own->fault_frame) {
            arena_plant_fault(world, own, ship);
        }
    } while (tk_next(self));
}

static inline void arena_on_error(tk_world *world, tk_status status, const char *message) {
    arena *own = tk_user(world);
    own->errors++;
    own->status = status;
    strncpy(own->message, message, sizeof own->message - 1);
}

/* The arena may have its crates already. */
static inline tk_world *arena_open(arena *own, uint32_t seed, uint32_t input_words) {
    tk_world *world = tk_world_create(&(tk_world_def){.seed = seed,
                                                      .input_words = input_words,
                                                      .max_tasks = 2,
                                                      .max_timers = 2,
                                                      .max_jobs = 2,
                                                      .max_signals = 2,
                                                      .max_entities = 2,
                                                      .max_bullets = TK_OFF,
                                                      .max_groups = 2,
                                                      .max_effects = 8,
                                                      .heap_size = 8192,
                                                      .packed_stacks = true,
                                                      .stack_size = 32768,
                                                      .user = own,
                                                      .on_error = arena_on_error});
    arena_resize(own, own->crates ? own->crates : 3);
    tk_outside_attach(world, &(tk_outside_def){"yard", own, arena_save, arena_restore, arena_hash});
    tk_spawn(world, &(tk_task_def){.name = "rules", .fn = arena_rules});
    return world;
}

/* Buttons are held for some frames. The first stick moves all the time, and so do any others. */
static inline void arena_input(uint32_t words[TK_MAX_INPUT_WORDS], int player, uint32_t frame) {
    words[0] = tk_hash_mix((uint32_t)player, frame / (7 + (uint32_t)player)) & 0xFF;
    for (uint32_t word = 1; word < TK_MAX_INPUT_WORDS; word++) {
        words[word] = tk_hash_mix(8 * (uint32_t)player + word, frame);
    }
}

#endif
