/* Turns the draw list into sprites. */
#include "game.h"

enum {
    CLOUD_SPACING = 128,
    CLOUDS = 2,
    CLOUD_COUNT = 35,
    SHADOW_X = 14,
    SHADOW_Y = 8,
    LARGEST_SPRITE = 32
};

#define PALETTE_MASK (3 << SKY_PALETTE_SHIFT)

/* Each function returns the new end of the table. The caller has made sure of the room.
 * Coordinates are a sprite's own, and in 16 bits for the 68000. */
TK_INLINE sky_sprite *add_sprite(sky_sprite *next, int16_t x, int16_t y, uint8_t size,
                                 uint16_t cell) {
    enum { FIRST = SKY_SPRITE_ORIGIN - LARGEST_SPRITE + 1 };
    if ((uint16_t)(x - FIRST) >= SKY_WIDTH + LARGEST_SPRITE - 1 ||
        (uint16_t)(y - FIRST) >= SKY_HEIGHT + LARGEST_SPRITE - 1) {
        return next;
    }
    next->y = y;
    next->size = size;
    next->cell = cell;
    next->x = x;
    return next + 1;
}

/* A flip moves the pieces as well as mirrors them. */
TK_INLINE sky_sprite *add_strip(sky_sprite *next, int16_t x, int16_t y, int16_t columns,
                                int16_t rows, uint16_t cell) {
    if (columns <= 4) {
        return add_sprite(next, x, y, (uint8_t)SKY_SIZE(columns, rows), cell);
    }
    int16_t rest = (int16_t)(columns - 4);
    bool flipped = cell & SKY_FLIP_X;
    next = add_sprite(next, (int16_t)(flipped ? x + 8 * rest : x), y, (uint8_t)SKY_SIZE(4, rows),
                      cell);
    return add_sprite(next, (int16_t)(flipped ? x : x + LARGEST_SPRITE), y,
                      (uint8_t)SKY_SIZE(rest, rows), (uint16_t)(cell + 4 * rows));
}

static OUT_OF_LINE sky_sprite *add_pieces(sky_sprite *next, const sky_stamp *stamp, int16_t x,
                                          int16_t y, uint16_t cell) {
    int16_t columns = stamp->columns;
    int16_t rows = stamp->rows;
    if (rows > 4) {
        next = add_strip(next, x, y, columns, 4, cell);
        y = (int16_t)(y + LARGEST_SPRITE);
        rows = (int16_t)(rows - 4);
        cell = (uint16_t)(cell + 4 * columns);
    }
    return add_strip(next, x, y, columns, rows, cell);
}

/* By its centre. */
TK_INLINE sky_sprite *add_picture(sky_sprite *next, const sky_stamp *stamp, int16_t x, int16_t y,
                                  uint16_t cell) {
    x = (int16_t)(x + stamp->left);
    y = (int16_t)(y + stamp->top);
    if (stamp->style == SKY_HALF) {
        next = add_pieces(next, stamp, (int16_t)(x - 4 * stamp->columns), y,
                          (uint16_t)(cell & ~SKY_FLIP_X));
        return add_pieces(next, stamp, (int16_t)(x + 4 * stamp->columns), y, cell | SKY_FLIP_X);
    }
    return stamp->columns <= 4 && stamp->rows <= 4 ? add_sprite(next, x, y, stamp->size, cell)
                                                   : add_pieces(next, stamp, x, y, cell);
}

static uint16_t turned_cell(const sky_stamp *stamp, tk_angle facing) {
    enum { X = SKY_FLIP_X, Y = SKY_FLIP_Y };
    static const uint8_t frames[16] = {0, 1, 2, 3, 4, 3, 2, 1, 0, 1, 2, 3, 4, 3, 2, 1};
    static const uint16_t flips[16] = {0, 0, 0, 0, 0, X, X, X, X, X | Y, X | Y, X | Y, Y, Y, Y, Y};
    uint16_t direction = (tk_angle)(facing + 0x800) >> 12;
    return (uint16_t)(frames[direction] * stamp->tiles_per_frame + flips[direction]);
}

static OUT_OF_LINE sky_sprite *add_entity(sky_sprite *next, const tk_sprite *sprite, bool flash) {
    const sky_stamp *stamp = &sky_stamps[sprite->sprite];
    uint16_t cell = stamp->cell;
    if (stamp->style == SKY_TURNS) {
        cell = (uint16_t)(cell + turned_cell(stamp, sprite->facing));
    } else {
        cell = (uint16_t)(cell + sprite->frame * stamp->tiles_per_frame +
                          (sprite->flip_x ? SKY_FLIP_X : 0));
    }
    if (sprite->hurt && flash) {
        cell = (cell & ~PALETTE_MASK) | SKY_FIRE_PALETTE << SKY_PALETTE_SHIFT;
    }
    return add_picture(next, stamp, centre_x(sprite), centre_y(sprite), cell);
}

