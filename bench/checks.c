/* What it costs to check a fight of 3,000 entities by its hash, and to record it. */
#include <stdlib.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { FIGHTERS = 3000, HASHES = 50, REACH = 1100, STEPS = 120, MINUTE = 3600 };

typedef struct fight {
    tk_world *world;
    tk_recorder *recorder; /* or null */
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

static void *open_recorded_fight(const bench_params *params) {
    fight *side = open_fight(params);
    side->recorder = tk_recorder_create(side->world, NULL);
    bench_require(side->recorder != NULL, "a recorder");
    return side;
}

static void run_steps(void *state) {
    const fight *side = state;
    for (int i = 0; i < STEPS; i++) {
        tk_set_input(side->world, 0, tk_frame(side->world) / 8 % 16);
        bench_require(tk_step(side->world) == TK_OK, "a step");
    }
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
    tk_recorder_destroy(side->recorder);
    tk_world_destroy(side->world);
    free(side);
    return answer;
}

static void weigh_recording(void) {
    static const char title[] = "Recording, a minute of 3k entities";
    if (bench_wanted(title)) {
        fight *side = open_recorded_fight(&(bench_params){.size = FIGHTERS});
        size_t size = 0;
        while (tk_frame(side->world) < MINUTE) {
            run_steps(side);
        }
        bench_require(tk_recorder_bytes(side->recorder, &size) != NULL, "a replay");
        bench_size(title, (double)size, 1e6);
        (void)close_fight(side);
    }
}

void bench_checks(void) {
    static const bench_side recorded = {"Ticklet", open_recorded_fight, NULL, run_steps,
                                        close_fight};
    static const bench_side bare = {"with no recorder", open_fight, NULL, run_steps, close_fight};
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
    bench_compare(&(bench_row){"Recording, steps of 3k entities",
                               "step",
                               {FIGHTERS, STEPS, 0},
                               STEPS,
                               {&recorded, &bare},
                               1 / 1.1,
                               false});
    weigh_recording();
}
