/* The server's life, and the routing of each message to what answers it. */
#include "server.h"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    NOT_INITIALIZED = -32002
};

static const char capabilities[] =
    "{\"positionEncoding\": \"utf-16\","
    "\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
    "\"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    "\"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\", \" \"]},"
    "\"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "\"renameProvider\": {\"prepareProvider\": true},"
    "\"hoverProvider\": true, \"definitionProvider\": true, \"referencesProvider\": true,"
    "\"documentSymbolProvider\": true, \"workspaceSymbolProvider\": true,"
    "\"documentFormattingProvider\": true}";

/* Not in the protocol. An editor asks it to learn what to run. */
static json_t *main_script_path(const lsp_request *request) {
    return tk_json_text(request->game->path);
}

static const struct {
    const char *method;
    json_t *(*answer)(const lsp_request *request);
    bool has_position;
} document_requests[] = {{"textDocument/codeAction", lsp_code_actions, false},
                         {"textDocument/completion", lsp_completion, true},
                         {"textDocument/definition", lsp_definition, true},
                         {"textDocument/documentSymbol", lsp_outline, false},
                         {"textDocument/formatting", lsp_formatting, false},
                         {"textDocument/hover", lsp_hover, true},
                         {"textDocument/prepareRename", lsp_prepare_rename, true},
                         {"textDocument/references", lsp_references, true},
                         {"textDocument/rename", lsp_rename, true},
                         {"textDocument/signatureHelp", lsp_signature_help, true},
                         {"ticklet/mainScript", main_script_path, false}};

tk_lsp *tk_lsp_create(const tk_lsp_def *def) {
    tk_lsp *server = tk_must_realloc(NULL, sizeof *server);
    *server = (tk_lsp){.def = *def, .published = json_object()};
    return server;
}

bool tk_lsp_destroy(tk_lsp *server) {
    bool is_shut_down = server->is_shut_down;
    lsp_forget_games(server);
    while (server->documents) {
        lsp_document *document = server->documents;
        server->documents = document->next;
        lsp_free_document(document);
    }
    json_decref(server->published);
    free(server->old_name);
    free(server->new_name);
    free(server);
    return is_shut_down;
}

json_t *lsp_fail(tk_lsp *server, int code, const char *message) {
    server->error_code = code;
    server->error = message;
    return NULL;
}

json_t *lsp_get(const json_t *object, const char *keys) {
    size_t size = strcspn(keys, ".");
    json_t *value = json_object_getn(object, keys, size);
    return keys[size] ? lsp_get(value, keys + size + 1) : value;
}

static void send_message(tk_lsp *server, json_t *message) {
    (void)json_object_set_new(message, "jsonrpc", json_string("2.0"));
    server->def.send(message, server->def.user);
}

void lsp_notify(tk_lsp *server, const char *method, json_t *params) {
    send_message(server, json_pack("{ss so}", "method", method, "params", params));
}

static void send_error(tk_lsp *server, json_t *id, int code, const char *text) {
    send_message(server, json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                                   tk_json_text(text)));
}

void tk_lsp_reject(tk_lsp *server, const char *cause) {
    send_error(server, NULL, PARSE_ERROR, cause);
}

static json_t *initialize(tk_lsp *server, const json_t *params) {
    const json_t *editing = lsp_get(params, "capabilities.workspace.workspaceEdit");
    const json_t *document = lsp_get(params, "capabilities.textDocument");
    server->is_initialized = true;
    server->can_confirm_edits = json_is_true(lsp_get(editing, "documentChanges")) &&
                                json_is_object(lsp_get(editing, "changeAnnotationSupport"));
    server->can_watch_files = json_is_true(
        lsp_get(params, "capabilities.workspace.didChangeWatchedFiles.dynamicRegistration"));
    server->can_nest_symbols =
        json_is_true(lsp_get(document, "documentSymbol.hierarchicalDocumentSymbolSupport"));
    json_t *offered = json_loads(capabilities, 0, NULL);
    if (!json_is_true(lsp_get(document, "rename.prepareSupport"))) {
        (void)json_object_set_new(offered, "renameProvider", json_true());
    }
    return json_pack(
        "{so s{ss ss}}", "capabilities", offered, "serverInfo", "name", "ticklet", "version",
        LSP_FORMAT(server, "%d.%d.%d", TK_VERSION_MAJOR, TK_VERSION_MINOR, TK_VERSION_PATCH));
}

static void watch_scripts(tk_lsp *server) {
    send_message(server, json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method",
                                   "client/registerCapability", "params", "registrations", "id",
                                   "scripts", "method", "workspace/didChangeWatchedFiles",
                                   "registerOptions", "watchers", "globPattern", "**/*.tks"));
}

