/* A picture in the terms of the Mega Drive's video chip. From the back: the ground, the sprites and
 * the text. */
#ifndef SKYRAID_VIDEO_H
#define SKYRAID_VIDEO_H

#include <ticklet/base.h>

#define SKY_WIDTH 320
#define SKY_HEIGHT 224
#define SKY_COLUMNS (SKY_WIDTH / 8)
#define SKY_ROWS (SKY_HEIGHT / 8)
#define SKY_MAX_SPRITES 80
#define SKY_MOST_PIECES 8                                   /* the sprites of the largest picture */
#define SKY_SPRITE_ROOM (SKY_MAX_SPRITES + SKY_MOST_PIECES) /* the last picture may overrun */
#define SKY_MAX_TEXTS 12
#define SKY_FULL_FADE 7

/* 0000 BBB0 GGG0 RRR0 */
typedef uint16_t sky_color;

typedef enum sky_palette {
    SKY_GROUND_PALETTE,
    SKY_PLAYER_PALETTE,
    SKY_ENEMY_PALETTE,
    SKY_FIRE_PALETTE,
    SKY_PALETTES
} sky_palette;

/* A cell is a tile's number, with these bits and a palette above it. */
#define SKY_TILE_MASK 0x07FF
#define SKY_FLIP_X 0x0800
#define SKY_FLIP_Y 0x1000
#define SKY_PALETTE_SHIFT 13

/* An entry of the chip's own table. Its tiles are numbered down each column in turn. */
typedef struct sky_sprite {
    int16_t y;     /* of its top left, plus SKY_SPRITE_ORIGIN */
    uint8_t size;  /* SKY_SIZE */
    uint8_t link;  /* to the next; the game leaves it alone */
    uint16_t cell; /* the first */
    int16_t x;
} sky_sprite;

#define SKY_SPRITE_ORIGIN 128
#define SKY_SIZE(columns, rows) (((columns)-1) << 2 | ((rows)-1)) /* 1 to 4 tiles */

typedef enum sky_light { SKY_DAY, SKY_DUSK, SKY_NIGHT, SKY_SLOWED, SKY_LIGHTS } sky_light;

typedef struct sky_lighting {
    uint8_t light;
    uint8_t glint; /* counts up to make the water sparkle */
} sky_lighting;

typedef struct sky_text {
    uint16_t palette; /* aligns the struct, which a 68000 copies by words */
    uint8_t column, row;
    char characters[SKY_COLUMNS + 1];
} sky_text;

typedef struct sky_video {
    sky_lighting lighting;
    int fade;        /* from -SKY_FULL_FADE, black, through 0 to white */
    uint32_t scroll; /* how many pixels of ground have passed the bottom edge */
    bool mirrored;   /* the ground has left and right swapped */
    uint16_t sprite_count, text_count;
    sky_sprite sprites[SKY_SPRITE_ROOM]; /* the first is in front */
    sky_text texts[SKY_MAX_TEXTS];
    uint32_t changed_rows; /* a bit for each row whose text differs from the last description */
} sky_video;

/* The tiles fall into banks, which the world holds as assets while it may draw them. They all fit
 * in video memory together, so a host may also load them once. */
typedef enum sky_bank {
    SKY_SCENERY_BANK,
    SKY_LOGO_BANK,
    SKY_BATTLE_BANK,
    SKY_FORTRESS_BANK,
    SKY_BANKS
} sky_bank;

/* Bank b has the tiles from entry b up to entry b + 1. Tile 0 is clear. */
extern const uint16_t sky_bank_starts[SKY_BANKS + 1];

/* Makes a tile from the art: 4 bits a pixel, with the left one on top. Too slow for every frame. */
void sky_make_tile(uint16_t tile, uint32_t rows[8]);

/* Rows count upward, from the one at the bottom edge when the scroll is 0. */
void sky_ground_row(uint32_t row, bool mirrored, uint16_t cells[SKY_COLUMNS]);

uint16_t sky_text_cell(char character, uint16_t palette);

/* All the palettes, lit and faded. Colour 0 of each is clear. */
void sky_make_colors(const sky_video *video, sky_color colors[SKY_PALETTES * 16]);

#endif
