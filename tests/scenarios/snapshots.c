/* A scenario that snapshots and restores tasks in the middle of nested calls. */
#include "scenarios.h"

static uint32_t hash_total(const void *state, uint32_t hash) {
    return tk_hash_mix(hash, *(const uint32_t *)state);
}

/* Keeps state in registers, in its frames and in the world's heap, all of which must rewind. */
static uint32_t wander(tk_self *self, uint32_t seed, int depth) { /* NOLINT(misc-no-recursion) */
    tk_world *world = tk_world_of(self);
    volatile uint32_t in_frame = tk_random(world);
    uint32_t *in_heap = tk_alloc(world, sizeof *in_heap);
    *in_heap = tk_random(world);
    if (depth) {
        seed = seed * 3 + wander(self, seed + 1, depth - 1);
    }
    if (in_frame & 1) {
        tk_next(self);
    } else {
        tk_wait(self, TK_MS(in_frame & 30));
    }
    seed += in_frame ^ *in_heap;
    tk_free(world, in_heap);
    return seed;
}

TK_TASK(wanderer, uint32_t) {
    tk_world *world = tk_world_of(self);
    uint32_t *total = tk_state(world);
    uint32_t found = wander(self, *args, (int)(*args & 3));
    *total = tk_hash_mix(*total, found + tk_input(world, 0));
    TK_SPAWN(world, wanderer, found);
}

static uint32_t hash_after(tk_world *world, int steps) {
    run_steps(world, steps);
    trace_hash(world);
    return tk_hash(world);
}

void snapshot_and_restore(void) {
    tk_world *world = open_world(
        (tk_world_def){.seed = 7, .state_size = sizeof(uint32_t), .hash_state = hash_total});
    for (uint32_t i = 0; i < 4; i++) {
        TK_SPAWN(world, wanderer, i);
    }
    uint32_t present = hash_after(world, 6);
    TK_SPAWN(world, wanderer, 9); /* one that has yet to start */
    CHECK(tk_hash(world) != present);
    present = tk_hash(world);

    unsigned char *buffer = scratch + 1; /* any alignment must do */
    size_t size = tk_snapshot_size(world);
    CHECK(tk_snapshot(world, buffer, sizeof scratch - 1) == TK_OK);
    uint32_t future = hash_after(world, 20);

    CHECK(tk_restore(world, buffer, size) == TK_OK && tk_hash(world) == present);
    tk_set_input(world, 0, 1);
    CHECK(hash_after(world, 20) != future);

    CHECK(tk_restore(world, buffer, size) == TK_OK);
    CHECK(hash_after(world, 20) == future);

    CHECK(tk_restore(world, buffer, size - 1) == TK_ERR_FORMAT);
    buffer[size / 2] ^= 1;
    CHECK(tk_restore(world, buffer, size) == TK_ERR_FORMAT && tk_hash(world) == future);
    buffer[size / 2] ^= 1;
    close_world(world);

    world = open_world((tk_world_def){0});
    CHECK(tk_restore(world, buffer, size) == TK_ERR_FORMAT);
    close_world(world);
}
