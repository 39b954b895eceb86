/* Parses the top level of a file: routines, records, globals, constants, includes and `declare`. It
 * also parses the declarations of the host's bindings. */
#include "parser.h"

/* Parses `()`, `(,)` or bounds such as `(3, 4)`, and counts the dimensions. A type's name, such as
 * a result's, has no bounds. The checker refuses them for a parameter. */
static void parse_rank(tk_parser *p, tk_ast *node) {
    if (!tk_accept(p, TK_TOKEN_LEFT_PAREN)) {
        return;
    }
    bool has_bounds = node->kind == TK_AST_DIM && !tk_next_is(p, TK_TOKEN_COMMA) &&
                      !tk_next_is(p, TK_TOKEN_RIGHT_PAREN);
    tk_ast **end = &node->list;
    do {
        end = tk_append_items(end, has_bounds ? tk_parse_expression(p) : NULL);
        node->rank++;
    } while (tk_accept(p, TK_TOKEN_COMMA));
    tk_expect(p, TK_TOKEN_RIGHT_PAREN,
              "give only the last index of each dimension; the first is 0");
}

/* An array's brackets are never followed by a name, so `map` need not be a keyword. */
static tk_ast *parse_type(tk_parser *p, int depth) {
    static const char fix[] = "write the types of the keys and the values, as in map(string, long)";
    tk_ast *node = tk_parse_name(p, TK_AST_TYPE_NAME);
    if (tk_next_is(p, TK_TOKEN_LEFT_PAREN) && tk_is_name(p->token + 1) &&
        node->interned == tk_intern_name(p->c, "map")) {
        if (depth == TK_MAX_TYPE_DEPTH) {
            tk_error(p->c, node->at, TK_D_TYPE_DEPTH, TK_MAX_TYPE_DEPTH);
            tk_abort_compilation(p->c);
        }
        p->token++;
        node->left = parse_type(p, depth + 1);
        tk_expect(p, TK_TOKEN_COMMA, fix);
        node->right = parse_type(p, depth + 1);
        tk_expect(p, TK_TOKEN_RIGHT_PAREN, fix);
    }
    parse_rank(p, node);
    return node;
}

static tk_ast *parse_type_name(tk_parser *p) {
    return tk_accept(p, TK_TOKEN_AS) ? parse_type(p, 0) : NULL;
}

tk_ast *tk_parse_variable(tk_parser *p, tk_ast_kind kind) {
    tk_ast *node = tk_parse_name(p, kind);
    if (node->interned) {
        node->interned->names_variable = true;
    }
    if (kind == TK_AST_DIM) {
        parse_rank(p, node);
    }
    tk_parse_old_names(p, node);
    node->declared_type = parse_type_name(p);
    tk_parse_old_names(p, node);
    node->is_variadic = tk_accept(p, TK_TOKEN_ELLIPSIS);
    if (kind == TK_AST_CONST && !tk_next_is(p, TK_TOKEN_EQ)) {
        node->initializer =
            tk_syntax_error(p, "'='", "a constant needs its value, as in const LIVES = 3");
    } else if (tk_accept(p, TK_TOKEN_EQ)) {
        node->initializer = tk_parse_expression(p);
        tk_parse_old_names(p, node);
    }
    if (kind == TK_AST_CONST) {
        tk_reject_old_names(p, node, "a constant");
    }
    return node;
}

/* In `x, y as long` both are longs. */
tk_ast *tk_parse_variables(tk_parser *p, tk_ast_kind kind) {
    tk_ast *first = NULL;
    tk_ast **end = &first;
    tk_ast **untyped = &first;
    do {
        tk_ast *node = tk_parse_variable(p, kind);
        end = tk_append_items(end, node);
        for (; (node->initializer || node->declared_type) && *untyped;
             untyped = &(*untyped)->next) {
            (*untyped)->declared_type = node->declared_type;
        }
    } while (tk_accept(p, TK_TOKEN_COMMA));
    return first;
}

