/* Private: what the typed-task macros expand to. */
#ifndef TICKLET_PRIVATE_TYPED_H
#define TICKLET_PRIVATE_TYPED_H

#include "../wait.h"
#include "macros.h"

/* A suffix, so that in C++ the name may have a namespace. */
#define TK_PRIVATE_ARGS(task) task##_tk_args

/* The wrapper has the type that the scheduler calls, so no function pointer is ever cast. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `linkage` is a keyword */
#define TK_PRIVATE_DEFINE_TASK(linkage, task)                                                      \
    static void tk_body_of_##task(tk_self *self, TK_PRIVATE_ARGS(task) * args);                    \
    linkage void task(tk_self *self, void *args) {                                                 \
        tk_body_of_##task(self, TK_PRIVATE_CAST(TK_PRIVATE_ARGS(task) *, args));                   \
    }                                                                                              \
    static void tk_body_of_##task(TK_PRIVATE_UNUSED tk_self *self,                                 \
                                  TK_PRIVATE_UNUSED TK_PRIVATE_ARGS(task) * args)
/* NOLINTEND(bugprone-macro-parentheses) */

/* These give four arguments: the function, its name, its args and their size. */
#define TK_PRIVATE_PARTS(...)                                                                      \
    TK_PRIVATE_ONE_OR_MANY(TK_PRIVATE_PARTS_PLAIN, TK_PRIVATE_PARTS_ARGS, __VA_ARGS__)(__VA_ARGS__)
#define TK_PRIVATE_PARTS_PLAIN(task) task, #task, NULL, 0
#define TK_PRIVATE_PARTS_AT(task, pointer)                                                         \
    task, #task, TK_PRIVATE_CHECKED(task, pointer), sizeof(TK_PRIVATE_ARGS(task))

#ifdef __cplusplus
extern "C++" {
template <typename Args> const Args *tk_private_checked(const Args *args) {
    static_assert(__is_trivially_copyable(Args), "a task's arguments are copied as bytes; "
                                                 "capture these in a lambda with ticklet.hpp");
    return args;
}
/* The temporary lasts to the end of the statement, and so past the spawn. */
template <typename Args> const Args *tk_private_address(const Args &args) {
    return &args;
}
}
#define TK_PRIVATE_CHECKED(task, pointer) tk_private_checked<TK_PRIVATE_ARGS(task)>(pointer)
#define TK_PRIVATE_PARTS_ARGS(task, ...)                                                           \
    TK_PRIVATE_PARTS_AT(task, tk_private_address(TK_PRIVATE_ARGS(task){__VA_ARGS__}))
#else
#define TK_PRIVATE_CHECKED(task, pointer)                                                          \
    _Generic((pointer), TK_PRIVATE_ARGS(task) *                                                    \
             : (pointer), const TK_PRIVATE_ARGS(task) *                                            \
             : (pointer))
#define TK_PRIVATE_PARTS_ARGS(task, ...)                                                           \
    task, #task, &(TK_PRIVATE_ARGS(task)){__VA_ARGS__}, sizeof(TK_PRIVATE_ARGS(task))
#define TK_PRIVATE_WITH_PLAIN(task) .fn = (task), .name = #task
#define TK_PRIVATE_WITH_ARGS(task, ...)                                                            \
    .fn = (task), .name = #task, .args = &(TK_PRIVATE_ARGS(task)){__VA_ARGS__},                    \
    .args_size = sizeof(TK_PRIVATE_ARGS(task))
#endif

TK_INLINE tk_task_def tk_private_def(tk_task_fn *fn, const char *name, const void *args,
                                     size_t args_size) {
#ifdef __cplusplus
    tk_task_def def = {};
#else
    tk_task_def def = {0};
#endif
    def.fn = fn;
    def.name = name;
    def.args = args;
    def.args_size = args_size;
    return def;
}

/* Out of line, so that a call site does not grow by a whole def. */
TK_BEGIN_DECLS
TK_API tk_task tk_private_spawn(tk_world *world, tk_task_fn *fn, const char *name, const void *args,
                                size_t args_size);
TK_API tk_task tk_private_spawn_child(tk_self *self, tk_task_fn *fn, const char *name,
                                      const void *args, size_t args_size);
TK_API bool tk_private_call(tk_self *self, tk_task_fn *fn, const char *name, const void *args,
                            size_t args_size);
TK_END_DECLS

#endif
