/* Brushes for the adventure's pictures. Amounts run from 0 to PAINT_FULL. */
#ifndef ADVENTURE_PAINT_H
#define ADVENTURE_PAINT_H

#include "host/canvas.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { PAINT_FULL = 256, INK = 0x161225 };

host_color paint_mix(host_color from, host_color to, int amount);

/* A ramp's colour at a level of 0 to PAINT_FULL, dithered where two of them meet. */
host_color paint_ramp(const host_color *ramp, int count, int level, int x, int y);

/* The same number for the same place: from 0 to 255. */
int paint_noise(int x, int y);

/* Swings between -size and size. */
int paint_wave(uint32_t time, uint32_t period, int size);

void paint_tint(host_canvas *canvas, int x, int y, int width, int height, host_color color,
                int amount);
void paint_line(host_canvas *canvas, int x0, int y0, int x1, int y1, host_color color);
void paint_oval(host_canvas *canvas, int x, int y, int rx, int ry, host_color color, int amount);

/* Light that fades outward in dithered bands. */
void paint_glow(host_canvas *canvas, int x, int y, int rx, int ry, host_color color, int amount);
void paint_light(host_canvas *canvas, int x, int y, host_color color, int amount);

/* One row of something round that is lit from the left, from a ramp that runs dark to light. */
void paint_cylinder(host_canvas *canvas, int x, int y, int radius, const host_color *ramp,
                    int count);

/* A picture as rows of letters. Each of `letters` stands for one of `colors`; others are clear. */
typedef struct picture {
    const char *const *rows;
    int height;
    const char *letters;
    const host_color *colors;
} picture;

/* Draws it from its top left corner, inside an outline of INK. */
void paint_picture(host_canvas *canvas, const picture *art, int x, int y, bool mirrored);

/* Text inside an outline, from its top left corner. */
void paint_text(host_canvas *canvas, int x, int y, const char *text, host_color color);

#endif
