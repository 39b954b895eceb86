/* Describes names: how each is declared, and its comment or its documentation. */
#include "analysis.h"

/* From the position to the end of the statement, on one line. */
static const char *rest_of_statement(tk_lsp *server, tk_position at) {
    tk_lexer lexer = tk_new_lexer(&server->scratch, at.source);
    lexer.at = at;
    (void)tk_lex_line(&lexer);
    tk_byte_buffer text = {0};
    bool is_quoted = false;
    for (const char *next = at.source->text + at.offset; next < at.source->text + lexer.end;) {
        is_quoted ^= *next == '"';
        if (!is_quoted && strchr("' \t\r\n", *next)) {
            while (*next && strchr("' \t\r\n", *next)) {
                next += *next == '\'' ? strcspn(next, "\r\n") : 1;
            }
            tk_append_bytes(&server->scratch, &text, " ", 1);
        } else {
            tk_append_bytes(&server->scratch, &text, next++, 1);
        }
    }
    return tk_arena_copy_text(&server->scratch, (const char *)text.bytes, text.size);
}

const char *lsp_signature_of(tk_lsp *server, const tk_callee *callee) {
    const tk_ast *node = callee->definition;
    const char *text = rest_of_statement(
        server, node->kind == TK_AST_BINDING && node->owner ? node->owner->at : node->at);
    if (tk_is_property(callee)) {
        return LSP_FORMAT(server, "%s %s",
                          callee->import_kind == TK_IMPORT_CONSTANT ? "const"
                          : callee->import_kind == TK_IMPORT_OBJECT ? "object"
                          : node->is_writable                       ? "property"
                                                                    : "readonly property",
                          text);
    }
    return LSP_FORMAT(server, "%s %s%s", node->declared_type ? "FUNCTION" : "SUB",
                      callee->waits ? "WAIT " : "", text);
}

static const char *value_of_constant(tk_lsp *server, const tk_ast *value) {
    if (!value || value->kind != TK_AST_LITERAL || !value->type) {
        return "";
    }
    switch (value->type->kind) {
    case TK_TY_LONG:
    case TK_TY_ENUM:
        return LSP_FORMAT(server, " = %ld", (long)value->value);
    case TK_TY_FIXED:
        return LSP_FORMAT(server, " = %.10g", (double)value->value / 65536);
    case TK_TY_BOOL:
        return value->value ? " = true" : " = false";
    case TK_TY_STRING:
        return LSP_FORMAT(server, " = \"%.*s\"", (int)value->value, value->text ? value->text : "");
    default:
        return "";
    }
}

const char *lsp_describe_symbol(tk_lsp *server, const tk_symbol *symbol) {
    if (symbol->callee) {
        return lsp_signature_of(server, symbol->callee);
    }
    bool is_constant = symbol->kind == TK_SYMBOL_CONSTANT;
    bool has_type = symbol->type && symbol->type->kind != TK_TY_ERROR;
    return LSP_FORMAT(server, "%s%s%s%s%s",
                      is_constant                                             ? "const "
                      : symbol->kind == TK_SYMBOL_FIELD || !symbol->at.source ? ""
                                                                              : "dim ",
                      symbol->name, has_type ? " as " : "", has_type ? symbol->type->name : "",
                      is_constant ? value_of_constant(server, symbol->value) : "");
}

/* The text of a line that is only a comment, or null. */
static const char *comment_in_line(const char *line) {
    line += strspn(line, " \t");
    if (*line != '\'' && !tk_is_same_word(line, lsp_word_size(line), "rem")) {
        return NULL;
    }
    line += *line == '\'' ? strspn(line, "'") : strlen("rem");
    return line + (*line == ' ');
}

const char *lsp_comment_at(tk_lsp *server, tk_position at) {
    const char *text = at.source->text;
    const char *comment = "";
    for (uint32_t start = lsp_line_start(text, at.offset); start > 0 && strlen(comment) < 4000;) {
        start -= start > 1 && text[start - 2] == '\r' && text[start - 1] == '\n' ? 2 : 1;
        start = lsp_line_start(text, start);
        const char *line = comment_in_line(text + start);
        if (!line) {
            break;
        }
        comment = LSP_FORMAT(server, "%.*s%s%s", (int)strcspn(line, "\r\n"), line,
                             *comment ? "\n" : "", comment);
    }
    if (*comment) {
        return comment;
    }
    tk_lexer lexer = tk_new_lexer(&server->scratch, at.source);
    lexer.at = at;
    (void)tk_lex_line(&lexer);
    const char *tail = comment_in_line(text + lexer.end);
    return tail ? tk_arena_copy_text(&server->scratch, tail, strcspn(tail, "\r\n")) : "";
}

const lsp_word_doc *lsp_word_doc_of(const tk_type *owner, const char *name, size_t size) {
    const char *kind = !owner ? "" : owner->key ? "map" : owner->element ? "array" : "other";
    for (const lsp_word_doc *doc = lsp_word_docs; doc->name; doc++) {
        if (!strcmp(doc->owner ? doc->owner : "", kind) && tk_is_same_word(name, size, doc->name)) {
            return doc;
        }
    }
    return NULL;
}

const char *lsp_builtin_text(const char *owner, const char *name) {
    const tk_builtin_doc *doc = tk_find_builtin_doc(owner, name);
    const lsp_word_doc *word = doc ? NULL : lsp_word_doc_of(NULL, name, strlen(name));
    return doc ? doc->text : word ? word->text : "";
}

const char *lsp_symbol_doc(tk_lsp *server, const tk_symbol *symbol) {
    if (symbol->at.source && !symbol->at.source->module) {
        return lsp_comment_at(server, symbol->at);
    }
    const tk_ast *owner = symbol->callee ? symbol->callee->definition->owner : NULL;
    return lsp_builtin_text(owner ? owner->text : NULL, symbol->name);
}
