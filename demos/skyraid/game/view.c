/* Turns the draw list into sprites. */
#include "game.h"

enum { CLOUD_SPACING = 128, CLOUDS = 2, CLOUD_COUNT = 35 };

#define PALETTE_MASK (3 << SKY_PALETTE_SHIFT)

/* A flag of the game's own in the draw list: the second ship is drawn in the colours of fire. */
#define GILDED (SKY_MAX_PLAYERS > 1 ? 0x80 : 0)

/* Each function returns the new end of the table. The caller has made sure of the room.
 * Coordinates are those of a corner, and in 16 bits for the 68000. Nothing is clipped, since
 * nothing strays so far from the screen that the chip would wrap it round. */
TK_INLINE sky_sprite *add_sprite(sky_sprite *next, int16_t x, int16_t y, uint8_t size,
                                 uint16_t cell) {
    next->y = (int16_t)(y + SKY_SPRITE_ORIGIN);
    next->size = size;
    next->cell = cell;
    next->x = (int16_t)(x + SKY_SPRITE_ORIGIN);
    return next + 1;
}

/* A flip moves the pieces as well as mirrors them. */
TK_INLINE sky_sprite *add_pieces(sky_sprite *next, const sky_stamp *stamp, int16_t x, int16_t y,
                                 uint16_t cell) {
    const sky_piece *piece = stamp->pieces;
    bool flipped = cell & SKY_FLIP_X;
    for (uint8_t count = stamp->piece_count; count; count--, piece++) {
        next = add_sprite(next, (int16_t)(x + (flipped ? piece->flipped_x : piece->x)),
                          (int16_t)(y + piece->y), piece->size, (uint16_t)(cell + piece->tile));
    }
    return next;
}

static OUT_OF_LINE sky_sprite *add_large(sky_sprite *next, const sky_stamp *stamp, int16_t x,
                                         int16_t y, uint16_t cell) {
    if (stamp->style != SKY_HALF) {
        return add_pieces(next, stamp, x, y, cell);
    }
    next = add_pieces(next, stamp, x, y, cell & (uint16_t)~SKY_FLIP_X);
    return add_pieces(next, stamp, (int16_t)(x + stamp->half_width), y, cell | SKY_FLIP_X);
}

TK_INLINE sky_sprite *add_picture(sky_sprite *next, const sky_stamp *stamp, int16_t x, int16_t y,
                                  uint16_t cell) {
    return stamp->piece_count == 1 ? add_sprite(next, x, y, stamp->size, cell)
                                   : add_large(next, stamp, x, y, cell);
}

TK_INLINE uint16_t turned_cell(const sky_stamp *stamp, tk_angle facing) {
    enum { X = SKY_FLIP_X, Y = SKY_FLIP_Y };
    static const uint8_t frames[16] = {0, 1, 2, 3, 4, 3, 2, 1, 0, 1, 2, 3, 4, 3, 2, 1};
    static const uint16_t flips[16] = {0, 0, 0, 0, 0, X, X, X, X, X | Y, X | Y, X | Y, Y, Y, Y, Y};
    uint16_t direction = (tk_angle)(facing + 0x800) >> 12;
    return stamp->cells[frames[direction]] | flips[direction];
}

TK_INLINE uint16_t cell_of(const tk_pixel_sprite *sprite, const sky_stamp *stamp, bool flash) {
    uint16_t cell = stamp->style == SKY_TURNS ? turned_cell(stamp, sprite->facing)
                                              : stamp->cells[sprite->frame];
    if (sprite->flags & TK_SPRITE_FLIP_X) {
        cell ^= SKY_FLIP_X;
    }
    if (((sprite->flags & TK_SPRITE_HURT) && flash) || (sprite->flags & GILDED)) {
        cell = (cell & ~PALETTE_MASK) | SKY_FIRE_PALETTE << SKY_PALETTE_SHIFT;
    }
    return cell;
}

/* From the last to the first, as the first sprite is in front. */
static OUT_OF_LINE sky_sprite *add_entities(sky_sprite *next, const sky_sprite *full,
                                            const tk_pixel_sprite *first,
                                            const tk_pixel_sprite *sprite, bool flash) {
    while (sprite != first && next < full) {
        sprite--;
        const sky_stamp *stamp = stamp_of(sprite);
        if (!(uint8_t)(stamp->intricate | sprite->flags)) {
            next = add_sprite(next, sprite->x, sprite->y, stamp->size,
                              *(const uint16_t *)SHORT_INDEX(stamp->cells, sprite->frame));
        } else {
            next = add_picture(next, stamp, sprite->x, sprite->y, cell_of(sprite, stamp, flash));
        }
    }
    return next;
}

