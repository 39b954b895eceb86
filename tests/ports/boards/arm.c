/* Board support for the bare-metal ARM tests: start-up, logging, halting and memory functions. */
#include "arm.h"

int main(void);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

extern unsigned char data_start[], data_end[], data_image[], bss_start[], bss_end[];

/* Volatile, or the compiler would turn these loops into calls of themselves. */
void *memmove(void *to, const void *from, size_t size) {
    volatile unsigned char *target = to;
    const unsigned char *source = from;
    bool backward = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t i = 0; i < size; i++) {
        size_t at = backward ? size - 1 - i : i;
        target[at] = source[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    for (volatile unsigned char *target = to; size--; target++) {
        *target = (unsigned char)byte;
    }
    return to;
}

void board_start(void) {
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    board_exit(main() == 0);
}

void tk_board_log(const char *message) {
    say("ticklet: %s", message);
}

void tk_board_halt(void) {
    board_exit(false);
}
