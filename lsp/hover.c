/* Answers a hover with the description of the name under the pointer. */
#include "server.h"

json_t *lsp_markdown(const char *text) {
    return json_pack("{ss so}", "kind", "markdown", "value", tk_json_text(text));
}

static json_t *new_hover(const lsp_request *request, const tk_name_use *use, const char *code,
                         const char *text) {
    tk_lsp *server = request->server;
    return json_pack(
        "{so so*}", "contents",
        lsp_markdown(LSP_FORMAT(server, "```tks\n%s\n```%s%s", code, *text ? "\n\n" : "", text)),
        "range", use ? lsp_range(server, use->at, use->name->length) : NULL);
}

static json_t *hover_over_symbol(const lsp_request *request, const tk_name_use *use) {
    tk_lsp *server = request->server;
    const char *code = lsp_describe_symbol(server, use->symbol);
    for (const tk_callee *other = use->symbol->callee ? use->symbol->callee->next_overload : NULL;
         other; other = other->next_overload) {
        code = LSP_FORMAT(server, "%s\n%s", lsp_signature_of(server, other), code);
    }
    bool is_parameter = use->symbol->kind == TK_SYMBOL_LOCAL && use->symbol->scope == 1 &&
                        use->symbol->at.source &&
                        !lsp_line_at(request->game, use->at.source, use->symbol->at.offset)->depth;
    return new_hover(request, use, code, is_parameter ? "" : lsp_symbol_doc(server, use->symbol));
}

static json_t *hover_over_type(const lsp_request *request, const tk_name_use *use) {
    tk_lsp *server = request->server;
    const tk_name_use *declaration = lsp_declaration_of(request->game, use);
    const tk_ast *node = use->type->definition;
    bool is_enum = use->type->kind == TK_TY_ENUM;
    const char *code = LSP_FORMAT(server, "%s %s", is_enum ? "enum" : "type", use->type->name);
    TK_EACH_ITEM(member, node ? node->list : NULL) {
        if (member->symbol && strlen(code) < 1000) {
            code = LSP_FORMAT(server, "%s\n    %s", code,
                              is_enum ? member->text : lsp_describe_symbol(server, member->symbol));
        }
    }
    return new_hover(request, use, code,
                     declaration ? lsp_comment_at(server, declaration->at)
                                 : lsp_builtin_text(NULL, use->type->name));
}

json_t *lsp_hover(const lsp_request *request) {
    const tk_name_use *use = lsp_use_at(request->game, request->source, request->offset);
    if (use && use->symbol) {
        bool is_undeclared = use->symbol->kind == TK_SYMBOL_LOCAL && !use->symbol->at.source;
        return is_undeclared ? NULL : hover_over_symbol(request, use);
    }
    if (use && use->type) {
        return hover_over_type(request, use);
    }
    const lsp_word_doc *doc = NULL;
    if (use) {
        doc = lsp_word_doc_of(use->owner, use->name->text, use->name->length);
    } else {
        lsp_typing typing = lsp_typing_at(request);
        const char *word =
            typing.word ? request->source->text + typing.base + typing.word->at.offset : "";
        doc = lsp_word_doc_of(NULL, word, lsp_word_size(word));
    }
    return doc ? new_hover(request, use, doc->signature, doc->text) : NULL;
}
