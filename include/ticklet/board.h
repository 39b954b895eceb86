/* Two functions that a program with no operating system may define. Others never call them. */
#ifndef TICKLET_BOARD_H
#define TICKLET_BOARD_H

#include "base.h"

TK_BEGIN_DECLS

/* Gets each refusal that no on_error takes, and the message of a fatal error, such as a stack
 * overflow. It has no line end. By default the message is dropped. */
void tk_board_log(const char *message);

/* Called after a fatal error has been logged. By default it loops for ever. */
TK_NORETURN void tk_board_halt(void);

TK_END_DECLS

#endif
