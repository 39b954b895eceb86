/* Turns the map into rows of ground cells, and blends each cell's pixels from textures. */
#include "ground.h"

enum { SEA, SHALLOWS, SAND, GRASS, FOREST };

/* A cell number below SECOND_LOOKS is 16 times the cell's lower terrain, plus a bit for each corner
 * that has the higher terrain. */
enum { TOP_LEFT = 1, TOP_RIGHT = 2, BOTTOM_LEFT = 4, BOTTOM_RIGHT = 8, ALL_CORNERS = 15 };
enum { SECOND_LOOKS = 4 * 16, LANDMARKS = SECOND_LOOKS + 4 };

static char texture(const char *const *art, int number, int x, int y) {
    return art[number / 4 * 16 + y][number % 4 * 17 + x];
}

/* How much of the higher terrain a pixel has, from 0 to 256. */
static int rise_at(int corners, int x, int y) {
    int top = (corners & TOP_LEFT ? 16 - x : 0) + (corners & TOP_RIGHT ? x : 0);
    int bottom = (corners & BOTTOM_LEFT ? 16 - x : 0) + (corners & BOTTOM_RIGHT ? x : 0);
    return top * (16 - y) + bottom * y;
}

/* Trees stand on two grids, and are whole or absent. The cells on both sides of an edge agree on
 * the rise along it, and so on its trees. */
static char forest_pixel(int corners, int x, int y) {
    for (int shift = 0; shift <= 4; shift += 4) {
        int across = (x + shift) & 7;
        int down = (y + shift) & 7;
        char sign = sky_tree_art[down][across];
        if (sign != '.' && rise_at(corners, x - across + 4, y - down + 4) > 128) {
            return sign;
        }
    }
    return texture(sky_terrain_art, GRASS, x, y);
}

static char shore_pixel(int lower, int corners, int x, int y) {
    static const int8_t ripple[16] = {0, 5, 9, 10, 6, 0, -4, -2, 3, 4, 0, -6, -10, -11, -8, -4};
    int rise = rise_at(corners, x, y) + ripple[(x + 5) & 15] + ripple[y];
    bool speckle = (x ^ y) & 1;
    bool higher = rise > 128;
    if (lower == SEA) {
        higher = rise > (speckle ? 96 : 160);
    } else if (lower == SHALLOWS && rise > 40 && rise < 176) {
        static const char surf[][2] = {"34", "44", "44", "45", "5@", "@@", "xx", "xx", "xy"};
        return surf[(rise - 40) / 16][speckle];
    } else if (lower == SAND && rise > 56 && rise < 128) {
        static const char verge[][2] = {"yx", "xx", "bb", "dd", "dc"};
        return verge[(rise - 56) / 16][speckle];
    } else if (lower == SAND) {
        higher = rise > 56;
    }
    return texture(sky_terrain_art, lower + higher, x, y);
}

char sky_ground_pixel(int cell, int x, int y) {
    if (cell >= LANDMARKS) {
        return texture(sky_landmark_art, cell - LANDMARKS, x, y);
    }
    if (cell >= SECOND_LOOKS) {
        return texture(sky_terrain_art, 4 + cell - SECOND_LOOKS, x, y);
    }
    if (cell / 16 == GRASS) {
        return forest_pixel(cell % 16, x, y);
    }
    return shore_pixel(cell / 16, cell % 16, x, y);
}

static int index_in(const char *signs, char sign) {
    for (int i = 0; signs[i]; i++) {
        if (signs[i] == sign) {
            return i;
        }
    }
    return -1;
}

static int terrain_of(char sign) {
    int terrain = index_in(SKY_TERRAINS, sign);
    return terrain < 0 ? GRASS : terrain;
}

static int cell_between(int top_left, int top_right, int bottom_left, int bottom_right) {
    int lower = GRASS;
    lower = top_left < lower ? top_left : lower;
    lower = top_right < lower ? top_right : lower;
    lower = bottom_left < lower ? bottom_left : lower;
    lower = bottom_right < lower ? bottom_right : lower;
    return lower * 16 + (top_left > lower ? TOP_LEFT : 0) + (top_right > lower ? TOP_RIGHT : 0) +
           (bottom_left > lower ? BOTTOM_LEFT : 0) + (bottom_right > lower ? BOTTOM_RIGHT : 0);
}

void sky_ground_row(uint32_t row, bool mirrored, uint16_t cells[SKY_COLUMNS]) {
    uint32_t line = SKY_MAP_ROWS - 1 - row / 2 % SKY_MAP_ROWS;
    const char *bottom = sky_map[line];
    const char *top = sky_map[line ? line - 1 : SKY_MAP_ROWS - 1];
    int top_left = terrain_of(*top);
    int bottom_left = terrain_of(*bottom);
    uint16_t scatter = (uint16_t)(line * 40503U);
    for (int column = 0; column < SKY_MAP_COLUMNS; column++) {
        int top_right = terrain_of(top[column + 1]);
        int bottom_right = terrain_of(bottom[column + 1]);
        int cell = cell_between(top_left, top_right, bottom_left, bottom_right);
        int landmark = bottom_left == GRASS ? index_in(SKY_LANDMARKS, bottom[column]) : -1;
        scatter = (uint16_t)(scatter * 5U + 13849U);
        if (landmark >= 0) {
            cell = LANDMARKS + landmark;
        } else if ((cell & ALL_CORNERS) == 0 && scatter < 0x5000) {
            cell = SECOND_LOOKS + cell / 16;
        }
        uint16_t tile = (uint16_t)(SKY_FIRST_GROUND_TILE + cell * 4 + (row & 1 ? 0 : 2));
        uint16_t *pair = &cells[mirrored ? SKY_COLUMNS - 2 - 2 * column : 2 * column];
        pair[0] = mirrored ? (tile + 1) | SKY_FLIP_X : tile;
        pair[1] = mirrored ? tile | SKY_FLIP_X : tile + 1;
        top_left = top_right;
        bottom_left = bottom_right;
    }
}
