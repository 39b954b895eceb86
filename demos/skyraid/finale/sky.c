/* The sky above the clouds: an aurora, stars and the moon. It is dark, so that bullets stand out.
 */
#include "paint.h"

enum { STARS = 150, MOON_X = 160, MOON_Y = 62, MOON_RADIUS = 50, HALO = 96 };

/* A curtain has a sharp hem, and fades upward in rays. */
static void paint_curtain(host_canvas *canvas, uint32_t time, int32_t level, host_color hem_color) {
    for (int x = 0; x < SKY_WIDTH; x++) {
        uint32_t along = (uint32_t)(x + 3 * level);
        int32_t hem = 16 * level + wave(along * 190 + time * 9) + wave(along * 470 - time * 14) / 2;
        int32_t rays = 44 + wave(along * 2300 + time * 31) / 40 +
                       wave(along * 5900 - time * 23) / 64 + wave(along * 330 + time * 17) / 12;
        for (int y = 0; y < SKY_HEIGHT; y++) {
            int32_t above = hem - 16 * y;
            int32_t strength = above < 0 ? 256 + 2 * above : 256 - above / 5;
            if (strength > 0) {
                host_color *pixel = &canvas->pixels[y * SKY_WIDTH + x];
                *pixel =
                    lighten(*pixel, blend(0x9040FF, hem_color, strength), strength * rays / 256);
            }
        }
    }
}

static void paint_stars(host_canvas *canvas, uint32_t time) {
    uint32_t noise = 1;
    for (uint32_t star = 0; star < STARS; star++) {
        noise = noise * 1664525U + 1013904223U;
        uint32_t nearness = 1 + star % 3;
        uint32_t y = ((noise >> 8) + time * nearness / 60) % SKY_HEIGHT;
        host_color *pixel = &canvas->pixels[y * SKY_WIDTH + (noise >> 20) % SKY_WIDTH];
        *pixel = lighten(*pixel, 0xC0D0FF, 30 * (int32_t)nearness + wave(noise + time * 90) / 10);
    }
}

static void paint_moon(host_canvas *canvas) {
    enum { DISC = MOON_RADIUS * MOON_RADIUS };
    for (int y = 0; y < MOON_Y + HALO; y++) {
        for (int x = MOON_X - HALO; x < MOON_X + HALO; x++) {
            int32_t square = (x - MOON_X) * (x - MOON_X) + (y - MOON_Y) * (y - MOON_Y);
            int32_t halo = clamp_amount(256 - 256 * square / (HALO * HALO));
            host_color *pixel = &canvas->pixels[y * SKY_WIDTH + x];
            *pixel = lighten(*pixel, 0x303870, halo * halo / 300);
            if (square < DISC + 128) {
                int32_t rim = square * square / DISC * 256 / DISC;
                *pixel = blend(*pixel, blend(0x141838, 0x6870B0, rim * rim / 256),
                               2 * (DISC + 128 - square));
            }
        }
    }
}

void paint_sky(host_canvas *canvas, tk_time time) {
    for (int y = 0; y < SKY_HEIGHT; y++) {
        host_fill(canvas, 0, y, SKY_WIDTH, 1, blend(0x03030F, 0x100A28, y * 256 / SKY_HEIGHT));
    }
    paint_stars(canvas, (uint32_t)time);
    paint_curtain(canvas, (uint32_t)time, 110, 0x2090FF);
    paint_curtain(canvas, (uint32_t)time, 186, 0x20FFB0);
    paint_moon(canvas);
}
