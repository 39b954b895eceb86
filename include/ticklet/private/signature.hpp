/* Private: reads a callable's parameters and result, to declare it to a script and to call it. */
#ifndef TICKLET_PRIVATE_SIGNATURE_HPP
#define TICKLET_PRIVATE_SIGNATURE_HPP

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../cpp/script_type.hpp"
#include "callable.hpp"

namespace tk::detail {

/* The std::function that would hold the callable. Only its type is used. */
template <class Fn> struct prototype { using type = decltype(std::function{std::declval<Fn>()}); };

template <class Result, class Class, class... Args>
std::function<Result(Args...)> prototype_of_member(Result (Class::*)(Args...));
template <class Result, class Class, class... Args>
std::function<Result(Args...)> prototype_of_member(Result (Class::*)(Args...) const);

template <class Member, class Object> struct prototype<member_call<Member, Object>> {
    using type = decltype(prototype_of_member(std::declval<Member>()));
};

template <class Fn> struct prototype<rewindable_call<Fn>> : prototype<Fn> {};

/* Splits "sound, volume = 100" at the commas that are outside strings and brackets. */
inline std::vector<std::string_view> split_parameters(std::string_view list) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < list.size(); i++) {
        char c = list[i];
        if (quoted) {
            i += c == '\\';
            quoted = c != '"';
        } else if (c == ',' && depth == 0) {
            parts.push_back(list.substr(start, i - start));
            start = i + 1;
        } else {
            quoted = c == '"';
            depth += (c == '(') - (c == ')');
        }
    }
    if (list.find_first_not_of(' ') != list.npos) {
        parts.push_back(list.substr(start));
    }
    return parts;
}

/* A name too many is left with no type, so that compiling or loading reports the declaration. */
inline std::string declare(std::string_view name, std::vector<const char *> types,
                           const char *result) {
    std::size_t open = std::min<std::size_t>(name.find('('), name.size());
    std::string_view list = name.substr(std::min<std::size_t>(open + 1, name.size()));
    std::vector<std::string_view> parts = split_parameters(list.substr(0, list.rfind(')')));
    std::string text(name.substr(0, open));
    if (text.find('.') != text.npos && !types.empty()) {
        types.erase(types.begin()); /* a method's object */
    }
    text += '(';
    for (std::size_t i = 0; i < types.size() || i < parts.size(); i++) {
        std::string part = i < parts.size() ? std::string(parts[i]) : "arg" + std::to_string(i + 1);
        part.erase(0, part.find_first_not_of(' '));
        if (i < types.size()) {
            part.insert(std::min<std::size_t>(part.find_first_of(" ="), part.size()),
                        std::string(" as ") + types[i]);
        }
        text += (i ? ", " : "") + part;
    }
    return result ? text + ") as " + result : text + ')';
}

template <bool HasContext, class Result, class... Args> struct script_call {
    static constexpr bool has_context = HasContext;

    static std::string declare(std::string_view name) {
        const char *result = nullptr;
        if constexpr (!std::is_void_v<Result>) {
            result = script_type<std::decay_t<Result>>::name;
        }
        return detail::declare(name, {script_type<std::decay_t<Args>>::name...}, result);
    }

    template <class Fn, class Context>
    static void invoke(Fn &fn, tk_host_call *call, Context context) {
        invoke(fn, call, context, std::index_sequence_for<Args...>{});
    }

    template <class Fn, class Context, std::size_t... Index>
    static void invoke(Fn &fn, tk_host_call *call, Context context, std::index_sequence<Index...>) {
        [[maybe_unused]] std::tuple<std::decay_t<Args>...> args{
            script_type<std::decay_t<Args>>::get(call, Index)...};
        if (tk_private_host_failed(call)) {
            return;
        }
        auto run = [&]() -> Result {
            if constexpr (HasContext) {
                return fn(context, std::forward<Args>(std::get<Index>(args))...);
            } else {
                (void)context;
                return fn(std::forward<Args>(std::get<Index>(args))...);
            }
        };
        if constexpr (std::is_void_v<Result>) {
            run();
        } else {
            script_type<std::decay_t<Result>>::set(call, run());
        }
    }
};

/* A first parameter of the context's type, or of the C pointer that it wraps, is not the script's.
 */
template <class Context, class Prototype> struct split_context;

template <class Context, class Result>
struct split_context<Context, std::function<Result()>> : script_call<false, Result> {};

template <class Context, class Result, class First, class... Rest>
struct split_context<Context, std::function<Result(First, Rest...)>>
    : std::conditional_t<std::is_convertible_v<std::decay_t<First>, Context>,
                         script_call<true, Result, Rest...>,
                         script_call<false, Result, First, Rest...>> {};

template <class Fn, class Context>
using signature = split_context<Context, typename prototype<Fn>::type>;

} // namespace tk::detail

#endif
