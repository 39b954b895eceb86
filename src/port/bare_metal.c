/* Messages and nonces where there is no operating system. */
#include <ticklet/board.h>

#include "port.h"

#if TK_BARE_METAL
__attribute__((weak)) void tk_board_log(const char *message) {
    (void)message;
}

__attribute__((weak)) void tk_board_halt(void) {
    for (;;) {
    }
}

void tk_port_log(const char *message) {
    tk_board_log(message);
}

void tk_port_panic(const char *message) {
    tk_board_log(message);
    tk_board_halt();
}

/* With no clock to ask, this tells apart only the worlds made since the last reset. */
void tk_port_nonce(uint32_t nonce[2]) {
    static uint32_t count;
    nonce[0] = ++count;
    nonce[1] = 0;
}
#endif
