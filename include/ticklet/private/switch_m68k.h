/* Private: the inline switch for the 68000 family.
 *
 * A suspended stack holds its resume address at sp. Above it lie the registers that cannot be
 * declared clobbered. Of the rest, the compiler saves only those that are live, which takes half
 * the time of two full movems. */
#ifndef TICKLET_PRIVATE_SWITCH_M68K_H
#define TICKLET_PRIVATE_SWITCH_M68K_H

#if defined(__HAVE_68881__) || defined(__mcffpu__)
#define TK_PRIVATE_FPU_CLOBBERS "fp0", "fp1", "fp2", "fp3", "fp4", "fp5", "fp6", "fp7",
#else
#define TK_PRIVATE_FPU_CLOBBERS
#endif

/* a6 may be the frame pointer, and a5 the base of position-independent code. */
#ifdef __PIC__
#define TK_PRIVATE_PUSH_FIXED "move.l %%a6, -(%%sp)\n\tmove.l %%a5, -(%%sp)\n\t"
#define TK_PRIVATE_POP_FIXED "move.l (%%sp)+, %%a5\n\tmove.l (%%sp)+, %%a6"
#define TK_PRIVATE_A5_CLOBBER
#else
#define TK_PRIVATE_PUSH_FIXED "move.l %%a6, -(%%sp)\n\t"
#define TK_PRIVATE_POP_FIXED "move.l (%%sp)+, %%a6"
#define TK_PRIVATE_A5_CLOBBER "a5",
#endif

#define TK_PRIVATE_SWITCH(save, to)                                                                \
    do {                                                                                           \
        void **tk_private_from = (save);                                                           \
        void *tk_private_next_sp = (to);                                                           \
        register void **tk_private_save __asm__("a0") = tk_private_from;                           \
        register void *tk_private_to __asm__("d0") = tk_private_next_sp;                           \
        __asm__ volatile(TK_PRIVATE_PUSH_FIXED "pea 9f(%%pc)\n\t"                                  \
                                               "move.l %%sp, (%%a0)\n\t"                           \
                                               "move.l %%d0, %%sp\n\t"                             \
                                               "rts\n"                                             \
                                               "9:\n\t" TK_PRIVATE_POP_FIXED                       \
                         : "+a"(tk_private_save), "+d"(tk_private_to)                              \
                         :                                                                         \
                         : TK_PRIVATE_FPU_CLOBBERS TK_PRIVATE_A5_CLOBBER "d1", "d2", "d3", "d4",   \
                           "d5", "d6", "d7", "a1", "a2", "a3", "a4", "cc", "memory");              \
    } while (0)

#define TK_PRIVATE_SWITCH_IN_CALLER(save, to) TK_PRIVATE_SWITCH(save, to)

#endif
