/* Every way that a task can end, with and without exceptions. */
#ifndef TESTS_CPP_ENDINGS_HPP
#define TESTS_CPP_ENDINGS_HPP

#include "check.hpp"

/* Has a capture and a local, and waits until it is told to stop. */
static auto idler(const char *local, const char *capture) {
    return [local, held = probe(capture)](tk::self self) {
        probe own(local);
        while (self.wait(1h)) {
        }
    };
}

static auto sleeper(const char *local, tk::duration time) {
    return [local, time, held = std::make_unique<int>()](tk::self self) {
        probe own(local);
        (void)self.wait(time);
    };
}

TEST(the_door) {
    using Loop = probe;
    tk::task door = world.spawn([name = std::string("gate")](tk::self self) {
        auto sound = std::make_unique<Loop>(name.c_str());
        while (self.wait(500ms)) {
            note(std::to_string(tk_now(self.world())));
        }
    });
    steps(world, 61);
    world.kill(door);
    CHECK_STORY("150 300 ~gate");
    CHECK(!world.alive(door) && tk_world_usage(world).heap_bytes == 0);
}

TEST(a_return_and_a_dismissal) {
    world.spawn([held = probe("capture")](tk::self self) {
        probe own("local");
        self.defer([] { note("defer"); });
    });
    tk::task leaver = world.spawn(idler("a", "A"));
    steps(world, 1);
    world.dismiss(leaver);
    steps(world, 1);
    CHECK_STORY("~local defer ~capture ~a ~A");
}

TEST(a_kill_before_the_first_run) {
    world.kill(world.spawn(idler("a", "A")));
    CHECK_STORY("~A");
}

TEST(a_kill_in_each_kind_of_wait) {
    static tk_signal bell;
    static tk::task other;
    bell = tk_signal_create(world);
    other = world.spawn(idler("other", "OTHER"));
    bool (*const waits[])(tk::self) = {
        [](tk::self self) { return self.next(); },
        [](tk::self self) { return tk_next(self); },
        [](tk::self self) { return (tk_next)(self); },
        [](tk::self self) { return self.within(1h).join(other); },
        [](tk::self self) { return self.wait_until([] { return false; }); },
        [](tk::self self) { return tk_await(self, bell, nullptr); },
        [](tk::self self) { return tk_receive(self, nullptr); },
        [](tk::self self) { return tk_linger(self) != TK_CAUSE_NONE; },
        [](tk::self self) {
            static tk_fixed value;
            return tk_tween_value(self, &value, 100, TK_SEC(9), TK_EASE_LINEAR);
        }};
    for (auto wait : waits) {
        auto body = [wait](tk::self self) {
            probe own("w");
            while (wait(self)) {
            }
            CHECK(self.why() == TK_KILLED);
        };
        tk::task tasks[] = {world.spawn(body), world.spawn(body), world.spawn(body)};
        steps(world, 4); /* so that in tk_next each has jumped straight to the next */
        for (tk::task task : tasks) {
            world.kill(task);
            steps(world, 1);
        }
        CHECK_STORY("~w ~w ~w");
    }
}

TEST(children_go_first_and_joiners_last) {
    tk::task parent = world.spawn([held = probe("P")](tk::self self) {
        probe own("p");
        self.defer([] { note("defer"); });
        self.spawn_child([](tk::self child) {
            probe elder("elder");
            child.spawn_child(idler("g", "G"));
            (void)child.wait(1h);
        });
        self.spawn_child("younger", idler("y", "Y"));
        (void)self.wait(1h);
    });
    world.spawn([parent](tk::self self) { note(self.join(parent) ? "done" : "joined"); });
    steps(world, 1);
    world.kill(parent);
    steps(world, 1);
    CHECK_STORY("~y ~Y ~g ~G ~elder defer ~p ~P joined");
}

TEST(a_task_kills_itself_or_its_parent) {
    world.spawn([held = probe("A")](tk::self self) {
        probe own("a");
        self.world().kill(self.task());
    });
    world.spawn([](tk::self self) {
        probe own("parent");
        (void)self.call([parent = self.task()](tk::self child) {
            probe inner("child");
            if (child.next() && child.next()) {
                child.world().kill(parent);
            }
        });
    });
    steps(world, 4);
    CHECK_STORY("~a ~A ~child ~parent");
}

TEST(an_abort) {
    world.spawn([](tk::self self) {
        CHECK(!self.call([held = probe("A")](tk::self inner) {
            probe own("a");
            return inner.abort(7);
        }));
        note(std::to_string(tk_abort_code(self)));
    });
    steps(world, 1);
    CHECK_STORY("~a ~A 7");
}

TEST(a_lost_race_and_a_time_out) {
    world.spawn([](tk::self self) {
        tk::race_result result = self.race(idler("a", "A"), sleeper("b", 10ms), idler("c", "C"));
        CHECK(result && result.winner == 1);
        CHECK_STORY("~b ~c ~C ~a ~A");
        result = self.race([](tk::self) {}, idler("never", "UNSTARTED"));
        CHECK(result.winner == 0);
        CHECK_STORY("~UNSTARTED");
        result = self.within(10ms).race(idler("a", "A"));
        CHECK(!result && result.winner == 1 && self.why() == TK_TIMED_OUT);
        CHECK(self.race_dismissing(idler("d", "D"), sleeper("e", 10ms)).winner == 1);
    });
    steps(world, 5);
    CHECK_STORY("~a ~A ~e ~d ~D");
}

