/* Private: preprocessor tools that work in both C11 and C++17. */
#ifndef TICKLET_PRIVATE_MACROS_H
#define TICKLET_PRIVATE_MACROS_H

#include "platform.h"

#define TK_PRIVATE_PASTE(a, b) a##b
#define TK_PRIVATE_JOIN(a, b) TK_PRIVATE_PASTE(a, b)
#define TK_PRIVATE_SECOND(a, b, ...) b

/* ONE for a single argument, MANY for 2 to 32. */
#define TK_PRIVATE_33RD(a1, a2, a3, a4, a5, a6, a7, a8, b1, b2, b3, b4, b5, b6, b7, b8, c1, c2,    \
                        c3, c4, c5, c6, c7, c8, d1, d2, d3, d4, d5, d6, d7, d8, chosen, ...)       \
    chosen
#define TK_PRIVATE_ONE_OR_MANY(one, m, ...)                                                        \
    TK_PRIVATE_33RD(__VA_ARGS__, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, \
                    m, m, m, m, m, m, m, m, m, one, ~)

#ifdef __cplusplus
#define TK_PRIVATE_ASSERT(condition, message)                                                      \
    static_cast<void>([&] { static_assert(condition, message); })
#elif !TK_PRIVATE_GNU /* MSVC warns of a struct that is defined in an expression */
#define TK_PRIVATE_ASSERT(condition, message) (void)sizeof(char[(condition) ? 1 : -1])
#else
#define TK_PRIVATE_ASSERT(condition, message)                                                      \
    (void)sizeof(struct {                                                                          \
        _Static_assert(condition, message);                                                        \
        char unused;                                                                               \
    })
#endif

#if !TK_PRIVATE_GNU /* there is no telling, so only the check at run time is left */
#define TK_PRIVATE_CONSTANT_OR_ZERO(n) 0
#elif defined(__cplusplus)
#define TK_PRIVATE_CONSTANT_OR_ZERO(n) (__builtin_constant_p(n) ? (n) : 0)
#else
/* Only a constant times zero is a null pointer constant, which takes the other branch's type. */
#define TK_PRIVATE_CONSTANT_OR_ZERO(n)                                                             \
    _Generic(1 ? (void *)((intptr_t)(n)*0) : (int *)0, int * : (n), default : 0)
#endif

#endif
