/* Tasks with typed arguments, checked when the game compiles. */
#ifndef TICKLET_TYPED_H
#define TICKLET_TYPED_H

#include "private/typed.h"
#include "wait.h"

/* Begins a task that is private to its file. In the body, `self` is the task and `args` points to
 * its own copy of the arguments:
 *
 *     typedef struct { int x, speed; } drone_args;
 *     TK_TASK(drone, drone_args) { ... args->x ... }
 */
#define TK_TASK(name, args_type)                                                                   \
    typedef args_type TK_PRIVATE_ARGS(name);                                                       \
    TK_PRIVATE_DEFINE_TASK(static, name)

/* TK_TASK for a task that several files use. TK_DECLARE_TASK goes in a header, and TK_DEFINE_TASK
 * begins the body. */
#define TK_DECLARE_TASK(name, args_type)                                                           \
    typedef args_type TK_PRIVATE_ARGS(name);                                                       \
    tk_task_fn name
#define TK_DEFINE_TASK(name) TK_PRIVATE_DEFINE_TASK(extern, name)

/* Each takes a task's name, then the initializers of its arguments:
 *
 *     TK_SPAWN(world, drone, .x = 40, .speed = 2);
 *
 * With no initializers it takes a plain tk_task_fn, whose args are null. To zero the arguments of a
 * typed task, give 0. */
#define TK_SPAWN(world, ...) tk_private_spawn(world, TK_PRIVATE_PARTS(__VA_ARGS__))
#define TK_SPAWN_CHILD(self, ...) tk_private_spawn_child(self, TK_PRIVATE_PARTS(__VA_ARGS__))
#define TK_CALL(self, ...) tk_private_call(self, TK_PRIVATE_PARTS(__VA_ARGS__))

/* A tk_task_def for a typed task, from a pointer to its arguments. */
#define TK_TASK_DEF(name, args_pointer) tk_private_def(TK_PRIVATE_PARTS_AT(name, args_pointer))

#ifndef __cplusplus
/* The first fields of a tk_task_def, for one with more options or for tk_all and tk_race:
 *
 *     tk_spawn(world, &(tk_task_def){TK_WITH(drone, .x = 40), .priority = 1});
 */
#define TK_WITH(...)                                                                               \
    TK_PRIVATE_ONE_OR_MANY(TK_PRIVATE_WITH_PLAIN, TK_PRIVATE_WITH_ARGS, __VA_ARGS__)(__VA_ARGS__)
#endif

#endif
