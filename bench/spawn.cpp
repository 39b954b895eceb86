/* Spawn, run and finish: a batch of short tasks is made, and then each runs to its end. */
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <vector>

#include <ticklet/ticklet.h>

#include "bench.h"

namespace {

namespace context = boost::context;

struct ticklet_spawner {
    bench_params params;
    tk_world *world;
    uint64_t sum;
};

struct add_args {
    uint64_t *sum;
    uint32_t amount;
};

TK_TASK(add, add_args) {
    *args->sum += args->amount;
}

template <bool Packed, bool Measured> void *open_ticklet(const bench_params *params) {
    tk_world_def def = {};
    def.packed_stacks = Packed;
    def.measure_stacks = Measured;
    auto *side = new ticklet_spawner{*params, tk_world_create(&def), 0};
    bench_require(side->world != nullptr, "a world");
    return side;
}

template <bool FromDef> void run_ticklet(void *state) {
    auto *side = static_cast<ticklet_spawner *>(state);
    for (uint32_t batch = 0; batch < side->params.repeats; batch++) {
        for (uint32_t i = 0; i < side->params.size; i++) {
            if constexpr (FromDef) {
                add_args args = {&side->sum, i};
                tk_task_def def = TK_TASK_DEF(add, &args);
                tk_spawn(side->world, &def);
            } else {
                TK_SPAWN(side->world, add, &side->sum, i);
            }
        }
        tk_step(side->world);
    }
}

uint64_t close_ticklet(void *state) {
    auto *side = static_cast<ticklet_spawner *>(state);
    uint64_t sum = side->sum;
    tk_world_destroy(side->world);
    delete side;
    return sum;
}

struct boost_spawner {
    bench_params params;
    context::pooled_fixedsize_stack stacks{4096 + 256}; /* the odd size staggers the stacks */
    std::vector<context::fiber> fibers;
    uint64_t sum = 0;
};

void *open_boost(const bench_params *params) {
    auto *side = new boost_spawner;
    side->params = *params;
    side->fibers.reserve(params->size);
    return side;
}

void run_boost(void *state) {
    auto *side = static_cast<boost_spawner *>(state);
    for (uint32_t batch = 0; batch < side->params.repeats; batch++) {
        for (uint32_t i = 0; i < side->params.size; i++) {
            side->fibers.emplace_back(std::allocator_arg, side->stacks,
                                      [side, i](context::fiber &&caller) {
                                          side->sum += i;
                                          return std::move(caller);
                                      });
        }
        for (auto &fiber : side->fibers) {
            std::move(fiber).resume();
        }
        side->fibers.clear();
    }
}

uint64_t close_boost(void *state) {
    auto *side = static_cast<boost_spawner *>(state);
    uint64_t sum = side->sum;
    delete side;
    return sum;
}

const bench_side ticklet_side = {"Ticklet", open_ticklet<false, false>, nullptr, run_ticklet<false>,
                                 close_ticklet};
const bench_side def_side = {"Ticklet, from a def", open_ticklet<false, false>, nullptr,
                             run_ticklet<true>, close_ticklet};
const bench_side packed_side = {"Ticklet", open_ticklet<true, false>, nullptr, run_ticklet<false>,
                                close_ticklet};
const bench_side guarded_side = {"guarded stacks", open_ticklet<false, false>, nullptr,
                                 run_ticklet<false>, close_ticklet};
const bench_side measured_side = {"painting the whole stack", open_ticklet<true, true>, nullptr,
                                  run_ticklet<false>, close_ticklet};
const bench_side boost_side = {"pooled Boost.Context", open_boost, nullptr, run_boost, close_boost};

} // namespace

void bench_spawns(void) {
    const bench_row row = {"Spawn, run and finish",
                           "task",
                           {100, 2000, 0},
                           200000,
                           {&ticklet_side, &boost_side, &def_side},
                           1,
                           false};
    bench_compare(&row);
    const bench_row packed = {
        "Spawn, run and finish, packed stacks",        "task", row.params, row.operations,
        {&packed_side, &measured_side, &guarded_side}, 2,      false};
    bench_compare(&packed);
}