/* From the last to the first, as the first sprite is in front. */
static OUT_OF_LINE sky_sprite *add_entities(sky_sprite *next, const sky_sprite *full,
                                            const tk_sprite *first, const tk_sprite *sprite,
                                            bool flash) {
    while (sprite != first && next < full) {
        sprite--;
        const sky_stamp *stamp = &sky_stamps[sprite->sprite];
        if (stamp->simple && !sprite->flip_x && !sprite->hurt) {
            next = add_sprite(next, (int16_t)(centre_x(sprite) + stamp->left),
                              (int16_t)(centre_y(sprite) + stamp->top), stamp->size,
                              (uint16_t)(stamp->cell + sprite->frame * stamp->tiles_per_frame));
        } else {
            next = add_entity(next, sprite, flash);
        }
    }
    return next;
}

static sky_sprite *add_shadows(sky_sprite *next, const sky_sprite *last_room,
                               const tk_sprite *caster, const tk_sprite *end) {
    for (; caster != end && caster->layer <= SHIP_LAYER; caster++) {
        uint8_t art = sky_stamps[caster->sprite].shadow;
        if (art != ART_NONE && next <= last_room) {
            const sky_stamp *shadow = &sky_stamps[art];
            next = add_picture(next, shadow, (int16_t)(centre_x(caster) + SHADOW_X),
                               (int16_t)(centre_y(caster) + SHADOW_Y + shadow->rows * 8),
                               shadow->cell);
        }
    }
    return next;
}

/* They are nearer than the ground, so they pass at twice its speed. They end before the
 * boss, which leaves no room for them in the 320 pixels of sprites that a line may have. */
static sky_sprite *add_clouds(sky_sprite *next, uint32_t scroll) {
    static const int16_t lanes[8] = {50, 270, 120, 300, 20, 200, 80, 250};
    const sky_stamp *cloud = &sky_stamps[ART_CLOUD];
    uint32_t travelled = scroll * 2;
    for (uint32_t i = 0; i < CLOUDS; i++) {
        uint32_t number = travelled / CLOUD_SPACING - i;
        if (number + 1 < CLOUD_COUNT) {
            next = add_picture(next, cloud, lanes[number & 7],
                               (int16_t)(travelled % CLOUD_SPACING + i * CLOUD_SPACING - 16),
                               cloud->cell | (number & 2 ? SKY_FLIP_X : 0));
        }
    }
    return next;
}

/* Shadows and clouds give way first when sprites run short. */
static void describe_sprites(sky_frame *frame, sky_sprite *table) {
    sky_video *video = &frame->video;
    const tk_sprite *end = frame->seen + frame->seen_count;
    const tk_sprite *aloft = frame->seen;
    const sky_sprite *full = table + SKY_MAX_SPRITES;
    const sky_sprite *last_room = full - SKY_MOST_PIECES;
    for (; aloft != end && aloft->layer < FORTRESS_LAYER; aloft++) {
        last_room -= last_room > table ? 2 : 0;
    }
    sky_sprite *next = add_entities(table, full, aloft, end, video->scroll & 1);
    if (next <= last_room) {
        next = add_clouds(next, video->scroll);
    }
    next = add_shadows(next, last_room, aloft, end);
    next = add_entities(next, full, frame->seen, aloft, video->scroll & 1);
    ptrdiff_t count = next - table;
    video->sprite_count = (uint16_t)(count < SKY_MAX_SPRITES ? count : SKY_MAX_SPRITES);
}

static sky_light light_of(const game_state *game) {
    if (game->screen == PLAY_SCREEN) {
        return game->slowed ? SKY_SLOWED : (sky_light)(SKY_DAY + game->stage - 1);
    }
    return game->banner == LOST_BANNER ? SKY_NIGHT : SKY_DUSK;
}

void sky_describe_into(tk_world *world, sky_frame *frame, sky_sprite table[SKY_SPRITE_ROOM]) {
    const game_state *game = game_of(world);
    sky_video *video = &frame->video;
    tk_time flown = tk_group_now(world, game->battle);
    video->scroll = game->first_scroll + flown / (TK_JIFFIES_PER_SECOND / GROUND_SPEED);
    video->mirrored = is_mirrored(game);
    video->fade = (int)game->fade;
    video->lighting.light = (uint8_t)light_of(game);
    video->lighting.glint = (uint8_t)(flown >> 6);
    frame->seen_count = tk_draw_list(world, frame->seen, SKY_MAX_ENTITIES);
    describe_sprites(frame, table);
    describe_text(world, frame);
}

void sky_describe(tk_world *world, sky_frame *frame) {
    sky_describe_into(world, frame, frame->video.sprites);
}
