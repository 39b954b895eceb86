/* Shows the parameters of the call that the cursor is in, with or without parentheses. */
#include "server.h"

/* Each parameter is given by where it lies in the label, in UTF-16 units. */
static json_t *new_signature(const char *label, const char *text) {
    json_t *parameters = json_array();
    const char *start = strchr(label, '(');
    int depth = 0;
    bool is_quoted = false;
    for (const char *at = start; at && *at && (depth > 0 || at == start); at++) {
        is_quoted ^= *at == '"';
        depth += is_quoted ? 0 : (*at == '(') - (*at == ')');
        if (!is_quoted && (depth == 0 || (depth == 1 && *at == ','))) {
            start += 1 + (start[1] == ' ');
            if (start < at) {
                (void)json_array_append_new(
                    parameters, json_pack("{s[ii]}", "label",
                                          (int)lsp_utf16_length(label, (size_t)(start - label)),
                                          (int)lsp_utf16_length(label, (size_t)(at - label))));
            }
            start = depth ? at : NULL;
        }
    }
    return json_pack("{so so so*}", "label", tk_json_text(label), "parameters", parameters,
                     "documentation", *text ? lsp_markdown(text) : NULL);
}

/* The first overload with enough parameters is shown. The last parameter may repeat. */
static json_t *new_help(json_t *signatures, size_t argument) {
    size_t active = 0;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(signatures) && count <= argument; i++) {
        size_t size = json_array_size(lsp_get(json_array_get(signatures, i), "parameters"));
        active = size > count ? i : active;
        count = size > count ? size : count;
    }
    const char *label = json_string_value(lsp_get(json_array_get(signatures, active), "label"));
    argument = argument >= count && count && strstr(label, "...") ? count - 1 : argument;
    return json_pack("{so si si}", "signatures", signatures, "activeSignature", (int)active,
                     "activeParameter", (int)argument);
}

/* Null unless the token names something to call. Without parentheses, it must take arguments. */
static json_t *signatures_of(const lsp_request *request, lsp_typing typing, const tk_token *name) {
    tk_lsp *server = request->server;
    bool is_bare = name[1].kind != TK_TOKEN_LEFT_PAREN;
    const tk_name_use *use =
        lsp_use_at(request->game, request->source, typing.base + name->at.offset);
    if (!use || !use->symbol) {
        const lsp_word_doc *doc =
            lsp_word_doc_of(use ? use->owner : NULL, name->text, name->interned->length);
        size_t size = doc ? strlen(doc->name) : 0;
        return doc && !strncmp(doc->signature, doc->name, size) && doc->signature[size] == '('
                   ? json_pack("[o]", new_signature(doc->signature, doc->text))
                   : NULL;
    }
    const tk_callee *callee = use->symbol->callee;
    if (!callee || use->declared_by || tk_is_property(callee)) {
        return NULL;
    }
    json_t *signatures = json_array();
    bool takes_arguments = false;
    for (; callee; callee = callee->next_overload) {
        takes_arguments |= callee->definition->list != NULL;
        (void)json_array_insert_new(
            signatures, 0,
            new_signature(lsp_signature_of(server, callee), lsp_symbol_doc(server, use->symbol)));
    }
    if (is_bare && !takes_arguments) {
        json_decref(signatures);
        return NULL;
    }
    return signatures;
}

static bool may_begin_argument(const tk_token *token) {
    return tk_is_name(token) || token->kind < TK_TOKEN_PIECE || token->kind == TK_TOKEN_MINUS ||
           token->kind == TK_TOKEN_LEFT_BRACKET || token->kind == TK_TOKEN_NOT ||
           token->kind == TK_TOKEN_TRUE || token->kind == TK_TOKEN_FALSE ||
           token->kind == TK_TOKEN_NONE;
}

/* Walks back from the cursor, counting the commas that are not inside other brackets. */
json_t *lsp_signature_help(const lsp_request *request) {
    lsp_typing typing = lsp_typing_at(request);
    const tk_token *token = typing.word ? typing.word : typing.first;
    while (!typing.word && token->kind != TK_TOKEN_LINE_END) {
        token++;
    }
    size_t commas = 0;
    for (int depth = 0; token > typing.first && (--token)->kind != TK_TOKEN_COLON;) {
        bool opens = token->kind == TK_TOKEN_LEFT_PAREN || token->kind == TK_TOKEN_LEFT_BRACKET ||
                     token->kind == TK_TOKEN_FILL;
        json_t *signatures = NULL;
        if (opens && depth == 0) {
            if (token->kind == TK_TOKEN_LEFT_PAREN && token > typing.first && token[-1].interned) {
                signatures = signatures_of(request, typing, token - 1);
            }
            commas = signatures ? commas : 0;
        } else if (depth == 0 && token->interned && may_begin_argument(token + 1)) {
            signatures = signatures_of(request, typing, token);
        } else {
            depth += (token->kind == TK_TOKEN_RIGHT_PAREN || token->kind == TK_TOKEN_FILL_END ||
                      token->kind == TK_TOKEN_RIGHT_BRACKET) -
                     opens;
            commas += depth == 0 && token->kind == TK_TOKEN_COMMA;
        }
        if (signatures) {
            return new_help(signatures, commas);
        }
    }
    return NULL;
}
