/* Bindings: what a game offers its scripts. Each is declared in one line of script syntax. */
#ifndef TICKLET_BINDING_H
#define TICKLET_BINDING_H

#include "actor.h"
#include "entity.h"

/* A call from a script. It lasts until the function that received it returns. */
typedef struct tk_host_call tk_host_call;

/* A value of a bound type. The game decides what the numbers mean, but generation zero is none. */
typedef struct tk_handle {
    uint32_t slot, generation;
} tk_handle;

typedef void tk_host_fn(tk_host_call *call);

/* Runs as a C task, a child of the script that waits for it. */
typedef void tk_host_task_fn(tk_self *self, tk_host_call *call);

#define TK_MAX_ARGUMENTS 32
#define TK_WAIT_WORDS 4

/* A wait with no stack. Its whole state is TK_WAIT_WORDS words, zero at first, which are hashed and
 * saved with the script. Treat them as input: a damaged file can put any values there. */
typedef struct tk_host_wait {
    /* Runs at the call, even under `start`, `race` or `all`. Only this hook can read the
     * arguments. */
    void (*begin)(tk_host_call *call, uint32_t *state);

    /* Runs in the task that waits: once at first, and again after each tk_host_next, sleep, await
     * or join that succeeds. When the hook returns without calling any of them, the wait is
     * over. */
    void (*resume)(tk_host_call *call, uint32_t *state);

    /* Runs if the wait ends in any other way: its task is dismissed or killed, or what it waited
     * for failed. The call has no task and no arguments. Any of the three hooks may be null. */
    void (*cancel)(tk_host_call *call, uint32_t *state);
} tk_host_wait;

typedef enum tk_private_binding_kind {
    TK_PRIVATE_BINDING_TYPE = 1,
    TK_PRIVATE_BINDING_CONSTANT,
    TK_PRIVATE_BINDING_OBJECT,
    TK_PRIVATE_BINDING_FUNCTION,
    TK_PRIVATE_BINDING_PROPERTY,
    TK_PRIVATE_BINDING_TASK,
    TK_PRIVATE_BINDING_WAIT
} tk_private_binding_kind;

/* Its fields are private. Fill it with the macros below. */
typedef struct tk_private_binding {
    tk_private_binding_kind kind;
    const char *declaration;
    tk_host_fn *fn, *set;
    tk_host_task_fn *task;
    const tk_host_wait *wait;
    int32_t value;
} tk_binding;

/* The types are long, fixed, bool, string, duration, task, signal, routine and any bound type. The
 * built-in modules bind timer, group, entity and actor. For arrays, see tk_arg_item.
 *
 *     TK_BIND_TYPE("door"),
 *     TK_BIND_CONSTANT("SOUND_BELL as long", 7),
 *     TK_BIND_OBJECT("FrontDoor as door", 3),                  the handle {3, 1}
 *     TK_BIND_FUNCTION("Play(sound as long, volume as long = 100)", play),
 *     TK_BIND_FUNCTION("Sum(terms as long...) as long", sum),  one or more
 *     TK_BIND_FUNCTION("door.Knock() as bool", knock),         argument 0 is the door
 *     TK_BIND_PROPERTY("door.Locked as bool", locked, lock),   the setter may be null
 *     TK_BIND_PROPERTY("Score as long", score, NULL),
 *     TK_BIND_TASK("Fade(time as duration)", fade),
 *     TK_BIND_WAIT("door.Open()", &opening),
 *
 * Several functions may share a name if their parameters differ. A method or property is never
 * called on none. A setter's last argument is the new value. */
#define TK_BIND_TYPE(name)                                                                         \
    { TK_PRIVATE_BINDING_TYPE, name, NULL, NULL, NULL, NULL, 0 }
#define TK_BIND_CONSTANT(declaration, value)                                                       \
    { TK_PRIVATE_BINDING_CONSTANT, declaration, NULL, NULL, NULL, NULL, value }
#define TK_BIND_OBJECT(declaration, slot)                                                          \
    { TK_PRIVATE_BINDING_OBJECT, declaration, NULL, NULL, NULL, NULL, slot }
#define TK_BIND_FUNCTION(declaration, fn) TK_BIND_FUNCTION_WITH(declaration, fn, 0)
#define TK_BIND_PROPERTY(declaration, get, set) TK_BIND_PROPERTY_WITH(declaration, get, set, 0)
#define TK_BIND_TASK(declaration, fn)                                                              \
    { TK_PRIVATE_BINDING_TASK, declaration, NULL, NULL, fn, NULL, 0 }
#define TK_BIND_WAIT(declaration, wait) TK_BIND_WAIT_WITH(declaration, wait, 0)

/* The same with a number for tk_host_tag, so that one C function can serve several names. */
#define TK_BIND_FUNCTION_WITH(declaration, fn, tag)                                                \
    { TK_PRIVATE_BINDING_FUNCTION, declaration, fn, NULL, NULL, NULL, tag }
#define TK_BIND_PROPERTY_WITH(declaration, get, set, tag)                                          \
    { TK_PRIVATE_BINDING_PROPERTY, declaration, get, set, NULL, NULL, tag }
