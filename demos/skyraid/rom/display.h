/* Gets a sky_video onto the video chip in two halves: the main loop prepares an update, and the
 * vertical-blank interrupt sends it. An update holds only what differs from the one before, so each
 * must be sent, and in order. */
#ifndef SKYRAID_DISPLAY_H
#define SKYRAID_DISPLAY_H

#include "../art/video.h"

#define SKY_ROWS_PER_UPDATE 3 /* any further changes to the text wait for the next */

typedef struct sky_update {
    sky_sprite sprites[SKY_SPRITE_ROOM];
    uint16_t sprite_count;
    uint32_t scroll;
    bool mirrored, recolors;
    sky_color colors[SKY_PALETTES * 16];
    uint16_t row_count;
    struct {
        uint16_t number, cells[SKY_COLUMNS];
    } rows[SKY_ROWS_PER_UPDATE];
} sky_update;

/* Loads the tiles, and turns the display on, all black. */
void sky_display_open(void);

void sky_update_init(sky_update *update);

/* The sprites must have been described into the update. */
void sky_display_prepare(const sky_video *video, sky_update *update);
void sky_display_send(const sky_update *update);

#endif
