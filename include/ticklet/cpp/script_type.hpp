/* How C++ types cross into and out of a script. */
#ifndef TICKLET_CPP_SCRIPT_TYPE_HPP
#define TICKLET_CPP_SCRIPT_TYPE_HPP

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "allocator.hpp"
#include "duration.hpp"

namespace tk {

/* A script's `fixed`, bit for bit. tk_fixed itself is an integer, and so binds as `long`. */
struct fixed {
    tk_fixed bits;
};

/* Specialize it for a type of the game's own, with the same three members as those below. */
template <class T, class = void> struct script_type {
    static_assert(sizeof(T) == 0, "a script has no such type; specialize tk::script_type");
};

#define TK_PRIVATE_SCRIPT_TYPE(type, word)                                                         \
    template <> struct script_type<type> {                                                         \
        static constexpr const char *name = #word;                                                 \
        static type get(tk_host_call *call, std::size_t index) {                                   \
            return tk_arg_##word(call, index);                                                     \
        }                                                                                          \
        static void set(tk_host_call *call, type value) {                                          \
            tk_return_##word(call, value);                                                         \
        }                                                                                          \
    }

TK_PRIVATE_SCRIPT_TYPE(bool, bool);
TK_PRIVATE_SCRIPT_TYPE(duration, duration);
TK_PRIVATE_SCRIPT_TYPE(tk_duration, duration);
TK_PRIVATE_SCRIPT_TYPE(tk_task, task);
TK_PRIVATE_SCRIPT_TYPE(tk_signal, signal);
TK_PRIVATE_SCRIPT_TYPE(tk_timer, timer);
TK_PRIVATE_SCRIPT_TYPE(tk_group, group);
TK_PRIVATE_SCRIPT_TYPE(tk_entity, entity);
TK_PRIVATE_SCRIPT_TYPE(tk_actor, actor);

template <> struct script_type<fixed> {
    static constexpr const char *name = "fixed";

    static fixed get(tk_host_call *call, std::size_t index) {
        return {tk_arg_fixed(call, index)};
    }

    static void set(tk_host_call *call, fixed value) {
        tk_return_fixed(call, value.bits);
    }
};

namespace detail {
template <class T, bool = std::is_enum_v<T>> struct integer_of { using type = T; };

template <class T> struct integer_of<T, true> { using type = std::underlying_type_t<T>; };

template <class To, class From> constexpr bool holds(From value) noexcept {
    To converted = static_cast<To>(value);
    return static_cast<From>(converted) == value && (converted > 0) == (value > 0);
}
} // namespace detail

/* A number that does not fit is a run-time error in the script. */
template <class T>
struct script_type<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>> {
    static constexpr const char *name = "long";

    static T get(tk_host_call *call, std::size_t index) {
        std::int32_t value = tk_arg_long(call, index);
        if (!detail::holds<typename detail::integer_of<T>::type>(value)) {
            tk_host_fail(call, "an argument is out of range");
        }
        return static_cast<T>(value);
    }

    static void set(tk_host_call *call, T value) {
        if (!detail::holds<std::int32_t>(
                static_cast<typename detail::integer_of<T>::type>(value))) {
            tk_host_fail(call, "the result does not fit a long");
        }
        tk_return_long(call, static_cast<std::int32_t>(value));
    }
};

template <class T> struct script_type<T, std::enable_if_t<std::is_floating_point_v<T>>> {
    static constexpr const char *name = "fixed";

    static T get(tk_host_call *call, std::size_t index) {
        return static_cast<T>(tk_arg_fixed(call, index)) / 65536;
    }

    static void set(tk_host_call *call, T value) {
        double bits = std::round(static_cast<double>(value) * 65536);
        if (bits >= INT32_MIN && bits <= INT32_MAX) {
            tk_return_fixed(call, static_cast<tk_fixed>(bits));
        } else {
            tk_host_fail(call, "the result does not fit a fixed");
        }
    }
};

template <> struct script_type<const char *> {
    static constexpr const char *name = "string";

    static const char *get(tk_host_call *call, std::size_t index) {
        return tk_arg_string(call, index, nullptr);
    }

    static void set(tk_host_call *call, const char *text) {
        tk_return_string(call, text);
    }
};

template <> struct script_type<std::string_view> {
    static constexpr const char *name = "string";

    static std::string_view get(tk_host_call *call, std::size_t index) {
        std::size_t length = 0;
        const char *bytes = tk_arg_string(call, index, &length);
        return {bytes, length};
    }

    static void set(tk_host_call *call, std::string_view text) {
        tk_return_text(call, text.empty() ? "" : text.data(), text.size());
    }
};

template <> struct script_type<std::string> : script_type<std::string_view> {
    static std::string get(tk_host_call *call, std::size_t index) {
        return std::string(script_type<std::string_view>::get(call, index));
    }
};

template <> struct script_type<string> : script_type<std::string_view> {
    static string get(tk_host_call *call, std::size_t index) {
        return string(script_type<std::string_view>::get(call, index), tk_host_world(call));
    }
};

} // namespace tk

#endif
