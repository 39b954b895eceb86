/* Binds C++ functions to script, and writes their declarations from their types. */
#ifndef TICKLET_CPP_BINDINGS_HPP
#define TICKLET_CPP_BINDINGS_HPP

#include <cstddef>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../private/signature.hpp"
#include "script_type.hpp"
#include "world.hpp"

namespace tk {

/* A module that owns its callables. It must outlast the scripts that use it, and be complete before
 * the first is compiled or loaded.
 *
 * A name is "Play", or with its parameters' names and defaults, "Play(sound, volume = 100)". For a
 * method, such as "door.Knock", the callable's first parameter is the door. */
class bindings {
  public:
    /* The callable may take a tk::world_ref before its script arguments. */
    template <class... Fn> bindings &function(std::string_view name, Fn &&...fn) {
        using Stored = std::decay_t<decltype(detail::callable(std::forward<Fn>(fn)...))>;
        const char *declaration =
            keep<Stored, world_ref>(name, detail::callable(std::forward<Fn>(fn)...));
        return add(TK_BIND_FUNCTION(declaration, call_function<Stored>));
    }

    /* For a script to wait for. The callable takes a tk::self first, and runs as a C++ task. */
    template <class... Fn> bindings &task(std::string_view name, Fn &&...fn) {
        using Stored = std::decay_t<decltype(detail::callable(std::forward<Fn>(fn)...))>;
        static_assert(detail::signature<Stored, self>::has_context,
                      "a bound task takes a tk::self first");
        const char *declaration =
            keep<Stored, self>(name, detail::callable(std::forward<Fn>(fn)...));
        return add(TK_BIND_TASK(declaration, call_task<Stored>));
    }

    /* Any of binding.h's, such as TK_BIND_TYPE("door"). */
    bindings &add(const tk_binding &binding) {
        table_.push_back(binding);
        module_ = {table_.data(), table_.size()};
        return *this;
    }

    operator const tk_module *() const noexcept {
        return &module_;
    }

  private:
    /* A binding has no field for a pointer, so the callable's address lies just before the text of
     * its declaration. */
    struct entry {
        std::shared_ptr<void> callable;
        std::unique_ptr<char[]> address_and_text;
    };

    template <class Stored, class Context, class From>
    const char *keep(std::string_view name, From &&from) {
        std::string text = detail::signature<Stored, Context>::declare(name);
        entry kept{std::make_shared<Stored>(std::forward<From>(from)),
                   std::make_unique<char[]>(sizeof(void *) + text.size() + 1)};
        void *address = kept.callable.get();
        char *declaration = kept.address_and_text.get() + sizeof address;
        std::memcpy(kept.address_and_text.get(), &address, sizeof address);
        std::memcpy(declaration, text.c_str(), text.size() + 1);
        entries_.push_back(std::move(kept));
        return declaration;
    }

    /* An exception becomes a run-time error at the script's line. */
    template <class Stored, class Context> static void invoke(tk_host_call *call, Context context) {
        void *address = nullptr;
        std::memcpy(&address, tk_private_host_declaration(call) - sizeof address, sizeof address);
        Stored &fn = *static_cast<Stored *>(address);
#if TK_PRIVATE_EXCEPTIONS
        char message[TK_PRIVATE_EXCEPTION_TEXT_SIZE];
        auto note = [&message](const char *type, const char *what) {
            (void)std::snprintf(message, sizeof message, "it threw %s%s%s", type, what ? ": " : "",
                                what ? what : "");
        };
        try {
            return detail::signature<Stored, Context>::invoke(fn, call, context);
        } catch (const unwinding &) {
            throw;
        } catch (const std::exception &error) {
            detail::describe_exception(&error, note);
        } catch (...) {
            detail::describe_exception(nullptr, note);
        }
        tk_host_fail(call, message);
#else
        detail::signature<Stored, Context>::invoke(fn, call, context);
#endif
    }

    template <class Stored> static void call_function(tk_host_call *call) {
        invoke<Stored>(call, world_ref(tk_host_world(call)));
    }

    /* The library starts a C task, whose stack nothing would unwind. So that one calls a C++ task.
     */
    template <class Stored> static void call_task(tk_self *outer, tk_host_call *call) {
        auto body = [call](self inner) {
            invoke<Stored>(call, inner);
        };
        const char *name = tk_private_host_declaration(call);
        if constexpr (detail::traits<Stored>::rewindable) {
            (void)self(outer).run(TK_PRIVATE_CALL, name, rewindable(body));
        } else {
            (void)self(outer).run(TK_PRIVATE_CALL, name, body);
        }
        if (tk_why(outer) == TK_ABORTED) {
            tk_abort(outer, tk_abort_code(outer));
        } else if (tk_why(outer) == TK_KILLED) {
            tk_kill(tk_world_of(outer), tk_task_of(outer));
        } else if (tk_why(outer) == TK_REFUSED) {
            tk_abort(outer, TK_WAITERR_ERROR);
        }
    }

    std::vector<entry> entries_;
    std::vector<tk_binding> table_;
    tk_module module_{};
};

} // namespace tk

#endif