static OUT_OF_LINE sky_sprite *add_shadows(sky_sprite *next, const sky_sprite *last_room,
                                           const tk_pixel_sprite *caster,
                                           const tk_pixel_sprite *end) {
    for (; caster != end && caster->layer <= SHIP_LAYER; caster++) {
        if (caster->layer > AIR_LAYER && caster->layer != SHIP_LAYER) {
            continue;
        }
        const sky_stamp *stamp = stamp_of(caster);
        if (stamp->shadow != ART_NONE && next <= last_room) {
            const sky_stamp *shadow = SHORT_INDEX(sky_stamps, stamp->shadow);
            next = add_picture(next, shadow, (int16_t)(caster->x + stamp->shadow_x),
                               (int16_t)(caster->y + stamp->shadow_y), shadow->cells[0]);
        }
    }
    return next;
}

/* They are nearer than the ground, so they pass at twice its speed. They end before the
 * boss, which leaves no room for them in the 320 pixels of sprites that a line may have. */
static sky_sprite *add_clouds(sky_sprite *next, uint32_t scroll) {
    static const int16_t lanes[8] = {18, 238, 88, 268, -12, 168, 48, 218};
    uint32_t travelled = scroll * 2;
    for (uint32_t i = 0; i < CLOUDS; i++) {
        uint32_t number = travelled / CLOUD_SPACING - i;
        if (number + 1 < CLOUD_COUNT) {
            next = add_pieces(next, &sky_stamps[ART_CLOUD], lanes[number & 7],
                              (int16_t)(travelled % CLOUD_SPACING + i * CLOUD_SPACING - 32),
                              sky_stamps[ART_CLOUD].cells[0] | (number & 2 ? SKY_FLIP_X : 0));
        }
    }
    return next;
}

/* Shadows and clouds give way first when sprites run short. */
static void describe_sprites(sky_frame *frame, sky_sprite *table) {
    sky_video *video = &frame->video;
    const tk_pixel_sprite *end = frame->seen + frame->seen_count;
    const tk_pixel_sprite *aloft = frame->seen;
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
    if (aloft != frame->seen) {
        next = add_entities(next, full, frame->seen, aloft, video->scroll & 1);
    }
    ptrdiff_t count = next - table;
    video->sprite_count = (uint16_t)(count < SKY_MAX_SPRITES ? count : SKY_MAX_SPRITES);
}

/* The host draws what has no picture here. There is no ground, and so no cloud or shadow. */
static void describe_finale_sprites(sky_frame *frame, sky_sprite *table) {
    size_t kept = 0;
    for (size_t i = 0; i < frame->seen_count; i++) {
        if (frame->seen[i].sprite < SKY_PICTURES) {
            frame->seen[kept++] = frame->seen[i];
        }
    }
    frame->seen_count = kept;
    sky_sprite *end =
        add_entities(table, table + SKY_MAX_SPRITES, frame->seen, frame->seen + kept, false);
    frame->video.sprite_count = (uint16_t)(end - table);
}

static void gild(sky_frame *frame, tk_entity ship) {
    for (size_t i = 0; i < frame->seen_count; i++) {
        if (TK_IS_SAME(frame->seen[i].entity, ship)) {
            frame->seen[i].flags |= GILDED;
        }
    }
}

static sky_light light_of(const game_state *game) {
    if (is_finale(game)) {
        return game->slowed ? SKY_SLOWED : SKY_NIGHT;
    }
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
    frame->seen_count = tk_pixel_draw_list(world, frame->seen, SKY_MAX_ENTITIES);
    if (is_for_two(game)) {
        gild(frame, game->players[SKY_MAX_PLAYERS - 1].ship);
    }
    if (is_finale(game)) {
        describe_finale_sprites(frame, table);
    } else {
        describe_sprites(frame, table);
    }
    describe_text(world, frame);
}

void sky_describe(tk_world *world, sky_frame *frame) {
    sky_describe_into(world, frame, frame->video.sprites);
}
