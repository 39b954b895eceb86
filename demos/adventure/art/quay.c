/* The quay, and what stands on it. */
#include "art.h"

enum { HORIZON = 82, QUAY_TOP = 112, TOWER_X = 264, TOWER_TOP = 30, TOWER_FOOT = 120 };
enum { LAMPLIGHT = 0xFFC56B, IRON = 0x2A2440 };

static const host_color wood[] = {0x3A2438, 0x573444, 0x784A4C, 0x9A6658, 0xBC8868};
static const host_color stone[] = {0x2B2745, 0x403A5E, 0x4C456B, 0x595078, 0x70648C};

static void paint_pier(host_canvas *canvas) {
    enum { LEFT = 12, RIGHT = 126, TOP = 121, BOTTOM = 136 };
    for (int x = LEFT + 2; x < RIGHT; x += 26) {
        paint_tint(canvas, x, BOTTOM + 13, 5, 8, INK, 110);
        host_fill(canvas, x, BOTTOM, 5, 13, wood[0]);
        host_fill(canvas, x + 1, BOTTOM + 4, 1, 8, wood[1]);
        host_fill(canvas, x - 1, BOTTOM + 13, 7, 1, 0x5E74A8);
        host_fill(canvas, x + 5, TOP - 10, 6, 10, INK);
        host_fill(canvas, x + 6, TOP - 9, 4, 9, wood[1]);
        host_fill(canvas, x + 6, TOP - 9, 1, 9, wood[3]);
        host_fill(canvas, x + 6, TOP - 9, 4, 1, wood[4]);
        for (int along = 1; along < 21; along++) {
            host_plot(canvas, x + 10 + along, TOP - 7 + along * (21 - along) / 30, 0xA98F80);
        }
    }
    paint_tint(canvas, LEFT, BOTTOM, RIGHT - LEFT, 9, INK, 120);
    for (int y = TOP; y < BOTTOM; y++) {
        int slant = (BOTTOM - y) / 3;
        for (int x = LEFT + slant; x < RIGHT; x++) {
            int plank = (x - slant) / 7;
            host_color color = paint_mix(wood[2], wood[3], paint_noise(plank, 7) * 2 / 3);
            color = paint_noise(x - slant, y / 4) > 225 ? wood[2] : color;
            host_plot(canvas, x, y, (x - slant) % 7 == 0 ? wood[1] : y == TOP ? wood[4] : color);
        }
    }
    host_fill(canvas, LEFT, BOTTOM, RIGHT - LEFT, 3, wood[1]);
    host_fill(canvas, LEFT, BOTTOM + 3, RIGHT - LEFT, 1, INK);
}

static void paint_boulder(host_canvas *canvas, int x, int y, int size) {
    paint_oval(canvas, x, y, size + 1, size * 2 / 3 + 1, INK, PAINT_FULL);
    paint_oval(canvas, x, y, size, size * 2 / 3, stone[0], PAINT_FULL);
    paint_oval(canvas, x - 1, y - 1, size - 2, size * 2 / 3 - 1, stone[1], PAINT_FULL);
    paint_oval(canvas, x - size / 3, y - size / 3, size / 2, size / 4, stone[3], PAINT_FULL);
}

/* The rows of stone get larger toward the viewer. */
static void paint_cobbles(host_canvas *canvas) {
    for (int top = QUAY_TOP, height = 3; top < ROOM_HEIGHT; top += height) {
        height = 3 + (top - QUAY_TOP) / 12;
        int left = 124 - (top - QUAY_TOP) / 3;
        host_fill(canvas, left - 1, top, ROOM_WIDTH, height, stone[0]);
        for (int x = left, width = 0; x < ROOM_WIDTH; x += width) {
            width = 2 * height + paint_noise(x, top) % 6;
            bool kerb = x == left || top == QUAY_TOP;
            host_color color = stone[kerb ? 4 : 1 + paint_noise(top, x) % 3];
            host_fill(canvas, x, top, width - 1, height - 1, color);
            host_fill(canvas, x + 1, top, width - 3, 1, paint_mix(color, 0xC99AB0, 50));
            host_plot(canvas, x + width - 2, top + height - 2, stone[0]);
            if (paint_noise(x + 5, top) > 236) {
                host_fill(canvas, x - 2, top + height - 1, 5, 1, 0x3D5E58);
                host_fill(canvas, x - 1, top + height - 3, 1, 2, 0x54806A);
            }
        }
    }
}