static json_t *answer_about_document(tk_lsp *server, size_t kind, const json_t *params) {
    const json_t *position = lsp_get(params, "position");
    lsp_request request = {server, params, lsp_document_named(server, params), NULL, NULL, 0};
    if (!request.document) {
        return lsp_fail(server, LSP_INVALID_PARAMS, "the document is not open");
    }
    if (document_requests[kind].has_position &&
        (!json_is_integer(lsp_get(position, "line")) ||
         !json_is_integer(lsp_get(position, "character")))) {
        return lsp_fail(server, LSP_INVALID_PARAMS, "the request has no position");
    }
    request.game = lsp_game_of(server, request.document);
    request.source = lsp_source_in(server, request.game, request.document->path);
    if (!request.source) {
        return NULL; /* the compiler could not read it, and a diagnostic says why */
    }
    request.offset = lsp_source_offset(&request, position);
    return document_requests[kind].answer(&request);
}

static json_t *answer_request(tk_lsp *server, const char *method, const json_t *params) {
    if (!strcmp(method, "initialize")) {
        return server->is_initialized ? lsp_fail(server, INVALID_REQUEST, "initialize came twice")
                                      : initialize(server, params);
    }
    if (!server->is_initialized) {
        return lsp_fail(server, NOT_INITIALIZED, "initialize must come first");
    }
    if (server->is_shut_down) {
        return lsp_fail(server, INVALID_REQUEST, "only exit can follow shutdown");
    }
    if (!strcmp(method, "shutdown")) {
        server->is_shut_down = true;
        return NULL;
    }
    if (!strcmp(method, "workspace/symbol")) {
        return lsp_workspace_symbols(server, params);
    }
    for (size_t i = 0; i < sizeof document_requests / sizeof *document_requests; i++) {
        if (!strcmp(method, document_requests[i].method)) {
            return answer_about_document(server, i, params);
        }
    }
    return lsp_fail(server, METHOD_NOT_FOUND, LSP_FORMAT(server, "there is no method %s", method));
}

static void take_notification(tk_lsp *server, const char *method, const json_t *params) {
    if (!strcmp(method, "textDocument/didOpen")) {
        lsp_open_document(server, params);
    } else if (!strcmp(method, "textDocument/didChange")) {
        lsp_change_document(server, params);
    } else if (!strcmp(method, "textDocument/didClose")) {
        lsp_close_document(server, params);
    } else if (!strcmp(method, "textDocument/didSave") ||
               !strcmp(method, "workspace/didChangeWatchedFiles")) {
        lsp_forget_games(server);
    } else if (!strcmp(method, "initialized") && server->can_watch_files) {
        watch_scripts(server);
    }
}

typedef struct delivery {
    tk_lsp *server;
    json_t *message;
} delivery;

static void route_message(void *data) {
    tk_lsp *server = ((delivery *)data)->server;
    json_t *message = ((delivery *)data)->message;
    server->error_code = 0;
    const char *method = json_string_value(lsp_get(message, "method"));
    json_t *id = lsp_get(message, "id");
    bool has_id = json_is_integer(id) || json_is_string(id);
    if (!method && (lsp_get(message, "result") || lsp_get(message, "error"))) {
        return; /* an answer, which nothing waits for */
    }
    if (!method || (id && !has_id)) {
        send_error(server, has_id ? id : NULL, INVALID_REQUEST,
                   method ? "an id must be a whole number or a string" : "there is no method");
    } else if (has_id) {
        json_t *result = answer_request(server, method, lsp_get(message, "params"));
        if (server->error_code) {
            send_error(server, id, server->error_code, server->error);
        } else {
            send_message(server, json_pack("{sO so?}", "id", id, "result", result));
        }
    } else if (server->is_initialized && !server->is_shut_down) {
        take_notification(server, method, lsp_get(message, "params"));
    }
}

bool tk_lsp_handle(tk_lsp *server, json_t *message) {
    const char *method = json_string_value(lsp_get(message, "method"));
    bool goes_on = !method || strcmp(method, "exit") != 0;
    if (goes_on && !lsp_with_scratch(server, route_message, &(delivery){server, message}) &&
        lsp_get(message, "id")) {
        send_error(server, lsp_get(message, "id"), LSP_REQUEST_FAILED, "out of memory");
    }
    json_decref(message);
    return goes_on;
}

static void publish_changes(void *server) {
    lsp_publish_diagnostics(server);
}

void tk_lsp_publish(tk_lsp *server) {
    if (server->has_changes && !server->is_shut_down) {
        (void)lsp_with_scratch(server, publish_changes, server);
        server->has_changes = false;
    }
}
