/* Reads a program from a file of source or bytecode, and replaces an output file safely. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include "cli.h"

/* More than source or bytecode may have, so the compiler or the verifier reports a longer file. */
#define MAX_BYTES_READ ((size_t)64 << 20)

static bool fail_on_file(const char *path, const char *action) {
    (void)fprintf(stderr, "%s: error: cannot %s it: %s\n", path, action, strerror(errno));
    return false;
}

/* Reads the file in one pass with no seeking, so a pipe works too. Adds a zero after the bytes. */
static bool read_all(FILE *file, tk_bytecode *contents) {
    for (size_t room = 1 << 16; room <= MAX_BYTES_READ; room *= 4) {
        uint8_t *larger = realloc(contents->bytes, room + 1);
        if (!larger) {
            return false;
        }
        contents->bytes = larger;
        contents->size += fread(larger + contents->size, 1, room - contents->size, file);
        larger[contents->size] = 0;
        if (contents->size < room) {
            break;
        }
    }
    return !ferror(file);
}

tk_bytecode read_file(const char *path) {
    tk_bytecode contents = {0};
    FILE *file = fopen(path, "rb");
    bool was_read = (file && read_all(file, &contents)) || fail_on_file(path, "read");
    if (file) {
        (void)fclose(file);
    }
    if (!was_read) {
        free(contents.bytes);
    }
    return was_read ? contents : (tk_bytecode){0};
}

tk_bytecode read_program(const char *path, bool needs_main) {
    tk_bytecode contents = read_file(path);
    tk_bytecode compiled = {0};
    if (tk_is_bytecode(contents.bytes, contents.size)) {
        return contents;
    }
    if (contents.bytes) {
        compiled = tk_compile(&(tk_compile_def){.path = path,
                                                .source = (const char *)contents.bytes,
                                                .source_size = contents.size,
                                                .modules = cli_modules,
                                                .module_count = cli_module_count,
                                                .needs_main = needs_main});
    }
    free(contents.bytes);
    return compiled;
}

static bool write_and_close(FILE *file, bool (*write)(FILE *file, const void *data),
                            const void *data) {
    bool written = file && write(file, data);
    return file && fclose(file) == 0 && written;
}

/* True for a device, a pipe or a link, which is written to directly and never replaced. */
static bool is_special_file(const char *path) {
#ifdef _WIN32
    (void)path;
    return false;
#else
    struct stat info;
    return lstat(path, &info) == 0 && !S_ISREG(info.st_mode);
#endif
}

/* The new file gets the old one's owner, group and mode, as far as that is allowed. Whatever has
 * the temporary name is removed first, so that a link there is not followed. */
static FILE *create_like(const char *temporary, const char *path) {
    (void)remove(temporary);
#ifdef _WIN32
    (void)path;
    return fopen(temporary, "wb");
#else
    struct stat old;
    bool replaces = stat(path, &old) == 0;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
    if (descriptor >= 0 && replaces) {
        bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        (void)fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707));
    }
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
#endif
}

bool write_file(const char *path, bool (*write)(FILE *file, const void *data), const void *data) {
    if (is_special_file(path)) {
        return write_and_close(fopen(path, "wb"), write, data) || fail_on_file(path, "write");
    }
    size_t size = strlen(path) + sizeof ".part";
    char *temporary = malloc(size);
    if (!temporary) {
        return fail_on_file(path, "write");
    }
    (void)snprintf(temporary, size, "%s.part", path);
    bool written = write_and_close(create_like(temporary, path), write, data);
#ifdef _WIN32
    if (written) {
        (void)remove(path); /* Windows' rename does not replace a file */
    }
#endif
    written = (written && rename(temporary, path) == 0) || fail_on_file(path, "write");
    if (!written) {
        (void)remove(temporary);
    }
    free(temporary);
    return written;
}
