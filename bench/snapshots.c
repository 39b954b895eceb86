/* A snapshot and a restore of running C tasks, against steps of the same world. */
#include <stdlib.h>

#include "swarm_ticklet.h"

enum { TASKS = 10000, REPEATS = 20 };
enum { SNAPSHOT, RESTORE };

typedef struct rewinder {
    ticklet_swarm *swarm;
    void *buffer;
    size_t size;
    int operation;
} rewinder;

static void *open_rewinder(const bench_params *params, tk_world_def def) {
    rewinder *side = bench_alloc(sizeof *side);
    side->swarm =
        ticklet_swarm_open(&(bench_params){params->size, params->repeats, SWARM_INTERLEAVED}, def);
    side->operation = params->variant;
    tk_step(side->swarm->world);
    side->size = tk_snapshot_size(side->swarm->world);
    side->buffer = bench_map(side->size);
    bench_require(tk_snapshot(side->swarm->world, side->buffer, side->size) == TK_OK, "a snapshot");
    return side;
}

static void *open_snug(const bench_params *params) {
    return open_rewinder(params, (tk_world_def){0});
}

static void *open_roomy(const bench_params *params) {
    return open_rewinder(params, (tk_world_def){.max_tasks = 50 * params->size,
                                                .max_timers = 1000000,
                                                .stack_size = 256 << 10});
}

static void run_copies(void *state) {
    const rewinder *side = state;
    tk_world *world = side->swarm->world;
    for (int i = 0; i < REPEATS; i++) {
        tk_status status = side->operation == SNAPSHOT
                               ? tk_snapshot(world, side->buffer, side->size)
                               : tk_restore(world, side->buffer, side->size);
        bench_require(status == TK_OK, "a snapshot or a restore");
    }
}

static void run_steps(void *state) {
    swarm_guarded.run(((rewinder *)state)->swarm);
}

/* Every side must come back to the same world. */
static uint64_t close_rewinder(void *state) {
    rewinder *side = state;
    bench_require(tk_restore(side->swarm->world, side->buffer, side->size) == TK_OK, "a restore");
    uint64_t answer = tk_hash(side->swarm->world);
    bench_unmap(side->buffer, side->size);
    (void)swarm_guarded.close(side->swarm);
    free(side);
    return answer;
}

void bench_snapshots(void) {
    static const bench_side copies = {"Ticklet", open_snug, NULL, run_copies, close_rewinder};
    static const bench_side steps = {"one step", open_snug, NULL, run_steps, close_rewinder};
    static const bench_side roomy = {"with 50 times the pools and 4 times the stacks", open_roomy,
                                     NULL, run_copies, close_rewinder};
    static const char *const titles[] = {"Snapshot, 10k running tasks",
                                         "Restore, 10k running tasks"};
    for (int operation = SNAPSHOT; operation <= RESTORE; operation++) {
        bench_compare(&(bench_row){titles[operation],
                                   "task",
                                   {TASKS, REPEATS, operation},
                                   (double)TASKS * REPEATS,
                                   {&copies, &steps, &roomy},
                                   1.0 / 3,
                                   false});
    }
}
