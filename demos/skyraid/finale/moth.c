/* The Moon Moth, as the colour of each point of its right half. Lengths are in 16ths of a pixel
 * from the middle of its body, and y is down. */
#include "paint.h"

enum { PIXEL = 16, REACH_X = 76, REACH_UP = 46, REACH_DOWN = 66, SPOKES = 36 };

#define INK 0x140C2CU
#define GILT 0xFFE8A0U

/* How many pixels the wings reach, at every five degrees from straight up to straight down. */
static const uint8_t outline[SPOKES + 2] = {4,  5,  6,  8,  10, 13, 17, 23, 32, 45, 60, 72, 75,
                                            72, 66, 60, 55, 50, 44, 33, 38, 43, 46, 47, 47, 46,
                                            45, 44, 46, 54, 68, 60, 36, 24, 16, 10, 6,  6};

/* A guess and one step of Newton's method: near enough, and much quicker than tk_vec_length. */
static int32_t length_of(int32_t x, int32_t y) {
    int32_t across = magnitude(x);
    int32_t down = magnitude(y);
    int32_t guess = 1 + (across > down ? across + down * 3 / 8 : down + across * 3 / 8);
    return (guess + (x * x + y * y) / guess) / 2;
}

static host_color with_eyespot(host_color color, int32_t x, int32_t y, int32_t radius) {
    if (magnitude(x) > radius || magnitude(y) > radius) {
        return color;
    }
    int32_t distance = length_of(x, y);
    color = blend(color, INK, (radius - distance) * 16);
    color = blend(color, GILT, (radius * 3 / 4 - distance) * 16);
    color = blend(color, 0x6020A0, (radius / 2 - distance) * 16);
    return blend(color, WHITE, (radius / 4 - length_of(x + radius / 8, y + radius / 8)) * 16);
}

/* Stained glass between dark veins, in a dark border with pearls and a bright edge. */
static host_color with_wing(host_color under, int32_t x, int32_t y, host_color tint) {
    int32_t turn = (tk_angle)(tk_vec_angle(tk_vec_of(x * 4096, y * 4096)) + TK_DEGREES(90));
    int32_t spoke = (turn > 32768 ? 0 : turn) * SPOKES / 128; /* in 256ths */
    int32_t part = spoke % 256;
    int32_t reach = (outline[spoke / 256] * (256 - part) + outline[spoke / 256 + 1] * part) / 16;
    int32_t distance = length_of(x, y);
    int32_t depth = reach - distance;
    if (depth < 0) {
        return lighten(under, tint, 50 + depth);
    }
    int32_t out = distance * 256 / reach;
    int32_t from_vein = magnitude((spoke + 128) % 512 - 256) * distance / 2930;
    host_color color = blend(blend(0x281860, tint, out * 3 / 2 - 40), WHITE, out - 150);
    color = dim(color, 216 + wave((uint32_t)(out * 900 + from_vein * 260)) / 7);
    color = blend(color, INK, 190 - from_vein * 16);
    color = blend(color, INK, (7 * PIXEL - depth) * 14);
    color = blend(color, GILT, (24 - length_of(from_vein - distance / 12, depth - 62)) * 20);
    color = blend(color, blend(tint, WHITE, 120), (26 - depth) * 20);
    color = with_eyespot(color, x - 42 * PIXEL, y + 16 * PIXEL, 8 * PIXEL);
    color = with_eyespot(color, x - 25 * PIXEL, y - 16 * PIXEL, 6 * PIXEL);
    return blend(lighten(under, tint, 50), color, depth * 24);
}

static host_color with_oval(host_color under, int32_t x, int32_t y, int32_t width, int32_t height,
                            host_color color) {
    int32_t out = length_of(x * 16 / width, y * 16 / height);
    return blend(under, blend(color, 0x483070, out * out / 280), (290 - out) * 6);
}

static host_color with_body(host_color color, int32_t x, int32_t y) {
    int32_t up = -y - 12 * PIXEL;
    if (up > 0 && up < 20 * PIXEL) { /* a feathered antenna */
        int32_t plume = up / PIXEL % 2 ? 14 : 14 + wave((uint32_t)up * 102) / 7;
        color = blend(color, GILT, (plume - magnitude(x - 24 - up * up / 520)) * 18);
    }
    color = with_oval(color, x, y - 11 * PIXEL, 4, 13, y / 40 % 2 ? 0xF0E8FF : 0xB098D8);
    color = with_oval(color, x, y + PIXEL, 6, 8, WHITE);
    color = with_oval(color, x, y + 10 * PIXEL, 4, 4, WHITE);
    return with_oval(color, x - 3 * PIXEL, y + 11 * PIXEL, 2, 2, 0xFF3070);
}

void paint_moth(host_canvas *canvas, const tk_sprite *moth) {
    tk_vec centre = sprite_centre(moth);
    int32_t spread = moth->scale.x / 256 > 32 ? moth->scale.x / 256 : 32;
    host_color tint = moth->hurt ? blend(moth->tint, WHITE, 60) : moth->tint;
    for (int32_t down = -REACH_UP; down <= REACH_DOWN; down++) {
        for (int32_t across = -REACH_X; across < REACH_X; across++) {
            int32_t column = tk_fixed_floor(centre.x) + across;
            int32_t row = tk_fixed_floor(centre.y) + down;
            if (column < 0 || column >= SKY_WIDTH || row < 0 || row >= SKY_HEIGHT) {
                continue;
            }
            host_color *pixel = &canvas->pixels[row * SKY_WIDTH + column];
            int32_t x = magnitude(across * PIXEL + PIXEL / 2);
            host_color color = with_wing(*pixel, x * 256 / spread, down * PIXEL, tint);
            color = x < 18 * PIXEL ? with_body(color, x, down * PIXEL) : color;
            *pixel = blend(*pixel, color, moth->opacity + 1);
        }
    }
}