static void plain_function(tk::self) {
    note("function");
}

TEST(all_takes_any_mix_and_fails_as_one) {
    world.spawn([](tk::self self) {
        tk_task_def def{};
        def.fn = [](tk_self *, void *) {
            note("def");
        };
        CHECK(self.all(sleeper("a", 20ms), def, plain_function, sleeper("b", 10ms)));
        CHECK(!self.all(idler("c", "C"), [](tk::self inner) { return inner.abort(1); }));
    });
    steps(world, 5);
    CHECK_STORY("def function ~b ~a ~c ~C");
}

TEST(the_end_of_a_group_a_scene_and_the_world) {
    tk::task_options grouped;
    grouped.group = tk_group_create(world, nullptr);
    tk::task_options lasting;
    lasting.persistent = true;
    world.spawn(grouped, idler("g", "G"));
    world.spawn(lasting, idler("w", "W"));
    world.spawn(idler("s", "S"));
    steps(world, 1);
    tk_group_destroy(world, grouped.group);
    CHECK_STORY("~g ~G");
    tk_scene_def next{};
    tk_scene_change(world, &next);
    CHECK_STORY("~s ~S");
    world.spawn(idler("never", "NEW"));
    world = tk::world(test_def());
    CHECK_STORY("~w ~W ~NEW");
}

TEST(a_scene_change_from_a_task) {
    world.spawn([](tk::self self) {
        probe own("a");
        tk_scene_def next{};
        tk_scene_change(self.world(), &next);
        (void)self.next();
    });
    steps(world, 1);
    CHECK_STORY("~a");
}

template <class Fn> struct at_exit {
    Fn fn;

    ~at_exit() { /* NOLINT(bugprone-exception-escape): no wait in these throws */
        fn();
    }
};
template <class Fn> at_exit(Fn) -> at_exit<Fn>;

TEST(a_destructor_may_use_the_world) {
    tk::task other = world.spawn(idler("b", "B"));
    tk::task task = world.spawn([other](tk::self self) {
        at_exit leaving{[&] {
            self.world().kill(other);
            self.world().spawn([](tk::self) { note("heir"); });
            note(self.wait(1s) ? "waited" : tk_outcome_name(self.why()));
        }};
        (void)self.wait(1h);
    });
    steps(world, 1);
    world.kill(task);
    steps(world, 1);
    CHECK_STORY("TK_KILLED ~b ~B heir");
}

TEST(a_kill_while_a_destructor_waits) {
    tk::task task = world.spawn([](tk::self self) {
        probe own("a");
        {
            at_exit fade{[&] {
                tk::no_unwind shield(self);
                note(self.wait(1s) ? "waited" : "cut");
            }};
        }
        if (self.next()) {
            note("alive");
        }
    });
    steps(world, 1);
    world.kill(task);
    CHECK_STORY("cut ~a");
}

TEST(a_kill_from_a_condition_or_from_on_error) {
    static tk::task victim;
    for (int polls : {0, 2}) {
        world.spawn([polls](tk::self self) mutable {
            probe own("a");
            CHECK(!self.wait_until([&] {
                if (polls-- == 0) {
                    self.world().kill(self.task());
                }
                return false;
            }));
        });
        steps(world, 4);
    }
    after_refusal = [](tk_world *refuser) {
        tk_kill(refuser, victim);
    };
    victim = world.spawn([](tk::self self) {
        probe own("b");
        tk_task_def bad{};
        CHECK(!self.all(idler("never", "C"), bad));
    });
    steps(world, 1);
    CHECK_REFUSAL("fn is null");
    CHECK_STORY("~a ~a ~C ~b");
}

TEST(a_refusal_destroys_the_callable) {
    tk_world_def def = test_def();
    def.max_tasks = 2;
    def.heap_size = 2048;
    tk::world small(def);
    small.spawn([](tk::self self) {
        CHECK(!self.race(idler("a", "A"), idler("b", "B")) && self.why() == TK_REFUSED);
        CHECK_REFUSAL("raise max_tasks");
        CHECK(!self.call(
            [big = std::array<char, 4096>(), held = probe("C")](tk::self) { note(big.data()); }));
        CHECK_REFUSAL("raise heap_size");
        self.spawn_child([](tk::self) {});
        CHECK(TK_IS_NONE(self.spawn_child(idler("d", "D"))));
        CHECK_REFUSAL("raise max_tasks");
    });
    steps(small, 1);
    CHECK(story.size() == std::strlen("~A ~B ~C ~D") && tk_world_usage(small).heap_bytes == 0);
}

/* The world's stacks are too small to throw on, so the library must give the task more. */
TEST(a_kill_on_a_small_packed_stack) {
    tk_world_def def = test_def();
    def.packed_stacks = true;
    def.stack_size = TK_PRIVATE_THROWS_TO_UNWIND ? 1024 : 16384;
    def.stack_memory = 1 << 16;
    tk::world small(def);
    tk::task task = small.spawn(idler("a", "A"));
    steps(small, 1);
    small.kill(task);
    CHECK_STORY("~a ~A");
}

TEST(a_profiler_changes_nothing) {
    tk_profiler_add(
        world, [](const tk_world *, const tk_profile_event *, void *) {}, nullptr);
    the_door(world);
    children_go_first_and_joiners_last(world);
}

#endif
