/* The top of the lighthouse, and what stands in it. */
#include "art.h"

enum { HORIZON = 68, SILL = 92, FLOOR = 116, MIDDLE = ROOM_WIDTH / 2, BEAMLIGHT = 0xFFEDB0 };

static const host_color iron[] = {0x131A2A, 0x1C2A3A, 0x2A4050, 0x3E5C68};
static const host_color brass[] = {0x4A2E2A, 0x7A4E2E, 0xB07E3A, 0xDDB058, 0xFBE6A0};
static const host_color timber[] = {0x261A2C, 0x3C2634, 0x52343C, 0x684444, 0x86594E};

/* The room is round, so its far wall bows away. */
static int bow(int x) {
    return (x - MIDDLE) * (x - MIDDLE) / 2000;
}

static void paint_walls(host_canvas *canvas) {
    static const int mullions[] = {6, 40, 96, 160, 224, 280, 314};
    for (int i = 0; i < COUNT_OF(mullions); i++) {
        host_fill(canvas, mullions[i] - 2, 0, 5, FLOOR, iron[0]);
        host_fill(canvas, mullions[i] - 1, 0, 2, FLOOR, iron[2]);
        for (int y = 22; y < SILL; y += 12) {
            host_plot(canvas, mullions[i] - 1, y, iron[3]);
        }
        for (int streak = 0; streak < 16; streak++) {
            paint_tint(canvas, mullions[i] + 24 - streak, 50 + streak + i % 2 * 9, 3, 1, 0xB8D0FF,
                       22);
        }
    }
    for (int x = 0; x < ROOM_WIDTH; x++) {
        int sill = SILL + bow(x) / 2;
        int floor = FLOOR + bow(x);
        int eaves = 15 - bow(x) * 2 / 3;
        host_fill(canvas, x, 0, 1, eaves, iron[(x - MIDDLE + 400) % 20 ? 1 : 0]);
        host_fill(canvas, x, eaves - 3, 1, 3, iron[x % 8 ? 2 : 3]);
        host_plot(canvas, x, eaves, iron[0]);
        host_fill(canvas, x, sill, 1, floor - sill,
                  x % 9 ? paint_mix(0x24484E, 0x2E5A5A, paint_noise(x / 9, 1)) : 0x182F3A);
        host_fill(canvas, x, sill - 1, 1, 1, brass[2]);
        host_fill(canvas, x, sill, 1, 2, brass[1]);
        paint_tint(canvas, x, sill + 2, 1, 2, INK, 130);
        host_fill(canvas, x, floor - 4, 1, 4, timber[1]);
        host_plot(canvas, x, floor - 4, timber[3]);
        for (int y = floor; y < ROOM_HEIGHT; y++) {
            int board = ((x - MIDDLE) * 80 / (y - 60) + 600) / 12;
            int beside = ((x + 1 - MIDDLE) * 80 / (y - 60) + 600) / 12;
            bool seam = board != beside || (y + paint_noise(board, 2)) % 29 == 0;
            host_color color = paint_mix(timber[2], timber[3], paint_noise(board, 5));
            host_plot(canvas, x, y, seam ? timber[1] : color);
        }
        paint_tint(canvas, x, floor, 1, 3, INK, 90);
    }
}

static void paint_chart(host_canvas *canvas, int x, int y) {
    host_fill(canvas, x - 1, y - 1, 24, 15, INK);
    host_fill(canvas, x, y, 22, 13, 0xBBA78E);
    paint_oval(canvas, x + 5, y + 4, 4, 2, 0x6E8A6A, PAINT_FULL);
    paint_oval(canvas, x + 16, y + 9, 3, 2, 0x6E8A6A, PAINT_FULL);
    paint_line(canvas, x + 3, y + 10, x + 18, y + 2, 0xA23A4E);
}

static void paint_lifebuoy(host_canvas *canvas, int x, int y) {
    paint_oval(canvas, x, y, 8, 8, INK, PAINT_FULL);
    paint_oval(canvas, x, y, 7, 7, 0xC8B8B8, PAINT_FULL);
    host_fill(canvas, x - 7, y - 1, 15, 3, 0xB03E4E);
    host_fill(canvas, x - 1, y - 7, 3, 15, 0xB03E4E);
    paint_oval(canvas, x, y, 4, 4, INK, PAINT_FULL);
    paint_oval(canvas, x, y, 3, 3, 0x24484E, PAINT_FULL);
}

