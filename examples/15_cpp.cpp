/* In C++ a task is a lambda, and its destructors run however it ends. */
#include <cstdio>
#include <memory>
#include <string>
#include <ticklet/ticklet.hpp>

using namespace std::chrono_literals;

/* A sound that plays for as long as the object lives. */
class Loop {
  public:
    explicit Loop(std::string name) : name_(std::move(name)) {
        std::printf("%s: sound on\n", name_.c_str());
    }

    ~Loop() {
        std::printf("%s: sound off\n", name_.c_str());
    }

  private:
    std::string name_;
};

class Guard {
  public:
    void patrol(tk::self self) {
        tk::race_result result = self.race(
            [this](tk::self walker) {
                Loop steps("footsteps");
                while (walker.wait(400ms)) {
                    paces_++;
                }
            },
            [](tk::self clock) { clock.wait(1s); });
        if (result.winner == 1) {
            std::printf("the shift is over after %d paces\n", paces_);
        }
    }

  private:
    int paces_ = 0;
};

int main() { /* NOLINT(bugprone-exception-escape): with no world there is no game */
    Guard guard;
    tk::world world;
    tk::task door = world.spawn([name = std::string("gate")](tk::self self) {
        auto sound = std::make_unique<Loop>(name);
        while (self.wait(500ms)) {
            std::printf("%s: creak\n", name.c_str());
        }
    });
    world.spawn("guard", &Guard::patrol, &guard);
    world.after(1200ms, [&world, door] { world.kill(door); });
    while (world.alive(door)) {
        world.step();
    }
}

/* It prints:
 *     gate: sound on
 *     footsteps: sound on
 *     gate: creak
 *     footsteps: sound off
 *     gate: creak
 *     the shift is over after 2 paces
 *     gate: sound off
 */
