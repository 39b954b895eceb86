/* Definitions, references, a file's outline, and the search of all games' names. */
#include "server.h"

enum {
    SYMBOL_CLASS = 5,
    SYMBOL_FIELD = 8,
    SYMBOL_ENUM = 10,
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14,
    SYMBOL_ENUM_MEMBER = 22,
    SYMBOL_STRUCT = 23
};

/* On an include, the definition is the start of that file. */
static json_t *included_file(const lsp_request *request) {
    const tk_line_span *line = lsp_line_at(request->game, request->source, request->offset);
    if (!line || request->offset > line->end.offset) {
        return NULL;
    }
    tk_lsp *server = request->server;
    tk_lexer lexer = tk_new_lexer(&server->scratch, request->source);
    lexer.at = line->start;
    const tk_token *token = tk_lex_line(&lexer);
    if (token->kind != TK_TOKEN_INCLUDE || token[1].kind != TK_TOKEN_STRING) {
        return NULL;
    }
    const char *path = token[1].text[0] == '/'
                           ? token[1].text
                           : LSP_FORMAT(server, "%s/../%s", request->source->path, token[1].text);
    const tk_source *source = lsp_source_in(server, request->game, lsp_full_path(server, path));
    return source ? lsp_location(server, (tk_position){.source = source}, 0) : NULL;
}

json_t *lsp_definition(const lsp_request *request) {
    const tk_name_use *use = lsp_declaration_of(
        request->game, lsp_use_at(request->game, request->source, request->offset));
    return use ? lsp_location(request->server, use->at, use->name->length) : included_file(request);
}

json_t *lsp_references(const lsp_request *request) {
    const tk_name_use *wanted = lsp_use_at(request->game, request->source, request->offset);
    bool with_declaration = json_is_true(lsp_get(request->params, "context.includeDeclaration"));
    json_t *locations = json_array();
    LSP_EACH(tk_name_use, use, request->game->index.uses) {
        if (wanted && lsp_names_the_same(use, wanted) && (with_declaration || !use->declared_by)) {
            (void)json_array_append_new(locations,
                                        lsp_location(request->server, use->at, use->name->length));
        }
    }
    return locations;
}

static int kind_of_declaration(const tk_ast *node, const tk_ast *parent) {
    switch (node->kind) {
    case TK_AST_RECORD:
        return SYMBOL_STRUCT;
    case TK_AST_ENUM:
        return SYMBOL_ENUM;
    case TK_AST_CONST:
        return parent ? SYMBOL_ENUM_MEMBER : SYMBOL_CONSTANT;
    case TK_AST_DIM:
        return parent ? SYMBOL_FIELD : SYMBOL_VARIABLE;
    case TK_AST_BINDING:
        return node->binding_kind == TK_PRIVATE_BINDING_TYPE       ? SYMBOL_CLASS
               : node->binding_kind == TK_PRIVATE_BINDING_CONSTANT ? SYMBOL_CONSTANT
               : node->binding_kind == TK_PRIVATE_BINDING_OBJECT ||
                       node->binding_kind == TK_PRIVATE_BINDING_PROPERTY
                   ? SYMBOL_VARIABLE
                   : SYMBOL_FUNCTION;
    default:
        return SYMBOL_FUNCTION;
    }
}

static tk_ast *members_of(const tk_ast *node) {
    return node->kind == TK_AST_RECORD || node->kind == TK_AST_ENUM ? node->list : NULL;
}

/* True if the name has the query's letters in order. */
static bool matches_query(const char *name, const char *query) {
    for (; *name && *query; name++) {
        query += tk_ascii_lower(*name) == tk_ascii_lower(*query);
    }
    return !*query;
}

/* With a null `only`, those of all files. */
static void list_symbols(tk_lsp *server, json_t *symbols, tk_ast *declarations,
                         const tk_ast *parent, const tk_source *only, const char *query) {
    TK_EACH_ITEM(node, declarations) {
        if (!tk_is_written_name(node) || (only && node->at.source != only)) {
            continue;
        }
        if (matches_query(node->text, query)) {
            (void)json_array_append_new(
                symbols, json_pack("{so si so so*}", "name", tk_json_text(node->text), "kind",
                                   kind_of_declaration(node, parent), "location",
                                   lsp_location(server, node->at, node->interned->length),
                                   "containerName", parent ? tk_json_text(parent->text) : NULL));
        }
        list_symbols(server, symbols, members_of(node), node, only, query);
    }
}

json_t *lsp_workspace_symbols(tk_lsp *server, const json_t *params) {
    const char *query = json_string_value(lsp_get(params, "query"));
    json_t *symbols = json_array();
    lsp_compile_games(server);
    for (const lsp_game *game = server->games; game; game = game->next) {
        list_symbols(server, symbols, game->index.declarations, NULL, NULL, query ? query : "");
    }
    return symbols;
}

/* The declaration's line, and the block under it. `line` moves on to the declaration. */
static json_t *extent_of(const lsp_request *request, const tk_ast *node,
                         const tk_line_span **line) {
    const tk_line_span *next = NULL;
    while ((next = lsp_next_line(request->game, *line)) != NULL &&
           next->start.offset <= node->at.offset) {
        *line = next;
    }
    const tk_line_span *last = *line;
    while (next && next->depth > (*line)->depth) {
        last = next;
        next = lsp_next_line(request->game, next);
    }
    last = next && next->ends_block && next->depth == (*line)->depth ? next : last;
    return lsp_span(request->server, (*line)->start, last->end);
}

static json_t *nested_symbols(const lsp_request *request, tk_ast *declarations,
                              const tk_ast *parent, const tk_line_span *line) {
    json_t *symbols = json_array();
    TK_EACH_ITEM(node, declarations) {
        if (node->at.source != request->source || !tk_is_written_name(node)) {
            continue;
        }
        line = line ? line : lsp_line_at(request->game, request->source, node->at.offset);
        if (line) {
            json_t *extent = extent_of(request, node, &line);
            (void)json_array_append_new(
                symbols,
                json_pack("{so si so so so}", "name", tk_json_text(node->text), "kind",
                          kind_of_declaration(node, parent), "range", extent, "selectionRange",
                          lsp_range(request->server, node->at, node->interned->length), "children",
                          nested_symbols(request, members_of(node), node, line)));
        }
    }
    return symbols;
}

json_t *lsp_outline(const lsp_request *request) {
    tk_ast *declarations = request->game->index.declarations;
    if (request->server->can_nest_symbols) {
        return nested_symbols(request, declarations, NULL, NULL);
    }
    json_t *symbols = json_array();
    list_symbols(request->server, symbols, declarations, NULL, request->source, "");
    return symbols;
}
