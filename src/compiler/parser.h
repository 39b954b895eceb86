/* The parser's own parts. After an error it moves to the end of the line, so every rule unwinds. */
#ifndef TICKLET_COMPILER_PARSER_H
#define TICKLET_COMPILER_PARSER_H

#include "ast.h"

typedef struct tk_parser {
    tk_compilation *c;
    tk_lexer lexer;
    const tk_token *token;
    uint32_t expression_depth, block_depth;
    uint8_t open[TK_WORD_COUNT]; /* how many blocks are open, by their first word */
} tk_parser;

static inline bool tk_sees(const tk_parser *p, tk_word word) {
    return p->token->word == word;
}

static inline bool tk_accept(tk_parser *p, tk_word word) {
    bool seen = tk_sees(p, word);
    p->token += seen;
    return seen;
}

static inline bool tk_sees_statement_end(const tk_token *token) {
    return token->word == TK_WORD_LINE_END || token->word == TK_WORD_ELSE;
}

static inline tk_syntax *tk_syntax_here(const tk_parser *p, tk_form form) {
    return tk_new_syntax(p->c, form, p->token->at);
}

/* Adds a chain of items to a list, and gives its new end. */
static inline tk_syntax **tk_append_items(tk_syntax **end, tk_syntax *items) {
    for (*end = items; *end;) {
        end = &(*end)->next;
    }
    return end;
}

tk_syntax *tk_abandon_line(tk_parser *p);
tk_syntax *tk_expected(tk_parser *p, const char *what, const char *fix);
void tk_demand(tk_parser *p, tk_word word, const char *fix);
void tk_finish_line(tk_parser *p);

/* Reads a name into the node's atom and text, or makes it an error. */
tk_syntax *tk_parse_name(tk_parser *p, tk_form form);

/* The keyword that the statement here begins with, or TK_WORD_NAME. */
tk_word tk_leading_word(const tk_parser *p);

tk_syntax *tk_parse_expression(tk_parser *p);

/* With or without brackets, up to the end of the statement. */
tk_syntax *tk_parse_arguments(tk_parser *p);

/* What a statement begins with: a thing to assign to, or a call with its arguments. */
tk_syntax *tk_parse_command(tk_parser *p);

/* `wait` or `start`, with what follows. */
tk_syntax *tk_parse_launch(tk_parser *p, bool is_statement);

tk_syntax *tk_parse_variable(tk_parser *p, tk_form form);
tk_syntax *tk_parse_variables(tk_parser *p, tk_form form);

/* The statements up to a line that an open block, such as `opener`, can take. */
tk_syntax *tk_parse_block(tk_parser *p, tk_word opener);

/* Takes the closing words, and gives false after an error if they are not there. */
bool tk_close_block(tk_parser *p, tk_word opener, tk_position at);

/* The first word of the block that this line closes or continues, or TK_WORD_NAME. */
tk_word tk_block_closed_here(const tk_parser *p);

#endif
