/* A small game for two, in which every input has lasting consequences. The committed replay was
 * recorded from it, so it must not change. */
#ifndef TESTS_RECORD_DUEL_H
#define TESTS_RECORD_DUEL_H

#include <ticklet/ticklet.h>

enum { DUEL_LEFT = 1, DUEL_RIGHT = 2, DUEL_FIRE = 4 };
enum { DUEL_SHOT = 1, DUEL_BURST, DUEL_CHIME };

typedef struct duel_state {
    uint32_t shots, bursts;
} duel_state;

static inline uint32_t hash_duel(const void *state, uint32_t hash) {
    const duel_state *duel = state;
    return tk_hash_mix(tk_hash_mix(hash, duel->shots), duel->bursts);
}

static inline void duel_shell(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    tk_entity me = tk_appear(self, &(tk_entity_def){.name = "shell",
                                                    .position = {*(tk_fixed *)args, 0},
                                                    .velocity = {0, TK_FIXED(90)}});
    tk_wait(self, (tk_duration){(uint32_t)tk_random_between(world, 20, 200), 1});
    ((duel_state *)tk_state(world))->bursts++;
    tk_effect_emit(world, DUEL_BURST, tk_entity_position(world, me).x);
}

static inline void duel_player(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    int player = *(int *)args;
    tk_entity me = tk_appear(self, &(tk_entity_def){.name = "tank"});
    while (tk_next(self)) {
        uint32_t held = tk_input(world, player);
        int32_t way = (held & DUEL_RIGHT ? 1 : 0) - (held & DUEL_LEFT ? 1 : 0);
        tk_entity_set_velocity(world, me, (tk_vec){way * TK_FIXED(60), 0});
        if (tk_input_pressed(world, player) & DUEL_FIRE) {
            tk_fixed x = tk_entity_position(world, me).x;
            ((duel_state *)tk_state(world))->shots++;
            tk_effect_emit(world, DUEL_SHOT, player);
            tk_spawn(world,
                     &(tk_task_def){
                         .fn = duel_shell, .name = "shell", .args = &x, .args_size = sizeof x});
        }
    }
}

static inline void duel_chime(tk_world *world, intptr_t data) {
    tk_effect_emit(world, DUEL_CHIME, (int32_t)data);
}

static inline tk_world_def duel_def(uint32_t seed) {
    return (tk_world_def){.seed = seed,
                          .state_size = sizeof(duel_state),
                          .hash_state = hash_duel,
                          .max_tasks = 64,
                          .max_entities = 64};
}

static inline tk_world *start_duel(tk_world *world) {
    for (int player = 0; player < 2; player++) {
        tk_spawn(world, &(tk_task_def){.fn = duel_player,
                                       .name = "player",
                                       .args = &player,
                                       .args_size = sizeof player});
    }
    tk_timer_start(world, &(tk_timer_def){.period = TK_MS(130), .handler = duel_chime});
    return world;
}

/* What a player holds in a frame. It changes every few frames. */
static inline uint32_t duel_buttons(int player, uint32_t frame) {
    return tk_hash_mix((uint32_t)player, frame / (3 + 2 * (uint32_t)player)) & 7;
}

static inline tk_status step_duel(tk_world *world) {
    for (int player = 0; player < 2; player++) {
        tk_set_input(world, player, duel_buttons(player, tk_frame(world) + 1));
    }
    return tk_step(world);
}

#endif
