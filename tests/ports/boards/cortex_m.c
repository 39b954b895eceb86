/* A Cortex-M under QEMU, which prints and exits by semihosting. */
#include "arm.h"

enum { WRITE_STRING = 0x04, EXIT_WITH_CODE = 0x20, APPLICATION_EXIT = 0x20026 };

static void semihost(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *line) {
    semihost(WRITE_STRING, line);
    semihost(WRITE_STRING, "\n");
}

void board_exit(bool passed) {
    const int reason[] = {APPLICATION_EXIT, !passed};
    for (;;) {
        semihost(EXIT_WITH_CODE, reason);
    }
}

static void on_fault(void) {
    board_print("CPU fault");
    board_exit(false);
}

extern char stack_top[];

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {board_start, on_fault, on_fault}};
