/* The Mega Drive, under BlastEm. */
#include <megadrive.h>

#include "harness.h"

void board_print(const char *line) {
    md_log(line);
}

void board_exit(bool passed) {
    md_log(passed ? "exit 0" : "exit 1");
    for (;;) {
    }
}

void tk_board_halt(void) {
    board_exit(false);
}
