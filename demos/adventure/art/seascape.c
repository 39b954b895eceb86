/* Paints the sky, moon, clouds and sea that both rooms look out on. */
#include "art.h"

enum { MOON_X = 62, MOON_Y = 30, MOON_RADIUS = 11, MOONLIGHT = 0xFFF1CF };

static const host_color dusk_sky[] = {0x171538, 0x231D4E, 0x352665, 0x4E3078, 0x703B85,
                                      0x9B4A88, 0xC85F84, 0xEA8478, 0xFAB27C};
static const host_color night_sky[] = {0x0B0C24, 0x0F122F, 0x14193C, 0x19214A, 0x202B59,
                                       0x283768, 0x334677, 0x435886, 0x596D96};

static void paint_sky(host_canvas *canvas, const host_color *sky, int horizon, uint32_t time) {
    for (int y = 0; y < horizon; y++) {
        int level = y * PAINT_FULL / horizon;
        level = (level + level * level / PAINT_FULL) / 2;
        for (int x = 0; x < ROOM_WIDTH; x++) {
            host_plot(canvas, x, y, paint_ramp(sky, COUNT_OF(dusk_sky), level, x, y));
        }
    }
    for (int star = 0; star < 70; star++) {
        int x = paint_noise(star, 1) * ROOM_WIDTH / 256;
        int y = paint_noise(star, 2) * (horizon - 24) / 256;
        int shine =
            170 - 2 * y + paint_wave(time + 97U * (uint32_t)star, 500U + 9U * (uint32_t)star, 70);
        paint_tint(canvas, x, y, 1, 1, MOONLIGHT, shine);
        if (star % 11 == 0) {
            paint_tint(canvas, x - 1, y, 3, 1, MOONLIGHT, shine / 3);
            paint_tint(canvas, x, y - 1, 1, 3, MOONLIGHT, shine / 3);
        }
    }
}

static void paint_moon(host_canvas *canvas) {
    paint_glow(canvas, MOON_X, MOON_Y, 40, 40, 0xC9B6F2, 90);
    paint_oval(canvas, MOON_X, MOON_Y, MOON_RADIUS, MOON_RADIUS, 0xE3CDB8, PAINT_FULL);
    paint_oval(canvas, MOON_X - 1, MOON_Y - 1, MOON_RADIUS - 1, MOON_RADIUS - 1, MOONLIGHT,
               PAINT_FULL);
    paint_oval(canvas, MOON_X - 4, MOON_Y - 3, 2, 2, 0xE3CDB8, PAINT_FULL);
    paint_oval(canvas, MOON_X + 3, MOON_Y + 3, 3, 2, 0xE3CDB8, PAINT_FULL);
    paint_oval(canvas, MOON_X + 3, MOON_Y - 5, 1, 1, 0xE3CDB8, PAINT_FULL);
    paint_oval(canvas, MOON_X - 4, MOON_Y + 5, 1, 1, 0xE3CDB8, PAINT_FULL);
}

/* Each cloud is a heap of flat ovals, lit from below. */
static void paint_clouds(host_canvas *canvas, const host_color *sky, int horizon, uint32_t time) {
    static const struct {
        int x, above, size;
    } clouds[] = {{190, 38, 30}, {250, 25, 38}, {60, 18, 26}, {380, 31, 26}, {330, 14, 22}};
    for (int i = 0; i < COUNT_OF(clouds); i++) {
        int size = clouds[i].size;
        int x =
            (clouds[i].x + (int)(time / (uint32_t)(260 - 3 * clouds[i].above) % 440)) % 440 - 60;
        int shade = 6 - clouds[i].above / 12;
        for (int lit = 1; lit >= 0; lit--) {
            host_color color = sky[lit ? shade + 2 : shade - 1];
            int y = horizon - clouds[i].above + lit;
            paint_oval(canvas, x, y, size, 1, color, PAINT_FULL);
            paint_oval(canvas, x - size / 4, y - 2, size / 2, 3, color, PAINT_FULL);
            paint_oval(canvas, x + size / 4, y - 2, size / 3, 2, color, PAINT_FULL);
            paint_oval(canvas, x + size / 2, y + 3, size / 2, 1, color, PAINT_FULL);
        }
    }
}

static void paint_island(host_canvas *canvas, int middle, int half, int height, int horizon,
                         host_color color) {
    for (int dx = -half; dx <= half; dx++) {
        uint32_t along = (uint32_t)(middle + dx + 400);
        int peak = height + paint_wave(along, 37, 2) + paint_wave(along, 13, 1);
        peak = peak * (half * half - dx * dx) / (half * half);
        host_fill(canvas, middle + dx, horizon - peak, 1, peak, color);
    }
}

static void paint_sea(host_canvas *canvas, const host_color *sky, int horizon, uint32_t time) {
    const host_color water[] = {paint_mix(sky[6], 0x3A4A8C, 130), paint_mix(sky[4], 0x2A4684, 150),
                                paint_mix(sky[2], 0x1E3A72, 160), paint_mix(sky[1], 0x16305E, 170),
                                paint_mix(sky[0], 0x10244A, 180)};
    for (int y = horizon; y < ROOM_HEIGHT; y++) {
        int near = y - horizon;
        int length = 3 + near / 9;
        int sway = 40 + paint_wave(time + 131U * (uint32_t)y, 900, 1 + near / 14);
        for (int x = 0; x < ROOM_WIDTH; x++) {
            int level = near < 16 ? near * 7 : 80 + near * 2;
            host_color color = paint_ramp(water, COUNT_OF(water), level, x / length, y);
            int ripple = paint_noise((x + sway) / length, y);
            int from_moon = x < MOON_X ? MOON_X - x : x - MOON_X;
            int swell = paint_wave(time + 53U * (uint32_t)ripple, 700, 40);
            if (y % 2 == 0 && ripple + swell > 70 + from_moon * 200 / (9 + near / 4)) {
                color = paint_mix(color, MOONLIGHT, 190 - near * 3 / 2);
            } else if (ripple > 236 && swell > -10) {
                color = paint_mix(color, sky[7], 90 - near * 2 / 3 + swell / 2);
            }
            host_plot(canvas, x, y, color);
        }
    }
}

void paint_seascape(host_canvas *canvas, int horizon, bool night, uint32_t time) {
    const host_color *sky = night ? night_sky : dusk_sky;
    paint_sky(canvas, sky, horizon, time);
    paint_moon(canvas);
    paint_clouds(canvas, sky, horizon, time);
    paint_island(canvas, 150, 46, 9, horizon, sky[5]);
    paint_island(canvas, 192, 34, 6, horizon, sky[3]);
    paint_island(canvas, 2, 36, 12, horizon, sky[3]);
    paint_sea(canvas, sky, horizon, time);
}
