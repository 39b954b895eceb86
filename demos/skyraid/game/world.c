/* Skyraid's world def, the hash of its state, and its input. */
#include "game.h"

/* On a 68000 the boss is the deepest task, at about 750 bytes. With an operating system the default
 * is right: guarded, and committed only as it is used. */
#define STACK_SIZE (TK_BARE_METAL ? 864 : 0)

static uint32_t hash_state(const void *state, uint32_t hash) {
    const game_state *game = state;
    const int32_t values[] = {(int32_t)game->screen,
                              (int32_t)game->banner,
                              game->fade,
                              game->blink,
                              game->demo,
                              game->stage,
                              game->players[0].lives,
                              game->players[0].guns,
                              game->best_score,
                              game->bonus,
                              game->charge,
                              game->slowed,
                              game->disarmed,
                              game->target_count,
                              game->full_power,
                              (int32_t)game->first_scroll,
                              (int32_t)game->next_turn};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        hash = tk_hash_mix(hash, (uint32_t)values[i]);
    }
    if (is_for_two(game)) {
        const player_state *second = &game->players[SKY_MAX_PLAYERS - 1];
        hash = tk_hash_mix(tk_hash_mix(hash, (uint32_t)second->lives), (uint32_t)second->guns);
    }
    return hash;
}

tk_world_def sky_world_def(void) {
    return (tk_world_def){.state_size = sizeof(game_state),
                          .hash_state = hash_state,
                          .max_tasks = 30,
                          .max_entities = SKY_ENTITIES_FOR(1),
                          .coarse_sweeps =
                              true, /* for the Mega Drive; every port must play alike */
                          .max_timers = 4,
                          .max_jobs = 4,
                          .max_signals = 4,
                          .max_groups = 2,
                          .max_scenes = 2,
                          .max_effects = 32,
                          .heap_size = TK_SMALL ? 4096 : 8192,
                          .stack_size = STACK_SIZE};
}

void sky_make_room_for_two(tk_world_def *def) {
    def->max_tasks += 8;
    def->max_entities = SKY_ENTITIES_FOR(2);
    def->max_effects += 16;
    def->heap_size += 2048;
}

void sky_add_second_player(tk_world *world) {
    game_of(world)->for_two = true;
}

void sky_set_input(tk_world *world, const sky_frame *frame, uint32_t pad) {
    const game_state *game = game_of(world);
    tk_set_input(world, 0, pad);
    if (!is_for_two(game)) {
        tk_set_input(world, 1,
                     game->demo && game->screen == PLAY_SCREEN ? sky_autopilot(world, frame) : 0);
    }
}
