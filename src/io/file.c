/* Reads a whole file, and replaces one atomically. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif

#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "port/files.h"

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#define FILE_CHUNK 65536
#define MAX_LINKS 40

const char *tk_read_whole_file(const char *path, tk_buffer *contents, size_t most_text) {
    FILE *file = tk_port_open(path, "rb");
    if (!file) {
        return strerror(errno);
    }
    const char *cause = NULL;
    while (!cause && !feof(file) && (contents->size <= most_text || contents->bytes[0] == 0x89)) {
        if (contents->size > TK_LARGEST_FILE) {
            cause = "it is too big";
        } else if (!tk_buffer_reserve(contents, FILE_CHUNK)) {
            cause = "the system is out of memory";
        } else {
            contents->size += fread(contents->bytes + contents->size, 1, FILE_CHUNK, file);
            cause = ferror(file) ? strerror(errno) : NULL;
        }
    }
    (void)fclose(file);
    return cause;
}

static char *copy_path(const char *path) {
    size_t size = strlen(path) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, path, size) : NULL;
}

#ifdef _WIN32
static bool is_special_file(const char *path) {
    (void)path;
    return false;
}

static char *follow_links(const char *path) {
    return copy_path(path);
}

static FILE *create_like(const char *temporary, const char *path) {
    (void)path;
    return tk_port_open(temporary, "wbx");
}

static bool flush_to_disk(FILE *file) {
    return _commit(_fileno(file)) == 0;
}

static bool move_into_place(char *temporary, const char *path) {
    return tk_port_rename(temporary, path) == 0;
}
#else
/* A rename would put a plain file in the place of a device or a pipe. */
static bool is_special_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
}

/* Where a chain of symbolic links leads, whether or not a file is there yet. The caller frees it.
 * Null, with errno set, on failure. */
static char *follow_links(const char *path) {
    char *at = copy_path(path);
    for (int links = 0; at; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(at, target, sizeof target - 1);
        if (length < 0) {
            return at;
        }
        const char *slash = strrchr(at, '/');
        int folder = slash && target[0] != '/' ? (int)(slash + 1 - at) : 0;
        size_t size = (size_t)folder + (size_t)length + 1;
        char *next = links < MAX_LINKS ? malloc(size) : NULL;
        if (next) {
            (void)snprintf(next, size, "%.*s%.*s", folder, at, (int)length, target);
        }
        free(at);
        at = next;
        errno = links < MAX_LINKS ? ENOMEM : ELOOP;
    }
    return NULL;
}

/* The new file gets the old one's owner, group and mode, as far as the process and the file system
 * allow. Until then it is private, so that nobody opens it who could not open the old one. */
static FILE *create_like(const char *temporary, const char *path) {
    struct stat old;
    bool replaces = stat(path, &old) == 0;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
    if (descriptor < 0) {
        return NULL;
    }
    if (replaces) {
        bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        (void)fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707));
    }
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        (void)close(descriptor);
        (void)remove(temporary);
    }
    return file;
}

static bool flush_to_disk(FILE *file) {
    return fsync(fileno(file)) == 0;
}

/* The folder is flushed too, so that the new name lasts. Some file systems cannot do that. */
static bool move_into_place(char *temporary, const char *path) {
    if (rename(temporary, path) != 0) {
        return false;
    }
    char *slash = strrchr(temporary, '/');
    if (slash) {
        slash[1] = '\0';
    }
    int folder = open(slash ? temporary : ".", O_RDONLY);
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
    return true;
}
#endif

/* Returns zero, or an errno value. */
static int write_then_rename(char *temporary, const char *path, const tk_buffer *contents) {
    FILE *file = create_like(temporary, path);
    if (!file) {
        return errno;
    }
    bool written = fwrite(contents->bytes, 1, contents->size, file) == contents->size &&
                   fflush(file) == 0 && flush_to_disk(file);
    int error = written ? 0 : errno ? errno : EIO;
    if (fclose(file) != 0 && !error) {
        error = errno;
    }
    if (!error && !move_into_place(temporary, path)) {
        error = errno;
    }
    if (error) {
        (void)tk_port_remove(temporary);
    }
    return error;
}

tk_status tk_replace_file(const tk_world *world, const char *path, const tk_buffer *contents,
                          const char *call) {
    if (!path) {
        return tk_refuse(world, TK_E_NULL, call, "path");
    }
    if (is_special_file(path)) {
        return tk_refuse(world, TK_E_FILE, call, "write", path, "it is not a plain file");
    }
    char *target = follow_links(path);
    if (!target) {
        return tk_refuse(world, TK_E_FILE, call, "write", path, strerror(errno));
    }
    size_t capacity = strlen(target) + sizeof ".01234567.tmp";
    char *temporary = malloc(capacity);
    if (!temporary) {
        free(target);
        return tk_refuse(world, TK_E_MALLOC, call);
    }
    /* The name includes the world's nonce, so two writers never share a temporary file. */
    (void)snprintf(temporary, capacity, "%s.%08lx.tmp", target,
                   (unsigned long)tk_hash_mix(world->nonce[0], world->nonce[1]));
    int error = write_then_rename(temporary, target, contents);
    free(temporary);
    free(target);
    return error ? tk_refuse(world, TK_E_FILE, call, "write", path, strerror(error)) : TK_OK;
}
