/* Converts between the protocol's URIs and positions, and the compiler's paths and offsets. */
#include <ctype.h>

#include "server.h"

#define BOM "\xEF\xBB\xBF"

char *lsp_path_of_uri(const char *uri) {
    if (strlen(uri) < 6 || !tk_is_same_word(uri, 6, "file:/")) {
        return NULL;
    }
    uri += !strncmp(uri + 5, "///", 3) ? 7 : !strncmp(uri + 5, "//localhost/", 12) ? 16 : 5;
    char *decoded = tk_must_copy(uri, strlen(uri));
    char *end = decoded;
    for (; *uri; uri++) {
        *end = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *end = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
        end++;
    }
    *end = '\0';
#ifdef _WIN32
    char *path = tk_absolute_path(decoded + (decoded[1] && decoded[2] == ':'));
#else
    char *path = tk_absolute_path(decoded);
#endif
    free(decoded);
    return path;
}

/* An open document keeps the editor's own spelling. */
const char *lsp_uri_of(tk_lsp *server, const char *path) {
    path = lsp_full_path(server, path);
    const lsp_document *document = lsp_document_at(server, path);
    if (document) {
        return document->uri;
    }
    tk_byte_buffer uri = {0};
    tk_append_bytes(&server->scratch, &uri, "file:///",
                    path[0] != '/'   ? 8
                    : path[1] != '/' ? 7
                                     : 5);
    for (; *path; path++) {
        uint8_t byte = (uint8_t)*path;
        char escape[] = {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
        bool is_plain = (byte < 0x80 && isalnum(byte)) || strchr("/-._~", byte);
        tk_append_bytes(&server->scratch, &uri, is_plain ? path : escape, is_plain ? 1 : 3);
    }
    return tk_arena_copy_text(&server->scratch, (const char *)uri.bytes, uri.size);
}

uint32_t lsp_utf16_length(const char *text, size_t size) {
    uint32_t units = 0;
    for (uint32_t at = 0, step = 0; at < size; at += step) {
        (void)tk_decode_character(text + at, &step);
        units += step == 4 ? 2 : 1;
    }
    return units;
}

/* A position past the end of its line, or of the text, stands for that end. */
size_t lsp_offset_in(const lsp_document *document, const json_t *position) {
    const char *at = document->text;
    const char *end = at + document->size;
    for (json_int_t line = json_integer_value(lsp_get(position, "line")); line > 0 && at < end;) {
        at += strcspn(at, "\r\n");
        line -= *at != '\0';
        at += at[0] == '\r' && at[1] == '\n' ? 2 : at < end;
    }
    json_int_t units = json_integer_value(lsp_get(position, "character"));
    for (uint32_t step = 0; units > 0 && at < end && *at != '\r' && *at != '\n'; at += step) {
        (void)tk_decode_character(at, &step);
        units -= step == 4 ? 2 : 1;
    }
    return (size_t)(at - document->text);
}

uint32_t lsp_source_offset(const lsp_request *request, const json_t *position) {
    size_t offset = lsp_offset_in(request->document, position);
    return (uint32_t)(request->source->has_bom && offset ? offset - strlen(BOM) : offset);
}

/* An editor hides the BOM of a file that it opens. It counts only if the editor sent it. */
static json_t *new_position(tk_lsp *server, tk_position at) {
    uint32_t column = 0;
    if (at.line) {
        uint32_t start = lsp_line_start(at.source->text, at.offset);
        column = lsp_utf16_length(at.source->text + start, at.offset - start);
        column += at.line == 1 && at.source->has_bom &&
                  lsp_document_at(server, lsp_full_path(server, at.source->path));
    }
    return json_pack("{si si}", "line", at.line ? (int)at.line - 1 : 0, "character", (int)column);
}

json_t *lsp_span(tk_lsp *server, tk_position start, tk_position end) {
    return json_pack("{so so}", "start", new_position(server, start), "end",
                     new_position(server, end));
}

json_t *lsp_range(tk_lsp *server, tk_position at, uint32_t size) {
    tk_position end = at;
    end.offset += size;
    return lsp_span(server, at, end);
}

json_t *lsp_location(tk_lsp *server, tk_position at, uint32_t size) {
    return json_pack("{ss so}", "uri", lsp_uri_of(server, at.source->path), "range",
                     lsp_range(server, at, size));
}

json_t *lsp_edit(tk_lsp *server, tk_position at, uint32_t size, const char *text) {
    return json_pack("{so so}", "range", lsp_range(server, at, size), "newText",
                     tk_json_text(text));
}
