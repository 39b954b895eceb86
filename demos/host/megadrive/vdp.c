/* Sets up the Mega Drive's video chip, the VDP, and copies data to it by DMA. */
#include "vdp.h"

#include <megadrive.h>
#include <stdatomic.h>

#define DATA (*(volatile uint16_t *)0xC00000)
#define COMMAND (*(volatile uint32_t *)0xC00004)

#define TO_VIDEO_MEMORY 0x40000000U
#define TO_COLORS 0xC0000000U
#define TO_SCROLL 0x40000010U
#define BY_DMA 0x80U

enum { MODE = 1, DMA_COUNT = 19, DMA_SOURCE = 21 };
enum { MODE_OFF = 0x34, MODE_ON = 0x74 }; /* both with DMA and vertical-blank interrupts */
enum { SCROLL_WORDS = 40 };

TK_INLINE void set_register(unsigned number, uint8_t value) {
    MD_VDP_CONTROL = (uint16_t)(0x8000U | number << 8 | value);
}

TK_INLINE uint32_t command_for(uint16_t address) {
    return TO_VIDEO_MEMORY | (uint32_t)(address & 0x3FFF) << 16 | address >> 14;
}

static void clear(uint32_t command, uint16_t words) {
    COMMAND = command;
    while (words--) {
        DATA = 0;
    }
}

void vdp_reset(void) {
    static const uint8_t registers[] = {
        0x04,
        MODE_OFF,
        [3] = VDP_FRONT_PLANE >> 10,
        [4] = VDP_BACK_PLANE >> 13,
        [5] = VDP_SPRITES >> 9,
        [12] = 0x81, /* 40 cells across */
        [13] = VDP_LINE_SCROLL >> 10,
        [15] = 2,    /* the address steps by a word */
        [16] = 0x01, /* 64 by 32 cells */
        [18] = 0x80  /* the window covers every row */
    };
    for (unsigned i = 0; i < sizeof registers; i++) {
        set_register(i, registers[i]);
    }
    clear(TO_COLORS, VDP_COLORS);
    clear(TO_SCROLL, SCROLL_WORDS);
    clear(TO_VIDEO_MEMORY, 0x8000);
}

void vdp_turn_on(void) {
    set_register(MODE, MODE_ON);
}

/* The source is an address divided by two. */
static void transfer(uint32_t command, uint32_t source, uint16_t count) {
    set_register(DMA_COUNT, (uint8_t)count);
    set_register(DMA_COUNT + 1, (uint8_t)(count >> 8));
    set_register(DMA_SOURCE, (uint8_t)source);
    set_register(DMA_SOURCE + 1, (uint8_t)(source >> 8));
    set_register(DMA_SOURCE + 2, source >> 16 & 0x7F);

    /* Some consoles need the word that starts a transfer to come from RAM. */
    volatile uint16_t last_word = (uint16_t)(command | BY_DMA);
    atomic_signal_fence(memory_order_seq_cst);
    MD_VDP_CONTROL = (uint16_t)(command >> 16);
    MD_VDP_CONTROL = last_word;
}

void vdp_load(uint16_t address, const void *words, uint16_t count) {
    uint32_t source = (uint32_t)(uintptr_t)words >> 1;
    while (count) {
        /* The chip's source counter does not carry from one 128 KB to the next. */
        uint32_t room = 0x10000U - (source & 0xFFFF);
        uint16_t part = count < room ? count : (uint16_t)room;
        transfer(command_for(address), source, part);
        source += part;
        address = (uint16_t)(address + 2 * part);
        count = (uint16_t)(count - part);
    }
}

void vdp_load_colors(const uint16_t colors[VDP_COLORS]) {
    transfer(TO_COLORS, (uint32_t)(uintptr_t)colors >> 1, VDP_COLORS);
}

void vdp_scroll_back_plane(uint16_t line) {
    COMMAND = TO_SCROLL | 2U << 16;
    DATA = line;
}
