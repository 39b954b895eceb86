/* What the files of the recursive-descent parser share. After a syntax error the parser skips to
 * the end of the line, so every rule in progress returns and none has to test for failure. */
#ifndef TICKLET_COMPILER_PARSER_H
#define TICKLET_COMPILER_PARSER_H

#include "source_index.h"

/* The state of the parse of one source file. */
typedef struct tk_parser {
    tk_compilation *c;
    tk_lexer lexer;
    const tk_token *token; /* the next token, in the lexer's current line */
    uint32_t expression_depth, block_depth;
    uint8_t open_blocks[TK_TOKEN_COUNT]; /* how many are open, by their opening keyword */
    const tk_ast *routine;               /* null outside any */
    tk_ast **marks_end;                  /* the null link of the current routine's list of marks */
} tk_parser;

static inline bool tk_next_is(const tk_parser *p, tk_token_kind kind) {
    return p->token->kind == kind;
}

/* Consumes the next token if it is of this kind. */
static inline bool tk_accept(tk_parser *p, tk_token_kind kind) {
    bool seen = tk_next_is(p, kind);
    p->token += seen;
    return seen;
}

/* An `else` ends a statement too, in an `if` on one line. */
static inline bool tk_is_statement_end(const tk_token *token) {
    return token->kind == TK_TOKEN_LINE_END || token->kind == TK_TOKEN_ELSE;
}

/* True at what can follow the target of an assignment, or a speaker. */
static inline bool tk_follows_target(const tk_token *token) {
    return token->kind == TK_TOKEN_EQ || token->kind == TK_TOKEN_PLUS_EQ ||
           token->kind == TK_TOKEN_MINUS_EQ || token->kind == TK_TOKEN_COLON;
}

static inline tk_ast *tk_new_node_here(const tk_parser *p, tk_ast_kind kind) {
    return tk_new_node(p->c, kind, p->token->at);
}

/* Appends a chain of nodes at `end`, the list's null link, and returns the new null link. */
static inline tk_ast **tk_append_items(tk_ast **end, tk_ast *items) {
    for (*end = items; *end;) {
        end = &(*end)->next;
    }
    return end;
}

/* Skips to the line's TK_TOKEN_LINE_END, and returns an error node. */
tk_ast *tk_skip_rest_of_line(tk_parser *p);

/* Reports "expected `what`, but found ...", and then does as tk_skip_rest_of_line. */
tk_ast *tk_syntax_error(tk_parser *p, const char *what, const char *fix);

/* Consumes a token of this kind, or reports a syntax error. */
void tk_expect(tk_parser *p, tk_token_kind kind, const char *fix);

/* Reports anything that is left on the line, and moves to the next line. */
void tk_finish_line(tk_parser *p);

/* Consumes the next token, and returns a node with that token's name, text and value. */
tk_ast *tk_node_from_token(tk_parser *p, tk_ast_kind kind);

/* `token` is a "(". Returns the token after the matching ")", or the end of the line. */
const tk_token *tk_after_parentheses(const tk_token *token);

/* Consumes a name and returns a `kind` node for it. Returns an error node if there is no name. */
tk_ast *tk_parse_name(tk_parser *p, tk_ast_kind kind);

/* The kind of the statement's first token, but TK_TOKEN_NAME for a contextual keyword that is used
 * as a name, as in `delay = 3`. */
tk_token_kind tk_statement_keyword(const tk_parser *p);

tk_ast *tk_parse_expression(tk_parser *p);

/* Parses arguments, with or without parentheses, up to the end of the statement. */
tk_ast *tk_parse_arguments(tk_parser *p);

/* Parses the start of a statement with no keyword: an assignment's target, or a whole call. */
tk_ast *tk_parse_command(tk_parser *p);

/* Parses `wait` or `start` and its operand, as a statement or inside an expression. */
tk_ast *tk_parse_wait_or_start(tk_parser *p, bool is_statement);

/* These parse one declarator, or a list of them. `kind` is TK_AST_DIM or TK_AST_CONST. */
tk_ast *tk_parse_variable(tk_parser *p, tk_ast_kind kind);
tk_ast *tk_parse_variables(tk_parser *p, tk_ast_kind kind);

/* True at `was` and a name, where an argument named `was` could not stand. */
bool tk_begins_old_name(const tk_token *token);

/* Parses any number of `was NAME`, and adds them to the declaration's old names. */
void tk_parse_old_names(tk_parser *p, tk_ast *declaration);

/* Reports any `was` in a list of declarations. `what` names them, as in "a constant". */
void tk_reject_old_names(tk_parser *p, const tk_ast *declarations, const char *what);

/* Takes the mark that ends this line, or returns null. Call it before the line is finished, and
 * pass the result to tk_place_mark with what the line turned out to hold. */
tk_ast *tk_take_mark(tk_parser *p);
tk_ast *tk_place_mark(tk_parser *p, tk_ast *mark, tk_ast *statements);

/* Parses a $"…". */
tk_ast *tk_parse_filled_string(tk_parser *p);

/* Parses from the colon on. `speaker` is null for narration, and otherwise began at `start`. */
tk_ast *tk_parse_line(tk_parser *p, tk_ast *speaker, tk_position start);
tk_ast *tk_parse_option_text(tk_parser *p);

/* ONCE, VARY or CHOOSE if this line opens such a block, and otherwise TK_TOKEN_NAME. */
tk_token_kind tk_story_block_opened_here(const tk_parser *p);
bool tk_begins_option(const tk_token *line);
tk_ast *tk_parse_story_block(tk_parser *p, tk_token_kind opener);

/* Null, with nothing consumed, unless the statement is a jump. */
tk_ast *tk_parse_jump(tk_parser *p);

/* Notes what one line of a file, or a binding, says about the words above. */
void tk_prescan_story_words(tk_compilation *c, const tk_token *line);
void tk_prescan_bindings(tk_compilation *c);

/* Parses the body of the block that `opener` began. It stops before a line that closes or continues
 * any open block, such as `end if` or `case`, and before a routine or a record. */
tk_ast *tk_parse_block(tk_parser *p, tk_token_kind opener);

/* Consumes the block's closing keywords. If they are missing, reports that at `at` and returns
 * false. */
bool tk_close_block(tk_parser *p, tk_token_kind opener, tk_position at);

/* The opening keyword of the block that this line closes or continues: TK_TOKEN_FOR for `next`.
 * TK_TOKEN_END for an `end` that names no block, and TK_TOKEN_NAME for an ordinary line. */
tk_token_kind tk_block_closed_here(const tk_parser *p);

#endif
