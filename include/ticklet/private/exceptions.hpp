/* Private: the C++ runtime's side of tk_private_runtime. It throws, catches and names exceptions.
 */
#ifndef TICKLET_PRIVATE_EXCEPTIONS_HPP
#define TICKLET_PRIVATE_EXCEPTIONS_HPP

#include <cstdlib>
#include <exception>
#include <typeinfo>

#include "../cpp/unwinding.hpp"
#include "../ticklet.h"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define TK_PRIVATE_EXCEPTIONS 1
#else
#define TK_PRIVATE_EXCEPTIONS 0
#endif

/* Emscripten compiles a throw by default, but then cannot catch it. */
#if TK_PRIVATE_EXCEPTIONS && !defined(__EMSCRIPTEN__)
#define TK_PRIVATE_THROWS_TO_UNWIND 1
#else
#define TK_PRIVATE_THROWS_TO_UNWIND 0
#endif

#if TK_PRIVATE_EXCEPTIONS && !defined(_MSC_VER)
#include <cxxabi.h>
#endif

#if TK_PRIVATE_THROWS_TO_UNWIND && defined(_MSC_VER)
/* NOLINTBEGIN(bugprone-reserved-identifier): vcruntime exports these */
extern "C" void **__cdecl __current_exception();
extern "C" void **__cdecl __current_exception_context();
extern "C" int *__cdecl __processing_throw();
#elif TK_PRIVATE_THROWS_TO_UNWIND && !defined(__GLIBCXX__) && !defined(__CXXABI_H_)
namespace __cxxabiv1 { /* libc++abi exports this, but its header leaves it out */
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals *__cxa_get_globals();
} // namespace __cxxabiv1
/* NOLINTEND(bugprone-reserved-identifier) */
#endif

namespace tk::detail {

#if TK_PRIVATE_THROWS_TO_UNWIND
inline void locate_exceptions(tk_private_thread_state *state) {
#ifdef _MSC_VER
    *state = {__current_exception(), __processing_throw(), __current_exception_context()};
#else
    struct globals { /* as the Itanium ABI lays them out */
        void *caught;
        int uncaught;
        void *propagating;
    };
    auto *thread = reinterpret_cast<globals *>(__cxxabiv1::__cxa_get_globals());
    *state = {&thread->caught, &thread->uncaught, nullptr};
#if defined(__arm__) && defined(__ARM_EABI__)
    state->context = &thread->propagating;
#endif
#endif
}

/* With an exception already in flight, the wait is in a destructor, and must return. */
inline void throw_to_unwind() {
    if (std::uncaught_exceptions() == 0) {
        throw unwinding{};
    }
}

inline constexpr auto locator = locate_exceptions;
inline constexpr auto unwinder = throw_to_unwind;
#else
inline constexpr std::nullptr_t locator = nullptr;
inline constexpr std::nullptr_t unwinder = nullptr;
#endif

#if TK_PRIVATE_EXCEPTIONS
/* In a catch block: calls tell(type, what). `error` and `what` are null for any other type. */
template <class Tell> void describe_exception(const std::exception *error, Tell tell) {
    const char *what = error ? error->what() : nullptr;
#if defined(_MSC_VER) && defined(_CPPRTTI)
    tell(error ? typeid(*error).name() : "an exception", what);
#elif defined(_MSC_VER)
    tell("an exception", what);
#else
    const std::type_info *type = abi::__cxa_current_exception_type();
    const char *name = type ? type->name() : "an exception";
    int status = 0;
    char *readable = abi::__cxa_demangle(name, nullptr, nullptr, &status);
    tell(readable ? readable : name, what);
    std::free(readable);
#endif
}

inline bool guard(tk_world *world, tk_handler *handler, intptr_t data) {
    auto note = [world](const char *type, const char *what) {
        tk_private_note_exception(world, type, what);
    };
    try {
        handler(world, data);
        return true;
    } catch (const unwinding &) {
        return true;
    } catch (const std::exception &error) {
        describe_exception(&error, note);
    } catch (...) {
        describe_exception(nullptr, note);
    }
    return false;
}

inline constexpr tk_private_runtime runtime = {guard, locator};
#endif

inline void install_runtime([[maybe_unused]] tk_world *world) noexcept {
#if TK_PRIVATE_EXCEPTIONS
    tk_private_set_runtime(world, &runtime);
#endif
}

} // namespace tk::detail

#endif
