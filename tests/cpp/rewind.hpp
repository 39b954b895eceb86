/* What may rewind, and the containers that live in a world. */
#ifndef TESTS_CPP_REWIND_HPP
#define TESTS_CPP_REWIND_HPP

#include <map>

#include "check.hpp"

static tk_status take(tk_world *world, std::vector<char> &bytes) {
    bytes.resize(tk_snapshot_size(world));
    return tk_snapshot(world, bytes.data(), bytes.size());
}

TEST(a_task_that_is_not_rewindable_forbids_going_back) {
    std::vector<char> before, during;
    CHECK(take(world, before) == TK_OK);
    tk::task task = world.spawn("hoarder", [](tk::self self) {
        std::vector<int> hoard(100);
        (void)self.wait(1h);
    });
    for (int i = 0; i < 2; i++) {
        CHECK(take(world, during) == TK_ERR_STATE);
        CHECK_REFUSAL("tk_snapshot: the C++ task hoarder is not rewindable");
        steps(world, 1);
    }
    CHECK(tk_restore(world, before.data(), before.size()) == TK_ERR_STATE);
    CHECK_REFUSAL("tk_restore: the C++ task hoarder");
    CHECK(tk_load(world, nullptr, "", 0) == TK_ERR_STATE);
    CHECK_REFUSAL("tk_load: the C++ task hoarder");
    world.kill(task);
    CHECK(tk_restore(world, before.data(), before.size()) == TK_OK);
}

TEST(a_handler_rewinds_if_its_captures_are_plain) {
    std::vector<char> bytes;
    tk::timer owning = world.after(1s, [held = probe("a")] {});
    CHECK(take(world, bytes) == TK_ERR_STATE);
    CHECK_REFUSAL("the C++ timer");
    world.cancel(owning);
    tk::task task = world.spawn(tk::rewindable([](tk::self self) {
        self.defer([held = probe("b")] {});
        (void)self.wait(1h);
    }));
    steps(world, 1);
    CHECK(take(world, bytes) == TK_ERR_STATE);
    CHECK_REFUSAL("the C++ defer");
    world.kill(task);

    world.every(tk::jiffies(5), [count = 0]() mutable { note(std::to_string(++count)); });
    steps(world, 1);
    CHECK(take(world, bytes) == TK_OK);
    steps(world, 2);
    CHECK(tk_restore(world, bytes.data(), bytes.size()) == TK_OK);
    steps(world, 1);
    CHECK_STORY("~a ~b 1 2 3 2");
}

TEST(a_save_is_refused) {
    world.spawn("saver", tk::rewindable([](tk::self) {}));
    size_t size = 0;
    CHECK(tk_save(world, nullptr, nullptr, 0, &size) != TK_OK);
    CHECK_REFUSAL("saver");
}

static void gather(tk::self self) {
    using pairs = tk::allocator<std::pair<const uint32_t, int>>;
    tk::vector<uint32_t> rolls(self);
    tk::string text("long enough to need the heap", self);
    std::map<uint32_t, int, std::less<>, pairs> counts(self);
    while (self.next()) {
        rolls.push_back(tk_frame(self.world()) * 7 % 5);
        text += static_cast<char>('a' + rolls.back());
        tk_hash_note(self.world(), static_cast<uint32_t>(++counts[rolls.back()]));
        tk_hash_note(self.world(), static_cast<uint32_t>(rolls.size() + text.size()));
    }
}

TEST(containers_pass_the_sync_test) {
    tk::task task = world.spawn(tk::rewindable([name = tk::string(40, 'x', world)](tk::self self) {
        auto limit =
            tk::rewindable([&](tk::self inner) { (void)inner.wait(tk::jiffies(name.size())); });
        while (self.race(tk::rewindable(gather), limit)) {
        }
    }));
    tk_sync_test_def def{};
    def.depth = 4;
    tk_sync_test *test = tk_sync_test_create(world, &def);
    steps(world, 40);
    CHECK(tk_restore_count(world) == 0 && !tk_sync_test_difference(test) && world.alive(task));
    tk_sync_test_destroy(test);
    world.kill(task);
    CHECK(tk_world_usage(world).heap_bytes == 0);
}

#endif
