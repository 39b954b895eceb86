/* Private: a call from a script, and the commonest accessors as inline code. */
#ifndef TICKLET_PRIVATE_HOST_CALL_H
#define TICKLET_PRIVATE_HOST_CALL_H

#include "../script.h"

struct tk_host_call {
    struct tk_private_vm *vm;
    const struct tk_private_import *import;
    const uint32_t *frame;    /* the vm's */
    const uint8_t *kinds;     /* the import's */
    const uint8_t *arguments; /* the operands that name registers of the frame */
    uint32_t result[2];       /* if it is an object, the call owns the reference */
    int32_t abort_code;       /* from tk_host_abort */
    uint8_t count;            /* of arguments; zero in a resume or cancel hook */
    uint8_t phase;            /* a tk_host_phase */
    bool failed;              /* a run-time error has been reported */
};

/* A shared library must not bake this layout into its users, and a console has no room. */
#if TK_PRIVATE_GNU && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !TK_BARE_METAL &&    \
    !defined(TK_SHARED) && !defined(TK_BUILDING)
TK_INLINE int32_t tk_private_arg_number(tk_host_call *call, size_t index, tk_value_type kind) {
    if (__builtin_expect(index < call->count && call->kinds[index + 1] == kind, 1)) {
        return TK_PRIVATE_CAST(int32_t, call->frame[call->arguments[index]]);
    }
    return kind == TK_VALUE_LONG ? tk_arg_long(call, index) : tk_arg_fixed(call, index);
}

TK_INLINE void tk_private_return_number(tk_host_call *call, int32_t value, tk_value_type kind) {
    if (__builtin_expect(call->kinds[0] == kind, 1)) {
        call->result[0] = TK_PRIVATE_CAST(uint32_t, value);
    } else {
        (kind == TK_VALUE_LONG ? tk_return_long : tk_return_fixed)(call, value);
    }
}

#define tk_arg_long(...) tk_private_arg_number(__VA_ARGS__, TK_VALUE_LONG)
#define tk_arg_fixed(...) tk_private_arg_number(__VA_ARGS__, TK_VALUE_FIXED)
#define tk_return_long(...) tk_private_return_number(__VA_ARGS__, TK_VALUE_LONG)
#define tk_return_fixed(...) tk_private_return_number(__VA_ARGS__, TK_VALUE_FIXED)
#endif

#endif
