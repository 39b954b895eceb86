/* The pad in the first port. One with six buttons reads as one with three. */
#ifndef HOST_MEGADRIVE_PAD_H
#define HOST_MEGADRIVE_PAD_H

#include <ticklet/base.h>

void pad_reset(void);

/* The buttons held, from the lowest bit: up, down, left, right, B, C, A and Start. Call it at most
 * once a frame, or a pad with six buttons answers with its other ones. */
uint8_t pad_read(void);

#endif
