/* Shows that the emulator faults as a 68000 does. Otherwise a pass would say nothing of alignment.
 */
#include "harness.h"

int main(void) {
    static volatile uint32_t words[2];
    volatile uintptr_t address = (uintptr_t)words + 1;
    say("read %x", (unsigned)*(volatile uint32_t *)address);
    board_exit(true);
}
