/* Hints to the C compiler: branches, inlining, prefetching and format checks. */
#ifndef TICKLET_CORE_BASE_COMPILER_H
#define TICKLET_CORE_BASE_COMPILER_H

#include <ticklet/base.h>

/* MSVC has none of GNU's extensions, so code that needs one tests TK_PRIVATE_GNU. */
#if TK_PRIVATE_GNU
#define TK_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TK_PREFETCH(address) (TK_BARE_METAL ? (void)0 : __builtin_prefetch(address))
#define TK_COLD __attribute__((cold, noinline))
#define TK_NOT_INLINE __attribute__((noinline))
#else
#include <xmmintrin.h>
#define TK_LIKELY(condition) (condition)
#define TK_UNLIKELY(condition) (condition)
#define TK_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define TK_COLD __declspec(noinline)
#define TK_NOT_INLINE __declspec(noinline)
#endif

/* For ports where time matters more than ROM. TK_HOT inlines a function. TK_GENERAL keeps the
 * general case of a fast path out of line, so that the fast path saves fewer registers. */
#if !TK_BARE_METAL
#define TK_HOT TK_INLINE
#define TK_GENERAL static TK_NOT_INLINE
#else
#define TK_HOT static inline
#define TK_GENERAL static
#endif

/* `bits` must not be zero. */
TK_INLINE uint32_t tk_trailing_zeros(uint32_t bits) {
#if TK_PRIVATE_GNU
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t index = 0;
    for (; !(bits & 1); bits >>= 1) {
        index++;
    }
    return index;
#endif
}

#if defined(__MINGW32__) && !defined(__clang__) /* where plain printf means Microsoft's */
#define TK_FORMAT(at, first) __attribute__((format(__gnu_printf__, at, first)))
#elif TK_PRIVATE_GNU
#define TK_FORMAT(at, first) __attribute__((format(__printf__, at, first)))
#else
#define TK_FORMAT(at, first)
#endif

#endif