static void paint_lantern_room(host_canvas *canvas, bool lit, uint32_t time) {
    static const host_color roof[] = {0x3A1C38, 0x6A2844, 0xA23A4E, 0xD05E5E};
    static const host_color dark_glass[] = {0x1B1C3E, 0x272C58, 0x3A467A, 0x6672A6};
    static const host_color lit_glass[] = {0xF0A04A, 0xFFD27A, 0xFFF0B8, 0xFFFFFF};
    host_fill(canvas, TOWER_X - 1, 1, 2, 4, stone[4]);
    for (int y = 5; y < 13; y++) {
        paint_cylinder(canvas, TOWER_X, y, 2 * y - 8, roof, COUNT_OF(roof));
    }
    for (int y = 13; y < TOWER_TOP - 2; y++) {
        paint_cylinder(canvas, TOWER_X, y, 12, lit ? lit_glass : dark_glass, COUNT_OF(lit_glass));
    }
    for (int dx = -21; dx <= 21; dx += 6) {
        int top = dx > -12 && dx < 12 ? 13 : TOWER_TOP - 8;
        host_fill(canvas, TOWER_X + dx, top, 1, TOWER_TOP - top, INK);
    }
    host_fill(canvas, TOWER_X - 21, TOWER_TOP - 8, 43, 1, INK);
    for (int y = TOWER_TOP - 2; y < TOWER_TOP + 3; y++) {
        paint_cylinder(canvas, TOWER_X, y, y < TOWER_TOP ? 22 : 20 - (y - TOWER_TOP), stone,
                       COUNT_OF(stone));
    }
    if (lit) {
        paint_glow(canvas, TOWER_X, 19, 90, 26, 0xFFF0B8, 150 + paint_wave(time, 900, 50));
    }
}

static void paint_tower(host_canvas *canvas) {
    static const host_color white[] = {0x4A4070, 0x74648E, 0xA892AE, 0xDCC2C6, 0xF6E0D2};
    static const host_color red[] = {0x3A1C40, 0x5E2448, 0x8C304E, 0xBC4452, 0xDC6660};
    paint_oval(canvas, TOWER_X + 12, TOWER_FOOT, 44, 5, INK, 100);
    for (int y = TOWER_TOP; y <= TOWER_FOOT; y++) {
        int radius = 17 + (y - TOWER_TOP) * 12 / (TOWER_FOOT - TOWER_TOP);
        bool plinth = y > TOWER_FOOT - 8;
        const host_color *band = plinth ? stone : (y - TOWER_TOP) / 17 % 2 ? red : white;
        paint_cylinder(canvas, TOWER_X, y, radius + (plinth ? 2 : 0), band, COUNT_OF(white));
        for (int dx = -radius + 1; y % 4 == 0 && dx < radius - 5; dx += 5) {
            paint_tint(canvas, TOWER_X + dx, y, 4, 1, INK, paint_noise(dx, y) > 170 ? 30 : 0);
        }
    }
    for (int y = 37; y < 70; y += 30) {
        host_fill(canvas, TOWER_X - 3, y + 1, 6, 8, INK);
        host_fill(canvas, TOWER_X - 2, y, 4, 1, INK);
        host_fill(canvas, TOWER_X - 2, y + 2, 2, 3, 0x46528A);
        host_fill(canvas, TOWER_X - 4, y + 9, 8, 1, white[1]);
    }
}

static void paint_street_lamp(host_canvas *canvas, int x, int foot, uint32_t time) {
    static const char *const rows[] = {
        "....i....", "...iii...", ".iiiiiii.", "iiiiiiiii", ".ioyyyoi.", ".ioywyoi.",
        ".ioywyoi.", ".ioywyoi.", "..ioyoi..", "..ioooi..", "..iiiii..", "...iii...",
    };
    static const host_color colors[] = {IRON, 0xF09A48, 0xFFD98A, 0xFFFBE6};
    int flicker = paint_wave(time, 170, 5) + paint_wave(time, 410, 7);
    paint_glow(canvas, x + 8, foot + 12, 58, 22, LAMPLIGHT, 85 + flicker);
    paint_glow(canvas, x, foot - 44, 30, 30, LAMPLIGHT, 150 + flicker);
    host_fill(canvas, x - 1, foot - 40, 3, 40, INK);
    host_fill(canvas, x - 2, foot - 9, 5, 9, INK);
    host_fill(canvas, x - 3, foot - 2, 7, 2, INK);
    host_fill(canvas, x - 4, foot - 35, 9, 1, INK);
    host_fill(canvas, x, foot - 38, 1, 36, stone[2]);
    paint_picture(canvas, &(picture){rows, COUNT_OF(rows), "ioyw", colors}, x - 4, foot - 50,
                  false);
}

/* In frame 1 the light is burning. */
void paint_quay(host_canvas *canvas, const prop *at) {
    paint_seascape(canvas, HORIZON, false, at->time);
    for (int i = 0; i < 14; i++) {
        paint_boulder(canvas, 326 - i * 11 + paint_noise(i, 3) % 5,
                      QUAY_TOP - 9 + i * 2 / 3 + paint_noise(i, 4) % 4, 13 - i / 2);
    }
    paint_pier(canvas);
    paint_cobbles(canvas);
    paint_tower(canvas);
    paint_lantern_room(canvas, at->frame == 1, at->time);
    paint_street_lamp(canvas, 136, QUAY_TOP + 4, at->time);
}

