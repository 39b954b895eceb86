/* Screenshots: a canvas as a PNG file. */
#ifndef HOST_DESKTOP_PNG_H
#define HOST_DESKTOP_PNG_H

#include "../canvas.h"

/* Writes the canvas, `scale` times as large. On failure, prints the cause and returns false. */
bool host_write_png(const host_canvas *canvas, int scale, const char *path);

/* Prints "Wrote PATH", with the path made absolute. */
void host_announce_file(const char *path);

#endif
