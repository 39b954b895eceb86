/* Finds the main script of the game that a file belongs to. */
#ifndef TICKLET_LSP_MAIN_SCRIPT_H
#define TICKLET_LSP_MAIN_SCRIPT_H

#include <stddef.h>
#include <stdint.h>

/* Gives a file's unsaved text, or null for what is on the disk. */
typedef const char *tk_unsaved_text_fn(const char *path, void *user);

/* Returns the nearest script that has a Main and includes `path`, directly or not. With none, it is
 * the outermost that includes it, or else the file itself. The result is absolute, and from malloc.
 * `unsaved` may be null. */
char *tk_find_main_script(const char *path, tk_unsaved_text_fn *unsaved, void *user);

/* Changes if an edit of this text could change what tk_find_main_script returns. */
uint32_t tk_hash_of_includes(const char *text);

/* An absolute path with forward slashes and no "." or "..", from malloc. */
char *tk_absolute_path(const char *path);

/* A regular file's bytes and a zero, from malloc, or null. It is cut just past the compiler's
 * limit. */
char *tk_read_script_file(const char *path, size_t *size);

/* These end the program if there is no memory. */
void *tk_must_realloc(void *memory, size_t size);
char *tk_must_copy(const char *bytes, size_t size);

#endif
