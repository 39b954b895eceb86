/* Finds the names that can stand at the cursor. */
#include "analysis.h"

enum {
    ITEM_METHOD = 2,
    ITEM_FUNCTION = 3,
    ITEM_FIELD = 5,
    ITEM_VARIABLE = 6,
    ITEM_CLASS = 7,
    ITEM_PROPERTY = 10,
    ITEM_KEYWORD = 14,
    ITEM_ENUM_MEMBER = 20,
    ITEM_CONSTANT = 21
};

typedef struct item_list {
    tk_lsp *server;
    lsp_candidate_visitor *visit;
    void *user;
    tk_intern_table names; /* each entry's number is nonzero once it has been offered */
} item_list;

/* Lexes the statement so far and then "x}". The x finishes the word, and the brace closes a fill.
 */
lsp_typing lsp_typing_at(const lsp_request *request) {
    tk_compilation *scratch = &request->server->scratch;
    const char *text = request->source->text;
    const tk_line_span *line = lsp_line_at(request->game, request->source, request->offset);
    uint32_t start = lsp_line_start(text, request->offset);
    lsp_typing typing = {.base = line && line->end.offset >= start ? line->start.offset : start};
    uint32_t size = request->offset - typing.base;
    char *probe = tk_arena_alloc(scratch, size + sizeof "x}");
    memcpy(probe, text + typing.base, size);
    memcpy(probe + size, "x}", sizeof "x}");
    tk_source *source = tk_arena_alloc(scratch, sizeof *source);
    source->text = probe;
    tk_lexer lexer = tk_new_lexer(scratch, source);
    typing.first = tk_lex_line(&lexer);
    for (const tk_token *token = typing.first; token->kind != TK_TOKEN_LINE_END; token++) {
        if (token->interned && token->at.offset + token->interned->length == size + 1) {
            typing.word = token;
            typing.is_in_fill = token[1].kind == TK_TOKEN_FILL_END;
        }
    }
    return typing;
}

/* The first item of a name hides later ones, so add the innermost first. They sort in that order.
 */
static void add_item(item_list *list, const char *name, int kind, const char *detail,
                     const char *text, char rank) {
    tk_interned *entry = tk_intern(&list->server->scratch, &list->names, name, strlen(name));
    if (!entry->number++) {
        list->visit(&(lsp_candidate){name, detail, text, kind, rank}, list->user);
    }
}

static int kind_of_symbol(const tk_symbol *symbol) {
    const tk_callee *callee = symbol->callee;
    if (callee) {
        return callee->import_kind == TK_IMPORT_CONSTANT          ? ITEM_CONSTANT
               : tk_is_property(callee)                           ? ITEM_PROPERTY
               : callee->import_kind && callee->definition->owner ? ITEM_METHOD
                                                                  : ITEM_FUNCTION;
    }
    if (symbol->kind == TK_SYMBOL_CONSTANT) {
        return symbol->type && symbol->type->kind == TK_TY_ENUM ? ITEM_ENUM_MEMBER : ITEM_CONSTANT;
    }
    return symbol->kind == TK_SYMBOL_FIELD ? ITEM_FIELD : ITEM_VARIABLE;
}

static void add_symbol(item_list *list, const tk_symbol *symbol, char rank) {
    add_item(list, symbol->name, kind_of_symbol(symbol), lsp_describe_symbol(list->server, symbol),
             symbol->kind == TK_SYMBOL_LOCAL ? NULL : lsp_symbol_doc(list->server, symbol), rank);
}

static void add_words(item_list *list, const tk_type *owner) {
    for (const lsp_word_doc *doc = lsp_word_docs; doc->name; doc++) {
        if (lsp_word_doc_of(owner, doc->name, strlen(doc->name)) == doc) {
            add_item(list, doc->name, owner ? ITEM_METHOD : ITEM_KEYWORD, doc->signature, doc->text,
                     '3');
        }
    }
}

