/* What the boards with an ARM core and no C library share. */
#ifndef TICKLET_TESTS_BOARDS_ARM_H
#define TICKLET_TESTS_BOARDS_ARM_H

#include "harness.h"

/* Sets up the variables and calls main. */
TK_NORETURN void board_start(void);

#endif
