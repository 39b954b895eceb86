/* The built-ins that the interpreter and native code run themselves, with no call of the binding.
 * Their code is in ticklet/private/script_ops.h. */
#ifndef TICKLET_VM_INLINE_BUILT_INS_H
#define TICKLET_VM_INLINE_BUILT_INS_H

#include "bytecode_reader.h"

/* The end of each function's name, and how many arguments it takes. */
/* clang-format off */
#define TK_INLINE_MATHS(X)                                                                         \
    X(abs, 1) X(sign, 1) X(min, 2) X(max, 2) X(clamp, 3) X(identity, 1) X(truncate, 1) X(floor, 1) \
    X(ceil, 1) X(round, 1) X(bit_and, 2) X(bit_or, 2) X(bit_xor, 2) X(bit_not, 1)                  \
    X(shift_left, 2) X(shift_right, 2)
#define TK_INLINE_TEXT(X) X(len, 1) X(asc, 1) X(mid, 3)
/* clang-format on */

#define TK_BUILT_IN_ENUMERATOR(name, arguments) TK_BUILT_IN_##name,
enum {
    TK_NO_BUILT_IN,
    TK_INLINE_MATHS(TK_BUILT_IN_ENUMERATOR) TK_INLINE_TEXT(TK_BUILT_IN_ENUMERATOR)
};

static inline bool tk_is_inline_maths(unsigned built_in) {
    return built_in != TK_NO_BUILT_IN && built_in < TK_BUILT_IN_len;
}

/* A list of arguments, from a macro that gives the nth. */
#define TK_ARGUMENTS_1(nth) nth(0)
#define TK_ARGUMENTS_2(nth) nth(0), nth(1)
#define TK_ARGUMENTS_3(nth) nth(0), nth(1), nth(2)

/* A function has no setter, so having one tells these from a game's bindings with the same tag. */
#define TK_BIND_INLINE(declaration, fn, name)                                                      \
    { TK_PRIVATE_BINDING_FUNCTION, declaration, fn, fn, NULL, NULL, TK_BUILT_IN_##name }

/* For the binding that an import's signature matches. Hand-made bytecode can have kinds that differ
 * from the signature's, and then the binding must be called, to check its arguments. */
uint8_t tk_built_in_of(const tk_binding *binding, const char *signature, tk_byte_list kinds);

#endif