static tk_ast *parse_signature(tk_parser *p, tk_ast_kind kind) {
    tk_ast *node = tk_parse_name(p, kind);
    if (kind == TK_AST_BINDING && tk_accept(p, TK_TOKEN_DOT)) {
        tk_ast *owner = node;
        owner->kind = owner->interned ? TK_AST_TYPE_NAME : TK_AST_ERROR;
        node = tk_new_node_here(p, kind);
        node->interned = p->token->interned;
        node->text = p->token->text;
        node->owner = owner;
        node = node->interned ? (p->token++, node) : tk_parse_name(p, kind);
    }
    if (kind == TK_AST_ROUTINE) {
        tk_parse_old_names(p, node);
    }
    if (tk_accept(p, TK_TOKEN_LEFT_PAREN)) {
        node->list = tk_next_is(p, TK_TOKEN_RIGHT_PAREN) ? NULL : tk_parse_variables(p, TK_AST_DIM);
        tk_expect(p, TK_TOKEN_RIGHT_PAREN,
                  "write each parameter as NAME as TYPE, with commas between");
    }
    node->declared_type = parse_type_name(p);
    if (kind == TK_AST_ROUTINE) {
        tk_parse_old_names(p, node);
    } else {
        tk_reject_old_names(p, node->list, "a parameter of the host's");
    }
    return node;
}

static tk_ast *parse_routine(tk_parser *p) {
    tk_position at = p->token->at;
    tk_token_kind opener = p->token++->kind;
    bool waits = tk_accept(p, TK_TOKEN_WAIT);
    tk_ast *node = parse_signature(p, TK_AST_ROUTINE);
    node->token = (uint8_t)opener;
    node->waits = waits;
    p->marks_end = &node->marks;
    if (opener == TK_TOKEN_FUNCTION && !node->declared_type) {
        node->declared_type =
            tk_syntax_error(p, "'as' and the result's type", "if it has no result, make it a SUB");
    } else if (opener == TK_TOKEN_SUB && node->declared_type) {
        tk_error(p->c, node->declared_type->at, TK_D_RETURN, "a SUB has no result",
                 "make it a FUNCTION");
    }
    tk_finish_line(p);
    p->routine = node;
    node->body = tk_parse_block(p, opener);
    p->routine = NULL;
    if (tk_close_block(p, opener, at)) {
        tk_finish_line(p);
    } else if (tk_next_is(p, TK_TOKEN_END)) {
        tk_skip_rest_of_line(p);
        tk_finish_line(p);
    }
    return node;
}

static tk_ast *parse_record(tk_parser *p) {
    tk_position at = p->token++->at;
    tk_ast *node = tk_parse_name(p, TK_AST_RECORD);
    tk_ast **end = &node->list;
    tk_parse_old_names(p, node);
    p->lexer.is_in_record = true;
    tk_finish_line(p);
    p->block_depth++;
    while (!tk_next_is(p, TK_TOKEN_LINE_END) && !tk_next_is(p, TK_TOKEN_END) &&
           !tk_next_is(p, TK_TOKEN_SUB) && !tk_next_is(p, TK_TOKEN_FUNCTION)) {
        (void)tk_accept(p, TK_TOKEN_DIM);
        end = tk_append_items(end, tk_parse_variables(p, TK_AST_DIM));
        tk_finish_line(p);
    }
    p->block_depth--;
    p->lexer.is_in_record = false;
    if (tk_close_block(p, TK_TOKEN_TYPE, at)) {
        tk_finish_line(p);
    }
    return node;
}

static tk_ast *parse_enum(tk_parser *p) {
    tk_position at = p->token++->at;
    tk_ast *node = tk_parse_name(p, TK_AST_ENUM);
    tk_ast **end = &node->list;
    tk_parse_old_names(p, node);
    tk_finish_line(p);
    p->block_depth++;
    while (tk_is_name(p->token)) {
        do {
            tk_ast *member = tk_parse_name(p, TK_AST_CONST);
            tk_parse_old_names(p, member);
            end = tk_append_items(end, member->interned ? member : NULL);
        } while (tk_accept(p, TK_TOKEN_COMMA));
        if (!tk_next_is(p, TK_TOKEN_LINE_END)) {
            tk_syntax_error(p, "a comma",
                            "an enum's members are only names; for numbers, use const");
        }
        tk_finish_line(p);
    }
    p->block_depth--;
    if (!node->list) {
        tk_error(p->c, at, TK_D_EMPTY_BLOCK, "list the members, as in: CALM, CROSS");
    }
    if (tk_close_block(p, TK_TOKEN_ENUM, at)) {
        tk_finish_line(p);
    }
    return node;
}