/* Frame 0 is dark, 1 glows red for locked, 2 glows gold, and 3 stands open. */
void paint_door(host_canvas *canvas, const prop *at) {
    static const host_color glows[] = {0x2C3460, 0xFF6A50, 0xFFE08A, 0xFFE08A};
    host_color glow = glows[at->frame % COUNT_OF(glows)];
    for (int row = 0; row < 38; row++) {
        int inset = row < 6 ? (6 - row) * (6 - row) / 6 : 0;
        host_fill(canvas, at->x + inset, at->y + row, 24 - 2 * inset, 1, stone[row % 5 ? 4 : 1]);
        if (row >= 2) {
            inset = 2 + (row < 7 ? (7 - row) * (7 - row) / 5 : 0);
            host_fill(canvas, at->x + inset, at->y + row, 24 - 2 * inset, 1,
                      at->frame ? glow : INK);
        }
        for (int x = inset + 1; at->frame != 3 && row >= 3 && row < 37 && x < 23 - inset; x++) {
            bool strap = row == 19 || row == 31;
            host_plot(canvas, at->x + x, at->y + row, strap ? IRON : x % 4 ? 0x2F6068 : 0x21444F);
        }
    }
    if (at->frame != 3) {
        paint_oval(canvas, at->x + 12, at->y + 11, 4, 4, 0xB88A4A, PAINT_FULL);
        paint_oval(canvas, at->x + 12, at->y + 11, 3, 3, glow, PAINT_FULL);
        host_fill(canvas, at->x + 17, at->y + 23, 2, 3, 0xE8BC62);
    }
    if (at->frame) {
        paint_glow(canvas, at->x + 12, at->y + 16, 26, 30, glow, 80);
        paint_glow(canvas, at->x + 12, at->y + 42, 28, 8, glow, 100);
    }
}

static void paint_crate(host_canvas *canvas, int x, int y, int size) {
    host_fill(canvas, x - 1, y - 4, size + 2, size + 5, INK);
    host_fill(canvas, x, y - 3, size, 3, wood[4]);
    host_fill(canvas, x, y, size, size, wood[3]);
    for (int row = 2; row < size - 2; row++) {
        host_fill(canvas, x + 2, y + row, size - 4, 1, wood[row % 3 == 2 ? 1 : 2]);
        host_fill(canvas, x + row - 1, y + row, 2, 1, wood[3]);
    }
    paint_tint(canvas, x + size - 2, y, 2, size, INK, 70);
    paint_tint(canvas, x, y + size - 1, size, 1, INK, 70);
}

void paint_crates(host_canvas *canvas, const prop *at) {
    paint_oval(canvas, at->x + 24, at->y + 31, 25, 3, INK, 110);
    paint_crate(canvas, at->x + 1, at->y + 16, 15);
    paint_crate(canvas, at->x + 17, at->y + 18, 13);
    paint_crate(canvas, at->x + 6, at->y + 4, 11);
    for (int row = 0; row < 17; row++) {
        bool hoop = row == 3 || row == 13;
        paint_cylinder(canvas, at->x + 36, at->y + 16 + row, row > 2 && row < 14 ? 7 : 6,
                       hoop ? stone : wood, COUNT_OF(wood));
    }
    paint_oval(canvas, at->x + 36, at->y + 15, 6, 2, INK, PAINT_FULL);
    paint_oval(canvas, at->x + 36, at->y + 15, 5, 1, wood[3], PAINT_FULL);
}

void paint_boat(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {
        "ww......................................", "wwwww..wwwwwwwwwwwwwwwwwwwwwwwwwwwwwww..",
        ".wwwwwwdddddoooddddddddddooodddddddddww.", ".bbwwwwwwdddooodddddddddddoooddddddwwww.",
        "..bbbbwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwbB.", "..Bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb.",
        "...BBBBbbbbbbbbbbbbbbbbbbbbbbbbbbbbbBB..", "....bbBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBB..",
        "......rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr...",
    };
    static const host_color colors[] = {0xDCC8C4, 0x3A2438, 0x9A6658, 0x3F8290, 0x2A5A70, 0x8C304E};
    paint_oval(canvas, at->x + 22, at->y + 12, 19, 2, INK, 110);
    paint_picture(canvas, &(picture){rows, COUNT_OF(rows), "wdobBr", colors}, at->x, at->y + 1,
                  false);
    paint_tint(canvas, at->x + 4 + paint_wave(at->time, 600, 2), at->y + 11, 35, 1, 0x8FA4D4, 130);
}

/* In frame 1 it cries. */
void paint_gull(host_canvas *canvas, const prop *at) {
    static const char *const rows[][8] = {
        {"......ww...", ".....wwkwyy", ".....www...", "kggggwww...", ".kGGggww...", "...wwww....",
         "....y......", "....yy....."},
        {"......ww..y", ".gg..wwkwy.", "..gg.www..y", "kgGggwww...", ".kwGGgww...", "...wwww....",
         "....y......", "....yy....."}};
    static const host_color colors[] = {0xF6EAE6, 0xA8A4C0, 0x7C7898, 0x2A2440, 0xF0A848};
    paint_picture(canvas, &(picture){rows[at->frame % 2], COUNT_OF(rows[0]), "wgGky", colors},
                  at->x, at->y + 2, at->mirrored);
}
