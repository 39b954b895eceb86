/* Copying and filling on a CPU where an odd address faults. In assembly, because compiled loops
 * take three times as long. A returned pointer goes in both d0 and a0, since compilers differ. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_68000
/* clang-format off */

/* Runs `move_long` for each four of the d1 bytes and `move_byte` for the rest, or `move_byte` for
 * all of them if d0 is odd. */
#define EACH_BYTE(move_long, move_byte)                                                            \
        "    lsr.w #1, %d0\n"                                                                      \
        "    jcs 4f\n"                                                                             \
        "    moveq #16, %d0\n"                                                                     \
        "    jra 6f\n"                                                                             \
        "5:  " move_long "\n" move_long "\n" move_long "\n" move_long "\n"                         \
        "6:  sub.l %d0, %d1\n"                                                                     \
        "    jcc 5b\n"                                                                             \
        "    add.l %d0, %d1\n"                                                                     \
        "    jra 2f\n"                                                                             \
        "1:  " move_long "\n"                                                                      \
        "2:  subq.l #4, %d1\n"                                                                     \
        "    jcc 1b\n"                                                                             \
        "    addq.l #4, %d1\n"                                                                     \
        "    jra 4f\n"                                                                             \
        "3:  " move_byte "\n"                                                                      \
        "4:  subq.l #1, %d1\n"                                                                     \
        "    jcc 3b\n"

#define RETURN_FIRST_ARGUMENT                                                                      \
        "    move.l 4(%sp), %a0\n"                                                                 \
        "    move.l %a0, %d0\n"                                                                    \
        "    rts\n"

/* Sets d0 odd if a0 or a1 is. */
#define PARITY_OF_POINTERS                                                                         \
        "    move.w %a0, %d0\n"                                                                    \
        "    move.w %a1, -(%sp)\n"                                                                 \
        "    or.w (%sp)+, %d0\n"

__asm__(TK_ASM_BEGIN(tk_port_move)
        "    move.l 4(%sp), %a0\n"
        "    move.l 8(%sp), %a1\n"
        "    move.l 12(%sp), %d1\n"
        "    move.l %a0, %d0\n"
        "    sub.l %a1, %d0\n"
        "    cmp.l %d1, %d0\n"
        "    jcs 7f\n"
        PARITY_OF_POINTERS
        EACH_BYTE("move.l (%a1)+, (%a0)+", "move.b (%a1)+, (%a0)+")
        "    jra 8f\n"
        "7:  add.l %d1, %a0\n"
        "    add.l %d1, %a1\n"
        PARITY_OF_POINTERS
        EACH_BYTE("move.l -(%a1), -(%a0)", "move.b -(%a1), -(%a0)")
        "8:\n"
        RETURN_FIRST_ARGUMENT
        TK_ASM_END(tk_port_move)

        TK_ASM_BEGIN(tk_port_fill)
        "    move.l %d2, %a1\n"
        "    move.b 11(%sp), %d0\n"
        "    lsl.w #8, %d0\n"
        "    move.b 11(%sp), %d0\n"
        "    move.w %d0, %d2\n"
        "    swap %d2\n"
        "    move.w %d0, %d2\n"
        "    move.l 4(%sp), %a0\n"
        "    move.l 12(%sp), %d1\n"
        "    move.w %a0, %d0\n"
        EACH_BYTE("move.l %d2, (%a0)+", "move.b %d2, (%a0)+")
        "    move.l %a1, %d2\n"
        RETURN_FIRST_ARGUMENT
        TK_ASM_END(tk_port_fill));
/* clang-format on */
#endif
