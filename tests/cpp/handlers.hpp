/* Timers, defers, member functions, names and durations. */
#ifndef TESTS_CPP_HANDLERS_HPP
#define TESTS_CPP_HANDLERS_HPP

#include "check.hpp"

struct bell {
    probe held{"bell"};

    void ring() const {
        note("ring");
    }

    void swing(tk::self self) const {
        if (self.next()) {
            note("swing");
        }
    }
};

TEST(member_functions) {
    bell shared;
    world.spawn(&bell::swing, &shared);
    world.spawn("owner", &bell::swing, std::make_unique<bell>());
    world.spawn([&](tk::self self) {
        self.defer(&bell::ring, &shared);
        CHECK(self.all(tk::method(&bell::swing, &shared)));
    });
    world.after(1s, &bell::ring, &shared);
    steps(world, 60);
    CHECK_STORY("swing swing ~bell swing ring ring");
}

TEST(a_timer_is_destroyed_however_it_ends) {
    auto timer = [](const char *name) {
        return [held = probe(name)] {
            note("fire");
        };
    };
    world.after(10ms, timer("once"));
    tk::timer repeating = world.every(10ms, timer("cancelled"));
    steps(world, 1);
    CHECK(world.cancel(repeating) && !world.cancel(repeating));
    CHECK_STORY("fire ~once fire ~cancelled");

    world.every(10ms, [held = probe("itself")](tk::world_ref own) {
        own.cancel(tk_timer_current(own));
        note("after");
    });
    steps(world, 2);
    CHECK_STORY("after ~itself");

    tk_timer_def def{};
    def.delay = tk::duration(1h);
    def.owner = world.spawn([](tk::self) {});
    world.start_timer(def, timer("owned"));
    steps(world, 1);
    world.after(1h, timer("reset"));
    tk_timers_reset(world);
    world.after(-1s, timer("refused"));
    CHECK_REFUSAL("negative");
    world.after(1h, timer("scene"));
    tk_scene_def next{};
    tk_scene_change(world, &next);
    CHECK(tk_world_usage(world).heap_bytes == 0);
    world.after(1h, timer("world"));
    world = tk::world(test_def());
    CHECK_STORY("~owned ~reset ~refused ~scene ~world");
}

TEST(a_timers_destructor_may_use_the_ending_scene) {
    std::shared_ptr<void> hook(nullptr, [&](void *) {
        world.spawn([held = probe("task")](tk::self) {});
        world.after(1h, [held = probe("timer")] {});
    });
    world.after(1h, [held = std::move(hook)] {});
    tk_scene_def next{};
    tk_scene_change(world, &next);
    steps(world, 1);
    CHECK_STORY("~task ~timer");
}

TEST(defers_run_last_first_among_those_of_c) {
    tk::task task = world.spawn([](tk::self self) {
        std::string local(100, 'x');
        self.defer([&local, held = probe("1")] { note(std::to_string(local.size())); });
        tk_defer(
            self, [](tk_world *, intptr_t) { note("c"); }, 0);
        self.defer([held = probe("3")](tk::world_ref) {});
        (void)self.wait(1h);
    });
    steps(world, 1);
    world.kill(task);
    CHECK_STORY("~3 c 100 ~1");
}

struct patrol {
    void operator()(tk::self) const {
    }
};

TEST(a_task_is_named_after_its_type) {
    auto name_has = [&](tk::task task, const char *text) {
        return std::strstr(tk_task_name(world, task), text) != nullptr;
    };
    CHECK(name_has(world.spawn(patrol{}), "patrol"));
    CHECK(name_has(world.spawn(tk::rewindable(patrol{})), "patrol"));
    tk::task lambda = world.spawn([](tk::self) {});
    CHECK(name_has(lambda, "lambda") || name_has(lambda, "handlers.hpp:"));
    CHECK(name_has(world.spawn("guard", patrol{}), "guard"));
}

constexpr bool is(tk::duration time, uint32_t num, uint32_t den) {
    return time.num == num && time.den == den;
}

static_assert(is(500ms, 150, 1) && is(1ms, 3, 10) && is(1ns, 3, 10000000) && is(0s, 0, 1));
static_assert(is(tk::jiffies(7), 7, 1) && is(1988h, 2147040000, 1));
static_assert(is(std::chrono::nanoseconds(1000h), 1080000000, 1));
static_assert(is(std::chrono::duration<int, std::ratio<1001, 60000>>(1), 1001, 200));
static_assert(is(-1ns, TK_PRIVATE_NEGATIVE, 0) && is(2000000001ns, TK_PRIVATE_TOO_FINE, 0));
static_assert(is(std::chrono::hours::max(), TK_PRIVATE_TOO_LONG, 0));

TEST(durations_add_up_exactly) {
    CHECK(!tk_duration_valid(tk::duration(1989h)));
    world.spawn([](tk::self self) {
        for (int i = 0; i < 4000 && self.wait(250us); i++) {
        }
        note(std::to_string(tk_now(self.world())));
    });
    steps(world, 61);
    CHECK_STORY("300");
}

#endif
