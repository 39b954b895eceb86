/* The entity workload's bodies, its baseline of a plain array, and its benchmark rows. */
#include "swarm.h"

#include <stdio.h>
#include <stdlib.h>

swarm swarm_create(const bench_params *params) {
    swarm all = {bench_map(params->size * sizeof(body)), bench_alloc(params->size), params->size,
                 params->repeats};
    uint32_t seed = 1;
    for (uint32_t i = 0; i < all.count; i++) {
        body *b = &all.bodies[i];
        b->x = (int32_t)(bench_random(&seed) % SWARM_FIELD);
        b->y = (int32_t)(bench_random(&seed) % SWARM_FIELD);
        b->vx = (int32_t)(bench_random(&seed) % 512) - 256;
        b->vy = (int32_t)(bench_random(&seed) % 512) - 256;
        uint32_t pick = params->variant == SWARM_SHUFFLED ? bench_random(&seed) >> 16 : i;
        all.kinds[i] = (uint8_t)(pick % SWARM_KINDS);
        if (params->variant == SWARM_ONE_CALLER && all.kinds[i] == 3) {
            all.kinds[i] = 2;
        }
    }
    return all;
}

uint64_t swarm_destroy(swarm *all) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        hash = (hash * 31 + (uint32_t)all->bodies[i].x) * 31 + (uint32_t)all->bodies[i].y;
    }
    bench_unmap(all->bodies, all->count * sizeof(body));
    free(all->kinds);
    return hash;
}

typedef void update_fn(body *b);

typedef struct array_side {
    swarm all;
    update_fn *updates[];
} array_side;

static void update_0(body *b) {
    body_move(b, 0);
}

static void update_1(body *b) {
    body_move(b, 1);
}

static void update_2(body *b) {
    body_move(b, 2);
}

static void update_3(body *b) {
    body_move(b, 3);
}

static void *open_array(const bench_params *params) {
    static update_fn *const by_kind[] = {update_0, update_1, update_2, update_3};
    array_side *side = bench_alloc(sizeof *side + params->size * sizeof *side->updates);
    side->all = swarm_create(params);
    for (uint32_t i = 0; i < params->size; i++) {
        side->updates[i] = by_kind[side->all.kinds[i]];
    }
    return side;
}

static void run_array(void *state) {
    array_side *side = state;
    swarm all = side->all;
    for (uint32_t frame = 0; frame < all.frames; frame++) {
        for (uint32_t i = 0; i < all.count; i++) {
            side->updates[i](&all.bodies[i]);
        }
    }
}

static uint64_t close_array(void *state) {
    uint64_t answer = swarm_destroy(&((array_side *)state)->all);
    free(state);
    return answer;
}

const bench_side swarm_array = {"array of function pointers", open_array, NULL, run_array,
                                close_array};

static void compare_at(uint32_t size, int order, bool packed) {
    static const char *const orders[] = {"interleaved", "shuffled", "one nested function"};
    char title[96];
    snprintf(title, sizeof title, "Frame, %s %s tasks, %s", bench_count_name(size),
             packed ? "packed" : "guarded", orders[order]);
    bench_params params = {size, 500000 / size, order};
    bench_row row = {title,
                     "task",
                     params,
                     (double)size * params.repeats,
                     {&swarm_guarded, &swarm_boost, &swarm_boost_chained, &swarm_array},
                     2,
                     false};
    if (packed) {
        row.sides[0] = &swarm_packed;
        row.sides[1] = &swarm_coroutines;
        row.sides[2] = NULL;
        row.target = 1;
    }
    row.target = order == SWARM_ONE_CALLER ? 0 : row.target;
    bench_compare(&row);
}

static void compare_cpp_at(uint32_t size, const bench_side *lambdas, const char *kind) {
    char title[96];
    snprintf(title, sizeof title, "Frame, %s C++ tasks%s", bench_count_name(size), kind);
    bench_params params = {size, 500000 / size, SWARM_INTERLEAVED};
    bench_side in_c = swarm_guarded;
    in_c.name = "C tasks";
    bench_compare(&(bench_row){
        title, "task", params, (double)size * params.repeats, {lambdas, &in_c}, 1 / 1.1, false});
}

static void *open_a_tenth(const bench_params *params) {
    return swarm_packed.open(
        &(bench_params){params->size / 10, params->repeats * 10, params->variant});
}

void bench_frames(void) {
    for (int packed = 0; packed <= 1; packed++) {
        for (int order = SWARM_INTERLEAVED; order <= SWARM_SHUFFLED; order++) {
            for (uint32_t size = 1000; size <= 100000; size *= 10) {
                compare_at(size, order, packed);
            }
        }
        compare_at(1000, SWARM_ONE_CALLER, packed);
    }
    for (uint32_t size = 1000; size <= 100000; size *= 100) {
        compare_cpp_at(size, &swarm_lambdas, "");
        compare_cpp_at(size, &swarm_owning_lambdas, ", owning captures");
    }
    bench_side tenth = swarm_packed;
    tenth.name = "100k tasks";
    tenth.open = open_a_tenth;
    bench_compare(&(bench_row){"Frame, 1M packed tasks",
                               "task",
                               {1000000, 1, SWARM_INTERLEAVED},
                               1e6,
                               {&swarm_packed, &tenth},
                               0.5,
                               true});
}
