/* Private: what the C from `ticklet build --native` is written in.
 *
 * Each routine is one function, which works on the interpreter's own frames. It runs the common
 * instructions itself, and calls the library for the rest. It reports no error: it stops before an
 * instruction that would fail, and the interpreter goes on from there. */
#ifndef TICKLET_PRIVATE_NATIVE_H
#define TICKLET_PRIVATE_NATIVE_H
#ifndef __cplusplus

#include "script_ops.h"

/* Raise it with any change that breaks C which has been generated. */
#define TK_PRIVATE_NATIVE_VERSION 1

/* A word of a frame, a global, an item or a field, and a reference among items or fields. They have
 * a type each so that the C compiler knows that a store to one leaves the others alone. */
typedef struct tk_private_register {
    uint32_t v;
} tk_private_register;

typedef struct tk_private_global {
    uint32_t v;
} tk_private_global;

typedef struct tk_private_word {
    uint32_t v;
} tk_private_word;

typedef struct tk_private_link {
    uint32_t v;
} tk_private_link;

/* Why native code stops. The vm then has its frame, its instruction and its fuel. */
enum {
    TK_PRIVATE_TASK_OP = -1,    /* for the library to run this instruction, and then to come back */
    TK_PRIVATE_UNWIND = -2,     /* to come back here with no C calls under way */
    TK_PRIVATE_INTERPRET = -3,  /* for the interpreter to finish the run */
    TK_PRIVATE_NEXT_FRAME = -4, /* to wait a frame; only the frame's position has been set */
    TK_PRIVATE_FAILED = -5      /* an error has been reported, or the task has ended */
};

/* `at` is the position to go on from, or TK_PRIVATE_CALLED in a call from another such function.
 * Returns the fuel that is left if it has returned to that function, or else why it stopped. */
typedef int32_t tk_private_routine(tk_private_vm *vm, tk_private_register *r, int32_t fuel,
                                   int32_t at);
#define TK_PRIVATE_CALLED (-1)

/* Routines call each other as C functions while their frames fit in so many words. Then they all
 * stop, and the innermost is entered afresh, so deep recursion needs little of the C stack. */
#define TK_PRIVATE_WORDS_PER_C_STACK (TK_BARE_METAL ? 64 : 256)

struct tk_private_native {
    const unsigned char *bytecode;
    tk_private_routine *const *routines;
    const uint16_t *built_ins; /* the imports that it runs inline */
    uint32_t built_in_count;
};

/* Each runs the vm's instruction, and returns false if the script cannot go on. */
TK_API bool tk_private_native_value_op(tk_private_vm *vm);
TK_API bool tk_private_native_concat(tk_private_vm *vm);
TK_API bool tk_private_native_to_string(tk_private_vm *vm);
TK_API bool tk_private_native_call_host(tk_private_vm *vm);

/* For a call that has used the last of the work. Returns as those do. */
TK_API bool tk_private_native_out_of_work(tk_private_vm *vm);

TK_API void tk_private_native_free(const tk_private_run *run, tk_private_object *object);

/* Each function begins with this, and ends at the label `stopped`. */
#define TK_PRIVATE_LOCALS                                                                          \
    tk_private_run *const run = (tk_private_run *)(void *)vm->script;                              \
    int32_t reason = 0;                                                                            \
    uint32_t position = 0, held = 0;                                                               \
    (void)held

#define TK_PRIVATE_STOP(why, where)                                                                \
    do {                                                                                           \
        reason = TK_PRIVATE_##why;                                                                 \
        position = (uint32_t)(where);                                                              \
        goto stopped;                                                                              \
    } while (0)

#define TK_PRIVATE_STOP_UNLESS(condition, why, where)                                              \
    do {                                                                                           \
        if (TK_PRIVATE_RARELY(!(condition))) {                                                     \
            TK_PRIVATE_STOP(why, where);                                                           \
        }                                                                                          \
    } while (0)

