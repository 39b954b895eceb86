/* Keeps a copy of each file that a compile read, and compiles again when one differs. Contents are
 * compared, because a file's time is too coarse on some systems and unknown through read_file. */
#include <stdlib.h>
#include <string.h>

#include <ticklet/watcher.h>

#include "compiler/compilation.h"
#include "file.h"
#include "port/port.h"

typedef struct watched_file {
    struct watched_file *next;
    tk_buffer contents; /* as last seen */
    bool exists;
    char path[];
} watched_file;

struct tk_watcher {
    tk_compile_def def;
    watched_file *files; /* null until the first compile */
    tk_buffer spare;
    bool has_changed; /* since the last compile */
};

/* Reads the file again, and returns whether it differs from what was last seen. */
static bool read_again(tk_watcher *watcher, watched_file *file) {
    const tk_compile_def *def = &watcher->def;
    tk_buffer read = watcher->spare;
    bool exists = false;
    read.size = 0;
    if (def->read_file) {
        size_t size = 0;
        const char *bytes = def->read_file(file->path, &size, def->user);
        exists = bytes && (!size || tk_buffer_append(&read, bytes, size));
    } else {
        exists = !tk_read_whole_file(file->path, &read, TK_MAX_SOURCE + 3);
    }
    bool differs = exists != file->exists || read.size != file->contents.size ||
                   (read.size && memcmp(read.bytes, file->contents.bytes, read.size) != 0);
    watcher->spare = file->contents;
    file->contents = read;
    file->exists = exists;
    return differs;
}

/* A file that is missing is watched too, since making it mends the error. */
static const char *read_and_watch(const char *path, size_t *size, void *user) {
    tk_watcher *watcher = user;
    size_t path_size = strlen(path) + 1;
    watched_file *file = calloc(1, sizeof *file + path_size);
    if (!file) {
        return NULL;
    }
    memcpy(file->path, path, path_size);
    file->next = watcher->files;
    watcher->files = file;
    (void)read_again(watcher, file);
    *size = file->contents.size;
    return !file->exists ? NULL : *size ? (const char *)file->contents.bytes : "";
}

static void forward_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    const tk_compile_def *def = &((const tk_watcher *)user)->def;
    def->on_diagnostic(diagnostic, def->user);
}

static void forget_watched_files(tk_watcher *watcher) {
    while (watcher->files) {
        watched_file *file = watcher->files;
        watcher->files = file->next;
        tk_buffer_free(&file->contents);
        free(file);
    }
}

static tk_bytecode compile_and_watch(tk_watcher *watcher) {
    tk_compile_def def = watcher->def;
    watcher->has_changed = false;
    forget_watched_files(watcher);
    def.source_size = 0;
    def.source = read_and_watch(def.path, &def.source_size, watcher);
    if (def.source_size && tk_is_bytecode(def.source, def.source_size)) {
        uint8_t *copy = malloc(def.source_size);
        return copy ? (tk_bytecode){memcpy(copy, def.source, def.source_size), def.source_size}
                    : (tk_bytecode){0};
    }
    def.read_file = read_and_watch;
    def.on_diagnostic = def.on_diagnostic ? forward_diagnostic : NULL;
    def.user = watcher;
    return tk_compile(&def);
}

tk_watcher *tk_watcher_create(const tk_compile_def *def) {
    bool has_path = def && def->path && !def->source;
    tk_watcher *watcher = has_path ? calloc(1, sizeof *watcher) : NULL;
    if (!watcher) {
        tk_port_log(has_path ? "tk_watcher_create: the system is out of memory"
                             : "tk_watcher_create: the def needs a path, and no source");
        return NULL;
    }
    watcher->def = *def;
    return watcher;
}

tk_bytecode tk_watcher_poll(tk_watcher *watcher) {
    if (!watcher) {
        return (tk_bytecode){0};
    }
    bool is_changing = false;
    for (watched_file *file = watcher->files; file; file = file->next) {
        is_changing |= read_again(watcher, file);
    }
    watcher->has_changed |= is_changing || !watcher->files;
    return watcher->has_changed && !is_changing ? compile_and_watch(watcher) : (tk_bytecode){0};
}

static void free_watched_bytecode(tk_world *world, const void *bytecode, size_t size) {
    (void)world;
    tk_bytecode_free((tk_bytecode){(uint8_t *)(uintptr_t)bytecode, size});
}

bool tk_watcher_reload(tk_watcher *watcher, tk_script *script, const tk_script_def *def) {
    if (!def) {
        tk_port_log("tk_watcher_reload: the def is null");
        return false;
    }
    tk_bytecode bytecode = tk_watcher_poll(watcher);
    if (!bytecode.bytes) {
        return false;
    }
    tk_script_def edited = *def;
    edited.bytecode = bytecode.bytes;
    edited.bytecode_size = bytecode.size;
    edited.on_release = free_watched_bytecode;
    if (tk_script_reload(script, &edited) != TK_OK) {
        tk_bytecode_free(bytecode);
        return false;
    }
    return true;
}

void tk_watcher_destroy(tk_watcher *watcher) {
    if (watcher) {
        forget_watched_files(watcher);
        tk_buffer_free(&watcher->spare);
        free(watcher);
    }
}