/* Parses the `= 7` of a `declare const`. It is a literal, since no name is known yet. */
static uint32_t parse_bound_value(tk_parser *p, const tk_ast *node) {
    static const char fix[] = "write, for example: declare const LOUD as long = 7";
    const tk_interned *type = node->declared_type ? node->declared_type->interned : NULL;
    tk_expect(p, TK_TOKEN_EQ, fix);
    bool is_bool = type == tk_intern_name(p->c, "bool");
    tk_token_kind kind = is_bool ? (tk_next_is(p, TK_TOKEN_TRUE) ? TK_TOKEN_TRUE : TK_TOKEN_FALSE)
                         : type == tk_intern_name(p->c, "fixed") ? TK_TOKEN_FIXED
                                                                 : TK_TOKEN_LONG;
    bool is_negative = !is_bool && tk_accept(p, TK_TOKEN_MINUS);
    int64_t value = is_bool       ? kind == TK_TOKEN_TRUE
                    : is_negative ? -p->token->value
                                  : p->token->value;
    if (value < INT32_MIN || value > INT32_MAX || !tk_accept(p, kind)) {
        tk_syntax_error(p, "a plain value of its type", fix);
    }
    return (uint32_t)value;
}

/* `declare` describes a binding, so that a script compiles without the host's module for it. */
static tk_ast *parse_declare(tk_parser *p) {
    tk_private_binding_kind kind = TK_PRIVATE_BINDING_PROPERTY;
    p->token++;
    bool is_read_only = tk_accept(p, TK_TOKEN_READONLY);
    if (tk_accept(p, TK_TOKEN_SUB) || tk_accept(p, TK_TOKEN_FUNCTION)) {
        kind = tk_accept(p, TK_TOKEN_WAIT) ? TK_PRIVATE_BINDING_WAIT : TK_PRIVATE_BINDING_FUNCTION;
    } else if (tk_accept(p, TK_TOKEN_TYPE)) {
        kind = TK_PRIVATE_BINDING_TYPE;
    } else if (tk_accept(p, TK_TOKEN_OBJECT)) {
        kind = TK_PRIVATE_BINDING_OBJECT;
    } else if (tk_accept(p, TK_TOKEN_CONST)) {
        kind = TK_PRIVATE_BINDING_CONSTANT;
    } else if (!tk_accept(p, TK_TOKEN_PROPERTY)) {
        return tk_syntax_error(p, "sub, function, property, object, const or type",
                               "write, for example: declare sub Beep(pitch as long)");
    }
    tk_position start = p->token->at;
    tk_ast *node = parse_signature(p, TK_AST_BINDING);
    node->binding_kind = kind;
    node->is_writable = kind == TK_PRIVATE_BINDING_PROPERTY && !is_read_only;
    uint32_t end = p->lexer.end;
    if (kind == TK_PRIVATE_BINDING_CONSTANT && node->kind == TK_AST_BINDING) {
        end = p->token->at.offset;
        while (end > start.offset && strchr(" \t", start.source->text[end - 1])) {
            end--;
        }
        node->bound_value = parse_bound_value(p, node);
    }
    node->declaration =
        tk_arena_copy_text(p->c, start.source->text + start.offset, end - start.offset);
    return node;
}

tk_ast *tk_parse_binding(tk_compilation *c, const tk_binding *binding, size_t module) {
    tk_source *source = tk_arena_alloc(c, sizeof *source);
    *source = (tk_source){.path = "<binding>",
                          .text = binding->declaration ? binding->declaration : "",
                          .module = module};
    tk_parser p = {.c = c, .lexer = tk_new_lexer(c, source)};
    c->is_parsing = true;
    p.token = tk_lex_line(&p.lexer);
    tk_ast *node = parse_signature(&p, TK_AST_BINDING);
    tk_finish_line(&p);
    c->is_parsing = false;
    node->binding_kind = binding->kind;
    node->bound_value = (uint32_t)binding->value;
    node->is_writable = binding->kind == TK_PRIVATE_BINDING_PROPERTY && binding->set;
    node->declaration = source->text;
    return node;
}

/* Marks the names of the file's routines before it is parsed. A routine hides a contextual keyword
 * of the same name, even above its definition. */
