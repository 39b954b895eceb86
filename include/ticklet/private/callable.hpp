/* Private: puts a C++ callable into a world, as a closure that the library can run and destroy. */
#ifndef TICKLET_PRIVATE_CALLABLE_HPP
#define TICKLET_PRIVATE_CALLABLE_HPP

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include "exceptions.hpp"

namespace tk::detail {

/* The type's name as the compiler spells it. For a lambda, that says where it is. */
template <class Named> constexpr auto spelling_of() {
#if defined(_MSC_VER) && !defined(__clang__)
    std::string_view text = __FUNCSIG__;
    text.remove_prefix(text.find("spelling_of<") + 12);
    return text.substr(0, text.rfind('>'));
#else
    std::string_view text = __PRETTY_FUNCTION__;
    text.remove_prefix(text.find("Named = ") + 8);
    text.remove_suffix(1);
    std::size_t folder = text.find_last_of("/\\"); /* as in "(lambda at src/door.cpp:12:5)" */
    if (folder != text.npos && text.front() == '(') {
        text = text.substr(folder + 1, text.size() - folder - 2);
    }
    return text;
#endif
}

template <class Named> constexpr auto terminated_spelling_of() {
    constexpr std::string_view text = spelling_of<Named>();
    constexpr std::size_t most = 96; /* so that a message has room for the rest */
    std::array<char, (text.size() < most ? text.size() : most) + 1> name{};
    for (std::size_t i = 0; i + 1 < name.size(); i++) {
        name[i] = text[i];
    }
    return name;
}

template <class Named> inline constexpr auto name_of = terminated_spelling_of<Named>();

/* A member function with its object: a pointer of any kind, or a copy. */
template <class Member, class Object> struct member_call {
    Member member;
    Object object;

    template <class... Args>
    auto operator()(Args &&...args) -> std::invoke_result_t<Member &, Object &, Args...> {
        return std::invoke(member, object, std::forward<Args>(args)...);
    }
};

template <class Fn> struct rewindable_call {
    Fn fn;

    template <class... Args>
    auto operator()(Args &&...args) -> std::invoke_result_t<Fn &, Args...> {
        return fn(std::forward<Args>(args)...);
    }
};

template <class Fn> struct traits {
    using named = Fn;
    static constexpr bool rewindable = false;
};

template <class Member, class Object>
struct traits<member_call<Member, Object>> : traits<Member> {};

template <class Fn> struct traits<rewindable_call<Fn>> : traits<Fn> {
    static constexpr bool rewindable = true;
};

template <class Fn> Fn &&callable(Fn &&fn) noexcept {
    return std::forward<Fn>(fn);
}

template <class Member, class Object> auto callable(Member member, Object &&object) {
    static_assert(std::is_member_function_pointer_v<Member>,
                  "give one callable, or a member function and its object");
    return member_call<Member, std::decay_t<Object>>{member, std::forward<Object>(object)};
}

/* A small, plain task lies with its args, which saves it a cache miss in each frame. */
template <class Fn>
inline constexpr bool fits_args = std::is_trivially_copyable_v<Fn> && !std::is_pointer_v<Fn> &&
                                  sizeof(Fn) <= 64 && alignof(Fn) <= alignof(std::max_align_t);

template <class Fn> void destroy(void *fn) noexcept {
    static_cast<Fn *>(fn)->~Fn();
}

template <class Fn> void run_handler([[maybe_unused]] tk_world *world, intptr_t data) {
    Fn &fn = *reinterpret_cast<Fn *>(data);
    if constexpr (std::is_invocable_v<Fn &>) {
        fn();
    } else {
        static_assert(std::is_invocable_v<Fn &, tk_world *>,
                      "a timer or a defer takes no arguments, or a tk::world_ref");
        fn(world);
    }
}

template <class Fn>
inline constexpr tk_private_closure_type task_type = {
    nullptr, fits_args<Fn> ? nullptr : &destroy<Fn>, unwinder,
    name_of<typename traits<Fn>::named>.data(), traits<Fn>::rewindable};

/* A handler has no locals between steps, so one with plain captures can always rewind. */
template <class Fn>
inline constexpr tk_private_closure_type handler_type = {
    &run_handler<Fn>, &destroy<Fn>, nullptr, name_of<typename traits<Fn>::named>.data(),
    traits<Fn>::rewindable || std::is_trivially_copyable_v<Fn>};

/* Owns a closure until the library adopts it. */
class closure {
  public:
    closure() = default;
    closure(const closure &) = delete;
    closure &operator=(const closure &) = delete;

    ~closure() {
        if (callable_) {
            if (destroy_) {
                destroy_(callable_);
            }
            tk_private_closure_free(world_, callable_);
        }
    }

    /* Each returns false if the heap is full. */
    bool reserve(tk_world *world, const tk_private_closure_type &type, std::size_t size) {
        install_runtime(world);
        world_ = world;
        callable_ = tk_private_closure_create(world, &type, size);
        return callable_ != nullptr;
    }

    template <class Fn, class From>
    bool create(tk_world *world, const tk_private_closure_type &type, From &&from) {
        static_assert(alignof(Fn) <= alignof(std::max_align_t),
                      "a capture needs more alignment than the world's heap gives");
        if (!reserve(world, type, sizeof(Fn))) {
            return false;
        }
        ::new (callable_) Fn(std::forward<From>(from));
        destroy_ = type.destroy;
        return true;
    }

    template <class From> bool create_handler(tk_world *world, From &&from) {
        using Fn = std::decay_t<From>;
        return create<Fn>(world, handler_type<Fn>, std::forward<From>(from));
    }

    void **address() noexcept {
        return &callable_;
    }

  private:
    tk_world *world_ = nullptr;
    void *callable_ = nullptr;
    void (*destroy_)(void *) = nullptr;
};

template <class Self, class Fn> void run_task(tk_self *task, void *fn) {
    (*static_cast<Fn *>(fn))(Self(task));
}

/* Makes `def` run the callable, which must last until the spawn. False if the heap is full. */
template <class Self, class From>
bool prepare_task(tk_world *world, tk_task_def &def, closure &owner, From &&from) {
    using Fn = std::decay_t<From>;
    if constexpr (std::is_same_v<Fn, tk_task_def>) {
        def = from;
        return true;
    } else if constexpr (std::is_function_v<std::remove_reference_t<From>>) {
        return prepare_task<Self>(world, def, owner, &from);
    } else {
        static_assert(std::is_invocable_v<Fn &, Self>, "a task takes one argument, a tk::self");
        def.fn = run_task<Self, Fn>;
        def.private_stackless = nullptr;
        def.args = nullptr;
        def.args_size = 0;
        if constexpr (fits_args<Fn>) {
            def.args = std::addressof(from);
            def.args_size = sizeof(Fn);
            return owner.reserve(world, task_type<Fn>, 0);
        } else {
            return owner.create<Fn>(world, task_type<Fn>, std::forward<From>(from));
        }
    }
}

} // namespace tk::detail

#endif
