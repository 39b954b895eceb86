/* The growing text of a script's C. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "native_writer.h"

#define LONGEST_PIECE 1024

void tk_put_c_bytes(tk_native_writer *w, const char *bytes, size_t size) {
    if (!w->failed && size >= w->capacity - w->length) {
        size_t capacity = w->length < SIZE_MAX / 4 ? 2 * (w->length + size) + 1 : 0;
        char *larger = capacity ? realloc(w->text, capacity) : NULL;
        w->failed = !larger;
        w->text = larger ? larger : w->text;
        w->capacity = capacity;
    }
    if (!w->failed) {
        memcpy(w->text + w->length, bytes, size);
        w->length += size;
        w->text[w->length] = '\0';
    }
}

void tk_put_c(tk_native_writer *w, const char *format, ...) {
    char piece[LONGEST_PIECE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    TK_ASSERT(length >= 0 && length < LONGEST_PIECE);
    tk_put_c_bytes(w, piece, (size_t)length);
}
