/* Turns a diagnostic's suggestion into an edit, where there is just one way to follow it. */
#include "server.h"

typedef struct fixer {
    const lsp_request *request;
    tk_lsp *server;
    json_t *actions;
    const tk_pending_diagnostic *diagnostic;
    tk_position at;
    const char *text; /* the source at the diagnostic */
    const char *fix;  /* the compiler's suggestion */
} fixer;

/* Takes over the edits. */
static void offer_edits(const fixer *f, const char *title, const char *uri, json_t *edits) {
    json_t *action = json_pack("{so ss s{s{so}}}", "title", tk_json_text(title), "kind", "quickfix",
                               "edit", "changes", uri, edits);
    if (f->diagnostic) {
        (void)json_object_set_new(action, "diagnostics",
                                  json_pack("[o]", lsp_diagnostic(f->server, f->diagnostic)));
    }
    (void)json_array_append_new(f->actions, action);
}

static void offer(const fixer *f, const char *title, tk_position at, uint32_t size,
                  const char *text) {
    offer_edits(f, title, f->request->document->uri,
                json_pack("[o]", lsp_edit(f->server, at, size, text)));
}

static void offer_change(const fixer *f, uint32_t size, const char *text) {
    offer(f, LSP_FORMAT(f->server, "Change to %s", text), f->at, size, text);
}

/* What the suggestion has between `opening` and the next ', or null. */
static const char *quoted_in_fix(const fixer *f, const char *opening) {
    size_t size = strlen(opening);
    return strncmp(f->fix, opening, size) != 0
               ? NULL
               : tk_arena_copy_text(&f->server->scratch, f->fix + size,
                                    strcspn(f->fix + size, "'"));
}

static const tk_line_span *line_of_diagnostic(const fixer *f) {
    return lsp_line_at(f->request->game, f->at.source, f->at.offset);
}

/* Returns the line's first token, and points `here` at the first that is not before the error. */
static const tk_token *lex_around(const fixer *f, const tk_line_span *line, const tk_token **here) {
    tk_lexer lexer = tk_new_lexer(&f->server->scratch, f->at.source);
    lexer.at = line->start;
    const tk_token *first = *here = tk_lex_line(&lexer);
    while ((*here)->kind != TK_TOKEN_LINE_END && (*here)->at.offset < f->at.offset) {
        ++*here;
    }
    return first;
}

static void fix_unknown_name(const fixer *f, const tk_line_span *line) {
    const tk_token *name = NULL;
    if (lex_around(f, line, &name) == name && tk_is_name(name) && name[1].kind == TK_TOKEN_EQ) {
        offer(f, LSP_FORMAT(f->server, "Declare %s here", name->text), f->at, 0, "dim ");
    }
}

/* The error is at a method's name, and the keyword goes before its object. */
static void put_before_call(const fixer *f, const tk_line_span *line, const char *keyword) {
    const tk_token *token = NULL;
    const tk_token *first = lex_around(f, line, &token);
    while (token > first + 1 && token[-1].kind == TK_TOKEN_DOT) {
        token -= 2;
        for (int depth = 0; token > first && (depth || token->kind == TK_TOKEN_RIGHT_PAREN);
             token--) {
            depth += (token->kind == TK_TOKEN_RIGHT_PAREN) - (token->kind == TK_TOKEN_LEFT_PAREN);
        }
    }
    offer(f, LSP_FORMAT(f->server, "Add %s", keyword), token->at, 0,
          LSP_FORMAT(f->server, "%s ", keyword));
}

static void fix_needs_wait(const fixer *f, const tk_line_span *line) {
    put_before_call(f, line, "wait");
}

static void fix_implied_start(const fixer *f, const tk_line_span *line) {
    put_before_call(f, line, "wait");
    put_before_call(f, line, "start");
}

static void fix_needs_unit(const fixer *f, const tk_line_span *line) {
    static const char *const units[] = {" sec", " ms", " frames"};
    const tk_token *end = NULL;
    (void)lex_around(f, line, &end);
    while (end->kind != TK_TOKEN_LINE_END && end->kind != TK_TOKEN_ELSE) {
        end++;
    }
    tk_position at = end->at;
    at.offset -= at.offset && at.source->text[at.offset - 1] == ' ';
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        offer(f, LSP_FORMAT(f->server, "Add%s", units[i]), at, 0, units[i]);
    }
}

static void fix_cannot_wait(const fixer *f, const tk_line_span *line) {
    (void)line;
    const tk_ast *routine = NULL;
    TK_EACH_ITEM(node, f->request->game->index.declarations) {
        if (node->at.source == f->at.source && node->at.offset <= f->at.offset &&
            tk_is_written_name(node)) {
            routine = node;
        }
    }
    if (routine && routine->kind == TK_AST_ROUTINE && !routine->waits) {
        offer(f, LSP_FORMAT(f->server, "Let %s wait", routine->text), routine->at, 0, "WAIT ");
    }
}

