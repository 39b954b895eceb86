/* The ground is a map of 16-pixel cells. Its tiles are blended from textures, so that any coast can
 * be drawn by editing the map alone. */
#ifndef SKYRAID_GROUND_H
#define SKYRAID_GROUND_H

#include "video.h"

#define SKY_MAP_COLUMNS 20
#define SKY_MAP_ROWS 192

#define SKY_TERRAINS " ~.,*"     /* sea, shallows, sand, grass, forest */
#define SKY_LANDMARKS "h=:[|]Ho" /* houses, two crops, a runway's three strips, hangar, silo */

/* Four rises with 16 cases of corners each, a second look for four terrains, and the landmarks. */
#define SKY_GROUND_CELLS (4 * 16 + 4 + 8)
#define SKY_FIRST_GROUND_TILE 64

extern const char *const sky_terrain_art[];
extern const char *const sky_landmark_art[];
extern const char *const sky_tree_art[];
extern const char sky_map[SKY_MAP_ROWS][SKY_MAP_COLUMNS + 2];

/* Returns one pixel of a cell, as a character of the text art. */
char sky_ground_pixel(int cell, int x, int y);

#endif
