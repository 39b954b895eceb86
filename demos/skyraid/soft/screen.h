/* The video chip in software, for hosts that have a pixel buffer. */
#ifndef SKYRAID_SCREEN_H
#define SKYRAID_SCREEN_H

#include "../skyraid.h"

/* Begin with all zero. */
typedef struct sky_screen {
    uint32_t tiles[SKY_TILE_MASK + 1][8];
    bool loaded[SKY_BANKS];
} sky_screen;

/* Loads the banks that the world holds, and clears the rest. */
void sky_screen_sync(sky_screen *screen, const tk_world *world);

/* Writes SKY_WIDTH by SKY_HEIGHT pixels, as 0xRRGGBB. */
void sky_screen_draw(const sky_screen *screen, const sky_video *video, uint32_t *pixels);

/* One layer each, over the pixels that are there. */
void sky_screen_draw_sprites(const sky_screen *screen, const sky_video *video, uint32_t *pixels);
void sky_screen_draw_text(const sky_screen *screen, const sky_video *video, uint32_t *pixels);

#endif