static void prescan_routine_names(tk_compilation *c, const tk_source *source) {
    tk_lexer lexer = tk_new_lexer(c, source);
    c->mutes_diagnostics = true;
    for (const tk_token *line = tk_lex_line(&lexer); line->kind != TK_TOKEN_LINE_END;
         line = tk_lex_line(&lexer)) {
        bool is_routine = line->kind == TK_TOKEN_SUB || line->kind == TK_TOKEN_FUNCTION;
        if (is_routine && tk_is_name(line + 1)) {
            line[1].interned->names_plain_routine = true;
        } else if (is_routine && line[1].kind == TK_TOKEN_WAIT && tk_is_name(line + 2)) {
            line[2].interned->names_waiting_routine = true;
        }
        tk_prescan_story_words(c, line);
    }
    c->mutes_diagnostics = false;
}

static tk_ast *parse_source(tk_compilation *c, tk_source *source, uint32_t depth);

static tk_ast *parse_include(tk_parser *p, uint32_t depth) {
    const tk_token *name = ++p->token;
    if (!tk_accept(p, TK_TOKEN_STRING)) {
        return tk_syntax_error(p, "a file's name in quotes", "write include \"rooms.tks\"");
    }
    if (p->c->index && p->c->index->parses_one_file) {
        return NULL;
    }
    if (depth == TK_MAX_INCLUDE_DEPTH) {
        tk_error(p->c, name->at, TK_D_INCLUDE_DEPTH, TK_MAX_INCLUDE_DEPTH);
        tk_abort_compilation(p->c);
    }
    tk_source *source = tk_open_source(p->c, name->text, &name->at);
    return source ? parse_source(p->c, source, depth + 1) : NULL;
}

/* Reports the first statement outside a routine, and skips to the next declaration. */
static void skip_top_level_statements(tk_parser *p) {
    if (tk_block_closed_here(p) != TK_TOKEN_NAME) {
        tk_error(p->c, p->token->at, TK_D_STRAY, p->token->text, "open block");
    } else {
        tk_error(p->c, p->token->at, TK_D_OUTSIDE);
    }
    for (tk_token_kind keyword = TK_TOKEN_NAME;
         keyword != TK_TOKEN_LINE_END && keyword != TK_TOKEN_SUB && keyword != TK_TOKEN_FUNCTION &&
         keyword != TK_TOKEN_DIM && keyword != TK_TOKEN_CONST && keyword != TK_TOKEN_TYPE &&
         keyword != TK_TOKEN_INCLUDE && keyword != TK_TOKEN_DECLARE &&
         !tk_is_word(p->token, TK_TOKEN_ENUM);
         keyword = p->token->kind) {
        tk_skip_rest_of_line(p);
        tk_finish_line(p);
    }
}

static tk_ast *parse_declaration(tk_parser *p, uint32_t depth) {
    tk_token_kind keyword = p->token->kind;
    tk_ast *items = NULL;
    if (keyword == TK_TOKEN_SUB || keyword == TK_TOKEN_FUNCTION) {
        return parse_routine(p);
    }
    if (keyword == TK_TOKEN_TYPE) {
        return parse_record(p);
    }
    if (tk_is_word(p->token, TK_TOKEN_ENUM)) {
        return parse_enum(p);
    }
    if (keyword == TK_TOKEN_DIM || keyword == TK_TOKEN_CONST) {
        p->token++;
        items = tk_parse_variables(p, keyword == TK_TOKEN_DIM ? TK_AST_DIM : TK_AST_CONST);
    } else if (keyword == TK_TOKEN_DECLARE) {
        items = parse_declare(p);
    } else if (keyword == TK_TOKEN_INCLUDE) {
        items = parse_include(p, depth);
    } else {
        skip_top_level_statements(p);
        return NULL;
    }
    tk_finish_line(p);
    return items;
}

static tk_ast *parse_source(tk_compilation *c, tk_source *source, uint32_t depth) {
    tk_parser p = {.c = c, .lexer = tk_new_lexer(c, source)};
    tk_ast *first = NULL;
    tk_ast **end = &first;
    prescan_routine_names(c, source);
    source->is_being_parsed = true;
    p.token = tk_lex_line(&p.lexer);
    while (!tk_next_is(&p, TK_TOKEN_LINE_END)) {
        end = tk_append_items(end, parse_declaration(&p, depth));
    }
    TK_ASSERT(p.block_depth == 0 && p.expression_depth == 0);
    source->is_being_parsed = false;
    return first;
}

tk_ast *tk_parse_program(tk_compilation *c, tk_source *source) {
    c->is_parsing = true;
    tk_prescan_bindings(c);
    tk_ast *declarations = parse_source(c, source, 0);
    c->is_parsing = false;
    return declarations;
}
