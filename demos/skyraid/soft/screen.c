/* Draws a sky_video into a pixel buffer, as the Mega Drive's video chip would. */
#include "screen.h"

typedef struct painter {
    const sky_screen *screen;
    uint32_t *pixels;
    uint32_t colors[SKY_PALETTES][16];
} painter;

static void load_bank(uint32_t bank, bool load, void *user) {
    sky_screen *screen = user;
    for (uint16_t tile = sky_bank_starts[bank]; tile < sky_bank_starts[bank + 1]; tile++) {
        sky_make_tile(load ? tile : 0, screen->tiles[tile]);
    }
}

void sky_screen_sync(sky_screen *screen, const tk_world *world) {
    tk_assets_sync(world, screen->loaded, SKY_BANKS, load_bank, screen);
}

static uint32_t to_rgb(sky_color color) {
    /* The video chip's brightness levels are not evenly spaced. */
    static const uint32_t levels[8] = {0, 48, 84, 116, 144, 174, 210, 255};
    return levels[color >> 1 & 7] << 16 | levels[color >> 5 & 7] << 8 | levels[color >> 9 & 7];
}

static void draw_cell(const painter *to, int left, int top, int cell) {
    const uint32_t *rows = to->screen->tiles[cell & SKY_TILE_MASK];
    const uint32_t *colors = to->colors[cell >> SKY_PALETTE_SHIFT & 3];
    for (int down = 0; down < 8; down++) {
        int y = top + (cell & SKY_FLIP_Y ? 7 - down : down);
        for (int across = 0; across < 8 && y >= 0 && y < SKY_HEIGHT; across++) {
            int x = left + (cell & SKY_FLIP_X ? 7 - across : across);
            uint32_t color = rows[down] >> (28 - 4 * across) & 15;
            if (color && x >= 0 && x < SKY_WIDTH) {
                to->pixels[y * SKY_WIDTH + x] = colors[color];
            }
        }
    }
}

static void draw_ground(const painter *to, uint32_t scroll, bool mirrored) {
    for (int row = 0; row <= SKY_ROWS; row++) {
        uint16_t cells[SKY_COLUMNS];
        sky_ground_row(scroll / 8 + (uint32_t)row, mirrored, cells);
        int y = SKY_HEIGHT - 8 - row * 8 + (int)(scroll % 8);
        for (int column = 0; column < SKY_COLUMNS; column++) {
            draw_cell(to, column * 8, y, cells[column]);
        }
    }
}

static void draw_sprite(const painter *to, const sky_sprite *sprite) {
    int cell = sprite->cell;
    int last_column = sprite->size >> 2;
    int last_row = sprite->size & 3;
    for (int column = 0; column <= last_column; column++) {
        for (int row = 0; row <= last_row; row++) {
            int across = cell & SKY_FLIP_X ? last_column - column : column;
            int down = cell & SKY_FLIP_Y ? last_row - row : row;
            draw_cell(to, sprite->x - SKY_SPRITE_ORIGIN + across * 8,
                      sprite->y - SKY_SPRITE_ORIGIN + down * 8, cell++);
        }
    }
}

static painter painter_of(const sky_screen *screen, const sky_video *video, uint32_t *pixels) {
    painter to = {.screen = screen, .pixels = pixels};
    sky_color colors[SKY_PALETTES * 16];
    sky_make_colors(video, colors);
    for (int palette = 0; palette < SKY_PALETTES; palette++) {
        for (int i = 0; i < 16; i++) {
            to.colors[palette][i] = to_rgb(colors[palette * 16 + i]);
        }
    }
    return to;
}

void sky_screen_draw_sprites(const sky_screen *screen, const sky_video *video, uint32_t *pixels) {
    painter to = painter_of(screen, video, pixels);
    for (int i = video->sprite_count - 1; i >= 0; i--) {
        draw_sprite(&to, &video->sprites[i]);
    }
}

void sky_screen_draw_text(const sky_screen *screen, const sky_video *video, uint32_t *pixels) {
    painter to = painter_of(screen, video, pixels);
    for (const sky_text *text = video->texts; text < video->texts + video->text_count; text++) {
        for (int i = 0; text->characters[i]; i++) {
            draw_cell(&to, (text->column + i) * 8, text->row * 8,
                      sky_text_cell(text->characters[i], text->palette));
        }
    }
}

void sky_screen_draw(const sky_screen *screen, const sky_video *video, uint32_t *pixels) {
    painter to = painter_of(screen, video, pixels);
    for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
        pixels[i] = to.colors[0][0];
    }
    draw_ground(&to, video->scroll, video->mirrored);
    sky_screen_draw_sprites(screen, video, pixels);
    sky_screen_draw_text(screen, video, pixels);
}
