/* What sleeping tasks cost a step: with none due, and with a few due among many. */
#include <stdlib.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { SLEEPERS = 100000, WAKERS = 1000 };

typedef struct dormitory {
    tk_world *world;
    uint32_t steps;
    uint64_t wakings;
} dormitory;

static void sleep_long(tk_self *self, void *args) {
    tk_wait(self, TK_SEC(3600 * 24 * 30 + tk_random_between(tk_world_of(self), 0, 1000000)));
    ((dormitory *)args)->wakings++;
}

static void wake_each_frame(tk_self *self, void *args) {
    while (tk_wait(self, TK_NTSC)) {
        ((dormitory *)args)->wakings++;
    }
}

/* The wakers are spread evenly among the sleepers. */
static void *open_dormitory(const bench_params *params, uint32_t total) {
    dormitory *side = bench_alloc(sizeof *side);
    uint32_t wakers = (uint32_t)params->variant;
    side->steps = params->repeats;
    side->world = tk_world_create(&(tk_world_def){.max_tasks = total});
    bench_require(side->world != NULL, "a world");
    for (uint32_t i = 0; i < total; i++) {
        bool wakes = wakers && i % (total / wakers) == 0;
        tk_spawn(side->world,
                 &(tk_task_def){.fn = wakes ? wake_each_frame : sleep_long, .pointer = side});
    }
    bench_require(tk_step(side->world) == TK_OK && tk_world_usage(side->world).tasks == total,
                  "the tasks");
    return side;
}

static void *open_crowded(const bench_params *params) {
    return open_dormitory(params, params->size);
}

static void *open_without_sleepers(const bench_params *params) {
    return open_dormitory(params, (uint32_t)params->variant);
}

static void run_dormitory(void *state) {
    const dormitory *side = state;
    for (uint32_t i = 0; i < side->steps; i++) {
        tk_step(side->world);
    }
}

static uint64_t close_dormitory(void *state) {
    dormitory *side = state;
    uint64_t answer = side->wakings + tk_now(side->world);
    tk_world_destroy(side->world);
    free(side);
    return answer;
}

void bench_sleepers(void) {
    static const bench_side crowded = {"Ticklet", open_crowded, NULL, run_dormitory,
                                       close_dormitory};
    static const bench_side empty = {"an empty step", open_without_sleepers, NULL, run_dormitory,
                                     close_dormitory};
    static const bench_side alone = {"the 1k alone", open_without_sleepers, NULL, run_dormitory,
                                     close_dormitory};
    bench_compare(&(bench_row){"Step, 100k sleepers, none due",
                               "step",
                               {SLEEPERS, 100000, 0},
                               100000,
                               {&crowded, &empty},
                               0.5,
                               false});
    bench_compare(&(bench_row){"Step, 1k wake among 100k",
                               "waking",
                               {SLEEPERS, 200, WAKERS},
                               200.0 * WAKERS,
                               {&crowded, &alone},
                               0.5,
                               false});
}
