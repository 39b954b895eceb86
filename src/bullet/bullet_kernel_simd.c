/* The SIMD kernels of this target, and the choice among them. They use the compiler's vector types
 * and built-ins, since the headers of intrinsics need libc. */
#include "bullet_kernel.h"

#if TK_PRIVATE_GNU && defined(__SSE2__)
#define NARROW_NAME "SSE2"
#elif TK_PRIVATE_GNU && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define NARROW_NAME "NEON"
#elif defined(__wasm_simd128__)
#define NARROW_NAME "WebAssembly SIMD"
#endif

/* GCC for Windows does not align the stack for the vectors that it spills. */
#if defined(NARROW_NAME) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define HAS_AVX2
#endif

#ifdef NARROW_NAME
typedef int32_t ints4 __attribute__((vector_size(16)));
typedef uint32_t uints4 __attribute__((vector_size(16)));

TK_INLINE unsigned signs_narrow(ints4 lanes) {
#if defined(__SSE2__)
    typedef float floats4 __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_movmskps((floats4)lanes);
#elif defined(__wasm_simd128__)
    return (unsigned)__builtin_wasm_bitmask_i32x4(lanes);
#else
    typedef uint64_t pairs __attribute__((vector_size(16)));
    pairs bits = (pairs)(lanes >> 31 & (ints4){1, 2, 4, 8});
    uint64_t both = bits[0] | bits[1];
    return (unsigned)(both | both >> 32);
#endif
}

TK_INLINE ints4 times_narrow(ints4 value, ints4 age) {
#if defined(__SSE2__) && !defined(__SSE4_1__) /* it multiplies only halves of lanes quickly */
    typedef short shorts __attribute__((vector_size(16)));
    typedef unsigned short ushorts __attribute__((vector_size(16)));
    uints4 low = (uints4)((ushorts)value * (ushorts)((uints4)age | (uints4)age << 16));
    uints4 carry = (uints4)__builtin_ia32_pmulhuw128((shorts)value, (shorts)age);
    return (ints4)(low + (carry << 16));
#else
    return (ints4)((uints4)value * (uints4)age);
#endif
}

#define WIDTH 4
#define KERNEL(name) name##_narrow
#define TARGET
#define ints ints4
#define uints uints4
#include "bullet_kernel_simd.inc"

static const tk_bullet_kernel narrow_kernel = {NARROW_NAME, scan_narrow, place_narrow,
                                               digest_narrow};
#endif

#ifdef HAS_AVX2
typedef int32_t ints8 __attribute__((vector_size(32)));
typedef uint32_t uints8 __attribute__((vector_size(32)));

#define TARGET __attribute__((target("avx2")))

TK_INLINE TARGET unsigned signs_avx2(ints8 lanes) {
    typedef float floats8 __attribute__((vector_size(32)));
    return (unsigned)__builtin_ia32_movmskps256((floats8)lanes);
}

TK_INLINE TARGET ints8 times_avx2(ints8 value, ints8 age) {
    return (ints8)((uints8)value * (uints8)age);
}

#define WIDTH 8
#define KERNEL(name) name##_avx2
#define ints ints8
#define uints uints8
#include "bullet_kernel_simd.inc"

static const tk_bullet_kernel avx2_kernel = {"AVX2", scan_avx2, place_avx2, digest_avx2};

typedef struct cpu_leaf {
    uint32_t a, b, c, d;
} cpu_leaf;

static cpu_leaf ask_cpu(uint32_t number) {
    cpu_leaf leaf;
    __asm__("cpuid" : "=a"(leaf.a), "=b"(leaf.b), "=c"(leaf.c), "=d"(leaf.d) : "a"(number), "c"(0));
    return leaf;
}

/* The system must also save the wide registers. */
static bool cpu_has_avx2(void) {
    const uint32_t xsave_and_avx = 3U << 27;
    const uint32_t xmm_and_ymm = 6;
    if (ask_cpu(0).a < 7 || (ask_cpu(1).c & xsave_and_avx) != xsave_and_avx) {
        return false;
    }
    uint32_t saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    return (saved & xmm_and_ymm) == xmm_and_ymm && (ask_cpu(7).b >> 5 & 1);
}
#endif

const tk_bullet_kernel *tk_bullet_kernel_at(size_t index) {
#ifdef HAS_AVX2
    if (cpu_has_avx2() && !index--) {
        return &avx2_kernel;
    }
#endif
#ifdef NARROW_NAME
    if (!index--) {
        return &narrow_kernel;
    }
#endif
    return index ? NULL : &tk_plain_kernel;
}
