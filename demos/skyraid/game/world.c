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
                              game->lives,
                              game->guns,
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
    return hash;
}

tk_world_def sky_world_def(void) {
    return (tk_world_def){.state_size = sizeof(game_state),
                          .hash_state = hash_state,
                          .max_tasks = 30,
                          .max_entities = SKY_MAX_ENTITIES,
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

void sky_set_input(tk_world *world, const sky_frame *frame, uint32_t pad) {
    const game_state *game = game_of(world);
    tk_set_input(world, 0, pad);
    tk_set_input(world, 1,
                 game->demo && game->screen == PLAY_SCREEN ? sky_autopilot(world, frame) : 0);
}
