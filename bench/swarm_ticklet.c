/* The entity workload as Ticklet tasks, on guarded and on packed stacks. */
#include "swarm_ticklet.h"

#include <stdlib.h>

static void task_0(tk_self *self, void *b) {
    while (tk_next(self)) {
        body_move(b, 0);
    }
}

static void task_1(tk_self *self, void *b) {
    while (tk_next(self)) {
        body_move(b, 1);
    }
}

static NOINLINE bool nested_2(tk_self *self, body *b) {
    bool alive = tk_next(self);
    body_move(b, 2);
    return alive;
}

static NOINLINE bool nested_3(tk_self *self, body *b) {
    bool alive = tk_next(self);
    body_move(b, 3);
    return alive;
}

static void task_2(tk_self *self, void *b) {
    while (nested_2(self, b)) {
    }
}

static void task_3(tk_self *self, void *b) {
    while (nested_3(self, b)) {
    }
}

ticklet_swarm *ticklet_swarm_open(const bench_params *params, tk_world_def def) {
    static tk_task_fn *const by_kind[] = {task_0, task_1, task_2, task_3};
    ticklet_swarm *side = bench_alloc(sizeof *side);
    def.max_tasks = def.max_tasks ? def.max_tasks : params->size;
    side->all = swarm_create(params);
    side->world = tk_world_create(&def);
    bench_require(side->world != NULL, "a world");
    for (uint32_t i = 0; i < params->size; i++) {
        tk_task task = tk_spawn(side->world, &(tk_task_def){.fn = by_kind[side->all.kinds[i]],
                                                            .pointer = &side->all.bodies[i]});
        bench_require(!TK_IS_NONE(task), "a task");
    }
    tk_step(side->world); /* runs each task to its first wait */
    return side;
}

static void *open_guarded(const bench_params *params) {
    return ticklet_swarm_open(params, (tk_world_def){0});
}

static void *open_packed(const bench_params *params) {
    return ticklet_swarm_open(params, (tk_world_def){.packed_stacks = true, .stack_size = 1024});
}

static void run_ticklet(void *state) {
    const ticklet_swarm *side = state;
    for (uint32_t frame = 0; frame < side->all.frames; frame++) {
        tk_step(side->world);
    }
}

static uint64_t close_ticklet(void *state) {
    ticklet_swarm *side = state;
    tk_world_destroy(side->world);
    uint64_t answer = swarm_destroy(&side->all);
    free(side);
    return answer;
}

const bench_side swarm_guarded = {"Ticklet", open_guarded, NULL, run_ticklet, close_ticklet};
const bench_side swarm_packed = {"Ticklet", open_packed, NULL, run_ticklet, close_ticklet};
