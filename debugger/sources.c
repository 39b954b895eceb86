/* The program's source files: the text that is running, and the text that was last saved. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/file.h"
#include "session.h"

/* More than source or bytecode may have, so the compiler or the verifier reports a longer file. */
#define MOST_BYTES_READ ((size_t)64 << 20)

struct tk_dbg_source {
    tk_dbg_source *next;
    tk_buffer running, saved;
    char path[];
};

static tk_dbg_source *find_source(const tk_debugger *d, const char *path) {
    tk_dbg_source *file = d->sources.files;
    while (file && strcmp(file->path, path) != 0) {
        file = file->next;
    }
    return file;
}

static const char *bytes_of(const tk_buffer *text, size_t *size) {
    *size = text->size;
    return text->size ? (const char *)text->bytes : "";
}

static const char *read_saved_text(const char *path, size_t *size, void *debugger) {
    tk_debugger *d = debugger;
    tk_dbg_source *file = find_source(d, path);
    if (!file && (file = calloc(1, sizeof *file + strlen(path) + 1)) != NULL) {
        memcpy(file->path, path, strlen(path) + 1);
        file->next = d->sources.files;
        d->sources.files = file;
    }
    if (!file) {
        return NULL;
    }
    file->saved.size = 0;
    return tk_read_whole_file(path, &file->saved, MOST_BYTES_READ) ? NULL
                                                                   : bytes_of(&file->saved, size);
}

static void show_diagnostic(const tk_diagnostic *diagnostic, void *debugger) {
    tk_debugger *d = debugger;
    size_t length = strlen(diagnostic->text);
    length -= length && diagnostic->text[length - 1] == '\n';
    tk_dbg_output(d, "stderr", tk_json_bytes(diagnostic->text, length));
    if (!diagnostic->is_warning && !*d->sources.first_error) {
        (void)snprintf(d->sources.first_error, sizeof d->sources.first_error, "%.*s",
                       (int)strcspn(diagnostic->text, "\n"), diagnostic->text);
    }
}

void tk_dbg_adopt_sources(tk_debugger *d) {
    for (tk_dbg_source *file = d->sources.files; file; file = file->next) {
        file->running.size = 0;
        if (file->saved.size) {
            (void)tk_buffer_append(&file->running, file->saved.bytes, file->saved.size);
        }
    }
    json_decref(d->sources.constants);
    d->sources.constants = json_object();
}

/* They are copied, since a script's own list moves when it is reloaded. */
static bool copy_modules(tk_dbg_sources *sources, const tk_module *const *modules, size_t count) {
    sources->modules = calloc(count + 1, sizeof(const tk_module *));
    sources->module_copies = calloc(count + 1, sizeof *sources->module_copies);
    if (!sources->modules || !sources->module_copies) {
        return false;
    }
    for (sources->module_count = 0; sources->module_count < count; sources->module_count++) {
        size_t i = sources->module_count;
        sources->module_copies[i] = *modules[i];
        sources->modules[i] = &sources->module_copies[i];
    }
    return true;
}

tk_bytecode tk_dbg_open_sources(tk_debugger *d, const char *path, const tk_module *const *modules,
                                size_t module_count, bool needs_main) {
    tk_dbg_sources *sources = &d->sources;
    sources->main_path = tk_dbg_is_absolute(path) ? tk_dbg_copy_text(path) : tk_dbg_path_key(path);
    if (!sources->main_path || !copy_modules(sources, modules, module_count)) {
        return (tk_bytecode){0};
    }
    sources->watcher = tk_watcher_create(&(tk_compile_def){.path = sources->main_path,
                                                           .modules = sources->modules,
                                                           .module_count = module_count,
                                                           .needs_main = needs_main,
                                                           .on_diagnostic = show_diagnostic,
                                                           .read_file = read_saved_text,
                                                           .user = d});
    tk_bytecode bytecode = tk_watcher_poll(sources->watcher);
    tk_dbg_adopt_sources(d);
    return bytecode;
}

void tk_dbg_close_sources(tk_debugger *d) {
    tk_dbg_sources *sources = &d->sources;
    while (sources->files) {
        tk_dbg_source *file = sources->files;
        sources->files = file->next;
        tk_buffer_free(&file->running);
        tk_buffer_free(&file->saved);
        free(file);
    }
    tk_watcher_destroy(sources->watcher);
    tk_bytecode_free(sources->saved);
    json_decref(sources->constants);
    free(sources->main_path);
    free(sources->modules);
    free(sources->module_copies);
    free(sources->anchor.key);
    *sources = (tk_dbg_sources){0};
}

