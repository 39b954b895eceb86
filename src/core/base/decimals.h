/* Rounds a number that is written in decimal. */
#ifndef TICKLET_CORE_BASE_DECIMALS_H
#define TICKLET_CORE_BASE_DECIMALS_H

#include <ticklet/base.h>

#define TK_MAX_DECIMALS 5
#define TK_MAX_WHOLE_DIGITS 20

/* A sign, a carry, the whole digits, a point and the decimals. */
#define TK_ROUNDED_SIZE (TK_MAX_WHOLE_DIGITS + TK_MAX_DECIMALS + 3)

/* Writes a number such as "-2.675" with just so many decimals, a half going away from zero, and no
 * final zero byte. Returns the length, or zero if the text is not such a number. */
size_t tk_round_decimals(char rounded[TK_ROUNDED_SIZE], const char *text, size_t length,
                         unsigned decimals);

#endif
