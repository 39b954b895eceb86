/* The open documents, their edits, and their formatting. */
#include <ticklet/script_tools.h>

#include "server.h"

/* By its path, since a URI can be escaped in many ways. */
lsp_document *lsp_document_named(tk_lsp *server, const json_t *params) {
    const char *uri = json_string_value(lsp_get(params, "textDocument.uri"));
    char *path = uri ? lsp_path_of_uri(uri) : NULL;
    lsp_document *document = uri ? lsp_document_at(server, path ? path : uri) : NULL;
    free(path);
    return document;
}

static void replace_text(lsp_document *document, size_t start, size_t end, const json_t *text) {
    size_t added = json_string_length(text);
    size_t size = document->size - (end - start) + added;
    if (size > document->size) {
        document->text = tk_must_realloc(document->text, size + 1);
    }
    memmove(document->text + start + added, document->text + end, document->size - end + 1);
    memcpy(document->text + start, json_string_value(text), added);
    document->size = size;
}

void lsp_open_document(tk_lsp *server, const json_t *params) {
    const char *uri = json_string_value(lsp_get(params, "textDocument.uri"));
    const json_t *text = lsp_get(params, "textDocument.text");
    if (!uri || !json_is_string(text)) {
        return;
    }
    lsp_close_document(server, params);
    char *path = lsp_path_of_uri(uri);
    lsp_document *document = tk_must_realloc(NULL, sizeof *document);
    *document =
        (lsp_document){.next = server->documents,
                       .uri = tk_must_copy(uri, strlen(uri)),
                       .path = path ? path : tk_must_copy(uri, strlen(uri)),
                       .is_file = path != NULL,
                       .text = tk_must_copy(json_string_value(text), json_string_length(text)),
                       .size = json_string_length(text),
                       .version = json_integer_value(lsp_get(params, "textDocument.version")),
                       .hash_of_includes = tk_hash_of_includes(json_string_value(text))};
    server->documents = document;
    lsp_forget_games(server);
}

void lsp_change_document(tk_lsp *server, const json_t *params) {
    lsp_document *document = lsp_document_named(server, params);
    const json_t *changes = lsp_get(params, "contentChanges");
    if (!document) {
        return;
    }
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *text = lsp_get(json_array_get(changes, i), "text");
        const json_t *range = lsp_get(json_array_get(changes, i), "range");
        size_t start = lsp_offset_in(document, lsp_get(range, "start"));
        size_t end =
            json_is_object(range) ? lsp_offset_in(document, lsp_get(range, "end")) : document->size;
        if (json_is_string(text)) {
            replace_text(document, start < end ? start : end, start < end ? end : start, text);
        }
    }
    document->version = json_integer_value(lsp_get(params, "textDocument.version"));
    document->is_published = false;
    uint32_t hash = tk_hash_of_includes(document->text);
    if (hash == document->hash_of_includes) {
        lsp_note_edit(server, document->path);
    } else {
        lsp_forget_games(server);
    }
    document->hash_of_includes = hash;
}

void lsp_free_document(lsp_document *document) {
    free(document->uri);
    free(document->path);
    free(document->text);
    free(document);
}

void lsp_close_document(tk_lsp *server, const json_t *params) {
    lsp_document *document = lsp_document_named(server, params);
    lsp_document **link = &server->documents;
    while (*link != document) {
        link = &(*link)->next;
    }
    if (document) {
        *link = document->next;
        lsp_free_document(document);
        lsp_forget_games(server);
    }
}

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic, (void)user;
}

static const char *after_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0');
}

static json_t *new_line_edit(int line, uint32_t column, int end_line, uint32_t end_column,
                             const char *text, size_t size) {
    return json_pack("{s{s{si si} s{si si}} so}", "range", "start", "line", line, "character",
                     (int)column, "end", "line", end_line, "character", (int)end_column, "newText",
                     tk_json_bytes(text, size));
}

/* Lines keep their numbers, so each that changes gets its own edit, and the cursor stays put. The
 * line ends are left to the editor. */
static json_t *edits_between(const char *old, const char *new) {
    json_t *edits = json_array();
    int line = 0;
    for (; *new; line++, old = after_line(old), new = after_line(new)) {
        size_t old_size = strcspn(old, "\r\n");
        size_t new_size = strcspn(new, "\r\n");
        new_size = old[old_size] ? new_size : strlen(new);
        if (old_size != new_size || memcmp(old, new, old_size) != 0) {
            (void)json_array_append_new(
                edits,
                new_line_edit(line, 0, line, lsp_utf16_length(old, old_size), new, new_size));
        }
    }
    int last = line;
    const char *rest = old;
    for (; rest[strcspn(rest, "\r\n")]; rest = after_line(rest)) {
        last++;
    }
    if (*old) {
        (void)json_array_append_new(
            edits, new_line_edit(line, 0, last, lsp_utf16_length(rest, strlen(rest)), "", 0));
    }
    return edits;
}

/* A file with a syntax error stays as it is. The error is on show already, and a failure would
 * nag at each save. */
json_t *lsp_formatting(const lsp_request *request) {
    char *text = tk_source_format(
        &(tk_compile_def){.source = request->document->text, .on_diagnostic = ignore_diagnostic});
    json_t *edits = text ? edits_between(request->document->text, text) : NULL;
    tk_source_free(text);
    return edits;
}
