/* A game that calls the whole C API at random, from the host, tasks, handlers and on_error, with
 * live and stale handles alike. All its state is in the world, so it rewinds and can be hashed. */
#ifndef TESTS_PROOFS_RANDOM_GAME_H
#define TESTS_PROOFS_RANDOM_GAME_H

#include <ticklet/ticklet.h>

#include "fuzz/fuzz.h"

/* The host's side. It must outlast the world. */
typedef struct random_game {
    fuzz_input input; /* the dice; with no bytes, `size` is a seed */
    uint32_t moves;   /* at most, in one step */
    size_t full_pools, full_heaps;
    tk_world *world;
} random_game;

/* Sets game->world, from the def's clock, pools and stacks. */
void random_game_begin(random_game *game, tk_world_def def);

/* Makes the host's moves, and steps. */
void random_game_step(random_game *game);

/* Ends all that the game has made. Aborts if anything is left in a pool, or if a deferred handler
 * has not run exactly once. Gives the bytes still in the heap, which are the layers' own. */
size_t random_game_clear(random_game *game);

/* Destroys the world as it is. Aborts unless every deferred handler ran exactly once. */
void random_game_end(random_game *game);

#endif
