/* The video chip, as 320 by 224 pixels with two planes of 64 by 32 cells. The front one is the
 * chip's window, which cannot scroll but, unlike plane A, may lie 4 KB after the other.
 *
 * A transfer takes several writes to one port. So once a vertical-blank handler draws, nothing else
 * may call these. */
#ifndef HOST_MEGADRIVE_VDP_H
#define HOST_MEGADRIVE_VDP_H

#include <ticklet/base.h>

#define VDP_PLANE_ROWS 32
#define VDP_ROW_BYTES 128
#define VDP_COLORS 64
#define VDP_IN_FRONT 0x8000 /* a cell with this bit covers the sprites */

/* Addresses in video memory. */
enum {
    VDP_TILES = 0,
    VDP_SPRITES = 0xD800,
    VDP_LINE_SCROLL = 0xDC00,
    VDP_BACK_PLANE = 0xE000,
    VDP_FRONT_PLANE = 0xF000
};

/* Clears all of the chip's memory, and leaves the display off. */
void vdp_reset(void);
void vdp_turn_on(void);

/* These stop the CPU while they copy. A vertical blank has time for about 3,500 words. */
void vdp_load(uint16_t address, const void *words, uint16_t count);
void vdp_load_colors(const uint16_t colors[VDP_COLORS]);

/* Shows this line of the back plane at the top of the screen. */
void vdp_scroll_back_plane(uint16_t line);

#endif
