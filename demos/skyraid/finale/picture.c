/* Draws the last stage. The video chip's sprites and text go between layers that it could not draw.
 */
#include "paint.h"

static const host_color hues[HUES] = {0xFF4080, 0xE850E0, 0x9060FF, 0x4088FF,
                                      0x20D8F0, 0x40F080, 0xFFC830, 0xFF6020};

/* Radii, in 16ths of a pixel. */
static const struct look {
    int32_t glow, glow_amount, body, core;
} looks[BULLET_SHAPES] = {
    [DOT] = {56, 42, 26, 13}, [PEARL] = {128, 130, 58, 38}, [SPARK] = {30, 190, 0, 0}};

/* A bullet's picture at one pixel, from the square of the distance to its centre. */
typedef host_color shader(host_color under, const struct look *look, host_color hue,
                          int32_t square);

static host_color with_glow(host_color under, const struct look *look, host_color hue,
                            int32_t square) {
    int32_t fall = 256 - 256 * square / (look->glow * look->glow);
    return lighten(under, hue, fall * fall * look->glow_amount >> 16);
}

/* Full inside the radius, with an edge about a pixel wide. */
static int32_t coverage(int32_t square, int32_t radius) {
    return 128 + (radius * radius - square) * 8 / radius;
}

static host_color with_body(host_color under, const struct look *look, host_color hue,
                            int32_t square) {
    return blend(under, blend(hue, WHITE, coverage(square, look->core)),
                 coverage(square, look->body));
}

static const struct look *look_of(const tk_bullet_sprite *bullet) {
    return &looks[bullet->sprite / HUES % BULLET_SHAPES];
}

TK_INLINE void paint_disc(host_canvas *canvas, const tk_bullet_sprite *bullet, int32_t radius,
                          shader *shade) {
    const struct look *look = look_of(bullet);
    host_color hue = hues[bullet->sprite % HUES];
    int32_t at_x = bullet->position.x / 4096 - 8; /* from the middle of the first pixel */
    int32_t at_y = bullet->position.y / 4096 - 8;
    int32_t left = at_x > radius ? (at_x - radius + 15) / 16 : 0;
    int32_t top = at_y > radius ? (at_y - radius + 15) / 16 : 0;
    for (int32_t y = top; y < SKY_HEIGHT && 16 * y < at_y + radius; y++) {
        int32_t down = 16 * y - at_y;
        for (int32_t x = left; x < SKY_WIDTH && 16 * x < at_x + radius; x++) {
            int32_t square = (16 * x - at_x) * (16 * x - at_x) + down * down;
            if (square < radius * radius) {
                host_color *pixel = &canvas->pixels[y * SKY_WIDTH + x];
                *pixel = shade(*pixel, look, hue, square);
            }
        }
    }
}

/* All the glows come first, so that none hides a bullet. */
static void paint_bullets(host_canvas *canvas, const tk_world *world) {
    static tk_bullet_sprite bullets[MAX_BULLETS];
    size_t count = tk_bullet_draw_list(world, NULL, bullets, MAX_BULLETS);
    for (size_t i = 0; i < count; i++) {
        paint_disc(canvas, &bullets[i], look_of(&bullets[i])->glow, with_glow);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t body = look_of(&bullets[i])->body;
        if (body) {
            paint_disc(canvas, &bullets[i], body + 8, with_body);
        }
    }
}

