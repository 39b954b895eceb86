/* The 68000 family. The switch itself is inline, in ticklet/private/switch_m68k.h. */
#include "port.h"

#if TK_CPU_M68K
/* A task's first stack frame. The switch ends in rts, and arguments go on the stack, so the entry
 * function sees an ordinary call. */
typedef struct first_frame {
    void (*entry)(void *);
    void *return_address;
    void *argument;
} first_frame;

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    first_frame *frame = (first_frame *)top - 1;
    *frame = (first_frame){entry, NULL, argument};
    return frame;
}
#endif
