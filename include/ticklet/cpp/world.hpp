/* The world and the running task, with lambdas for tasks, timers and defers.
 *
 * Where a call takes `Fn &&...`, give one callable, or a member function and its object. */
#ifndef TICKLET_CPP_WORLD_HPP
#define TICKLET_CPP_WORLD_HPP

#include <cstddef>
#include <exception>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "../private/callable.hpp"
#include "duration.hpp"

/* Where a wait cannot throw, its result is all that tells a task of its end. */
#if TK_PRIVATE_THROWS_TO_UNWIND
#define TK_PRIVATE_WAIT
#else
#define TK_PRIVATE_WAIT [[nodiscard]]
#endif

#if TK_PRIVATE_GNU
#define TK_PRIVATE_ALWAYS_INLINE __attribute__((always_inline))
#else
#define TK_PRIVATE_ALWAYS_INLINE
#endif

namespace tk {

using task = tk_task;
using timer = tk_timer;

class self;

/* Declares that all a callable's captures and locals are plain data, or live in the world, so that
 * a restore may copy them as bytes. */
template <class... Fn> auto rewindable(Fn &&...fn) {
    using inner = std::decay_t<decltype(detail::callable(std::forward<Fn>(fn)...))>;
    return detail::rewindable_call<inner>{detail::callable(std::forward<Fn>(fn)...)};
}

/* A member function and its object as one callable, for race and all. */
template <class Member, class Object> auto method(Member function, Object &&object) {
    return detail::callable(function, std::forward<Object>(object));
}

/* A task's name, or a def with any options. The name is not copied. */
struct task_options : tk_task_def {
    task_options(const char *task_name = nullptr) noexcept : tk_task_def{} {
        name = task_name;
    }

    task_options(const tk_task_def &def) noexcept : tk_task_def(def) {
    }
};

namespace detail {
template <class First>
using if_callable = std::enable_if_t<!std::is_convertible_v<First, task_options>, int>;
}

/* A world that something else owns. */
class world_ref {
  public:
    world_ref(tk_world *borrowed) noexcept : world_(borrowed) {
    }

    operator tk_world *() const noexcept {
        return world_;
    }

    tk_status step() const {
        return tk_step(world_);
    }

    /* The callable takes a tk::self. If the spawn is refused, the result is none. */
    template <class... Fn> task spawn(task_options options, Fn &&...fn) const {
        auto &&body = detail::callable(std::forward<Fn>(fn)...);
        static_assert(!std::is_same_v<std::decay_t<decltype(body)>, tk_task_def>, "use tk_spawn");
        detail::closure owner;
        return detail::prepare_task<self>(world_, options, owner,
                                          std::forward<decltype(body)>(body))
                   ? tk_private_closure_spawn(world_, &options, owner.address())
                   : task{};
    }

    template <class First, class... Rest, detail::if_callable<First> = 0>
    task spawn(First &&first, Rest &&...rest) const {
        return spawn(task_options(), std::forward<First>(first), std::forward<Rest>(rest)...);
    }

    void kill(task victim) const {
        tk_kill(world_, victim);
    }

    void dismiss(task leaver) const {
        tk_dismiss(world_, leaver);
    }

    bool alive(task other) const noexcept {
        return tk_task_alive(world_, other);
    }

    /* The callable takes nothing, or a world_ref. It is destroyed when the timer ends. */
    template <class... Fn> timer start_timer(tk_timer_def def, Fn &&...fn) const {
        detail::closure owner;
        return owner.create_handler(world_, detail::callable(std::forward<Fn>(fn)...))
                   ? tk_private_closure_timer(world_, &def, owner.address())
                   : timer{};
    }

    template <class... Fn> timer after(duration delay, Fn &&...fn) const {
        tk_timer_def def{};
        def.delay = delay;
        return start_timer(def, std::forward<Fn>(fn)...);
    }

    template <class... Fn> timer every(duration period, Fn &&...fn) const {
        tk_timer_def def{};
        def.delay = def.period = period;
        return start_timer(def, std::forward<Fn>(fn)...);
    }

    bool cancel(timer pending) const {
        return tk_timer_cancel(world_, pending);
    }

  protected:
    tk_world *world_;
};

/* Owns a world. If on_error hears that it cannot be created, the constructor throws
 * std::runtime_error, or with no exceptions leaves it null. */
class world : public world_ref {
  public:
    world() : world(tk_world_def{}) {
    }

    explicit world(const tk_world_def &def) : world_ref(tk_world_create(&def)) {
        if (world_) {
            detail::install_runtime(world_);
            return;
        }
#if TK_PRIVATE_THROWS_TO_UNWIND
        throw std::runtime_error("ticklet: cannot create a world");
#endif
    }

    world(world &&other) noexcept : world_ref(std::exchange(other.world_, nullptr)) {
    }

    world &operator=(world &&other) noexcept {
        if (this != &other) {
            tk_world_destroy(world_);
            world_ = std::exchange(other.world_, nullptr);
        }
        return *this;
    }

    ~world() {
        tk_world_destroy(world_);
    }
};

/* True if the winner returned. */
struct race_result {
    bool done;
    std::size_t winner; /* its index, or the count of members if there was none */

    explicit operator bool() const noexcept {
        return done;
    }
};

/* The running task. Pass it by value. Its waits are those of wait.h, whose names have brackets here
 * so that TK_WAIT_LINES does not note this file's lines. */
class self {
  public:
    self(tk_self *running) noexcept : self_(running) {
    }

