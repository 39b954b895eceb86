/* The Game Boy Advance, under mGBA, which has registers for a log. */
#include "arm.h"

#define LOG_TEXT ((volatile char *)0x4FFF600)
#define LOG_SEND (*(volatile uint16_t *)0x4FFF700)
#define LOG_ENABLE (*(volatile uint16_t *)0x4FFF780)

/* The cartridge begins with a branch over its header. mGBA looks for the byte 0x96 in that. */
__asm__(".pushsection .vectors, \"ax\"\n"
        ".arm\n"
        "    b 1f\n"
        "    .org 0xB2\n .byte 0x96\n"
        "    .org 0x100\n"
        "1:  ldr sp, =stack_top\n"
        "    ldr r0, =board_start\n"
        "    bx r0\n"
        ".ltorg\n"
        ".thumb\n"
        ".popsection\n");

void board_print(const char *line) {
    LOG_ENABLE = 0xC0DE;
    size_t i = 0;
    do {
        LOG_TEXT[i] = line[i];
    } while (line[i++]);
    LOG_SEND = 0x103;
}

void board_exit(bool passed) {
    board_print(passed ? "exit 0" : "exit 1");
    for (;;) {
    }
}
