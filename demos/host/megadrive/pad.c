/* Reads the Mega Drive's first control pad. */
#include "pad.h"

#define PAD_DATA (*(volatile uint8_t *)0xA10003)
#define PAD_OUTPUTS (*(volatile uint8_t *)0xA10009)
#define SELECT 0x40

void pad_reset(void) {
    PAD_DATA = SELECT;
    PAD_OUTPUTS = SELECT;
}

static uint8_t read_half(uint8_t select) {
    PAD_DATA = select;
    __asm__ volatile("nop\n nop"); /* for the lines to settle */
    return (uint8_t)~PAD_DATA;
}

uint8_t pad_read(void) {
    uint8_t a_and_start = read_half(0) & 0x30;
    return (uint8_t)(a_and_start << 2 | (read_half(SELECT) & 0x3F));
}
