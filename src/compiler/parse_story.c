/* Parses once, vary, choose and jump. None of these words is reserved: each is a keyword only where
 * a script or a host that has such a name of its own could not mean that. */
#include "parser.h"

static bool names_jump(const char *declaration) {
    declaration += strspn(declaration, " \t");
    for (const char *word = "jump"; *word; word++) {
        if (tk_ascii_lower(*declaration++) != *word) {
            return false;
        }
    }
    return strchr(" \t(", *declaration) != NULL;
}

void tk_prescan_bindings(tk_compilation *c) {
    const tk_compile_def *def = c->def;
    for (size_t m = 0; def->modules && m < def->module_count; m++) {
        for (size_t i = 0; def->modules[m] && i < def->modules[m]->count; i++) {
            const tk_binding *binding = &def->modules[m]->bindings[i];
            c->has_own_jump |= binding->kind >= TK_PRIVATE_BINDING_FUNCTION &&
                               binding->declaration && names_jump(binding->declaration);
        }
    }
}

void tk_prescan_story_words(tk_compilation *c, const tk_token *line) {
    line += line->kind == TK_TOKEN_DECLARE;
    if (line->kind == TK_TOKEN_END && line[1].interned) {
        line[1].interned->follows_end = true;
    } else if (line->kind == TK_TOKEN_SUB || line->kind == TK_TOKEN_FUNCTION) {
        line += line[1].kind == TK_TOKEN_WAIT ? 2 : 1;
        c->has_own_jump |= tk_is_word(line, TK_TOKEN_JUMP) && line[1].kind != TK_TOKEN_DOT;
    } else if (tk_begins_option(line)) {
        tk_intern_name(c, "choose")->follows_end = true; /* for the better error if it has no end */
    }
}

tk_ast *tk_parse_jump(tk_parser *p) {
    if (p->c->has_own_jump || !tk_is_word(p->token, TK_TOKEN_JUMP) || !tk_is_name(p->token + 1)) {
        return NULL;
    }
    tk_ast *node = tk_node_from_token(p, TK_AST_JUMP);
    p->c->has_read_jump = true;
    node->operand = tk_parse_command(p);
    return node;
}

static bool is_vary_mode(const tk_token *token) {
    return tk_is_word(token, TK_TOKEN_CYCLE) || tk_is_word(token, TK_TOKEN_RANDOM);
}

tk_token_kind tk_story_block_opened_here(const tk_parser *p) {
    const tk_token *token = p->token;
    if (token->kind != TK_TOKEN_NAME || !token->interned->follows_end ||
        token->interned->names_plain_routine) {
        return TK_TOKEN_NAME;
    }
    if (tk_is_word(token, TK_TOKEN_VARY)) {
        return token[1].kind == TK_TOKEN_LINE_END || tk_is_name(token + 1) ? TK_TOKEN_VARY
                                                                           : TK_TOKEN_NAME;
    }
    return token[1].kind != TK_TOKEN_LINE_END   ? TK_TOKEN_NAME
           : tk_is_word(token, TK_TOKEN_ONCE)   ? TK_TOKEN_ONCE
           : tk_is_word(token, TK_TOKEN_CHOOSE) ? TK_TOKEN_CHOOSE
                                                : TK_TOKEN_NAME;
}

bool tk_begins_option(const tk_token *line) {
    if (!tk_is_word(line, TK_TOKEN_OPTION)) {
        return false;
    }
    const tk_token *next = line + (tk_is_word(line + 1, TK_TOKEN_ONCE) ? 2 : 1);
    return next->kind == TK_TOKEN_COLON || next->kind == TK_TOKEN_IF ||
           line[1].kind == TK_TOKEN_ELSE;
}

static void parse_option_head(tk_parser *p, tk_ast *option) {
    option->is_once = tk_is_word(p->token, TK_TOKEN_ONCE);
    p->token += option->is_once;
    option->list = tk_accept(p, TK_TOKEN_IF) ? tk_parse_expression(p) : NULL;
    if (tk_next_is(p, TK_TOKEN_COLON)) {
        option->label = tk_parse_option_text(p);
    } else {
        tk_syntax_error(p, "':' and the option's text",
                        "write, for example: option once if n > 0: Hello.");
    }
}

static tk_ast *parse_options(tk_parser *p) {
    tk_ast *first = NULL;
    tk_ast **end = &first;
    bool had_else = false;
    if (tk_block_closed_here(p) == TK_TOKEN_NAME && !tk_next_is(p, TK_TOKEN_LINE_END)) {
        tk_error(p->c, p->token->at, TK_D_EXPECTED, "an option", "a statement",
                 "write option: and its text; every statement in a choose belongs to an option");
        (void)tk_parse_block(p, TK_TOKEN_CHOOSE);
    }
    while (tk_begins_option(p->token)) {
        tk_ast *option = tk_node_from_token(p, TK_AST_OPTION);
        if (had_else) {
            tk_error(p->c, option->at, TK_D_AFTER_ELSE);
        }
        had_else = tk_accept(p, TK_TOKEN_ELSE);
        if (!had_else) {
            parse_option_head(p, option);
        } else if (!tk_next_is(p, TK_TOKEN_LINE_END)) {
            tk_error(p->c, p->token->at, TK_D_EXPECTED, "the end of the line", "more",
                     "option else is never offered, so it has no text; put its lines below it");
            tk_skip_rest_of_line(p);
        }
        (void)tk_place_mark(p, tk_take_mark(p), option);
        tk_finish_line(p);
        option->body = tk_parse_block(p, TK_TOKEN_CHOOSE);
        end = tk_append_items(end, option);
    }
    return first;
}

/* In a race, the options' statements are not lines of the race, and can have marks. */
static tk_ast *parse_options_apart(tk_parser *p) {
    uint8_t races = p->open_blocks[TK_TOKEN_RACE];
    p->open_blocks[TK_TOKEN_RACE] = 0;
    tk_ast *options = parse_options(p);
    p->open_blocks[TK_TOKEN_RACE] = races;
    return options;
}

tk_ast *tk_parse_story_block(tk_parser *p, tk_token_kind opener) {
    tk_ast *node = tk_node_from_token(p, opener == TK_TOKEN_ONCE   ? TK_AST_ONCE
                                         : opener == TK_TOKEN_VARY ? TK_AST_VARY
                                                                   : TK_AST_CHOOSE);
    if (is_vary_mode(p->token)) {
        node->token = tk_is_word(p->token++, TK_TOKEN_CYCLE) ? TK_TOKEN_CYCLE : TK_TOKEN_RANDOM;
    } else if (tk_is_name(p->token)) {
        tk_syntax_error(p, "cycle or random", "with neither, vary stays on its last line");
    }
    tk_finish_line(p);
    node->body = opener == TK_TOKEN_CHOOSE ? parse_options_apart(p) : tk_parse_block(p, opener);
    if (tk_close_block(p, opener, node->at)) {
        tk_finish_line(p);
    }
    return node;
}