/* Frame 0 is the view, and frame 1 the room in front of it, so that a ship can pass between. */
void paint_lamp_room(host_canvas *canvas, const prop *at) {
    if (at->frame == 0) {
        paint_seascape(canvas, HORIZON, true, at->time);
        return;
    }
    paint_walls(canvas);
    paint_chart(canvas, 66, 100);
    paint_lifebuoy(canvas, 28, 109);
    paint_oval(canvas, MIDDLE, 138, 62, 14, 0x4E2438, PAINT_FULL);
    paint_oval(canvas, MIDDLE, 138, 58, 12, 0x9A6A4E, PAINT_FULL);
    paint_oval(canvas, MIDDLE, 138, 56, 11, 0x6A2C40, PAINT_FULL);
    paint_glow(canvas, 84, 138, 70, 20, 0x9AB4F0, 50);
}

/* In frame 1 it is lit. */
void paint_lens(host_canvas *canvas, const prop *at) {
    static const host_color glass[][5] = {{0x1C3450, 0x27506A, 0x38748A, 0x62A4AE, 0xAADCD8},
                                          {0xD8823C, 0xF4B050, 0xFFD880, 0xFFF2BC, 0xFFFFFF}};
    const host_color *ramp = glass[at->frame % 2];
    int x = at->x + 24;
    paint_oval(canvas, x, at->y + 97, 27, 4, INK, 130);
    for (int row = 0; row < 98; row++) {
        int y = at->y + row;
        if (row < 8) {
            paint_cylinder(canvas, x, y, row < 3 ? 2 : 2 * row, brass, COUNT_OF(brass));
        } else if (row < 60) {
            int radius = 23 - (row - 34) * (row - 34) / 72;
            bool hoop = row == 20 || row == 48;
            paint_cylinder(canvas, x, y, radius, hoop ? brass : ramp, COUNT_OF(brass));
            paint_tint(canvas, x - radius, y, 2 * radius, 1, ramp[0], row % 3 == 1 ? 130 : 0);
            host_plot(canvas, x - radius * 2 / 3, y, brass[2]);
            host_plot(canvas, x + radius * 2 / 3, y, brass[1]);
        } else if (row < 67 || row == 88 || row == 89) {
            paint_cylinder(canvas, x, y, row < 64 ? 20 : 15, brass, COUNT_OF(brass));
        } else {
            paint_cylinder(canvas, x, y, row < 88 ? 10 : row < 93 ? 17 : 21, iron, COUNT_OF(iron));
        }
    }
    for (int ring = 11; ring > 0; ring -= 2) {
        paint_oval(canvas, x, at->y + 34, ring, ring,
                   ramp[ring < 4        ? 4
                        : ring % 4 == 3 ? 1
                                        : 3],
                   220);
    }
    paint_oval(canvas, x, at->y + 77, 4, 4, brass[2], PAINT_FULL);
    paint_oval(canvas, x, at->y + 77, 3, 3, 0xE8DCC8, PAINT_FULL);
    paint_line(canvas, x, at->y + 77, x + (at->frame ? 2 : -2), at->y + 75, 0xA23A4E);
}

/* Frames 0 to 2 throw it. */
void paint_lever(host_canvas *canvas, const prop *at) {
    int tip_x = at->x + 3 + at->frame * 7;
    int tip_y = at->y + (at->frame == 1 ? 2 : 4);
    paint_oval(canvas, at->x + 10, at->y + 29, 11, 2, INK, 130);
    for (int side = -1; side <= 2; side++) {
        paint_line(canvas, at->x + 9 + side, at->y + 18, tip_x + side - 1, tip_y,
                   side == 0   ? brass[4]
                   : side == 1 ? brass[2]
                               : INK);
    }
    paint_oval(canvas, tip_x, tip_y, 3, 3, INK, PAINT_FULL);
    paint_oval(canvas, tip_x, tip_y, 2, 2, 0xDC4A50, PAINT_FULL);
    host_plot(canvas, tip_x - 1, tip_y - 1, 0xFFC0B0);
    for (int row = 16; row < 30; row++) {
        paint_cylinder(canvas, at->x + 10, at->y + row,
                       row < 19   ? row - 12
                       : row < 27 ? 7
                                  : 9,
                       row < 21 ? brass : iron, COUNT_OF(iron));
    }
}

