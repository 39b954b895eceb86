/* Writes a canvas as a PNG file, with stb_image_write. */
#define _XOPEN_SOURCE 700
#include "png.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

static void append(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

/* stb's own file writer does not notice a full disk. */
static bool write_rgb(const char *path, const uint8_t *rgb, int width, int height) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    bool written = stbi_write_png_to_func(append, file, width, height, 3, rgb, 0) && !ferror(file);
    return fclose(file) == 0 && written;
}

bool host_write_png(const host_canvas *canvas, int scale, const char *path) {
    int width = canvas->width * scale;
    int height = canvas->height * scale;
    uint8_t *rgb = malloc((size_t)width * (size_t)height * 3);
    uint8_t *next = rgb;
    for (int y = 0; rgb && y < height; y++) {
        for (int x = 0; x < width; x++) {
            host_color color = canvas->pixels[y / scale * canvas->width + x / scale];
            *next++ = (uint8_t)(color >> 16);
            *next++ = (uint8_t)(color >> 8);
            *next++ = (uint8_t)color;
        }
    }
    bool written = rgb && write_rgb(path, rgb, width, height);
    if (!written) {
        fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    }
    free(rgb);
    return written;
}

void host_announce_file(const char *path) {
#ifdef _WIN32
    char *full = _fullpath(NULL, path, 0);
#else
    char *full = realpath(path, NULL);
#endif
    printf("Wrote %s\n", full ? full : path);
    free(full);
}
