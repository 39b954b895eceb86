/* How a step grows with the number of moving, colliding entities, at one density, and what queries
 * among them cost. */
#include <stdio.h>
#include <stdlib.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { ENEMY = 1, BULLET = 2 };
enum { FEWEST = 1000, PIXELS_EACH = 40 * 40, STEPS = 20 };

typedef struct swarm {
    tk_world *world;
    void *start; /* a snapshot, so that no run finds the swarm thinned out */
    size_t start_size;
    uint32_t count;
    uint64_t contacts;
} swarm;

static bool count_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    (void)hitter;
    (void)target;
    ((swarm *)tk_user(world))->contacts++;
    return true;
}

static tk_vec random_vec(tk_world *world, int32_t most) {
    tk_fixed x = tk_random_between(world, -TK_FIXED(most), TK_FIXED(most));
    return (tk_vec){x, tk_random_between(world, -TK_FIXED(most), TK_FIXED(most))};
}

/* Half are enemies, which hit each other, and half are bullets, which hit enemies. */
static void *open_swarm(uint32_t count) {
    static const tk_animation flap = {.count = 4, .rate = TK_FPS_INIT(12)};
    static const tk_entity_def defs[] = {
        {.size = {16, 16}, .kind = ENEMY, .hits = ENEMY, .animation = &flap},
        {.size = {4, 4}, .kind = BULLET, .hits = ENEMY}};
    swarm *side = bench_alloc(sizeof *side);
    tk_world *world = tk_world_create(&(tk_world_def){.max_entities = count, .user = side});
    bench_require(world != NULL, "a world");
    *side = (swarm){.world = world, .count = count};
    int32_t reach = 0;
    while (4U * (uint32_t)(reach * reach) < count * PIXELS_EACH) {
        reach++;
    }
    for (uint32_t i = 0; i < count; i++) {
        tk_vec at = random_vec(world, reach);
        tk_entity_launch(world, &defs[i % 2], at, random_vec(world, i % 2 ? 240 : 60));
    }
    tk_set_contact_handler(world, count_contact);
    tk_step(world);
    side->contacts = 0;
    side->start_size = tk_snapshot_size(world);
    side->start = bench_alloc(side->start_size);
    bench_require(tk_snapshot(world, side->start, side->start_size) == TK_OK, "a snapshot");
    return side;
}

/* Both sides hold as many entities in all, and take the same steps, in worlds of different size. */
typedef struct swarms {
    uint32_t count;
    swarm *each[];
} swarms;

static void *open_swarms(uint32_t count, uint32_t size) {
    swarms *side = bench_alloc(sizeof *side + count * sizeof(swarm *));
    side->count = count;
    for (uint32_t i = 0; i < count; i++) {
        side->each[i] = open_swarm(size);
    }
    return side;
}

static void *open_one_large(const bench_params *params) {
    return open_swarms(1, params->size);
}

static void *open_many_small(const bench_params *params) {
    return open_swarms(params->size / FEWEST, FEWEST);
}

static void rewind_swarms(void *state) {
    const swarms *side = state;
    for (uint32_t i = 0; i < side->count; i++) {
        tk_restore(side->each[i]->world, side->each[i]->start, side->each[i]->start_size);
    }
}

static void run_swarms(void *state) {
    const swarms *side = state;
    for (uint32_t i = 0; i < side->count; i++) {
        for (uint32_t step = 0; step < STEPS; step++) {
            tk_step(side->each[i]->world);
        }
    }
}

static uint64_t close_swarms(void *state) {
    swarms *side = state;
    uint64_t contacts = 0;
    for (uint32_t i = 0; i < side->count; i++) {
        swarm *one = side->each[i];
        bench_require(one->contacts > 0 && tk_world_usage(one->world).entities == one->count,
                      "a swarm that lives and collides");
        contacts += one->contacts;
        tk_world_destroy(one->world);
        free(one->start);
        free(one);
    }
    free(side);
    return contacts;
}

/* A step in which 100 entities each ask what they touch. Only the asking is timed. */
enum { QUERIES = 100, QUERIED = 20 * FEWEST };

static void *open_queried(const bench_params *params) {
    return open_swarm(params->size);
}

static void rewind_queried(void *state) {
    swarm *side = state;
    tk_restore(side->world, side->start, side->start_size);
    side->contacts = 0;
}

static void run_queries(void *state) {
    swarm *side = state;
    tk_entity asker = {0};
    for (int i = 0; i < QUERIES; i++) {
        asker = tk_entity_next(side->world, asker, ENEMY);
        side->contacts += tk_entity_touching(side->world, asker, TK_ANY_KIND).slot;
    }
}

static void run_overlap_loops(void *state) {
    swarm *side = state;
    tk_entity asker = {0};
    for (int i = 0; i < QUERIES; i++) {
        tk_entity other = {0};
        asker = tk_entity_next(side->world, asker, ENEMY);
        do {
            other = tk_entity_next(side->world, other, TK_ANY_KIND);
        } while (!TK_IS_NONE(other) &&
                 (TK_IS_SAME(other, asker) || !tk_entities_overlap(side->world, asker, other)));
        side->contacts += other.slot;
    }
}

static uint64_t close_queried(void *state) {
    swarm *side = state;
    uint64_t answer = side->contacts;
    tk_world_destroy(side->world);
    free(side->start);
    free(side);
    return answer;
}

static void compare_queries(void) {
    static const bench_side ours = {"Ticklet", open_queried, rewind_queried, run_queries,
                                    close_queried};
    static const bench_side loop = {"a loop of tk_entities_overlap", open_queried, rewind_queried,
                                    run_overlap_loops, close_queried};
    bench_compare(&(bench_row){"Entities, 20k, 100 calls of tk_entity_touching",
                               "call",
                               {QUERIED, QUERIES, 0},
                               QUERIES,
                               {&ours, &loop},
                               0,
                               false});
}

void bench_entities(void) {
    compare_queries();
    static const bench_side large = {"Ticklet", open_one_large, rewind_swarms, run_swarms,
                                     close_swarms};
    static const bench_side small = {"in worlds of 1k", open_many_small, rewind_swarms, run_swarms,
                                     close_swarms};
    for (uint32_t size = 10 * FEWEST; size <= 100 * FEWEST; size *= 10) {
        char title[64];
        snprintf(title, sizeof title, "Step, %s entities move and collide", bench_count_name(size));
        bench_compare(&(bench_row){
            title, "move", {size, STEPS, 0}, (double)size * STEPS, {&large, &small}, 0.5, true});
    }
}
