/* Renames a script's own name everywhere, and offers the `was` that keeps old saves loading. */
#include "server.h"

static const tk_name_use *declaration_to_rename(const lsp_request *request) {
    const tk_name_use *use = lsp_use_at(request->game, request->source, request->offset);
    const tk_name_use *declaration = lsp_declaration_of(request->game, use);
    if (!declaration || declaration->declared_by == TK_AST_BINDING) {
        (void)lsp_fail(request->server, LSP_REQUEST_FAILED,
                       use && (use->symbol || use->type)
                           ? "only the script's own names can be renamed"
                           : "there is no declared name here");
        return NULL;
    }
    return declaration;
}

json_t *lsp_prepare_rename(const lsp_request *request) {
    const tk_name_use *use = lsp_use_at(request->game, request->source, request->offset);
    return declaration_to_rename(request) ? lsp_range(request->server, use->at, use->name->length)
                                          : NULL;
}

/* It goes straight after the name and any bounds, which makes it the newest old name. */
json_t *lsp_was_edit(tk_lsp *server, const tk_name_use *declaration, const char *old_name) {
    const tk_symbol *symbol = declaration->symbol;
    tk_ast_kind kind = (tk_ast_kind)declaration->declared_by;
    bool is_member =
        kind == TK_AST_CONST && symbol && symbol->value && symbol->value->symbol == symbol;
    if (!is_member && kind != TK_AST_DIM && kind != TK_AST_ROUTINE && kind != TK_AST_RECORD &&
        kind != TK_AST_ENUM) {
        return NULL;
    }
    tk_lexer lexer = tk_new_lexer(&server->scratch, declaration->at.source);
    lexer.at = declaration->at;
    const tk_token *last = tk_lex_line(&lexer);
    if (last->kind == TK_TOKEN_LINE_END) {
        return NULL;
    }
    if (kind == TK_AST_DIM && last[1].kind == TK_TOKEN_LEFT_PAREN) {
        last = tk_after_parentheses(last + 1) - 1;
    }
    if (tk_is_word(last + 1, TK_TOKEN_WAS) && last[2].interned &&
        tk_is_same_word(last[2].text, last[2].interned->length, old_name)) {
        return NULL;
    }
    tk_position end = last->at;
    end.offset += last->interned ? last->interned->length : 1;
    return lsp_edit(server, end, 0, LSP_FORMAT(server, " was %s", old_name));
}

static const char *fault_of_new_name(tk_lsp *server, const char *name) {
    size_t size = strlen(name);
    if (!size || lsp_word_size(name) != size || tk_is_decimal_digit((uint8_t)*name) ||
        size > TK_MAX_NAME) {
        return "a name has up to 100 letters, digits and _, and begins with no digit";
    }
    uint32_t keyword = tk_intern_name(&server->scratch, name)->number;
    return (keyword && keyword < TK_FIRST_CONTEXTUAL_KEYWORD) || keyword == TK_TOKEN_REM
               ? LSP_FORMAT(server, "'%s' is a reserved word", name)
               : NULL;
}

/* The compiler skips part of a line that has an error, so a use there could be left behind. */
static const char *fault_of_unread_use(const lsp_request *request, const tk_interned *name) {
    lsp_game *game = request->game;
    if (!game->index.is_checked || game->index.lacks_file || game->c.error_count > TK_MAX_ERRORS) {
        return "the game does not compile far enough; mend its errors first";
    }
    for (uint32_t i = 0; i < game->c.diagnostic_count; i++) {
        tk_position at = game->c.diagnostics[i].at;
        if (!at.line || game->c.diagnostics[i].is_warning) {
            continue;
        }
        const char *text = at.source->text;
        for (uint32_t word = lsp_line_start(text, at.offset), size = 0;
             !tk_is_line_break((uint8_t)text[word]); word += size ? size : 1) {
            size = lsp_word_size(text + word);
            if (tk_is_same_word(text + word, size, name->text) &&
                !lsp_use_at(game, at.source, word)) {
                return LSP_FORMAT(request->server, "mend the error at %s:%u first", at.source->path,
                                  (unsigned)at.line);
            }
        }
    }
    return NULL;
}

static const lsp_overlay *renamed_files(const lsp_request *request, const tk_name_use *declaration,
                                        const char *name) {
    tk_compilation *scratch = &request->server->scratch;
    const lsp_overlay *overlays = NULL;
    for (const tk_interned *key = request->game->c.paths.newest; key; key = key->older) {
        lsp_overlay *overlay = tk_arena_alloc(scratch, sizeof *overlay);
        const char *text = key->source->text;
        uint32_t copied = 0;
        LSP_EACH(tk_name_use, use, request->game->index.uses) {
            if (use->at.source == key->source && lsp_names_the_same(use, declaration)) {
                tk_append_bytes(scratch, &overlay->text, text + copied, use->at.offset - copied);
                tk_append_bytes(scratch, &overlay->text, name, strlen(name));
                copied = use->at.offset + use->name->length;
            }
        }
        if (copied) {
            tk_append_bytes(scratch, &overlay->text, text + copied, strlen(text + copied));
            overlay->path = lsp_full_path(request->server, key->source->path);
            overlay->next = overlays;
            overlays = overlay;
        }
    }
    return overlays;
}

