/* Any system with a C library. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

void board_print(const char *line) {
    (void)puts(line);
    (void)fflush(stdout);
}

void board_exit(bool passed) {
    exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
}
