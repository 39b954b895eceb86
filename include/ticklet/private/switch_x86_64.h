/* Private: the inline switch for x86-64, in the System V and the Windows ABI.
 *
 * A suspended stack holds its resume address at sp, and rbp above that. Every other register is
 * declared clobbered, so the compiler saves only what is live. The switch leaves by jmp, because a
 * ret to another task's caller is always mispredicted. */
#ifndef TICKLET_PRIVATE_SWITCH_X86_64_H
#define TICKLET_PRIVATE_SWITCH_X86_64_H

/* A function can turn AVX-512 on with an attribute, which no macro shows. Clang always knows these
 * registers. GCC rejects them unless they are on, so there such a function must not wait. */
#if defined(__AVX512F__) || defined(__clang__)
#define TK_PRIVATE_AVX512_CLOBBERS                                                                 \
    "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",      \
        "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5",  \
        "k6", "k7",
#else
#define TK_PRIVATE_AVX512_CLOBBERS
#endif

#ifdef __APX_F__
#define TK_PRIVATE_APX_CLOBBERS                                                                    \
    "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28",     \
        "r29", "r30", "r31",
#else
#define TK_PRIVATE_APX_CLOBBERS
#endif

#if defined(__CET__) && (__CET__ & 1)
#define TK_PRIVATE_LANDING "endbr64\n\t"
#else
#define TK_PRIVATE_LANDING
#endif

/* Each instruction is written for both assembler dialects, {AT&T|Intel}. */
#define TK_PRIVATE_SWITCH_BETWEEN(before, after, save, to)                                         \
    do {                                                                                           \
        void **tk_private_save = (save);                                                           \
        void *tk_private_to = (to);                                                                \
        __asm__ volatile(before "{leaq 9f(%%rip), %%rax|lea rax, [rip + 9f]}\n\t"                  \
                                "{pushq %%rbp|push rbp}\n\t"                                       \
                                "{pushq %%rax|push rax}\n\t"                                       \
                                "{movq %%rsp, (%%rdi)|mov [rdi], rsp}\n\t"                         \
                                "{movq %%rsi, %%rsp|mov rsp, rsi}\n\t"                             \
                                "{popq %%rax|pop rax}\n\t"                                         \
                                "{popq %%rbp|pop rbp}\n\t"                                         \
                                "{jmp *%%rax|jmp rax}\n"                                           \
                                "9:\n\t" TK_PRIVATE_LANDING after                                  \
                         : "+D"(tk_private_save), "+S"(tk_private_to)                              \
                         :                                                                         \
                         : TK_PRIVATE_AVX512_CLOBBERS TK_PRIVATE_APX_CLOBBERS "rax", "rbx", "rcx", \
                           "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",    \
                           "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                           "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)",    \
                           "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc", "memory");  \
    } while (0)

#ifdef _WIN32
/* Exceptions and stack probes read the stack's bounds from the thread's information block, so a
 * suspended stack holds those above rbp, and then Wine's chain of handlers. The block's address
 * crosses the switch in rdx, because going through gs each time is slow. There is no red zone. */
#define TK_PRIVATE_PUSH_BOUNDS                                                                     \
    "{movq %%gs:0x30, %%rdx|mov rdx, qword ptr gs:[0x30]}\n\t"                                     \
    "{pushq (%%rdx)|push qword ptr [rdx]}\n\t"                                                     \
    "{pushq 0x08(%%rdx)|push qword ptr [rdx + 0x08]}\n\t"                                          \
    "{pushq 0x10(%%rdx)|push qword ptr [rdx + 0x10]}\n\t"                                          \
    "{pushq 0x1478(%%rdx)|push qword ptr [rdx + 0x1478]}\n\t"
#define TK_PRIVATE_POP_BOUNDS                                                                      \
    "{popq 0x1478(%%rdx)|pop qword ptr [rdx + 0x1478]}\n\t"                                        \
    "{popq 0x10(%%rdx)|pop qword ptr [rdx + 0x10]}\n\t"                                            \
    "{popq 0x08(%%rdx)|pop qword ptr [rdx + 0x08]}\n\t"                                            \
    "{popq (%%rdx)|pop qword ptr [rdx]}"
#define TK_PRIVATE_SWITCH(save, to)                                                                \
    TK_PRIVATE_SWITCH_BETWEEN(TK_PRIVATE_PUSH_BOUNDS, TK_PRIVATE_POP_BOUNDS, save, to)
#define TK_PRIVATE_SWITCH_IN_CALLER(save, to) TK_PRIVATE_SWITCH(save, to)
#else
/* Steps over the 128-byte red zone, where a leaf function may keep its locals. */
#define TK_PRIVATE_SWITCH(save, to)                                                                \
    TK_PRIVATE_SWITCH_BETWEEN("{leaq -128(%%rsp), %%rsp|lea rsp, [rsp - 128]}\n\t",                \
                              "{leaq 128(%%rsp), %%rsp|lea rsp, [rsp + 128]}", save, to)

/* For a function that makes a call after it, and so has no red zone. That saves a cache line in
 * each switch, and 128 bytes a task in each snapshot. */
#define TK_PRIVATE_SWITCH_IN_CALLER(save, to) TK_PRIVATE_SWITCH_BETWEEN("", "", save, to)
#endif

#ifdef __GCC_ASM_FLAG_OUTPUTS__
/* A comparison that the compiler cannot see through, so it will not use one side for the other. */
TK_INLINE bool tk_private_differs(const void *guess, void *const *truth) {
    bool differs = true;
    __asm__("{cmpq %2, %1|cmp %1, %2}" : "=@ccnz"(differs) : "r"(guess), "m"(*truth));
    return differs;
}
#define TK_PRIVATE_GUESS_NEXT
#endif

#endif