/* The parser cannot know where the block was meant to end, but the indentation shows it. */
static void fix_unclosed(const fixer *f, const tk_line_span *line) {
    const char *text = f->at.source->text;
    const char *closer = quoted_in_fix(f, "add '");
    const tk_line_span *last = line;
    for (const tk_line_span *next = NULL;
         (next = lsp_next_line(f->request->game, last)) != NULL &&
         next->start.column + next->divides_block > line->start.column;) {
        last = next;
    }
    tk_position end = last->end;
    end.offset += (uint32_t)strcspn(text + end.offset, "\r\n");
    uint32_t start = lsp_line_start(text, line->start.offset);
    offer(f, LSP_FORMAT(f->server, "Add %s", closer), end, 0,
          LSP_FORMAT(f->server, "%s%.*s%s", strstr(text, "\r\n") ? "\r\n" : "\n",
                     (int)(line->start.offset - start), text + start, closer));
}

static void fix_foreign_syntax(const fixer *f) {
    static const char *const forms[][2] = {{"==", "="},  {"!=", "<>"}, {"&&", "and"}, {"||", "or"},
                                           {"!", "not"}, {"%", "mod"}, {"//", "'"},   {"#", "'"},
                                           {"=<", "<="}, {"=>", ">="}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        uint32_t size = (uint32_t)strlen(forms[i][0]);
        if (!strncmp(f->text, forms[i][0], size)) {
            bool is_word = tk_is_letter((uint8_t)forms[i][1][0]);
            bool joins_before = is_word && f->at.offset && !strchr(" \t(", f->text[-1]);
            offer(f, LSP_FORMAT(f->server, "Change to %s", forms[i][1]), f->at, size,
                  LSP_FORMAT(f->server, "%s%s%s", joins_before ? " " : "", forms[i][1],
                             is_word && f->text[size] != ' ' ? " " : ""));
            return;
        }
    }
}

/* An opening double quote has its closing one mended with it. */
static void fix_curly_quote(const fixer *f) {
    uint32_t size = 0;
    bool is_double = tk_decode_character(f->text, &size) >= 0x201C;
    json_t *edits = json_pack("[o]", lsp_edit(f->server, f->at, size, is_double ? "\"" : "'"));
    tk_position at = f->at;
    for (at.offset += size; is_double && !tk_is_line_break((uint8_t)at.source->text[at.offset]);
         at.offset += size) {
        uint32_t code = tk_decode_character(at.source->text + at.offset, &size);
        if (code >= 0x201C && code <= 0x201F) {
            (void)json_array_append_new(edits, lsp_edit(f->server, at, size, "\""));
            break;
        }
    }
    offer_edits(f, "Use straight quotes", f->request->document->uri, edits);
}

static void offer_fixes(const fixer *f) {
    static const struct {
        const char *code;
        void (*fix)(const fixer *f, const tk_line_span *line);
    } fixes[] = {{"unknown-name", fix_unknown_name},   {"needs-wait", fix_needs_wait},
                 {"implied-start", fix_implied_start}, {"needs-unit", fix_needs_unit},
                 {"cannot-wait", fix_cannot_wait},     {"unclosed", fix_unclosed}};
    const char *spelling = quoted_in_fix(f, "did you mean '");
    const tk_line_span *line = line_of_diagnostic(f);
    if (spelling) {
        offer_change(f, lsp_word_size(f->text), spelling);
    } else if (!strcmp(f->diagnostic->code, "foreign-syntax")) {
        fix_foreign_syntax(f);
    } else if (!strcmp(f->diagnostic->code, "curly-quote")) {
        fix_curly_quote(f);
    }
    for (size_t i = 0; line && i < sizeof fixes / sizeof *fixes; i++) {
        if (!strcmp(f->diagnostic->code, fixes[i].code)) {
            fixes[i].fix(f, line);
        }
    }
}

/* After a rename that could not ask, any line with the new name offers the `was`. */
static void offer_old_name(const fixer *f, uint32_t start, uint32_t end) {
    lsp_game *game = f->request->game;
    tk_byte_buffer uses = lsp_uses(game);
    LSP_EACH(tk_name_use, use, uses) {
        const tk_name_use *declaration = NULL;
        if (use->at.source == f->request->source && use->at.offset >= start &&
            use->at.offset <= end &&
            tk_is_same_word(use->name->text, use->name->length, f->server->new_name)) {
            declaration = lsp_declaration_of(game, use);
        }
        json_t *edit =
            declaration ? lsp_was_edit(f->server, declaration, f->server->old_name) : NULL;
        if (edit) {
            offer_edits(
                f, LSP_FORMAT(f->server, "Add 'was %s', for old saves", f->server->old_name),
                lsp_uri_of(f->server, declaration->at.source->path), json_pack("[o]", edit));
            return;
        }
    }
}

json_t *lsp_code_actions(const lsp_request *request) {
    const char *text = request->source->text;
    uint32_t start =
        lsp_line_start(text, lsp_source_offset(request, lsp_get(request->params, "range.start")));
    uint32_t end = lsp_source_offset(request, lsp_get(request->params, "range.end"));
    end += (uint32_t)strcspn(text + end, "\r\n");
    fixer f = {.request = request, .server = request->server, .actions = json_array()};
    if (request->server->old_name) {
        offer_old_name(&f, start, end);
    }
    for (uint32_t i = 0; i < request->game->c.diagnostic_count; i++) {
        f.diagnostic = &request->game->c.diagnostics[i];
        f.at = f.diagnostic->at;
        const char *line_break = strrchr(f.diagnostic->text, '\n');
        if (f.at.source == request->source && f.at.line && f.at.offset >= start &&
            f.at.offset <= end && line_break) {
            f.text = text + f.at.offset;
            f.fix = line_break + 1;
            offer_fixes(&f);
        }
    }
    return f.actions;
}
