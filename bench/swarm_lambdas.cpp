/* The entity workload as C++ tasks, to compare with the same tasks in C. */
#include <memory>
#include <ticklet/ticklet.hpp>

#include "swarm.h"

namespace {

struct lambda_swarm {
    swarm all;
    tk::world world;
};

template <int Kind> NOINLINE bool nested(tk::self self, body *b) {
    bool alive = self.next();
    body_move(b, Kind);
    return alive;
}

/* `Held` is a capture. One with a destructor puts the lambda in the world's heap. */
template <int Kind, class Held> tk::task spawn(tk::world &world, body *b) {
    return world.spawn([b, held = Held()](tk::self self) {
        (void)held;
        if constexpr (Kind < 2) {
            while (self.next()) {
                body_move(b, Kind);
            }
        } else {
            while (nested<Kind>(self, b)) {
            }
        }
    });
}

template <class Held> void *open_lambdas(const bench_params *params) {
    constexpr std::array by_kind{spawn<0, Held>, spawn<1, Held>, spawn<2, Held>, spawn<3, Held>};
    tk_world_def def{};
    def.max_tasks = params->size;
    auto *side = new lambda_swarm{swarm_create(params), tk::world(def)};
    for (uint32_t i = 0; i < params->size; i++) {
        tk::task task = by_kind[side->all.kinds[i]](side->world, &side->all.bodies[i]);
        bench_require(!TK_IS_NONE(task), "a task");
    }
    side->world.step(); /* runs each task to its first wait */
    return side;
}

void run_lambdas(void *state) {
    const auto *side = static_cast<lambda_swarm *>(state);
    for (uint32_t frame = 0; frame < side->all.frames; frame++) {
        side->world.step();
    }
}

uint64_t close_lambdas(void *state) {
    auto *side = static_cast<lambda_swarm *>(state);
    swarm all = side->all;
    delete side;
    return swarm_destroy(&all);
}

} // namespace

const bench_side swarm_lambdas = {"Ticklet", open_lambdas<int>, nullptr, run_lambdas,
                                  close_lambdas};
const bench_side swarm_owning_lambdas = {"Ticklet", open_lambdas<std::unique_ptr<int>>, nullptr,
                                         run_lambdas, close_lambdas};
