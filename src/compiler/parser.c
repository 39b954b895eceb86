/* What all grammar rules share: taking tokens, reporting syntax errors, and telling a contextual
 * keyword from a name. */
#include "parser.h"

tk_ast *tk_skip_rest_of_line(tk_parser *p) {
    while (!tk_next_is(p, TK_TOKEN_LINE_END)) {
        p->token++;
    }
    return tk_new_node_here(p, TK_AST_ERROR);
}

tk_ast *tk_syntax_error(tk_parser *p, const char *what, const char *fix) {
    const tk_token *token = p->token;
    if (token->kind == TK_TOKEN_COLON) {
        tk_error(p->c, token->at, TK_D_FOREIGN, ":",
                 "put one statement on each line; a colon begins text only after a speaker or an "
                 "option");
        return tk_skip_rest_of_line(p);
    }
    const char *found = token->interned ? token->text : tk_token_kind_text(token->kind);
    if (token->interned || token->kind > TK_TOKEN_LINE_END) {
        found = tk_arena_format(p->c, "'%s'", found);
    }
    if (token->kind == TK_TOKEN_LINE_END && p->lexer.tokens.size > sizeof *token &&
        (token[-1].kind == TK_TOKEN_AMPERSAND || token[-1].kind == TK_TOKEN_AND ||
         token[-1].kind == TK_TOKEN_OR)) {
        fix = "put it on this line; a statement goes on to the next only after a comma";
    }
    tk_error(p->c, token->at, TK_D_EXPECTED, what, found, fix);
    return tk_skip_rest_of_line(p);
}

void tk_expect(tk_parser *p, tk_token_kind kind, const char *fix) {
    if (!tk_accept(p, kind)) {
        tk_syntax_error(p, tk_arena_format(p->c, "'%s'", tk_token_kind_text(kind)), fix);
    }
}

void tk_finish_line(tk_parser *p) {
    if (!tk_next_is(p, TK_TOKEN_LINE_END)) {
        tk_syntax_error(
            p, "the end of the line",
            "put one statement on each line, and a comma or an operator between values");
    }
    if (p->lexer.mark.text) {
        tk_error(p->c, p->lexer.mark.at, TK_D_STRAY_MARK, p->lexer.mark.text);
    }
    if (p->c->index) {
        p->token = (const tk_token *)(const void *)p->lexer.tokens.bytes;
        tk_note_line(&p->lexer, p->block_depth, tk_block_closed_here(p) != TK_TOKEN_NAME);
    }
    p->token = tk_lex_line(&p->lexer);
}

tk_ast *tk_node_from_token(tk_parser *p, tk_ast_kind kind) {
    TK_ASSERT(p->token->kind != TK_TOKEN_LINE_END);
    tk_ast *node = tk_new_node_here(p, kind);
    node->token = (uint8_t)p->token->kind;
    node->interned = p->token->interned;
    node->text = p->token->text;
    node->value = p->token->value;
    p->token++;
    return node;
}

tk_ast *tk_parse_name(tk_parser *p, tk_ast_kind kind) {
    if (tk_is_name(p->token)) {
        return tk_node_from_token(p, kind);
    }
    if (p->token->interned) {
        tk_error(p->c, p->token->at, TK_D_RESERVED, p->token->text);
    }
    return tk_syntax_error(p, "a name",
                           "a name has letters, digits and _, and begins with no digit");
}

const tk_token *tk_after_parentheses(const tk_token *token) {
    TK_ASSERT(token->kind == TK_TOKEN_LEFT_PAREN);
    for (uint32_t depth = 0; token->kind != TK_TOKEN_LINE_END; token++) {
        depth += token->kind == TK_TOKEN_LEFT_PAREN;
        if (token->kind == TK_TOKEN_RIGHT_PAREN && --depth == 0) {
            return token + 1;
        }
    }
    return token;
}

/* True if the contextual keyword at `token` is the name of an array or a routine, as in `delay(i) =
 * 3`. A keyword that takes a value may also have "(" next, as in `delay(3)`, so it counts as a name
 * only if "=" follows. `print` never does, since `print (a) = b` prints a comparison. */
static bool begins_element(const tk_token *token) {
    tk_token_kind keyword = token->kind;
    if (token[1].kind != TK_TOKEN_LEFT_PAREN || keyword == TK_TOKEN_PRINT) {
        return false;
    }
    for (token++; token->kind == TK_TOKEN_LEFT_PAREN ||
                  (token->kind == TK_TOKEN_DOT && token[1].interned);) {
        token = token->kind == TK_TOKEN_LEFT_PAREN ? tk_after_parentheses(token) : token + 2;
    }
    bool takes_value = keyword == TK_TOKEN_DELAY || keyword == TK_TOKEN_ABORT ||
                       keyword == TK_TOKEN_KILL || keyword == TK_TOKEN_DISMISS ||
                       keyword == TK_TOKEN_REDIM;
    return !takes_value || tk_follows_target(token);
}

tk_token_kind tk_statement_keyword(const tk_parser *p) {
    const tk_token *token = p->token;
    if (token->kind < TK_FIRST_CONTEXTUAL_KEYWORD) {
        return token->kind;
    }
    bool is_variable =
        tk_follows_target(token + 1) || token[1].kind == TK_TOKEN_DOT || begins_element(token);
    bool starts_another = token->kind == TK_TOKEN_START && tk_is_name(&token[1]);
    return is_variable || (token->interned->names_plain_routine && !starts_another) ? TK_TOKEN_NAME
                                                                                    : token->kind;
}
