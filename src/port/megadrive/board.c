/* The Mega Drive's board support: PAL or NTSC, the vertical-blank interrupt, the log and CPU
 * faults. */
#include <megadrive.h>

#define VERSION_REGISTER (*(volatile uint8_t *)0xA10001)
#define VERSION_PAL 0x40
#define Z80_BUS_REQUEST (*(volatile uint16_t *)0xA11100)
#define Z80_RESET (*(volatile uint16_t *)0xA11200)
#define PSG (*(volatile uint8_t *)0xC00011)
#define VDP_LOG 0x9E00

/* start.c calls these. */
void md_quiet_hardware(void);
void md_handle_vblank(void);
TK_NORETURN void md_report_fault(uint32_t address, const uint32_t *stack);

static volatile uint32_t vblanks;
static tk_world *volatile counting_world;
static void (*volatile count_frame)(tk_world *world); /* a pointer, so it is linked only if used */
static void (*volatile vblank_handler)(void);

void md_quiet_hardware(void) {
    Z80_BUS_REQUEST = 0x100;
    Z80_RESET = 0x100;
    for (unsigned channel = 0; channel < 4; channel++) {
        PSG = (uint8_t)(0x9F | channel << 5);
    }
    (void)MD_VDP_CONTROL;    /* drops half a command that a reset may have cut off */
    MD_VDP_CONTROL = 0x8004; /* no line interrupts */
    MD_VDP_CONTROL = 0x8124; /* display off, vertical-blank interrupts on */
}

bool md_is_pal(void) {
    return (VERSION_REGISTER & VERSION_PAL) != 0;
}

tk_duration md_frame_length(void) {
    return md_is_pal() ? TK_PAL : TK_NTSC;
}

void md_handle_vblank(void) {
    vblanks++;
    if (counting_world) {
        count_frame(counting_world);
    }
    if (vblank_handler) {
        vblank_handler();
    }
}

uint32_t md_vblank_count(void) {
    return vblanks;
}

void md_wait_vblank(void) {
    for (uint32_t seen = vblanks; vblanks == seen;) {
    }
}

void md_count_frames_in(tk_world *world) {
    count_frame = tk_count_frame_from_interrupt;
    counting_world = world;
}

void md_on_vblank(void (*handler)(void)) {
    vblank_handler = handler;
}

void md_log_text(const char *text) {
    for (; *text; text++) {
        MD_VDP_CONTROL = VDP_LOG | (uint8_t)*text;
    }
}

void md_log_number(uint32_t number) {
    char digits[11];
    char *first = digits + sizeof digits - 1;
    *first = '\0';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    md_log_text(first);
}

void md_log(const char *line) {
    md_log_text(line);
    MD_VDP_CONTROL = VDP_LOG;
}

static void log_address(uint32_t address) {
    md_log_text(" 0x");
    for (int shift = 20; shift >= 0; shift -= 4) {
        MD_VDP_CONTROL = VDP_LOG | (uint8_t) "0123456789abcdef"[address >> shift & 0xF];
    }
}

/* After a wild jump, only the stack shows where it came from. */
void md_report_fault(uint32_t address, const uint32_t *stack) {
    md_log_text("CPU fault near");
    log_address(address);
    md_log_text(", with stack");
    for (int i = 0; i < 6 && !((uintptr_t)stack & 1); i++) {
        log_address(stack[i]);
    }
    md_log("");
    tk_board_halt();
}

void tk_board_log(const char *message) {
    md_log_text("ticklet: ");
    md_log(message);
}
