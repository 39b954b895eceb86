/* What Pip can carry, and the drain. Each is drawn in the middle of its entity. */
#include "art.h"

static void paint_item(host_canvas *canvas, const prop *at, const char *const *rows, int height) {
    static const host_color colors[] = {0xF0F4FF, 0xB0B8D0, 0x7078A0, 0xE04E4A,
                                        0xA23048, 0xF0DCA8, 0xB8965E};
    int width = 0;
    while (rows[0][width]) {
        width++;
    }
    paint_picture(canvas, &(picture){rows, height, "wiIrRtT", colors},
                  at->x + (at->width - width) / 2, at->y + (at->height - height) / 2, false);
}

void paint_key(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {".www........", "wi.ii.......", "w...iwwwiiii",
                                       "ii.iI...I.II", ".III....I.II"};
    paint_item(canvas, at, rows, COUNT_OF(rows));
}

void paint_drain(host_canvas *canvas, const prop *at) {
    host_fill(canvas, at->x - 1, at->y + 1, at->width + 2, at->height - 2, 0x4C456B);
    host_fill(canvas, at->x, at->y + 2, at->width, at->height - 4, INK);
    if (!at->frame) {
        paint_key(canvas, at);
    }
    for (int x = 2; x < at->width; x += 4) {
        host_fill(canvas, at->x + x, at->y + 2, 1, at->height - 4, 0x4C456B);
    }
    int glint = at->frame ? -1 : paint_wave(at->time, 450, 9) - 5;
    paint_tint(canvas, at->x + 4 - glint, at->y + 5, 2 * glint + 1, 1, 0xFFFFFF, 220);
    paint_tint(canvas, at->x + 4, at->y + 5 - glint, 1, 2 * glint + 1, 0xFFFFFF, 220);
}

void paint_magnet(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {"....ii....", "...i..I...", "..rrrrrR..", ".rrrrrrRR.",
                                       "rrrR..rrRR", "rrR....rRR", "rrR....rRR", "rrR....rRR",
                                       "wwi....wii", "wiI....iII"};
    paint_item(canvas, at, rows, COUNT_OF(rows));
}

void paint_twine(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {"..tttttt....", ".tTTTTTTt...", "tTt....tTt..",
                                       "tTTttttTTt..", "TttTTTTttT..", ".TTttttTTtt.",
                                       "...TTTT...tt"};
    paint_item(canvas, at, rows, COUNT_OF(rows));
}

void paint_tackle(host_canvas *canvas, const prop *at) {
    static const char *const rows[] = {
        "......tttt..", ".....t....t.", "....t...tT..", "....t.......", "....T.......",
        "....tT......", "...i..I.....", "..rrrrrR....", ".rrrrrrRR...", "rrrR..rrRR..",
        "rrR....rRR..", "rrR....rRR..", "wwi....wii..", "wiI....iII.."};
    paint_item(canvas, at, rows, COUNT_OF(rows));
}