    operator tk_self *() const noexcept {
        return self_;
    }

    world_ref world() const noexcept {
        return tk_world_of(self_);
    }

    tk::task task() const noexcept {
        return tk_task_of(self_);
    }

    tk_outcome why() const noexcept {
        return tk_why(self_);
    }

    bool dismissed() const noexcept {
        return tk_dismissed(self_);
    }

    /* Gives the next wait a time-out: self.within(2s).join(other). */
    self within(duration timeout) const noexcept {
        return tk_within(self_, timeout);
    }

    TK_PRIVATE_WAIT TK_PRIVATE_ALWAYS_INLINE bool next() const {
#if defined(TK_PRIVATE_SWITCH) && !defined(TK_SHARED) && !defined(TK_NO_INLINE_SWITCH)
        return tk_private_next(self_);
#else
        return (tk_next)(self_);
#endif
    }

    TK_PRIVATE_WAIT bool wait(duration time) const {
        return (tk_wait)(self_, time);
    }

    TK_PRIVATE_WAIT bool join(tk::task other) const {
        return (tk_join)(self_, other);
    }

    /* The condition takes nothing. If it throws, the wait ends and then throws the same. */
    template <class Condition> TK_PRIVATE_WAIT bool wait_until(Condition &&condition) const {
        poll<Condition> state{condition, {}};
        bool done = (tk_wait_until)(self_, poll<Condition>::test, &state);
#if TK_PRIVATE_EXCEPTIONS
        if (state.thrown) {
            std::rethrow_exception(state.thrown);
        }
#endif
        return done;
    }

    template <class... Fn> TK_PRIVATE_WAIT bool call(Fn &&...fn) const {
        return run(TK_PRIVATE_CALL, nullptr, detail::callable(std::forward<Fn>(fn)...)).done;
    }

    /* Each member is a callable that takes its own tk::self, or a tk_task_def. */
    template <class... Members> TK_PRIVATE_WAIT bool all(Members &&...members) const {
        return run(TK_PRIVATE_ALL, nullptr, std::forward<Members>(members)...).done;
    }

    template <class... Members> TK_PRIVATE_WAIT race_result race(Members &&...members) const {
        return run(TK_PRIVATE_RACE, nullptr, std::forward<Members>(members)...);
    }

    template <class... Members>
    TK_PRIVATE_WAIT race_result race_dismissing(Members &&...members) const {
        return run(TK_PRIVATE_RACE_DISMISSING, nullptr, std::forward<Members>(members)...);
    }

    template <class... Fn> tk::task spawn_child(task_options options, Fn &&...fn) const {
        options.parent = task();
        return world().spawn(options, std::forward<Fn>(fn)...);
    }

    template <class First, class... Rest, detail::if_callable<First> = 0>
    tk::task spawn_child(First &&first, Rest &&...rest) const {
        return spawn_child(task_options(), std::forward<First>(first), std::forward<Rest>(rest)...);
    }

    /* As tk_defer. The callable takes nothing, or a world_ref. */
    template <class... Fn> tk_status defer(Fn &&...fn) const {
        detail::closure owner;
        return owner.create_handler(world(), detail::callable(std::forward<Fn>(fn)...))
                   ? tk_private_closure_defer(self_, owner.address())
                   : TK_ERR_CAPACITY;
    }

    /* As tk_abort. It returns wherever a wait could not throw, so write `return self.abort(1)`. */
    void abort(int code) const {
        tk_private_abort(self_, code);
    }

  private:
    friend class bindings;

    template <class Condition> struct poll {
        Condition &condition;
        std::exception_ptr thrown;

        static bool test(tk_world *, void *data) {
            poll &state = *static_cast<poll *>(data);
#if TK_PRIVATE_EXCEPTIONS
            try {
                return static_cast<bool>(state.condition());
            } catch (const unwinding &) {
                throw;
            } catch (...) {
                state.thrown = std::current_exception();
                return true;
            }
#else
            return static_cast<bool>(state.condition());
#endif
        }
    };

    template <class... Members>
    race_result run(tk_private_group_kind kind, const char *name, Members &&...members) const {
        constexpr std::size_t count = sizeof...(Members);
        static_assert(count > 0, "race and all need at least one member");
        tk_task_def defs[count] = {};
        detail::closure owners[count];
        void **closures[count] = {};
        std::size_t i = 0;
        auto prepare = [&](auto &&fn) {
            closures[i] = owners[i].address();
            defs[i].name = name;
            bool fits = detail::prepare_task<self>(world(), defs[i], owners[i],
                                                   std::forward<decltype(fn)>(fn));
            i++;
            return fits;
        };
        bool prepared = (prepare(std::forward<Members>(members)) && ...);
        race_result result{};
        result.done = tk_private_closure_group(self_, kind, prepared ? defs : nullptr, closures,
                                               count, &result.winner);
        return result;
    }

    tk_self *self_;
};

/* While one exists, the task's end makes its waits return false instead of throwing. A destructor
 * or a noexcept function needs one before it waits. */
class no_unwind {
  public:
    explicit no_unwind(self running) noexcept : self_(running) {
        tk_private_add_shields(self_, 1);
    }

    no_unwind(const no_unwind &) = delete;
    no_unwind &operator=(const no_unwind &) = delete;

    ~no_unwind() {
        tk_private_add_shields(self_, -1);
    }

  private:
    tk_self *self_;
};

} // namespace tk

#endif