void paint_hatch(host_canvas *canvas, const prop *at) {
    for (int row = 0; row < 12; row++) {
        int x = at->x + 6 - row / 2;
        bool rim = row == 0 || row == 11;
        host_fill(canvas, x, at->y + 12 + row, 28, 1, timber[4]);
        host_fill(canvas, x + 2, at->y + 12 + row, rim ? 0 : 24, 1,
                  paint_mix(INK, 0xB0662E, row * 12));
    }
    for (int x = at->x + 11; x <= at->x + 23; x += 12) {
        host_fill(canvas, x - 1, at->y, 4, 23, INK);
        host_fill(canvas, x, at->y + 1, 2, 22, brass[2]);
    }
    for (int y = at->y + 5; y < at->y + 23; y += 5) {
        host_fill(canvas, at->x + 13, y, 10, 1, brass[3]);
    }
}

/* In frame 1 it is awake. */
void paint_cat(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {
        ".o...o...........", ".oo.oo...oOoOo...", ".ooooo.ooOoOoOoo.", "oeeoeeoooooooooOo",
        "owwpwwooooooooOOo", ".wwwwOOooooooOOOo", "wwOwwOOwwoOoOoOo.",
    };
    const host_color colors[] = {0xE09050, 0xB06038, 0xF6E0D2, 0xE07880,
                                 at->frame ? 0xB8F070 : 0x6A3430};
    paint_picture(canvas, &(picture){rows, COUNT_OF(rows), "oOwpe", colors}, at->x, at->y + 4,
                  false);
    if (!at->frame) {
        int rise = (int)(at->time / 90 % 8);
        host_text(canvas, at->x - 3 - rise / 2, at->y - 4 - rise, "z",
                  paint_mix(0xD8E0FF, 0x435886, rise * 30));
    }
}

void paint_ship(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {
        ".....l......rr........", ".....h......hh........", ".....h...wwwwwwww.....",
        ".....h..wwlwlwlwww....", "hhhhhhhwwwwwwwwwwwhhhh", ".hhhlhhlhhlhhlhhlhhhh.",
        "..hhhhhhhhhhhhhhhhhh..",
    };
    static const host_color colors[] = {0x1E2440, 0x8894B8, 0xFFD98A, 0xB03E4E};
    paint_picture(canvas, &(picture){rows, COUNT_OF(rows), "hwlr", colors}, at->x, at->y + 2,
                  false);
    for (int i = 0; i < 5; i++) {
        paint_tint(canvas, at->x + 4 + 3 * i + paint_wave(at->time + 90U * (uint32_t)i, 400, 1),
                   at->y + 11 + i % 2 * 2, 2, 1, 0xFFD98A, 130);
    }
}

/* Two cones that turn about the lens: long and thin from the side, short and wide head on. */
void paint_beam(host_canvas *canvas, const prop *at) {
    int side = tk_fixed_round(tk_cos(at->facing) * PAINT_FULL);
    side = side < 0 ? -side : side;
    int reach = 30 + side;
    paint_glow(canvas, at->x, at->y + 40, 220, 130, 0xFFB860, at->opacity / 4);
    for (int along = 1; along < reach; along++) {
        int half = 7 + along * 44 / reach;
        for (int dy = -half; dy <= half; dy++) {
            int amount = (half * half - dy * dy) * 170 / (half * half) * (reach - along) / reach;
            paint_light(canvas, at->x - along, at->y + dy, BEAMLIGHT, amount * at->opacity / 255);
            paint_light(canvas, at->x + along - 1, at->y + dy, BEAMLIGHT,
                        amount * at->opacity / 255);
        }
    }
    paint_glow(canvas, at->x, at->y, 64 - side / 8, 64 - side / 8, 0xFFFBE6,
               at->opacity * (400 - side) / 400);
}
