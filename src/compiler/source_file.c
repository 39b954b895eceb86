/* Finds and reads the main file and its includes, and refuses binary and UTF-16 files. */
#include <errno.h>
#include <stdio.h>

#include "port/files.h"
#include "source_index.h"

/* Normalizes a path by dropping "." and "folder/..", so that each file has one key. */
static tk_interned *key_of_path(tk_compilation *c, const char *path) {
    char *key = tk_arena_alloc(c, strlen(path) + 2);
    size_t length = *path == '/';
    size_t floor = length; /* the root and any leading "..", which ".." cannot remove */
    key[0] = '/';
    for (const char *part = path; *part;) {
        size_t size = strcspn(part, "/");
        bool goes_up = size == 2 && memcmp(part, "..", 2) == 0;
        if (goes_up && length > floor) {
            for (length--; length > floor && key[length - 1] != '/';) {
                length--;
            }
        } else if (size > 1 || (size == 1 && *part != '.')) {
            memcpy(key + length, part, size);
            length += size;
            key[length++] = '/';
            floor = goes_up ? length : floor;
        }
        part += size + (part[size] == '/');
    }
    return tk_intern(c, &c->paths, key, length);
}

/* Resolves `name` against the folder of the file `neighbour`, with forward slashes. */
static char *path_beside(tk_compilation *c, const char *neighbour, const char *name) {
    size_t folder = strlen(neighbour);
    while (folder > 0 && neighbour[folder - 1] != '/' && neighbour[folder - 1] != '\\') {
        folder--;
    }
    bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    char *path = tk_arena_format(c, "%.*s%s", is_absolute ? 0 : (int)folder, neighbour, name);
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    return path;
}

/* Stops once the file is known to be too long. Returns errno, or zero. */
static int read_source_file(tk_compilation *c, const char *path, tk_byte_buffer *text) {
    errno = 0;
    FILE *file = tk_port_open(path, "rb");
    if (!file) {
        return errno ? errno : ENOENT;
    }
    char piece[4096];
    for (size_t size = 1; size > 0 && text->size <= TK_MAX_SOURCE + 3;) {
        size = fread(piece, 1, sizeof piece, file);
        tk_append_bytes(c, text, piece, size);
    }
    int fault = ferror(file) ? (errno ? errno : EIO) : 0;
    (void)fclose(file);
    return fault;
}

/* Takes the bytes from the def's source, its read_file or the disk. Returns null after an error. */
static const char *fetch_source(tk_compilation *c, const char *path, const tk_position *from,
                                size_t *size) {
    const tk_compile_def *def = c->def;
    const char *bytes = NULL;
    int fault = 0;
    if (!from && def->source) {
        *size = def->source_size ? def->source_size : strlen(def->source);
        return def->source;
    }
    if (def->read_file) {
        bytes = def->read_file(path, size, def->user);
        fault = bytes ? 0 : ENOENT;
    } else {
        tk_byte_buffer text = {0};
        fault = read_source_file(c, path, &text);
        bytes = text.bytes ? (const char *)text.bytes : "";
        *size = text.size;
    }
    if (fault && from) {
        tk_error(c, *from, TK_D_UNREADABLE, path, strerror(fault));
    } else if (fault) {
        tk_error(c, (tk_position){.source = &c->whole_program}, TK_D_UNREADABLE_MAIN,
                 strerror(fault));
    }
    return fault ? NULL : bytes;
}

static bool looks_like_utf16(const char *bytes, size_t size) {
    if (size < 2) {
        return false;
    }
    bool has_mark = memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0;
    return has_mark || (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
                        !bytes[1] == !bytes[3]);
}

tk_source *tk_open_source(tk_compilation *c, const char *path, const tk_position *from) {
    path = from ? path_beside(c, from->source->path, path) : path;
    tk_interned *key = key_of_path(c, path);
    if (key->source) {
        if (from && key->source->is_being_parsed) {
            tk_error(c, *from, TK_D_INCLUDE_CYCLE, path);
        }
        return NULL;
    }
    size_t size = 0;
    const char *bytes = fetch_source(c, path, from, &size);
    if (!bytes && from && c->index) {
        c->index->lacks_file = true;
        return NULL;
    }
    if (!bytes) {
        tk_abort_compilation(c); /* or each use of a name from the file would be an error */
    }
    bool has_bom = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0;
    if (has_bom) {
        bytes += 3;
        size -= 3;
    }
    tk_source *source = key->source = tk_arena_alloc(c, sizeof *source);
    *source = (tk_source){.path = path, .order = c->paths.count, .has_bom = has_bom};
    tk_position whole_file = {.source = source};
    if (size > TK_MAX_SOURCE - c->source_size) {
        tk_error(c, whole_file, TK_D_SOURCE_SIZE, TK_MAX_SOURCE);
    } else if (looks_like_utf16(bytes, size)) {
        tk_error(c, whole_file, TK_D_UTF16);
    } else if (memchr(bytes, 0, size)) {
        tk_error(c, whole_file, TK_D_BINARY);
    } else {
        c->source_size += size;
        source->text = tk_arena_copy_text(c, bytes, size);
        return source;
    }
    tk_abort_compilation(c);
}
