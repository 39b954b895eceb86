/* A pixel buffer, and the least that draws on it. Everything is clipped. */
#ifndef HOST_CANVAS_H
#define HOST_CANVAS_H

#include <ticklet/base.h>

/* 0xRRGGBB. */
typedef uint32_t host_color;

typedef struct host_canvas {
    int width, height;
    host_color *pixels; /* row by row, from the top */
} host_canvas;

void host_plot(host_canvas *canvas, int x, int y, host_color color);
void host_fill(host_canvas *canvas, int x, int y, int width, int height, host_color color);

/* One line of UTF-8 in the proportional font, from its top left corner. Returns the x after it. */
int host_text(host_canvas *canvas, int x, int y, const char *text, host_color color);
int host_text_width(const char *text);

#endif
