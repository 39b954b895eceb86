/* The parser's own parts. After an error it moves to the end of the line, so every rule unwinds. */
#ifndef TICKLET_COMPILER_PARSER_H
#define TICKLET_COMPILER_PARSER_H

#include "ast.h"

typedef struct tk_parser {
    tk_compilation *c;
    tk_lexer lexer;
    const tk_token *token;
    uint32_t expression_depth, block_depth;
    uint8_t open_blocks[TK_TOKEN_COUNT]; /* how many blocks are open, by their first word */
} tk_parser;

static inline bool tk_next_is(const tk_parser *p, tk_token_kind kind) {
    return p->token->kind == kind;
}

static inline bool tk_accept(tk_parser *p, tk_token_kind kind) {
    bool seen = tk_next_is(p, kind);
    p->token += seen;
    return seen;
}

static inline bool tk_is_statement_end(const tk_token *token) {
    return token->kind == TK_TOKEN_LINE_END || token->kind == TK_TOKEN_ELSE;
}

static inline tk_ast *tk_new_node_here(const tk_parser *p, tk_ast_kind kind) {
    return tk_new_node(p->c, kind, p->token->at);
}

/* Adds a chain of items to a list, and gives its new end. */
static inline tk_ast **tk_append_items(tk_ast **end, tk_ast *items) {
    for (*end = items; *end;) {
        end = &(*end)->next;
    }
    return end;
}

tk_ast *tk_skip_rest_of_line(tk_parser *p);
tk_ast *tk_syntax_error(tk_parser *p, const char *what, const char *fix);
void tk_expect(tk_parser *p, tk_token_kind kind, const char *fix);
void tk_finish_line(tk_parser *p);

tk_ast *tk_node_from_token(tk_parser *p, tk_ast_kind kind);

const tk_token *tk_after_parentheses(const tk_token *token);

/* Reads a name into the node's atom and text, or makes it an error. */
tk_ast *tk_parse_name(tk_parser *p, tk_ast_kind kind);

/* The keyword that the statement here begins with, or TK_TOKEN_NAME. */
tk_token_kind tk_statement_keyword(const tk_parser *p);

tk_ast *tk_parse_expression(tk_parser *p);

/* With or without brackets, up to the end of the statement. */
tk_ast *tk_parse_arguments(tk_parser *p);

/* What a statement begins with: a thing to assign to, or a call with its arguments. */
tk_ast *tk_parse_command(tk_parser *p);

/* `wait` or `start`, with what follows. */
tk_ast *tk_parse_wait_or_start(tk_parser *p, bool is_statement);

tk_ast *tk_parse_variable(tk_parser *p, tk_ast_kind kind);
tk_ast *tk_parse_variables(tk_parser *p, tk_ast_kind kind);

/* The statements up to a line that an open block, such as `opener`, can take. */
tk_ast *tk_parse_block(tk_parser *p, tk_token_kind opener);

/* Takes the closing words, and gives false after an error if they are not there. */
bool tk_close_block(tk_parser *p, tk_token_kind opener, tk_position at);

/* The first word of the block that this line closes or continues, or TK_TOKEN_NAME. */
tk_token_kind tk_block_closed_here(const tk_parser *p);

#endif