/* The white core is what hits. */
static void paint_beam(host_canvas *canvas, const tk_sprite *beam) {
    int32_t core = tk_fixed_mul(beam->shape.radius, beam->scale.y) / 4096;
    int32_t glow = 3 * core + 16;
    tk_vec step = tk_vec_polar((tk_angle)-beam->facing, TK_FIXED_ONE);
    for (int y = 0; y < SKY_HEIGHT; y++) {
        tk_vec at = from_beam(beam, TK_VEC(0, y));
        for (int x = 0; x < SKY_WIDTH; x++, at = tk_vec_add(at, step)) {
            int32_t side = magnitude(at.y) / 4096;
            if (side < glow && at.x > 0 && at.x < TK_FIXED(beam->shape.length)) {
                host_color *pixel = &canvas->pixels[y * SKY_WIDTH + x];
                int32_t fall = 256 - 256 * side / glow;
                host_color color = lighten(*pixel, beam->tint, fall * fall / 256);
                *pixel = blend(*pixel, blend(color, WHITE, (core - side) * 10), beam->opacity + 1);
            }
        }
    }
}

static void paint_entities(host_canvas *canvas, const tk_world *world) {
    tk_sprite sprites[SKY_MAX_ENTITIES];
    /* Backward, so that the moth covers the roots of its beams. */
    for (size_t i = tk_draw_list(world, sprites, SKY_MAX_ENTITIES); i-- > 0;) {
        if (sprites[i].sprite == ART_BEAM) {
            paint_beam(canvas, &sprites[i]);
        } else if (sprites[i].sprite == ART_MOTH) {
            paint_moth(canvas, &sprites[i]);
        }
    }
}

/* Marks the only part of the ship that can be hit. */
static void paint_cockpit(host_canvas *canvas, const tk_world *world, tk_entity ship) {
    if (tk_entity_alive(world, ship)) {
        tk_vec at = tk_entity_position(world, ship);
        host_fill(canvas, tk_fixed_floor(at.x) - 2, tk_fixed_floor(at.y) - 3, 4, 6, 0xFF2040);
        host_fill(canvas, tk_fixed_floor(at.x) - 1, tk_fixed_floor(at.y) - 2, 2, 4, WHITE);
    }
}

static void write_outlined(host_canvas *canvas, int x, int y, const char *text, host_color color) {
    for (int i = 0; i < 9; i++) {
        host_text(canvas, x + i % 3 - 1, y + i / 3 - 1, text, 0x080418);
    }
    host_text(canvas, x, y, text, color);
}

/* At the right edge. Zero is left out. */
static void write_count(host_canvas *canvas, int y, const char *label, int32_t count) {
    char digits[12] = {0};
    char *first = &digits[sizeof digits - 1];
    for (; count > 0; count /= 10) {
        *--first = (char)('0' + count % 10);
    }
    if (*first) {
        int x = SKY_WIDTH - 8 - host_text_width(first);
        write_outlined(canvas, x, y, first, WHITE);
        write_outlined(canvas, x - 4 - host_text_width(label), y, label, 0xFFD040);
    }
}

static void paint_fade(host_canvas *canvas, int fade) {
    for (int i = 0; fade && i < SKY_WIDTH * SKY_HEIGHT; i++) {
        canvas->pixels[i] =
            blend(canvas->pixels[i], fade > 0 ? WHITE : 0, 256 * magnitude(fade) / SKY_FULL_FADE);
    }
}

void sky_finale_draw(tk_world *world, const sky_screen *chip, const sky_video *video,
                     host_canvas *canvas) {
    const finale_state *state = finale_of(world);
    sky_video unfaded = *video;
    unfaded.fade = 0;
    paint_sky(canvas, tk_group_now(world, state->game.battle));
    paint_entities(canvas, world);
    sky_screen_draw_sprites(chip, &unfaded, canvas->pixels);
    paint_bullets(canvas, world);
    for (int i = 0; i < player_count(&state->game); i++) {
        paint_cockpit(canvas, world, state->game.players[i].ship);
    }
    sky_screen_draw_text(chip, &unfaded, canvas->pixels);
    write_outlined(canvas, 8, 19, state->caption, 0xFFD040);
    write_count(canvas, 19, "Time", state->seconds_left);
    write_count(canvas, SKY_HEIGHT - 16, "Graze", state->grazes + state->wing_grazes);
    paint_fade(canvas, video->fade);
}
