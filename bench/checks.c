/* What it costs to check a fight of 3,000 entities by its hash. */
#include <stdlib.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { FIGHTERS = 3000, HASHES = 50, REACH = 1100 };

typedef struct fight {
    tk_world *world;
    uint32_t hashes;
} fight;

static tk_vec random_vec(tk_world *world, int32_t most) {
    tk_fixed x = tk_random_between(world, -TK_FIXED(most), TK_FIXED(most));
    return (tk_vec){x, tk_random_between(world, -TK_FIXED(most), TK_FIXED(most))};
}

/* Half are ships, and half are shots. Those that meet are destroyed, and others take their place.
 */
static void reinforce(tk_world *world, intptr_t data) {
    static const tk_animation flap = {.count = 4, .rate = TK_FPS_INIT(12)};
    static const tk_entity_def defs[] = {
        {.size = {16, 16}, .kind = 1, .power = 1, .animation = &flap},
        {.size = {4, 4}, .kind = 2, .hits = 1, .damage = 1}};
    (void)data;
    for (uint32_t count = tk_world_usage(world).entities; count < FIGHTERS; count++) {
        tk_vec at = random_vec(world, REACH);
        tk_entity_launch(world, &defs[count % 2], at, random_vec(world, count % 2 ? 60 : 20));
    }
}

static void *open_fight(const bench_params *params) {
    fight *side = bench_alloc(sizeof *side);
    side->world = tk_world_create(&(tk_world_def){.max_entities = params->size});
    bench_require(side->world != NULL, "a world");
    reinforce(side->world, 0);
    tk_timer_start(side->world, &(tk_timer_def){.period = TK_JIFFIES(5), .handler = reinforce});
    return side;
}

/* A world that is to play a replay of release 1.0 hashes as that release did. */
static void *open_old_fight(const bench_params *params) {
    fight *side = open_fight(params);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.path = BENCH_OLD_REPLAY});
    bench_require(replay && tk_replay_prepare(replay, side->world) == TK_OK, "the first rules");
    tk_replay_close(replay);
    return side;
}

static void run_hashes(void *state) {
    fight *side = state;
    for (int i = 0; i < HASHES; i++) {
        side->hashes += tk_hash(side->world);
    }
}

static uint64_t close_fight(void *state) {
    fight *side = state;
    uint64_t answer = tk_world_usage(side->world).entities;
    tk_world_destroy(side->world);
    free(side);
    return answer;
}

void bench_checks(void) {
    static const bench_side lanes = {"Ticklet", open_fight, NULL, run_hashes, close_fight};
    static const bench_side serial = {"the hash of version 1 replays", open_old_fight, NULL,
                                      run_hashes, close_fight};
    bench_compare(&(bench_row){"Hash, 3k entities",
                               "entity",
                               {FIGHTERS, HASHES, 0},
                               (double)FIGHTERS * HASHES,
                               {&lanes, &serial},
                               5,
                               false});
}
