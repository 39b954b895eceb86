/* Two functions that a program with no operating system may define. They are never called where
 * there is an operating system. */
#ifndef TICKLET_BOARD_H
#define TICKLET_BOARD_H

#include "base.h"

TK_BEGIN_DECLS

/* Receives each refusal that no on_error handles, and the message of a fatal error, such as a stack
 * overflow. The message has no newline. By default it is dropped. */
void tk_board_log(const char *message);

/* Called after a fatal error has been logged. By default it loops for ever. */
TK_NORETURN void tk_board_halt(void);

TK_END_DECLS

#endif
