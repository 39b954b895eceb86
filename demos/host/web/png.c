/* A page's files are gone when it closes, so a screenshot there would be of no use. */
#include "../desktop/png.h"

#include <stdio.h>

bool host_write_png(const host_canvas *canvas, int scale, const char *path) {
    (void)canvas;
    (void)scale;
    fprintf(stderr, "cannot write %s: a page has no disk\n", path);
    return false;
}

void host_announce_file(const char *path) {
    printf("Wrote %s, which lasts until the page closes\n", path);
}
