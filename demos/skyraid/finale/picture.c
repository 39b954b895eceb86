/* Draws the last stage. The video chip's sprites and text go between layers that it could not draw.
 */
#include "paint.h"

static const host_color hues[HUES] = {0xFF4080, 0xE850E0, 0x9060FF, 0x4088FF,
                                      0x20D8F0, 0x40F080, 0xFFC830, 0xFF6020};

/* Radii, in 16ths of a pixel. */
static const struct look {
    int32_t glow, glow_amount, body, core;
} looks[BULLET_SHAPES] = {
    [DOT] = {64, 34, 26, 13}, [PEARL] = {128, 130, 58, 38}, [SPARK] = {30, 190, 0, 0}};

typedef enum pass { GLOW_PASS, BODY_PASS } pass;

/* Full inside the radius, with an edge about a pixel wide. */
static int32_t coverage(int32_t square, int32_t radius) {
    return 128 + (radius * radius - square) * 8 / radius;
}

static void paint_bullet(host_canvas *canvas, tk_vec at, uint16_t sprite, pass which) {
    const struct look *look = &looks[sprite / HUES % BULLET_SHAPES];
    host_color hue = hues[sprite % HUES];
    int32_t radius = which == GLOW_PASS ? look->glow : look->body;
    int32_t reach = radius ? radius / 16 + (which == BODY_PASS) : -1;
    for (int32_t y = tk_fixed_floor(at.y) - reach; y <= tk_fixed_floor(at.y) + reach; y++) {
        for (int32_t x = tk_fixed_floor(at.x) - reach; x <= tk_fixed_floor(at.x) + reach; x++) {
            if (x < 0 || x >= SKY_WIDTH || y < 0 || y >= SKY_HEIGHT) {
                continue;
            }
            int32_t across = 16 * x + 8 - at.x / 4096;
            int32_t down = 16 * y + 8 - at.y / 4096;
            int32_t square = across * across + down * down;
            host_color *pixel = &canvas->pixels[y * SKY_WIDTH + x];
            if (which == GLOW_PASS) {
                int32_t fall = clamp_amount(256 - 256 * square / (radius * radius));
                *pixel = lighten(*pixel, hue, fall * fall * look->glow_amount >> 16);
            } else {
                *pixel = blend(*pixel, blend(hue, WHITE, coverage(square, look->core)),
                               coverage(square, radius));
            }
        }
    }
}

/* All the glows come first, so that none hides a bullet. */
static void paint_bullets(host_canvas *canvas, const tk_world *world) {
    static tk_bullet_sprite bullets[MAX_BULLETS];
    size_t count = tk_bullet_draw_list(world, NULL, bullets, MAX_BULLETS);
    for (size_t i = 0; i < count; i++) {
        paint_bullet(canvas, bullets[i].position, bullets[i].sprite, GLOW_PASS);
    }
    for (size_t i = 0; i < count; i++) {
        paint_bullet(canvas, bullets[i].position, bullets[i].sprite, BODY_PASS);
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
    paint_cockpit(canvas, world, state->game.ship);
    sky_screen_draw_text(chip, &unfaded, canvas->pixels);
    write_outlined(canvas, 8, 19, state->caption, 0xFFD040);
    write_count(canvas, 19, "Time", state->seconds_left);
    write_count(canvas, SKY_HEIGHT - 16, "Graze", state->grazes);
    paint_fade(canvas, video->fade);
}
