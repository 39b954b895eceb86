/* Turns the draw list into sprites. */
#include "game.h"

enum { CLOUD_SPACING = 128, CLOUDS = 2, CLOUD_COUNT = 35, SHADOW_X = 14, SHADOW_Y = 8 };

typedef struct pose {
    int x, y; /* of the centre */
    int frame, palette;
    int flips;
} pose;

/* Flips move a picture's pieces as well as mirror them. */
static void add_pieces(sky_video *video, const sky_picture *picture, int left, const pose *at,
                       int flips) {
    int top = at->y - picture->rows * 4;
    int cell = picture->first_tile + (int16_t)at->frame * (int16_t)picture->tiles_per_frame;
    cell |= flips | at->palette << SKY_PALETTE_SHIFT;
    for (int row = 0; row < picture->rows; row += 4) {
        uint8_t rows = (uint8_t)(picture->rows - row < 4 ? picture->rows - row : 4);
        int y = top + 8 * (flips & SKY_FLIP_Y ? picture->rows - row - rows : row);
        for (int column = 0; column < picture->columns; column += 4) {
            uint8_t columns =
                (uint8_t)(picture->columns - column < 4 ? picture->columns - column : 4);
            int x = left + 8 * (flips & SKY_FLIP_X ? picture->columns - column - columns : column);
            if (x > -32 && x < SKY_WIDTH && y > -32 && y < SKY_HEIGHT &&
                video->sprite_count < SKY_MAX_SPRITES) {
                video->sprites[video->sprite_count++] =
                    (sky_sprite){(int16_t)x, (int16_t)y, columns, rows, (uint16_t)cell};
            }
            cell += rows * columns;
        }
    }
}

static void add_picture(sky_video *video, const sky_picture *picture, const pose *at) {
    if (picture->style == SKY_HALF) {
        add_pieces(video, picture, at->x - picture->columns * 8, at, 0);
        add_pieces(video, picture, at->x, at, SKY_FLIP_X);
    } else {
        add_pieces(video, picture, at->x - picture->columns * 4, at, at->flips);
    }
}

static pose centre_of(const tk_sprite *sprite) {
    return (pose){.x = tk_fixed_floor(sprite->corner.x) + (sprite->size.width >> 1),
                  .y = tk_fixed_floor(sprite->corner.y) + (sprite->size.height >> 1)};
}

static void add_entity(sky_video *video, const tk_sprite *sprite) {
    const sky_picture *picture = &sky_pictures[sprite->sprite];
    pose at = centre_of(sprite);
    at.frame = sprite->frame;
    at.flips = sprite->flip_x ? SKY_FLIP_X : 0;
    at.palette = sprite->hurt && video->scroll & 1 ? SKY_FIRE_PALETTE : picture->palette;
    if (picture->style == SKY_TURNS) {
        int direction = (tk_angle)(sprite->facing + 0x800) >> 12;
        int from_right = direction > 8 ? 16 - direction : direction;
        at.frame = from_right > 4 ? 8 - from_right : from_right;
        at.flips = (from_right > 4 ? SKY_FLIP_X : 0) | (direction > 8 ? SKY_FLIP_Y : 0);
    }
    add_picture(video, picture, &at);
}

static void add_shadow(sky_video *video, const tk_sprite *sprite) {
    const sky_picture *shadow = &sky_pictures[sky_pictures[sprite->sprite].shadow];
    pose at = centre_of(sprite);
    at.x += SHADOW_X;
    at.y += SHADOW_Y + shadow->rows * 8;
    at.palette = shadow->palette;
    add_picture(video, shadow, &at);
}

/* They are nearer than the ground, so they pass at twice its speed. They end before the
 * boss, which leaves no room for them in the 320 pixels of sprites that a line may have. */
static void add_clouds(sky_video *video) {
    static const int16_t lanes[8] = {50, 270, 120, 300, 20, 200, 80, 250};
    uint32_t travelled = video->scroll * 2;
    for (uint32_t i = 0; i < CLOUDS; i++) {
        uint32_t number = travelled / CLOUD_SPACING - i;
        pose at = {.x = lanes[number & 7],
                   .y = (int)(travelled % CLOUD_SPACING + i * CLOUD_SPACING) - 16,
                   .palette = sky_pictures[ART_CLOUD].palette,
                   .flips = number & 2 ? SKY_FLIP_X : 0};
        if (number + 1 < CLOUD_COUNT) {
            add_picture(video, &sky_pictures[ART_CLOUD], &at);
        }
    }
}

/* Shadows and clouds give way first when sprites run short. */
static void describe_sprites(sky_frame *frame) {
    enum { LARGEST_SHADOW = 8 };
    sky_video *video = &frame->video;
    const tk_sprite *end = frame->seen + frame->seen_count;
    const tk_sprite *next = end;
    video->sprite_count = 0;
    while (next > frame->seen && next[-1].layer >= FORTRESS_LAYER) {
        add_entity(video, --next);
    }
    int room = SKY_MAX_SPRITES - 2 * (int)(next - frame->seen) - LARGEST_SHADOW;
    if (video->sprite_count <= room) {
        add_clouds(video);
    }
    for (const tk_sprite *caster = next; caster < end && video->sprite_count <= room; caster++) {
        if (sky_pictures[caster->sprite].shadow != ART_NONE) {
            add_shadow(video, caster);
        }
    }
    while (next > frame->seen) {
        add_entity(video, --next);
    }
}

static sky_light light_of(const game_state *game) {
    if (game->screen == PLAY_SCREEN) {
        return game->slowed ? SKY_SLOWED : (sky_light)(SKY_DAY + game->stage - 1);
    }
    return game->banner == LOST_BANNER ? SKY_NIGHT : SKY_DUSK;
}

void sky_describe(tk_world *world, sky_frame *frame) {
    const game_state *game = game_of(world);
    sky_video *video = &frame->video;
    tk_time flown = tk_group_now(world, game->battle);
    video->scroll = game->first_scroll + flown / (TK_JIFFIES_PER_SECOND / GROUND_SPEED);
    video->mirrored = is_mirrored(game);
    video->fade = (int)game->fade;
    sky_set_colors(video, light_of(game), flown >> 6);
    frame->seen_count = tk_draw_list(world, frame->seen, SKY_MAX_ENTITIES);
    describe_sprites(frame);
    describe_text(world, video);
}
