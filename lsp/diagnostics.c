/* Sends the compiler's errors and warnings for each file whose list has changed. */
#include "server.h"

/* The compiler gives a point. The word or the character there is underlined. */
static uint32_t underlined_size(tk_position at) {
    if (!at.line || tk_is_line_break((uint8_t)at.source->text[at.offset])) {
        return 0;
    }
    uint32_t size = lsp_word_size(at.source->text + at.offset);
    if (!size) {
        (void)tk_decode_character(at.source->text + at.offset, &size);
    }
    return size;
}

json_t *lsp_diagnostic(tk_lsp *server, const tk_pending_diagnostic *diagnostic) {
    size_t size = strlen(diagnostic->text);
    size -= size && diagnostic->text[size - 1] == '\n';
    return json_pack("{so si ss ss so}", "range",
                     lsp_range(server, diagnostic->at, underlined_size(diagnostic->at)), "severity",
                     diagnostic->is_warning ? 2 : 1, "code", diagnostic->code, "source", "ticklet",
                     "message", tk_json_bytes(diagnostic->text, size));
}

static void add_to_file(tk_lsp *server, json_t *lists, const lsp_game *game,
                        const tk_pending_diagnostic *diagnostic) {
    const char *path = lsp_full_path(server, diagnostic->at.source->path);
    const lsp_document *document = lsp_document_at(server, path);
    if (document && document->game != game) {
        return; /* two games share the file, and its own speaks for it */
    }
    const char *uri = lsp_uri_of(server, path);
    if (!json_object_get(lists, uri)) {
        (void)json_object_set_new(lists, uri, json_array());
    }
    (void)json_array_append_new(json_object_get(lists, uri), lsp_diagnostic(server, diagnostic));
}

static json_t *diagnostics_by_uri(tk_lsp *server) {
    json_t *lists = json_object();
    for (const lsp_game *game = server->games; game; game = game->next) {
        json_t *own = json_object();
        for (uint32_t i = 0; i < game->c.diagnostic_count; i++) {
            add_to_file(server, own, game, &game->c.diagnostics[i]);
        }
        if (game->c.ran_out_of_memory) {
            add_to_file(server, own, game,
                        &(tk_pending_diagnostic){
                            .at.source = &game->c.whole_program,
                            .code = "too-big",
                            .text = LSP_FORMAT(server, "the compiler ran out of memory")});
        }
        (void)json_object_update_missing(lists, own);
        json_decref(own);
    }
    return lists;
}

/* `list` is null for none. */
static void send_list(tk_lsp *server, const char *uri, json_t *list) {
    json_t *params =
        json_pack("{ss so}", "uri", uri, "diagnostics", list ? json_incref(list) : json_array());
    for (lsp_document *document = server->documents; document; document = document->next) {
        if (!strcmp(document->uri, uri)) {
            (void)json_object_set_new(params, "version", json_integer(document->version));
            document->is_published = true;
        }
    }
    lsp_notify(server, "textDocument/publishDiagnostics", params);
}

void lsp_publish_diagnostics(tk_lsp *server) {
    lsp_compile_games(server);
    json_t *lists = diagnostics_by_uri(server);
    const char *uri = NULL;
    json_t *list = NULL;
    json_object_foreach(server->published, uri, list) {
        if (!json_object_get(lists, uri)) {
            send_list(server, uri, NULL);
        }
    }
    json_object_foreach(lists, uri, list) {
        if (!json_equal(list, json_object_get(server->published, uri))) {
            send_list(server, uri, list);
        }
    }
    for (const lsp_document *document = server->documents; document; document = document->next) {
        if (!document->is_published) {
            send_list(server, document->uri, json_object_get(lists, document->uri));
        }
    }
    json_decref(server->published);
    server->published = lists;
}
