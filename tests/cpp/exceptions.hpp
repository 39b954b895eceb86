/* Exceptions: those that leave a task or a handler, and those that a task holds while it waits. */
#ifndef TESTS_CPP_EXCEPTIONS_HPP
#define TESTS_CPP_EXCEPTIONS_HPP

#include <stdexcept>
#include <thread>

#include "endings.hpp"
#include "handlers.hpp"
#include "rewind.hpp"

TEST(no_code_after_the_wait_runs) {
    tk::task task = world.spawn([](tk::self self) {
        try {
            self.wait(1s);
            note("explode");
        } catch (const std::exception &) {
            note("caught");
        }
    });
    world.spawn([](tk::self self) {
        probe own("c");
        tk_abort(self, 1);
    });
    steps(world, 1);
    world.kill(task);
    CHECK_STORY("~c");
}

TEST(an_exception_aborts_its_task) {
    tk::task task = world.spawn("gate", [held = probe("A")](tk::self self) {
        probe own("a");
        self.next();
        self.next();
        throw std::out_of_range("no hinge");
    });
    world.spawn([task](tk::self self) {
        CHECK(!self.join(task) && tk_abort_code(self) == TK_WAITERR_ERROR);
        note("joined");
    });
    steps(world, 4);
    CHECK_REFUSAL("TK_ERR_EXCEPTION task gate threw std::out_of_range: no hinge");
    CHECK_STORY("~a ~A joined");
}

TEST(on_error_may_kill_the_task_that_threw) {
    static tk::task task;
    after_refusal = [](tk_world *refuser) {
        tk_kill(refuser, task);
    };
    task = world.spawn([held = probe("A")](tk::self) { throw std::runtime_error("a"); });
    steps(world, 1);
    CHECK_REFUSAL("runtime_error: a");
    CHECK_STORY("~A");
}

TEST(an_exception_from_any_handler_leaves_the_world_whole) {
    tk_handler *thrower = [](tk_world *, intptr_t) {
        throw 1;
    };
    tk_post(world, 0, thrower, 0);
    tk_timer_def def{};
    def.handler = thrower;
    tk_timer_start(world, &def);
    tk_task_def plain{};
    plain.name = "plain";
    plain.fn = [](tk_self *, void *) {
        throw 1;
    };
    tk_spawn(world, &plain);
    world.spawn([&](tk::self self) {
        self.defer([] { note("last"); });
        self.defer([held = probe("defer")] { throw patrol{}; });
        tk_defer(self, thrower, 0);
        tk_call_on_host(self.world(), thrower, 0);
    });
    world.after(1ms, [held = probe("timer")] { throw std::runtime_error("late"); });
    steps(world, 2);
    tk_scene_def scene{};
    scene.enter = thrower;
    tk_scene_change(world, &scene);
    for (const char *text : {"a job threw int", "task plain threw int", "host's stack threw",
                             "a deferred handler threw", "threw patrol", "a timer threw int",
                             "threw std::runtime_error: late", "a scene's handler threw"}) {
        auto found = std::find_if(refusals.begin(), refusals.end(), [&](const std::string &said) {
            return said.find(text) != said.npos;
        });
        found == refusals.end() ? fail(__FILE__, __LINE__, text) : void(refusals.erase(found));
    }
    CHECK_STORY("~defer last ~timer");
    std::vector<char> bytes;
    CHECK(take(world, bytes) == TK_OK && tk_world_usage(world).heap_bytes == 0);
}

TEST(catch_all_only_delays_the_end) {
    tk::task task = world.spawn([](tk::self self) {
        probe own("a");
        try {
            self.wait(1h);
        } catch (...) {
            note("swallowed");
        }
        self.next();
        note("alive");
    });
    tk::task translator = world.spawn("translator", [](tk::self self) {
        probe own("b");
        try {
            self.wait(1h);
        } catch (...) {
            throw std::runtime_error("other");
        }
    });
    tk::task stubborn = world.spawn("stubborn", [held = probe("C")](tk::self self) {
        for (;;) {
            try {
                self.next();
            } catch (const tk::unwinding &) {
                continue;
            }
        }
    });
    steps(world, 3);
    world.kill(task);
    world.kill(translator);
    CHECK_REFUSAL("task translator threw");
    world.kill(stubborn);
    CHECK_REFUSAL("the locals of task stubborn were not destroyed");
    CHECK_STORY("swallowed ~a ~b ~C");
}

