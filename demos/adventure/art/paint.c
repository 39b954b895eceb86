/* The drawing primitives for the adventure's pictures: colour ramps, dithering and shapes. */
#include "paint.h"

#include <ticklet/fixed.h>

static int magnitude(int value) {
    return value < 0 ? -value : value;
}

/* From 0 to 15. */
static int dither(int x, int y) {
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return bayer[y & 3][x & 3];
}

host_color paint_mix(host_color from, host_color to, int amount) {
    uint32_t part = (uint32_t)(amount < 0 ? 0 : amount > PAINT_FULL ? PAINT_FULL : amount);
    uint32_t red_blue = (from & 0xFF00FF) * (PAINT_FULL - part) + (to & 0xFF00FF) * part;
    uint32_t green = (from & 0xFF00) * (PAINT_FULL - part) + (to & 0xFF00) * part;
    return (red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0xFF00);
}

host_color paint_ramp(const host_color *ramp, int count, int level, int x, int y) {
    int place = level * (count - 1) + PAINT_FULL / 2 + (dither(x, y) - 8) * 7;
    int index = place < 0 ? 0 : place / PAINT_FULL;
    return ramp[index < count ? index : count - 1];
}

int paint_noise(int x, int y) {
    uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U + 0x1234567U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return (int)((bits ^ bits >> 13) * 0x297A2D39U >> 24);
}

int paint_wave(uint32_t time, uint32_t period, int size) {
    return tk_fixed_round(tk_sin((tk_angle)(time % period * 65536U / period)) * size);
}

static host_color *pixel_at(host_canvas *canvas, int x, int y) {
    bool inside = x >= 0 && x < canvas->width && y >= 0 && y < canvas->height;
    return inside ? &canvas->pixels[y * canvas->width + x] : NULL;
}

void paint_tint(host_canvas *canvas, int x, int y, int width, int height, host_color color,
                int amount) {
    for (int row = y; row < y + height; row++) {
        for (int column = x; column < x + width; column++) {
            host_color *pixel = pixel_at(canvas, column, row);
            if (pixel) {
                *pixel = paint_mix(*pixel, color, amount);
            }
        }
    }
}

void paint_line(host_canvas *canvas, int x0, int y0, int x1, int y1, host_color color) {
    int steps = magnitude(x1 - x0) > magnitude(y1 - y0) ? magnitude(x1 - x0) : magnitude(y1 - y0);
    host_plot(canvas, x0, y0, color);
    for (int i = 1; i <= steps; i++) {
        host_plot(canvas, x0 + tk_fixed_round(TK_FIXED(x1 - x0) / steps * i),
                  y0 + tk_fixed_round(TK_FIXED(y1 - y0) / steps * i), color);
    }
}

/* PAINT_FULL at an oval's centre, and 0 at its rim. */
static int oval_depth(int dx, int dy, int rx, int ry) {
    return PAINT_FULL - dx * dx * PAINT_FULL / (rx * rx + rx) -
           dy * dy * PAINT_FULL / (ry * ry + ry);
}

void paint_oval(host_canvas *canvas, int x, int y, int rx, int ry, host_color color, int amount) {
    for (int dy = -ry; dy <= ry; dy++) {
        int half = rx;
        while (half > 0 && oval_depth(half, dy, rx, ry) <= 0) {
            half--;
        }
        paint_tint(canvas, x - half, y + dy, 2 * half + 1, 1, color, amount);
    }
}

void paint_light(host_canvas *canvas, int x, int y, host_color color, int amount) {
    enum { BAND = 20 };
    host_color *pixel = pixel_at(canvas, x, y);
    if (pixel && amount > 0) {
        *pixel = paint_mix(*pixel, color, (amount + dither(x, y) * BAND / 24) / BAND * BAND);
    }
}

void paint_glow(host_canvas *canvas, int x, int y, int rx, int ry, host_color color, int amount) {
    for (int dy = -ry; dy <= ry; dy++) {
        for (int dx = -rx; dx <= rx; dx++) {
            int depth = oval_depth(dx, dy, rx, ry);
            if (depth > 0) {
                paint_light(canvas, x + dx, y + dy, color,
                            depth * depth / PAINT_FULL * depth / PAINT_FULL * amount / PAINT_FULL);
            }
        }
    }
}

void paint_cylinder(host_canvas *canvas, int x, int y, int radius, const host_color *ramp,
                    int count) {
    for (int dx = -radius; dx < radius; dx++) {
        int level = PAINT_FULL + 20 - magnitude(2 * dx + radius) * 100 / radius;
        host_plot(canvas, x + dx, y, paint_ramp(ramp, count, level, x + dx, y));
    }
    host_plot(canvas, x - radius - 1, y, INK);
    host_plot(canvas, x + radius, y, INK);
}

static const host_color *color_of_letter(const picture *art, char letter) {
    for (int i = 0; art->letters[i]; i++) {
        if (art->letters[i] == letter) {
            return &art->colors[i];
        }
    }
    return NULL;
}

static void stamp_picture(host_canvas *canvas, const picture *art, int x, int y, bool mirrored,
                          bool outline) {
    int width = 0;
    while (art->rows[0][width]) {
        width++;
    }
    for (int row = 0; row < art->height; row++) {
        for (int column = 0; art->rows[row][column]; column++) {
            const host_color *color = color_of_letter(art, art->rows[row][column]);
            int at = x + (mirrored ? width - 1 - column : column);
            if (color && outline) {
                host_fill(canvas, at - 1, y + row, 3, 1, INK);
                host_fill(canvas, at, y + row - 1, 1, 3, INK);
            } else if (color) {
                host_plot(canvas, at, y + row, *color);
            }
        }
    }
}

void paint_picture(host_canvas *canvas, const picture *art, int x, int y, bool mirrored) {
    stamp_picture(canvas, art, x, y, mirrored, true);
    stamp_picture(canvas, art, x, y, mirrored, false);
}

void paint_text(host_canvas *canvas, int x, int y, const char *text, host_color color) {
    for (int i = 0; i < 9; i++) {
        host_text(canvas, x + i % 3 - 1, y + i / 3 - 1, text, INK);
    }
    host_text(canvas, x, y, text, color);
}
