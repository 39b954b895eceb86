/* The art, which a 68000 would take many seconds to make. bake.c makes it during the build. */
#ifndef SKYRAID_BAKED_H
#define SKYRAID_BAKED_H

#include "../art/ground.h"

#define SKY_GROUND_ROWS (2 * SKY_MAP_ROWS)

extern const uint32_t sky_baked_tiles[][8];
extern const uint16_t sky_baked_ground[2][SKY_GROUND_ROWS][SKY_COLUMNS]; /* plain, and mirrored */

#endif