#define TK_BIND_WAIT_WITH(declaration, wait, tag)                                                  \
    { TK_PRIVATE_BINDING_WAIT, declaration, NULL, NULL, NULL, wait, tag }

/* A table of bindings. It is not copied, and can live in ROM:
 *
 *     const tk_module game = TK_MODULE(game_bindings);
 */
typedef struct tk_module {
    const tk_binding *bindings;
    size_t count;
} tk_module;

#define TK_MODULE(array)                                                                           \
    { array, sizeof(array) / sizeof *(array) }

/* The library's codes in a script's WaitErr. The script's own codes should be positive. */
#define TK_WAITERR_ABORTED (-1)
#define TK_WAITERR_ERROR (-2) /* a run-time error */

TK_BEGIN_DECLS

TK_API tk_world *tk_host_world(const tk_host_call *call);
TK_API int32_t tk_host_tag(const tk_host_call *call);

/* Returns the calling script's task, or none in a timer's handler, a deferred call and
 * tk_script_call. */
TK_API tk_task tk_host_task(const tk_host_call *call);

/* These read the call's arguments. Asking for an argument that is not there, or by the wrong type,
 * fails the call and gives zero. A string is UTF-8 and ends in a zero; `length`, in bytes, may be
 * null. */
TK_API size_t tk_arg_count(const tk_host_call *call);
TK_API int32_t tk_arg_long(tk_host_call *call, size_t index);
TK_API tk_fixed tk_arg_fixed(tk_host_call *call, size_t index);
TK_API bool tk_arg_bool(tk_host_call *call, size_t index);
TK_API const char *tk_arg_string(tk_host_call *call, size_t index, size_t *length);
TK_API tk_duration tk_arg_duration(tk_host_call *call, size_t index);
TK_API tk_handle tk_arg_handle(tk_host_call *call, size_t index);
TK_API tk_task tk_arg_task(tk_host_call *call, size_t index);
TK_API tk_signal tk_arg_signal(tk_host_call *call, size_t index);
TK_API tk_timer tk_arg_timer(tk_host_call *call, size_t index);
TK_API tk_group tk_arg_group(tk_host_call *call, size_t index);
TK_API tk_entity tk_arg_entity(tk_host_call *call, size_t index);
TK_API tk_actor tk_arg_actor(tk_host_call *call, size_t index);

/* Reads a `routine` argument, which is a SUB with no parameters. Returns the data to pass to
 * tk_run_routine: a plain number, the same on every platform, and never zero. */
TK_API intptr_t tk_arg_routine(tk_host_call *call, size_t index);

/* A handler that calls the routine or, if it is a SUB WAIT, starts it as a task. */
TK_API void tk_run_routine(tk_world *world, intptr_t routine);

/* These set the call's result. If none is called, the result is zero, empty or none. A string is
 * copied. */
TK_API void tk_return_long(tk_host_call *call, int32_t value);
TK_API void tk_return_fixed(tk_host_call *call, tk_fixed value);
TK_API void tk_return_bool(tk_host_call *call, bool value);
TK_API void tk_return_string(tk_host_call *call, const char *text);
TK_API void tk_return_text(tk_host_call *call, const char *bytes, size_t length);
TK_API void tk_return_duration(tk_host_call *call, tk_duration value);
TK_API void tk_return_handle(tk_host_call *call, tk_handle value);
TK_API void tk_return_task(tk_host_call *call, tk_task value);
TK_API void tk_return_signal(tk_host_call *call, tk_signal value);
TK_API void tk_return_timer(tk_host_call *call, tk_timer value);
TK_API void tk_return_group(tk_host_call *call, tk_group value);
TK_API void tk_return_entity(tk_host_call *call, tk_entity value);
TK_API void tk_return_actor(tk_host_call *call, tk_actor value);

/* Reports a run-time error at the script's line. The script's task aborts when the host function
 * returns. Only the first failure of a call counts. */
TK_API void tk_host_fail(tk_host_call *call, const char *message);

/* States what a slow binding costs, as so many of a script's instructions. It counts toward
 * max_instructions, so that an endless loop around the binding is stopped in good time. */
TK_API void tk_host_charge(tk_host_call *call, uint32_t instructions);

/* A wait's resume hook calls at most one of these, and then returns. */
TK_API void tk_host_next(tk_host_call *call);
TK_API void tk_host_sleep(tk_host_call *call, tk_duration duration);
TK_API void tk_host_await(tk_host_call *call, tk_signal signal);
TK_API void tk_host_join(tk_host_call *call, tk_task task);
TK_API void tk_host_abort(tk_host_call *call, int32_t code); /* 0 is TK_WAITERR_ABORTED */

/* False the first time that resume runs, and true after it has waited. */
TK_API bool tk_host_woken(const tk_host_call *call);

/* After tk_host_await: the value that the signal carried. */
TK_API intptr_t tk_host_signal_value(const tk_host_call *call);

TK_END_DECLS

#endif