/* The watcher compiles only what it has seen twice. */
bool tk_dbg_poll_sources(tk_debugger *d, bool at_once) {
    tk_dbg_sources *sources = &d->sources;
    uint64_t now = tk_monotonic_ms();
    for (int polls = at_once ? 2 : now - sources->polled_ms >= TK_DBG_POLL_MS; polls > 0; polls--) {
        tk_bytecode bytecode = tk_watcher_poll(sources->watcher);
        if (bytecode.bytes) {
            tk_bytecode_free(sources->saved);
            sources->saved = bytecode;
        }
        sources->polled_ms = now;
    }
    return sources->saved.bytes != NULL;
}

/* Returns the lines as an array of strings, without their blanks at either end. */
static json_t *split_lines(const tk_buffer *buffer) {
    json_t *lines = json_array();
    size_t size = 0;
    const char *text = bytes_of(buffer, &size);
    for (size_t at = 0, end = 0; at < size; at = end + 1) {
        for (end = at; end < size && text[end] != '\n' && text[end] != '\r'; end++) {
        }
        size_t last = end;
        for (; at < last && (unsigned char)text[at] <= ' '; at++) {
        }
        for (; at < last && (unsigned char)text[last - 1] <= ' '; last--) {
        }
        (void)json_array_append_new(lines, json_stringn_nocheck(text + at, last - at));
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return lines;
}

static bool same_line(const json_t *old, size_t old_index, const json_t *new, size_t new_index) {
    return json_equal(json_array_get(old, old_index), json_array_get(new, new_index));
}

/* A line outside the stretch that differs is simply shifted. Inside it, the nearest line with the
 * same text is taken, or else the one that is as far into the stretch. Indexes count from 0. */
static size_t find_line_again(const json_t *old, const json_t *new, size_t line) {
    size_t old_end = json_array_size(old);
    size_t new_end = json_array_size(new);
    size_t start = 0;
    while (start < old_end && same_line(old, start, new, start)) {
        start++;
    }
    while (old_end > start && new_end > start && same_line(old, old_end - 1, new, new_end - 1)) {
        old_end--;
        new_end--;
    }
    if (line < start || line >= old_end) {
        return line < start ? line : line - old_end + new_end;
    }
    for (size_t distance = 0; distance <= line - start || line + distance < new_end; distance++) {
        if (line + distance < new_end && same_line(old, line, new, line + distance)) {
            return line + distance;
        }
        if (distance <= line - start && same_line(old, line, new, line - distance)) {
            return line - distance;
        }
    }
    return line < new_end ? line : new_end;
}

uint32_t tk_dbg_line_after_edit(const tk_debugger *d, const char *key, uint32_t line) {
    for (const tk_dbg_source *file = d->sources.files; file; file = file->next) {
        char *own_key = tk_dbg_path_key(file->path);
        bool is_it = own_key && strcmp(own_key, key) == 0;
        free(own_key);
        if (is_it) {
            json_t *old = split_lines(&file->running);
            json_t *new = split_lines(&file->saved);
            line = (uint32_t)find_line_again(old, new, line - 1) + 1;
            json_decref(old);
            json_decref(new);
            break;
        }
    }
    return line;
}

static const char *read_running_text(const char *path, size_t *size, void *debugger) {
    const tk_dbg_source *file = find_source(debugger, path);
    return file ? bytes_of(&file->running, size) : NULL;
}

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic, (void)user;
}

tk_bytecode tk_dbg_compile_with(tk_debugger *d, const char *addition) {
    const tk_dbg_sources *sources = &d->sources;
    const tk_dbg_source *main = sources->main_path ? find_source(d, sources->main_path) : NULL;
    tk_buffer text = {0};
    tk_bytecode bytecode = {0};
    if (main && main->running.size &&
        tk_buffer_append(&text, main->running.bytes, main->running.size) &&
        tk_buffer_append(&text, addition, strlen(addition))) {
        bytecode = tk_compile(&(tk_compile_def){.path = sources->main_path,
                                                .source = (const char *)text.bytes,
                                                .source_size = text.size,
                                                .modules = sources->modules,
                                                .module_count = sources->module_count,
                                                .on_diagnostic = ignore_diagnostic,
                                                .read_file = read_running_text,
                                                .user = d});
    }
    tk_buffer_free(&text);
    return bytecode;
}
