/* Draws pixels, rectangles and text on a canvas. */
#include "canvas.h"

#include "font.h"

void host_plot(host_canvas *canvas, int x, int y, host_color color) {
    if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height) {
        canvas->pixels[y * canvas->width + x] = color;
    }
}

void host_fill(host_canvas *canvas, int x, int y, int width, int height, host_color color) {
    int right = x + width < canvas->width ? x + width : canvas->width;
    int bottom = y + height < canvas->height ? y + height : canvas->height;
    for (int row = y > 0 ? y : 0; row < bottom; row++) {
        for (int column = x > 0 ? x : 0; column < right; column++) {
            canvas->pixels[row * canvas->width + column] = color;
        }
    }
}

/* The columns of a glyph that have ink. A space counts as two of them. */
typedef struct extent {
    int first, count;
} extent;

/* Takes one character of UTF-8. One that is cut short gives a code point with no glyph. */
static uint32_t take_character(const char **text) {
    uint32_t character = (unsigned char)*(*text)++;
    character &= character >= 0xC0 ? 0x1FU : 0xFFU;
    for (; (**text & 0xC0) == 0x80; ++*text) {
        character = character << 6 | ((unsigned char)**text & 0x3FU);
    }
    return character;
}

static extent extent_of(uint32_t character) {
    unsigned ink = 0;
    for (int row = 0; row < HOST_FONT_HEIGHT; row++) {
        ink |= host_glyph_row(character, row);
    }
    if (!ink) {
        return (extent){0, 2};
    }
    extent result = {0, 0};
    for (; !(ink & 0x80); ink <<= 1) {
        result.first++;
    }
    for (; ink & 0xFF; ink <<= 1) {
        result.count++;
    }
    return result;
}

int host_text(host_canvas *canvas, int x, int y, const char *text, host_color color) {
    while (*text) {
        uint32_t character = take_character(&text);
        extent ink = extent_of(character);
        for (int row = 0; row < HOST_FONT_HEIGHT; row++) {
            unsigned bits = host_glyph_row(character, row);
            for (int column = 0; column < ink.count; column++) {
                if (bits & (0x80U >> (ink.first + column))) {
                    host_plot(canvas, x + column, y + row, color);
                }
            }
        }
        x += ink.count + 1;
    }
    return x;
}

int host_text_width(const char *text) {
    int width = 0;
    while (*text) {
        width += extent_of(take_character(&text)).count + 1;
    }
    return width;
}