static void note_rethrown() {
    try {
        throw;
    } catch (const std::exception &error) {
        note(error.what());
    }
}

static auto catcher(const char *word, int frames) {
    return [=](tk::self self) {
        CHECK(!std::current_exception() && std::uncaught_exceptions() == 0);
        self.next();
        self.next();
        try {
            throw std::runtime_error(word);
        } catch (...) {
            for (int i = 0; i < frames; i++) {
                i % 3 == 0 ? self.next() : i % 3 == 1 ? tk_next(self) : (tk_next)(self);
            }
            self.wait(1ms);
            note_rethrown();
        }
        CHECK(!std::current_exception());
    };
}

TEST(each_task_and_the_host_keep_their_own_exceptions) {
    world.spawn(catcher("a", 4));
    world.spawn(catcher("b", 7));
    tk::task killed = world.spawn(catcher("c", 99));
    world.spawn([](tk::self self) {
        while (self.next()) {
            CHECK(!std::current_exception());
        }
    });
    try {
        throw std::runtime_error("host");
    } catch (...) {
        steps(world, 12);
        world.kill(killed);
        note_rethrown();
    }
    CHECK_STORY("a b host");
    CHECK(!std::current_exception());
}

#if !defined(__GLIBCXX__) || defined(_GLIBCXX_HAS_GTHREADS)
TEST(a_caught_exception_follows_its_task_to_another_thread) {
    world.spawn(catcher("a", 4));
    steps(world, 4);
    std::thread([&] { steps(world, 6); }).join();
    CHECK_STORY("a");
}
#endif

TEST(a_destructor_waits_with_an_exception_in_flight) {
    auto thrower = [](tk::self self) {
        at_exit slow{[&] {
            self.wait(100ms);
            CHECK(std::uncaught_exceptions() == 1);
        }};
        throw std::runtime_error("slow");
    };
    world.spawn("patient", thrower);
    tk::task hurried = world.spawn("hurried", thrower);
    tk::task bystander = world.spawn(idler("a", "A"));
    steps(world, 1);
    CHECK(std::uncaught_exceptions() == 0);
    world.kill(bystander);
    world.kill(hurried);
    CHECK_REFUSAL("task hurried threw");
    steps(world, 7);
    CHECK_REFUSAL("task patient threw");
    CHECK_STORY("~a ~A");
}

TEST(an_exception_in_the_host_destroys_the_world) {
    try {
        tk::world inner(test_def());
        inner.spawn([](tk::self self) {
            probe own("a");
            for (;;) {
                self.next();
            }
        });
        steps(inner, 3);
        throw 1;
    } catch (int) {
        CHECK_STORY("~a");
    }
}

TEST(a_condition_may_throw) {
    world.spawn([](tk::self self) {
        try {
            self.within(100ms).wait_until(
                [&] { return tk_frame(self.world()) > 2 && (throw 1, true); });
        } catch (int) {
            for (int i = 0; i < 9; i++) {
                CHECK(self.next());
            }
            note("caught");
        }
    });
    steps(world, 14);
    CHECK_STORY("caught");
}

TEST(a_rewindable_task_cannot_rewind_in_a_catch_block) {
    std::vector<char> bytes;
    world.spawn("catcher", tk::rewindable([](tk::self self) {
                    catcher("a", 1)(self);
                    self.wait(1h);
                }));
    steps(world, 3);
    CHECK(take(world, bytes) == TK_ERR_STATE);
    CHECK_REFUSAL("catcher is waiting with an exception");
    steps(world, 3);
    CHECK(take(world, bytes) == TK_OK);
}

TEST(a_full_heap_and_a_bad_def_throw) {
    try {
        tk::vector<char> huge(1 << 30, 0, world);
    } catch (const std::bad_alloc &) {
        CHECK_REFUSAL("raise heap_size");
    }
    tk_world_def def = test_def();
    def.max_scenes = 1000;
    try {
        tk::world bad(def);
    } catch (const std::runtime_error &) {
        CHECK_REFUSAL("max_scenes");
    }
}

#endif
