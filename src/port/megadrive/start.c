/* The vectors, the cartridge header, and what runs before main. */
#include "port/assembly.h"
#include "port/libc.h"

/* clang-format off */
__asm__(".pushsection .vectors, \"ax\"\n"
        "    .long md_interrupt_stack, md_reset\n"
        "    .long md_bad_address, md_bad_address\n"
        "    .rept 20\n .long md_bad_instruction\n .endr\n"
        "    .rept 6\n .long md_ignore\n .endr\n"
        "    .long md_vblank, md_ignore\n"
        "    .rept 32\n .long md_bad_instruction\n .endr\n"

        "    .ascii \"SEGA MEGA DRIVE \"\n"
        "    .org 0x120, 0x20\n .ascii \"TICKLET\"\n"
        "    .org 0x150, 0x20\n .ascii \"TICKLET\"\n"
        "    .org 0x180, 0x20\n .ascii \"GM 00000000-00\"\n .word 0\n"
        "    .ascii \"J\"\n"
        "    .org 0x1A0, 0x20\n .long 0, md_rom_last, 0xFF0000, 0xFFFFFF\n"
        "    .org 0x1F0, 0x20\n .ascii \"JUE\"\n"
        "    .org 0x200, 0x20\n"

        ".globl md_reset\n"
        "md_reset:\n"
        "    move.w #0x2700, %sr\n"
        /* Every model but the first keeps the VDP locked until "SEGA" is written to its TMSS
         * register. */
        "    move.b 0xA10001, %d0\n"
        "    and.b #0x0F, %d0\n"
        "    jeq 1f\n"
        "    move.l #0x53454741, 0xA14000\n"
        "1:  lea 0xFF0000, %a0\n"
        "    move.w #0x3FFF, %d0\n"
        "    moveq #0, %d1\n"
        "2:  move.l %d1, (%a0)+\n"
        "    dbra %d0, 2b\n"
        "    lea md_data_image, %a1\n"
        "    lea md_data_start, %a0\n"
        "    jra 4f\n"
        "3:  move.l (%a1)+, (%a0)+\n"
        "4:  cmp.l #md_data_end, %a0\n"
        "    jne 3b\n"
        "    jsr md_quiet_hardware\n"
        "    lea md_main_stack, %a0\n"
        "    move.l %a0, %usp\n"
        "    move.w #0, %sr\n"
        "    jsr main\n"
        "    jmp tk_board_halt\n"

        "md_vblank:\n"
        "    movem.l %d0-%d1/%a0-%a1, -(%sp)\n"
        "    jsr md_handle_vblank\n"
        "    movem.l (%sp)+, %d0-%d1/%a0-%a1\n"
        "md_ignore:\n"
        "    rte\n"

        /* This kind of fault pushes eight more bytes than the others. */
        "md_bad_address:\n"
        "    addq.l #8, %sp\n"
        "md_bad_instruction:\n"
        "    move.w #0x2700, %sr\n"
        "    move.l %usp, %a0\n"
        "    move.l %a0, -(%sp)\n"
        "    move.l 6(%sp), -(%sp)\n"
        "    jsr md_report_fault\n"
        ".popsection\n"

        /* The compiler calls these by itself, to copy and clear structs. */
        TK_ASM_BEGIN(memcpy) "jmp tk_port_move\n" TK_ASM_END(memcpy)
        TK_ASM_BEGIN(memmove) "jmp tk_port_move\n" TK_ASM_END(memmove)
        TK_ASM_BEGIN(memset) "jmp tk_port_fill\n" TK_ASM_END(memset));
/* clang-format on */
