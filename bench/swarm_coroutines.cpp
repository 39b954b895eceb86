/* The entity workload on C++20 stackless coroutines. A nested call that waits is a coroutine too,
 * entered and left by symmetric transfer. Frames come from a free list on huge pages. */
#include <coroutine>
#include <cstdlib>
#include <vector>

#include "swarm.h"

namespace {

constexpr size_t frame_room = 128;

struct frame_pool {
    char *next;
    void *freed;
};

frame_pool pool;
std::coroutine_handle<> *running_slot; /* where the running task's innermost coroutine is kept */

struct routine {
    struct promise_type;
    using handle = std::coroutine_handle<promise_type>;

    struct return_to_caller : std::suspend_always {
        static std::coroutine_handle<> await_suspend(handle ended) noexcept {
            return *running_slot = ended.promise().caller;
        }
    };

    struct promise_type {
        std::coroutine_handle<> caller;

        routine get_return_object() {
            return {handle::from_promise(*this)};
        }
        static std::suspend_always initial_suspend() {
            return {};
        }
        static return_to_caller final_suspend() noexcept {
            return {};
        }
        static void return_void() {
        }
        static void unhandled_exception() {
            std::abort();
        }

        static void *operator new(size_t size) {
            if (size > frame_room) {
                std::abort();
            }
            void *frame = pool.freed;
            if (frame) {
                pool.freed = *static_cast<void **>(frame);
                return frame;
            }
            pool.next += frame_room;
            return pool.next - frame_room;
        }

        static void operator delete(void *frame) {
            *static_cast<void **>(frame) = pool.freed;
            pool.freed = frame;
        }
    };

    handle coroutine;

    static bool await_ready() {
        return false;
    }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) const {
        coroutine.promise().caller = caller;
        return *running_slot = coroutine;
    }
    void await_resume() const {
        coroutine.destroy();
    }
};

/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the analyzer does not know coroutines */
template <int Kind> NOINLINE routine nested(body *b) {
    co_await std::suspend_always{};
    body_move(b, Kind);
}

template <int Kind> routine task(body *b) {
    for (;;) {
        if constexpr (Kind < 2) {
            co_await std::suspend_always{};
            body_move(b, Kind);
        } else {
            co_await nested<Kind>(b);
        }
    }
}
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */

struct coroutine_swarm {
    swarm all;
    char *frames;
    std::vector<std::coroutine_handle<>> slots;
};

size_t frame_memory(uint32_t count) {
    return size_t{2} * count * frame_room;
}

void resume_all(coroutine_swarm *side) {
    for (auto &slot : side->slots) {
        running_slot = &slot;
        slot.resume();
    }
}

void *open_coroutines(const bench_params *params) {
    constexpr routine (*by_kind[])(body *) = {task<0>, task<1>, task<2>, task<3>};
    auto *side = new coroutine_swarm{
        swarm_create(params), static_cast<char *>(bench_map(frame_memory(params->size))), {}};
    pool = {side->frames, nullptr};
    for (uint32_t i = 0; i < params->size; i++) {
        side->slots.push_back(by_kind[side->all.kinds[i]](&side->all.bodies[i]).coroutine);
    }
    resume_all(side); /* runs each task to its first wait */
    return side;
}

void run_coroutines(void *state) {
    auto *side = static_cast<coroutine_swarm *>(state);
    for (uint32_t frame = 0; frame < side->all.frames; frame++) {
        resume_all(side);
    }
}

uint64_t close_coroutines(void *state) {
    auto *side = static_cast<coroutine_swarm *>(state);
    bench_unmap(side->frames, frame_memory(side->all.count));
    uint64_t answer = swarm_destroy(&side->all);
    delete side;
    return answer;
}

} // namespace

const bench_side swarm_coroutines = {"C++20 coroutines", open_coroutines, nullptr, run_coroutines,
                                     close_coroutines};
