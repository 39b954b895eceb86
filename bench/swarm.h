/* The entity workload: in each frame every body moves, bounces and waits. There are four ways to
 * move. On the sides that have tasks, the last two wait inside a nested call. */
#ifndef BENCH_SWARM_H
#define BENCH_SWARM_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SWARM_KINDS = 4, SWARM_FIELD = 1 << 16 };

/* The last is interleaved, but every nested wait returns to the same caller. */
enum { SWARM_INTERLEAVED, SWARM_SHUFFLED, SWARM_ONE_CALLER };

#define NOINLINE __attribute__((noinline))

typedef struct body {
    int32_t x, y, vx, vy;
} body;

typedef struct swarm {
    body *bodies;
    uint8_t *kinds;
    uint32_t count, frames;
} swarm;

/* `kind` is a constant at each call, so that the four task functions differ. */
static inline void body_move(body *b, int kind) {
    b->x += b->vx + (kind & 1);
    b->y += b->vy + (kind >> 1);
    if ((uint32_t)b->x > SWARM_FIELD) {
        b->vx = -b->vx - 2 * (kind & 1);
    }
    if ((uint32_t)b->y > SWARM_FIELD) {
        b->vy = -b->vy - 2 * (kind >> 1);
    }
}

swarm swarm_create(const bench_params *params);

/* Returns a hash of where the bodies are. */
uint64_t swarm_destroy(swarm *all);

extern const bench_side swarm_guarded, swarm_packed, swarm_array;
extern const bench_side swarm_boost, swarm_boost_chained, swarm_coroutines;
extern const bench_side swarm_lambdas, swarm_owning_lambdas;

#ifdef __cplusplus
}
#endif

#endif