#define TK_PRIVATE_CHECK(condition, where) TK_PRIVATE_STOP_UNLESS(condition, INTERPRET, where)

#define TK_PRIVATE_LIBRARY(name, where)                                                            \
    TK_PRIVATE_STOP_UNLESS(tk_private_native_##name(tk_private_place(vm, run, r, where)), FAILED, 0)

TK_PRIVATE_OP tk_private_vm *tk_private_place(tk_private_vm *vm, const tk_private_run *run,
                                              tk_private_register *r, uint32_t position) {
    vm->frame = &r->v;
    vm->pc = run->code + position;
    return vm;
}

/* A CALL_HOST whose result is not a string or an array, and has so many words. */
TK_PRIVATE_OP bool tk_private_call_binding(tk_private_vm *vm, const tk_private_run *run,
                                           uint32_t index, uint8_t count,
                                           tk_private_register *result, int words) {
    const tk_private_import *import = &run->imports[index];
    tk_host_call call = {vm, import, vm->frame, import->kinds, vm->pc + 4, {0, 0},
                         0,  count,  0,         false};
    import->fn(&call);
    for (int i = 0; i < words; i++) {
        result[i].v = call.result[i];
    }
    return !TK_PRIVATE_RARELY(call.failed || !*vm->task) &&
           (!TK_PRIVATE_RARELY((*run->work -= TK_PRIVATE_CALL_WORK) < 0) ||
            tk_private_native_out_of_work(vm));
}

#define TK_PRIVATE_CALL(where, ...)                                                                \
    TK_PRIVATE_STOP_UNLESS(                                                                        \
        tk_private_call_binding(tk_private_place(vm, run, r, where), run, __VA_ARGS__), FAILED, 0)

/* As functions, these draw no warning when a script compares a variable with itself. */
TK_PRIVATE_OP bool tk_private_equal(uint32_t a, uint32_t b) {
    return a == b;
}

TK_PRIVATE_OP bool tk_private_less(uint32_t a, uint32_t b) {
    return (int32_t)a < (int32_t)b;
}

TK_PRIVATE_OP bool tk_private_has_item(const tk_private_run *run, uint32_t array, uint32_t index) {
    return array && index < tk_private_object_at(run, array)->length;
}

TK_PRIVATE_OP void *tk_private_items(const tk_private_run *run, uint32_t array) {
    return tk_private_object_at(run, ((tk_private_array *)tk_private_object_at(run, array))->items);
}

TK_PRIVATE_OP void *tk_private_fields(const tk_private_run *run, uint32_t record) {
    return tk_private_object_at(run, record) + 1;
}

#define TK_PRIVATE_GLOBAL(index) ((tk_private_global *)run->globals)[index].v

/* `part` is items or fields. */
#define TK_PRIVATE_WORD(part, object, index)                                                       \
    ((tk_private_word *)tk_private_##part(run, object))[index].v
#define TK_PRIVATE_LINK(part, object, index)                                                       \
    ((tk_private_link *)tk_private_##part(run, object))[index].v

TK_PRIVATE_OP uint32_t tk_private_retain(const tk_private_run *run, uint32_t ref) {
    if (tk_private_is_counted(ref)) {
        tk_private_object_at(run, ref)->ref_count++;
    }
    return ref;
}

TK_PRIVATE_OP void tk_private_release(const tk_private_run *run, uint32_t ref) {
    if (tk_private_is_counted(ref) &&
        TK_PRIVATE_RARELY(--tk_private_object_at(run, ref)->ref_count == 0)) {
        tk_private_native_free(run, tk_private_object_at(run, ref));
    }
}

/* For a slot that holds `old`, and is to share `ref`. */
TK_PRIVATE_OP uint32_t tk_private_share(const tk_private_run *run, uint32_t old, uint32_t ref) {
    if (old != ref) {
        (void)tk_private_retain(run, ref);
        tk_private_release(run, old);
    }
    return ref;
}

#endif
#endif
