/* The C++ tests' harness. It needs no cmocka and no exceptions, so that every port can run it. */
#ifndef TESTS_CPP_CHECK_HPP
#define TESTS_CPP_CHECK_HPP

#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <ticklet/ticklet.hpp>

using namespace std::chrono_literals;

inline int failed_checks;
inline int constructed, destroyed;
inline std::string story;                 /* what has happened, in words */
inline std::vector<std::string> refusals; /* not yet expected */

inline void fail(const char *file, int line, const std::string &why) {
    std::printf("FAILED at %s:%d: %s\n", file, line, why.c_str());
    failed_checks++;
}

inline void note(const std::string &word) {
    story += (story.empty() ? "" : " ") + word;
}

inline void check_story(const char *expected, const char *file, int line) {
    if (story != expected) {
        fail(file, line, "expected \"" + std::string(expected) + "\", got \"" + story + '"');
    }
    story.clear();
}

inline void check_refusal(const char *text, const char *file, int line) {
    if (refusals.empty()) {
        return fail(file, line, std::string("nothing was refused with ") + text);
    }
    if (refusals.front().find(text) == std::string::npos) {
        fail(file, line, std::string("expected ") + text + ", got " + refusals.front());
    }
    refusals.erase(refusals.begin());
}

#define CHECK(...) ((__VA_ARGS__) ? void() : fail(__FILE__, __LINE__, #__VA_ARGS__))
#define CHECK_STORY(expected) check_story(expected, __FILE__, __LINE__)
#define CHECK_REFUSAL(text) check_refusal(text, __FILE__, __LINE__)

/* Move-only. It counts every object, notes "~name" for the one that has the name, and holds memory
 * for ASan to watch. */
class probe {
  public:
    explicit probe(const char *name) : name_(std::make_unique<std::string>(name)) {
        constructed++;
    }

    probe(probe &&other) noexcept : name_(std::move(other.name_)) {
        constructed++;
    }

    ~probe() {
        destroyed++;
        if (name_) {
            note('~' + *name_);
        }
    }

  private:
    std::unique_ptr<std::string> name_;
};

inline void (*after_refusal)(tk_world *world);

inline tk_world_def test_def() {
    tk_world_def def{};
    def.max_tasks = 16;
    def.on_error = [](tk_world *world, tk_status status, const char *message) {
        refusals.push_back(std::string(tk_status_name(status)) + ' ' + message);
        if (after_refusal) {
            std::exchange(after_refusal, nullptr)(world);
        }
    };
    return def;
}

inline void steps(tk::world_ref world, int count) {
    for (int i = 0; i < count; i++) {
        CHECK(world.step() == TK_OK);
    }
}

struct test_case {
    const char *name;
    void (*run)(tk::world &world);
    const test_case *previous;
    static inline const test_case *last;

    test_case(const char *title, void (*body)(tk::world &)) noexcept
        : name(title), run(body), previous(std::exchange(last, this)) {
    }
};

/* After each test and its world, every probe must have been destroyed once. */
#define TEST(name)                                                                                 \
    static void name(tk::world &world);                                                            \
    static const test_case name##_case(#name, name);                                               \
    static void name([[maybe_unused]] tk::world &world)

inline int run_tests() {
    for (const test_case *test = test_case::last; test; test = test->previous) {
        std::printf("%s\n", test->name);
        (void)std::fflush(stdout);
        for (bool packed : {false, true}) {
            tk_world_def def = test_def();
            def.packed_stacks = packed;
            def.stack_size = 64 << 10;
            {
                tk::world world(def);
                test->run(world);
            }
            CHECK(constructed == destroyed);
            for (const std::string &refusal : std::exchange(refusals, {})) {
                fail(test->name, 0, refusal);
            }
            constructed = destroyed = 0;
            story.clear();
        }
    }
    std::printf("finished with %d failed checks\n", failed_checks);
    return failed_checks != 0;
}

#endif
