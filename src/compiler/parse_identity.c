/* Parses what keeps a thing's identity from one version of a script to the next: the `was` of a
 * declaration, and the #mark of a statement. */
#include <stdlib.h>

#include "core/base/crc32.h"
#include "parser.h"

bool tk_begins_old_name(const tk_token *token) {
    if (!tk_is_word(token, TK_TOKEN_WAS)) {
        return false;
    }
    tk_token_kind next = token[1].kind;
    bool is_unit = next >= TK_TOKEN_JIFFIES && next <= TK_TOKEN_FRAMES;
    return tk_is_name(token + 1) && !is_unit && next != TK_TOKEN_IN && next != TK_TOKEN_STEP;
}

void tk_parse_old_names(tk_parser *p, tk_ast *declaration) {
    tk_ast **end = tk_append_items(&declaration->was, declaration->was);
    while (tk_is_word(p->token, TK_TOKEN_WAS)) {
        if (!tk_is_name(++p->token)) {
            tk_syntax_error(p, "the old name", "write, for example: dim gold as long was coins");
            return;
        }
        end = tk_append_items(end, tk_node_from_token(p, TK_AST_NAME));
    }
}

void tk_reject_old_names(tk_parser *p, const tk_ast *declarations, const char *what) {
    for (const tk_ast *node = declarations; node; node = node->next) {
        if (node->was) {
            tk_error(p->c, node->was->at, TK_D_STRAY_WAS, what);
        }
    }
}

/* `#at_` and eight hex digits gives the number itself. */
static uint32_t number_of_mark(const char *text) {
    char lower[TK_MAX_NAME + 1] = "";
    size_t length = strlen(text);
    TK_ASSERT(length <= TK_MAX_NAME);
    for (size_t i = 0; i < length; i++) {
        lower[i] = tk_ascii_lower(text[i]);
    }
    if (length == 11 && memcmp(lower, "at_", 3) == 0 &&
        strspn(lower + 3, "0123456789abcdef") == 8) {
        return (uint32_t)strtoul(lower + 3, NULL, 16);
    }
    return tk_crc32(0, (const uint8_t *)lower, length);
}

/* A race or an all is one statement, so the mark of one of its lines is left to be reported. */
tk_ast *tk_take_mark(tk_parser *p) {
    tk_token *token = &p->lexer.mark;
    if (!token->text || p->open_blocks[TK_TOKEN_RACE] || p->open_blocks[TK_TOKEN_ALL]) {
        return NULL;
    }
    tk_ast *mark = tk_new_node(p->c, TK_AST_MARK, token->at);
    mark->text = token->text;
    mark->value = number_of_mark(token->text);
    p->marks_end = tk_append_items(p->marks_end, mark);
    token->text = NULL;
    return mark;
}

static tk_ast *last_item(tk_ast *list) {
    while (list && list->next) {
        list = list->next;
    }
    return list;
}

/* The mark goes to the last statement that begins before it, which may be in a one-line `if`. */
tk_ast *tk_place_mark(tk_parser *p, tk_ast *mark, tk_ast *statements) {
    if (!mark) {
        return statements;
    }
    for (tk_ast *node = last_item(statements); node && node->at.offset <= mark->at.offset;) {
        mark->marked = node;
        node = node->kind == TK_AST_CONDITIONAL ? last_item(node->body) : NULL;
        node = node ? last_item(node->body) : NULL;
    }
    if (mark->marked && (mark->marked->kind == TK_AST_ONCE || mark->marked->kind == TK_AST_VARY)) {
        mark->marked->mark = mark;
    }
    if (mark->marked && mark->marked->kind == TK_AST_CONST) {
        tk_error(p->c, mark->at, TK_D_STRAY_MARK, mark->text);
    }
    return statements;
}
