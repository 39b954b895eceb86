/* Makes an edited copy of a script's source. It needs only libc, so any test can use it. */
#ifndef TESTS_SUPPORT_EDITS_H
#define TESTS_SUPPORT_EDITS_H

#include <stdio.h>
#include <string.h>

typedef struct text_edit {
    const char *before, *after;
    int uses; /* so that a test can tell that the edit still applies */
} text_edit;

/* Replaces each occurrence. What an edit puts in is not edited again. Null if it does not fit. */
static inline char *apply_edits(const char *text, text_edit *edits, size_t count, char *out,
                                size_t capacity) {
    size_t length = 0;
    while (*text) {
        text_edit *edit = edits;
        while (edit < edits + count && strncmp(text, edit->before, strlen(edit->before)) != 0) {
            edit++;
        }
        bool found = edit < edits + count;
        size_t size = found ? strlen(edit->after) : 1;
        if (length + size >= capacity) {
            return NULL;
        }
        memcpy(out + length, found ? edit->after : text, size);
        length += size;
        text += found ? strlen(edit->before) : 1;
        if (found) {
            edit->uses++;
        }
    }
    out[length] = '\0';
    return out;
}

typedef struct edited_files {
    text_edit *edits;
    size_t count, used;
    char text[1 << 18];
} edited_files;

/* A read_file for tk_compile_def, whose `user` is an edited_files. */
static inline const char *read_edited(const char *path, size_t *size, void *user) {
    static char text[1 << 16];
    edited_files *files = user;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    const char *edited = apply_edits(text, files->edits, files->count, files->text + files->used,
                                     sizeof files->text - files->used);
    *size = edited ? strlen(edited) : 0;
    files->used += *size;
    return edited;
}

#endif