/* `cook.` is a syntax error, so the game is compiled again with a name after the dot. */
static const tk_type *type_before_dot(const lsp_request *request, lsp_typing typing) {
    tk_compilation *scratch = &request->server->scratch;
    uint32_t word = typing.base + typing.word->at.offset;
    const tk_name_use *use = lsp_use_at(request->game, request->source, word);
    if (!use || !use->owner) {
        const char *rest = request->source->text + request->offset;
        bool closes_fill = typing.is_in_fill && rest[strcspn(rest, "{}\r\n")] != '}';
        lsp_overlay overlay = {.path = request->document->path};
        tk_append_bytes(scratch, &overlay.text, request->source->text, request->offset);
        tk_append_bytes(scratch, &overlay.text, "x}", closes_fill ? 2 : 1);
        tk_append_bytes(scratch, &overlay.text, rest, strlen(rest));
        lsp_game *trial = lsp_compile_trial(request, &overlay);
        const tk_source *source = lsp_source_in(request->server, trial, overlay.path);
        use = source ? lsp_use_at(trial, source, word) : NULL;
    }
    return use ? use->owner : NULL;
}

static void add_members(item_list *list, const tk_type *type) {
    if (type->key || type->element) {
        add_words(list, type);
    } else if (type->kind == TK_TY_ENUM) {
        TK_EACH_ITEM(member, type->definition->list) {
            add_symbol(list, member->symbol, '0');
        }
    } else {
        for (const tk_symbol *member = type->members; member; member = member->next) {
            add_symbol(list, member, '0');
        }
    }
}

/* Walks up from the cursor to the routine's first line, past the blocks that have closed. */
static void add_locals(item_list *list, const lsp_request *request) {
    tk_byte_buffer uses = lsp_uses(request->game);
    const tk_name_use *first = (const tk_name_use *)(const void *)uses.bytes;
    size_t count = uses.size / sizeof *first;
    const tk_line_span *line = lsp_line_at(request->game, request->source, request->offset);
    const tk_line_span *top = (const tk_line_span *)(const void *)request->game->index.lines.bytes;
    uint32_t depth = UINT32_MAX;
    for (; line && depth > 0 && line->start.source == request->source;
         line = line > top ? line - 1 : NULL) {
        bool opens_block = line->depth < depth;
        depth = opens_block ? line->depth : depth;
        for (; count > 0 && (first[count - 1].at.source != request->source ||
                             first[count - 1].at.offset >= line->start.offset);
             count--) {
            const tk_name_use *use = &first[count - 1];
            bool is_visible = use->at.source == request->source && line->depth == depth &&
                              use->at.offset + use->name->length < request->offset &&
                              (opens_block || use->declared_by != TK_AST_FOR_EACH);
            if (is_visible && use->declared_by && use->symbol && use->symbol->scope > 0) {
                add_symbol(list, use->symbol, '0');
            }
        }
    }
}

static void add_globals(item_list *list, const lsp_game *game) {
    for (const tk_interned *name = game->c.names.newest; name; name = name->older) {
        if (name->symbol && name->symbol->at.source) {
            add_symbol(list, name->symbol, '1');
        } else if (name->built_in) {
            add_symbol(list, name->built_in, '2');
        } else if (name->type && name->type->kind == TK_TY_ENUM) {
            add_item(list, name->type->name, ITEM_CLASS, NULL, NULL, '1');
        }
    }
    add_words(list, NULL);
    for (int kind = TK_FIRST_RESERVED_KEYWORD; kind < TK_TOKEN_COUNT; kind++) {
        add_item(list, tk_token_kind_text((tk_token_kind)kind), ITEM_KEYWORD, NULL, NULL, '3');
    }
}

static void add_types(item_list *list, const lsp_game *game) {
    for (const tk_interned *name = game->c.names.newest; name; name = name->older) {
        if (name->type) {
            add_item(list, name->type->name, ITEM_CLASS, NULL, NULL, '0');
        }
    }
    add_item(list, "map", ITEM_CLASS, "map(key, value)", NULL, '0');
}

void lsp_visit_candidates(const lsp_request *request, lsp_candidate_visitor *visit, void *user) {
    item_list list = {request->server, visit, user, {.ignores_case = true}};
    lsp_typing typing = lsp_typing_at(request);
    if (!typing.word) {
        return;
    }
    tk_token_kind before = typing.word > typing.first ? typing.word[-1].kind : TK_TOKEN_LINE_END;
    if (before == TK_TOKEN_DOT) {
        const tk_type *type = type_before_dot(request, typing);
        if (type) {
            add_members(&list, type);
        }
    } else if (before == TK_TOKEN_AS) {
        add_types(&list, request->game);
    } else {
        add_locals(&list, request);
        add_globals(&list, request->game);
    }
}
