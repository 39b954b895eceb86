/* A game outside the tree, in C++17. */
#include <cstdio>
#include <memory>

#ifdef TWO_FILES
#include "ticklet.hpp"
#else
#include <ticklet/ticklet.hpp>
#endif

struct bell_args {
    int turns;
};

namespace tower {
TK_TASK(bell, bell_args) {
    int turns = 0;
    while (turns < args->turns && tk_next(self)) {
        turns++;
    }
    if (tk_wait(self, TK_JIFFIES(12))) {
        std::printf("rang at %u after %d turns\n", unsigned{tk_now(tk_world_of(self))}, turns);
    }
}
} // namespace tower

int main() { /* NOLINT(bugprone-exception-escape): with no world there is no game */
    tk::world world;
    auto held = std::make_shared<int>();
    tk::task holder = world.spawn([&held](tk::self self) {
        auto copy = std::make_unique<std::shared_ptr<int>>(held);
        while (self.next()) {
        }
    });
    TK_SPAWN(world, tower::bell, 4);
    for (int i = 0; i < 60; i++) {
        world.step();
    }
    world.kill(holder);
    return held.use_count() == 1 ? 0 : 1;
}
