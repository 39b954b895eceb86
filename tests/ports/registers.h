/* The registers that each ABI has a callee keep, as X(name, type, constraint), and the alignment
 * that it promises for the stack. */
#ifndef TICKLET_TESTS_REGISTERS_H
#define TICKLET_TESTS_REGISTERS_H

/* clang-format off */
#define WORDS2(X, a, b) X(a, uintptr_t, "r") X(b, uintptr_t, "r")
#define WORDS4(X, a, b, c, d) WORDS2(X, a, b) WORDS2(X, c, d)
#define FLOATS2(X, kind, a, b) X(a, double, kind) X(b, double, kind)
#define FLOATS4(X, kind, a, b, c, d) FLOATS2(X, kind, a, b) FLOATS2(X, kind, c, d)

#if defined(__x86_64__) && defined(_WIN32)
#define STACK_ALIGNMENT 16
#define EACH_REGISTER(X)                                                                           \
    WORDS4(X, rbx, rbp, rsi, rdi) WORDS4(X, r12, r13, r14, r15)                                    \
    FLOATS4(X, "x", xmm6, xmm7, xmm8, xmm9) FLOATS4(X, "x", xmm10, xmm11, xmm12, xmm13)            \
    FLOATS2(X, "x", xmm14, xmm15)

#elif defined(__x86_64__)
#define STACK_ALIGNMENT 16
#define EACH_REGISTER(X) WORDS2(X, rbx, rbp) WORDS4(X, r12, r13, r14, r15)

#elif defined(__i386__)
#ifdef _WIN32
#define STACK_ALIGNMENT 4
#else
#define STACK_ALIGNMENT 16
#endif
#define EACH_REGISTER(X) WORDS4(X, ebx, ebp, esi, edi)

#elif defined(__aarch64__)
#define STACK_ALIGNMENT 16
#define EACH_REGISTER(X)                                                                           \
    WORDS4(X, x19, x20, x21, x22) WORDS4(X, x23, x24, x25, x26) WORDS2(X, x27, x28)                \
    X(x29, uintptr_t, "r")                                                                         \
    FLOATS4(X, "w", d8, d9, d10, d11) FLOATS4(X, "w", d12, d13, d14, d15)

#elif defined(__riscv)
#define STACK_ALIGNMENT 16
#define EACH_REGISTER(X)                                                                           \
    WORDS4(X, s0, s1, s2, s3) WORDS4(X, s4, s5, s6, s7) WORDS4(X, s8, s9, s10, s11)                \
    FLOATS4(X, "f", fs0, fs1, fs2, fs3) FLOATS4(X, "f", fs4, fs5, fs6, fs7)                        \
    FLOATS4(X, "f", fs8, fs9, fs10, fs11)

#elif defined(__arm__) && defined(__ARM_FP)
#define STACK_ALIGNMENT 8
#define EACH_REGISTER(X)                                                                           \
    WORDS4(X, r4, r5, r6, r7) WORDS4(X, r8, r9, r10, r11)                                          \
    FLOATS4(X, "w", d8, d9, d10, d11) FLOATS4(X, "w", d12, d13, d14, d15)

#elif defined(__arm__)
#define STACK_ALIGNMENT 8
#define EACH_REGISTER(X) WORDS4(X, r4, r5, r6, r7) WORDS4(X, r8, r9, r10, r11)

#elif defined(__m68k__)
#define STACK_ALIGNMENT 2
#ifdef __HAVE_68881__
#define EACH_FLOAT(X) FLOATS4(X, "f", fp2, fp3, fp4, fp5) FLOATS2(X, "f", fp6, fp7)
#else
#define EACH_FLOAT(X)
#endif
#define EACH_REGISTER(X)                                                                           \
    WORDS4(X, d2, d3, d4, d5) WORDS2(X, d6, d7) WORDS4(X, a2, a3, a4, a5) EACH_FLOAT(X)

#elif defined(__wasm__)
/* It has locals instead, of each type. */
#define STACK_ALIGNMENT 16
#define NO_NAMED_REGISTERS
#define EACH_REGISTER(X)                                                                           \
    X(word, uint32_t, "r") X(long_word, uint64_t, "r") X(single, float, "r") X(wide, double, "r")
#endif
/* clang-format on */

#endif