/* Which of the game's uses declares this one's symbol, or -1. */
static ptrdiff_t place_of_declaration(lsp_game *game, const tk_name_use *use) {
    const tk_name_use *declaration = use->symbol ? lsp_declaration_of(game, use) : NULL;
    return declaration ? declaration - (const tk_name_use *)(const void *)game->index.uses.bytes
                       : -1;
}

/* Compiles the renamed game, in which each name must stand for what it did. */
static const char *fault_of_result(const lsp_request *request, const tk_name_use *declaration,
                                   const char *name) {
    lsp_game *trial = lsp_compile_trial(request, renamed_files(request, declaration, name));
    tk_byte_buffer uses = lsp_uses(trial);
    const tk_name_use *after = (const tk_name_use *)(const void *)uses.bytes;
    bool is_same = uses.size == request->game->index.uses.size &&
                   trial->c.error_count <= request->game->c.error_count;
    LSP_EACH(tk_name_use, before, request->game->index.uses) {
        is_same =
            is_same &&
            place_of_declaration(request->game, before) == place_of_declaration(trial, after) &&
            (before->type && before->type->definition) == (after->type && after->type->definition);
        after += is_same;
    }
    return is_same ? NULL
                   : LSP_FORMAT(request->server, "'%s' already means something else here", name);
}

static json_t *edits_by_uri(const lsp_request *request, const tk_name_use *declaration,
                            const char *name) {
    json_t *changes = json_object();
    LSP_EACH(tk_name_use, use, request->game->index.uses) {
        if (lsp_names_the_same(use, declaration)) {
            const char *uri = lsp_uri_of(request->server, use->at.source->path);
            if (!json_object_get(changes, uri)) {
                (void)json_object_set_new(changes, uri, json_array());
            }
            (void)json_array_append_new(
                json_object_get(changes, uri),
                lsp_edit(request->server, use->at, use->name->length, name));
        }
    }
    return changes;
}

/* The editor shows the `was` as a change that the writer can tick or leave. */
static json_t *with_was_to_confirm(json_t *changes, const char *home, json_t *was) {
    (void)json_object_set_new(was, "annotationId", json_string("was"));
    (void)json_array_append_new(json_object_get(changes, home), was);
    json_t *documents = json_array();
    const char *uri = NULL;
    json_t *edits = NULL;
    json_object_foreach(changes, uri, edits) {
        (void)json_array_append_new(documents, json_pack("{s{ss sn} sO}", "textDocument", "uri",
                                                         uri, "version", "edits", edits));
    }
    json_decref(changes);
    return json_pack("{so s{s{ss sb}}}", "documentChanges", documents, "changeAnnotations", "was",
                     "label", "Keep the old name, so that old saves load", "needsConfirmation", 1);
}

static void offer_was_later(tk_lsp *server, const char *old_name, const char *new_name) {
    free(server->old_name);
    free(server->new_name);
    server->old_name = tk_must_copy(old_name, strlen(old_name));
    server->new_name = tk_must_copy(new_name, strlen(new_name));
    lsp_notify(server, "window/showMessage",
               json_pack("{si ss}", "type", 3, "message",
                         LSP_FORMAT(server, "For old saves, a quick fix on %s adds 'was %s'.",
                                    new_name, old_name)));
}

json_t *lsp_rename(const lsp_request *request) {
    tk_lsp *server = request->server;
    const char *name = json_string_value(lsp_get(request->params, "newName"));
    const tk_name_use *declaration = declaration_to_rename(request);
    if (!declaration) {
        return NULL;
    }
    const char *fault = fault_of_new_name(server, name = name ? name : "");
    fault = fault ? fault : fault_of_unread_use(request, declaration->name);
    fault = fault ? fault : fault_of_result(request, declaration, name);
    if (fault) {
        return lsp_fail(server, LSP_REQUEST_FAILED, fault);
    }
    const char *old_name =
        declaration->symbol ? declaration->symbol->name : declaration->type->name;
    json_t *changes = edits_by_uri(request, declaration, name);
    json_t *was = tk_is_same_word(name, strlen(name), old_name)
                      ? NULL
                      : lsp_was_edit(server, declaration, old_name);
    if (was && server->can_confirm_edits) {
        return with_was_to_confirm(changes, lsp_uri_of(server, declaration->at.source->path), was);
    }
    if (was) {
        offer_was_later(server, old_name, name);
        json_decref(was);
    }
    return json_pack("{so}", "changes", changes);
}
