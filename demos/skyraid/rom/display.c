/* Works out what changed in the picture, and sends that to the Mega Drive's video chip. */
#include "display.h"

#include "baked.h"
#include "host/megadrive/vdp.h"

enum { TILE_WORDS = 16, SPRITE_WORDS = 4, GROUND_ROWS_SHOWN = SKY_ROWS + 1 };

/* The combined result of the updates prepared so far. */
static struct {
    sky_lighting lighting;
    int fade;
    uint32_t stale_rows; /* one bit for each row */
} prepared;

/* What the back plane holds, from the row at the bottom of the screen up. */
static struct {
    uint32_t first_row;
    bool mirrored, loaded;
} ground;

void sky_display_open(void) {
    vdp_reset();
    vdp_load(VDP_TILES, sky_baked_tiles, (uint16_t)(sky_bank_starts[SKY_BANKS] * TILE_WORDS));
    vdp_turn_on();
    prepared.fade = -SKY_FULL_FADE;
}

/* Each sprite links to the next, but for the last that is shown. */
void sky_update_init(sky_update *update) {
    for (uint8_t i = 0; i < SKY_MAX_SPRITES; i++) {
        update->sprites[i].link = (uint8_t)(i + 1);
    }
    update->sprite_count = 1;
}

static void prepare_sprites(const sky_video *video, sky_update *update) {
    uint16_t count = video->sprite_count;
    if (!count) {
        update->sprites[count++].y = 0; /* the chip's list cannot be empty */
    }
    update->sprites[update->sprite_count - 1].link = (uint8_t)update->sprite_count;
    update->sprites[count - 1].link = 0;
    update->sprite_count = count;
}

static void prepare_colors(const sky_video *video, sky_update *update) {
    update->recolors = video->fade != prepared.fade ||
                       video->lighting.light != prepared.lighting.light ||
                       video->lighting.glint != prepared.lighting.glint;
    if (update->recolors) {
        prepared.fade = video->fade;
        prepared.lighting = video->lighting;
        sky_make_colors(video, update->colors);
    }
}

static void compose_row(const sky_video *video, uint16_t row, uint16_t *cells) {
    __builtin_memset(cells, 0, SKY_COLUMNS * sizeof *cells);
    for (const sky_text *text = video->texts; text < video->texts + video->text_count; text++) {
        if (text->row != row) {
            continue;
        }
        uint16_t *cell = cells + text->column;
        for (const char *next = text->characters; *next; next++) {
            *cell++ = VDP_IN_FRONT | sky_text_cell(*next, text->palette);
        }
    }
}

static void prepare_text(const sky_video *video, sky_update *update) {
    prepared.stale_rows |= video->changed_rows;
    update->row_count = 0;
    uint32_t bit = 1;
    for (uint16_t row = 0; prepared.stale_rows && update->row_count < SKY_ROWS_PER_UPDATE;
         row++, bit *= 2) {
        if (prepared.stale_rows & bit) {
            prepared.stale_rows ^= bit;
            update->rows[update->row_count].number = row;
            compose_row(video, row, update->rows[update->row_count++].cells);
        }
    }
}

void sky_display_prepare(const sky_video *video, sky_update *update) {
    update->scroll = video->scroll;
    update->mirrored = video->mirrored;
    prepare_sprites(video, update);
    prepare_colors(video, update);
    prepare_text(video, update);
}

/* The plane is a ring, in which rows count downward. */
static void send_ground_row(uint32_t row) {
    unsigned in_plane = (SKY_ROWS - 1 - row) % VDP_PLANE_ROWS;
    vdp_load((uint16_t)(VDP_BACK_PLANE + in_plane * VDP_ROW_BYTES),
             sky_baked_ground[ground.mirrored][row % SKY_GROUND_ROWS], SKY_COLUMNS);
}

static void send_ground(uint32_t scroll, bool mirrored) {
    uint32_t first = scroll / 8;
    uint32_t missing = first - ground.first_row;
    if (!ground.loaded || mirrored != ground.mirrored || missing > GROUND_ROWS_SHOWN) {
        missing = GROUND_ROWS_SHOWN;
    }
    ground.first_row = first;
    ground.mirrored = mirrored;
    ground.loaded = true;
    vdp_scroll_back_plane((uint16_t)-scroll);
    for (; missing; missing--) {
        send_ground_row(first + GROUND_ROWS_SHOWN - missing);
    }
}

/* A new scene's ground takes longer than the blank lasts, but the screen is then faded out. */
void sky_display_send(const sky_update *update) {
    if (update->recolors) {
        vdp_load_colors(update->colors);
    }
    vdp_load(VDP_SPRITES, update->sprites, (uint16_t)(update->sprite_count * SPRITE_WORDS));
    for (uint16_t i = 0; i < update->row_count; i++) {
        vdp_load((uint16_t)(VDP_FRONT_PLANE + update->rows[i].number * VDP_ROW_BYTES),
                 update->rows[i].cells, SKY_COLUMNS);
    }
    send_ground(update->scroll, update->mirrored);
}
