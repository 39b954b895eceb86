/* A bitmap font for printable ASCII and German's letters. It is freestanding, so a ROM can make
 * tiles of it. */
#ifndef HOST_FONT_H
#define HOST_FONT_H

#include <ticklet/base.h>

#define HOST_FONT_WIDTH 5
#define HOST_FONT_HEIGHT 8 /* capitals take 7 rows, and descenders the last */

/* One row of a code point's glyph, with its left pixel in the top bit. A missing glyph is a
 * question mark. */
uint8_t host_glyph_row(uint32_t character, int row);

#endif
