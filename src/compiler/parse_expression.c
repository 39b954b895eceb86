/* Parses expressions by precedence climbing, and calls with or without parentheses. */
#include "parser.h"

static bool begins_operand(const tk_token *token) {
    return tk_is_name(token) || token->kind == TK_TOKEN_LONG || token->kind == TK_TOKEN_FIXED ||
           token->kind == TK_TOKEN_STRING || token->kind == TK_TOKEN_TRUE ||
           token->kind == TK_TOKEN_FALSE || token->kind == TK_TOKEN_NONE ||
           token->kind == TK_TOKEN_DOLLAR_QUOTE;
}

static bool is_unit_token(tk_token_kind kind) {
    return kind >= TK_TOKEN_JIFFIES && kind <= TK_TOKEN_FRAMES;
}

/* True if this token, after a name in an expression, can only begin an argument without
 * parentheses, as in `wait Walk 3`. */
static bool begins_bare_argument(const tk_token *token) {
    return begins_operand(token) && !is_unit_token(token->kind) && token->kind != TK_TOKEN_IN &&
           token->kind != TK_TOKEN_STEP;
}

static tk_ast *reject_depth(tk_parser *p) {
    tk_error(p->c, p->token->at, TK_D_EXPRESSION_DEPTH, TK_MAX_EXPRESSION_DEPTH);
    return tk_skip_rest_of_line(p);
}

/* Sets the node's height, and rejects a tree that is too tall for later passes to recurse over. A
 * chain such as a + b + c is tall too, though the parser reads it in a loop. */
static tk_ast *limit_height(tk_parser *p, tk_ast *node) {
    uint16_t below = node->first_child ? node->first_child->height : 0;
    below = node->second_child && node->second_child->height > below ? node->second_child->height
                                                                     : below;
    TK_EACH_ITEM(item, node->list) {
        below = item->height > below ? item->height : below;
    }
    node->height = (uint16_t)(below + 1);
    return node->height > TK_MAX_EXPRESSION_DEPTH ? reject_depth(p) : node;
}

static tk_ast *parse_list(tk_parser *p) {
    tk_ast *first = NULL;
    tk_ast **end = &first;
    do {
        end = tk_append_items(end, tk_parse_expression(p));
    } while (tk_accept(p, TK_TOKEN_COMMA) && !tk_next_is(p, TK_TOKEN_RIGHT_BRACKET));
    return first;
}

static tk_ast *parse_bracketed_list(tk_parser *p, tk_token_kind closer) {
    p->token++;
    tk_ast *list = tk_next_is(p, closer) ? NULL : parse_list(p);
    tk_expect(p, closer, "close the bracket, or put a comma between the values");
    return list;
}

tk_ast *tk_parse_arguments(tk_parser *p) {
    if (tk_next_is(p, TK_TOKEN_LEFT_PAREN) && tk_is_statement_end(tk_after_parentheses(p->token))) {
        return parse_bracketed_list(p, TK_TOKEN_RIGHT_PAREN);
    }
    return tk_is_statement_end(p->token) ? NULL : parse_list(p);
}

/* True in `Move(x, y)`. False in `Move (a + b) / 2, y`, where they belong to the first argument. */
static bool parentheses_belong_to_command(const tk_parser *p) {
    const tk_token *after = tk_after_parentheses(p->token);
    return tk_is_statement_end(after) || after->kind == TK_TOKEN_DOT || tk_follows_target(after) ||
           after->kind == TK_TOKEN_LEFT_PAREN || after->kind == TK_TOKEN_IN;
}

/* Parses any `.member` and `(arguments)` after `node`. `is_command` is for a statement's start. */
static tk_ast *parse_postfix(tk_parser *p, tk_ast *node, bool is_command) {
    for (;;) {
        tk_ast *outer = NULL;
        if (tk_accept(p, TK_TOKEN_DOT)) {
            outer = p->token->interned ? tk_node_from_token(p, TK_AST_MEMBER)
                                       : tk_parse_name(p, TK_AST_ERROR);
        } else if (tk_next_is(p, TK_TOKEN_LEFT_PAREN) &&
                   (!is_command || parentheses_belong_to_command(p))) {
            outer = tk_new_node(p->c, TK_AST_APPLY, node->at);
            outer->list = parse_bracketed_list(p, TK_TOKEN_RIGHT_PAREN);
        } else if (tk_next_is(p, TK_TOKEN_LEFT_BRACKET) && !is_command) {
            return tk_syntax_error(p, "an operator", "an index goes in round brackets, as in a(1)");
        } else {
            return node;
        }
        *(outer->kind == TK_AST_APPLY ? &outer->applied : &outer->object) = node;
        node = limit_height(p, outer);
    }
}

static tk_ast *with_bare_arguments(tk_parser *p, tk_ast *callee) {
    tk_ast *call = tk_new_node(p->c, TK_AST_APPLY, callee->at);
    call->applied = callee;
    call->list = parse_list(p);
    return limit_height(p, call);
}

tk_ast *tk_parse_command(tk_parser *p) {
    if (!tk_is_name(p->token)) {
        return tk_syntax_error(p, "a statement",
                               "begin it with a keyword, a variable or a routine");
    }
    tk_ast *node = parse_postfix(p, tk_node_from_token(p, TK_AST_NAME), true);
    bool is_whole =
        tk_is_statement_end(p->token) || tk_follows_target(p->token) || tk_next_is(p, TK_TOKEN_IN);
    return is_whole ? node : with_bare_arguments(p, node);
}

tk_ast *tk_parse_wait_or_start(tk_parser *p, bool is_statement) {
    tk_ast *node = tk_node_from_token(p, tk_next_is(p, TK_TOKEN_WAIT) ? TK_AST_WAIT : TK_AST_START);
    if (node->kind == TK_AST_START) {
        node->is_joinable = !is_statement;
    } else if (tk_next_is(p, TK_TOKEN_ABORT) && tk_is_name(p->token + 1)) {
        node->propagates_abort = tk_accept(p, TK_TOKEN_ABORT);
    }
    if (node->kind == TK_AST_WAIT && tk_next_is(p, TK_TOKEN_LEFT_PAREN) &&
        tk_is_name(p->token + 1)) {
        p->token++;
        node->operand = parse_postfix(p, tk_node_from_token(p, TK_AST_NAME), false);
        tk_expect(p, TK_TOKEN_RIGHT_PAREN, "wait takes one call, task or signal");
        return limit_height(p, node);
    }
    if (!tk_is_name(p->token) || (tk_statement_keyword(p) == TK_TOKEN_DELAY && is_statement &&
                                  !p->token->interned->names_waiting_routine)) {
        return tk_syntax_error(p, "a routine, a task or a signal",
                               "to let time pass, write a line such as: delay 2 sec");
    }
    if (is_statement) {
        node->operand = tk_parse_command(p);
    } else {
        node->operand = parse_postfix(p, tk_node_from_token(p, TK_AST_NAME), false);
        bool has_arguments = begins_bare_argument(p->token) && !tk_begins_old_name(p->token);
        node->operand = has_arguments ? with_bare_arguments(p, node->operand) : node->operand;
    }
    if (node->kind == TK_AST_START && tk_accept(p, TK_TOKEN_IN)) {
        node->group = tk_parse_expression(p);
    }
    return limit_height(p, node);
}

static tk_ast *parse_operand(tk_parser *p) {
    tk_ast *node = NULL;
    if (tk_next_is(p, TK_TOKEN_WAIT) ||
        (tk_next_is(p, TK_TOKEN_START) && tk_is_name(p->token + 1) &&
         begins_bare_argument(p->token + 1))) {
        return tk_parse_wait_or_start(p, false);
    }
    if (tk_accept(p, TK_TOKEN_LEFT_PAREN)) {
        node = tk_parse_expression(p);
        node->is_parenthesized = true;
        tk_expect(p, TK_TOKEN_RIGHT_PAREN, "close the bracket");
    } else if (tk_next_is(p, TK_TOKEN_LEFT_BRACKET)) {
        node = tk_new_node_here(p, TK_AST_ARRAY);
        node->list = parse_bracketed_list(p, TK_TOKEN_RIGHT_BRACKET);
        node = limit_height(p, node);
    } else if (tk_next_is(p, TK_TOKEN_DOLLAR_QUOTE)) {
        node = limit_height(p, tk_parse_filled_string(p));
    } else if (begins_operand(p->token)) {
        node = tk_node_from_token(p, tk_is_name(p->token) ? TK_AST_NAME : TK_AST_LITERAL);
    } else {
        return tk_syntax_error(p, "a value",
                               "put a number, a string in \" \", a name or a call here");
    }
    return parse_postfix(p, node, false);
}

enum {
    PRECEDENCE_OR = 1,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARE,
    PRECEDENCE_CONCAT,
    PRECEDENCE_ADD,
    PRECEDENCE_MULTIPLY
};

/* Returns zero for a token that is not a binary operator. */
static int precedence_of(tk_token_kind kind) {
    switch (kind) {
    case TK_TOKEN_OR:
        return PRECEDENCE_OR;
    case TK_TOKEN_AND:
        return PRECEDENCE_AND;
    case TK_TOKEN_AMPERSAND:
        return PRECEDENCE_CONCAT;
    case TK_TOKEN_PLUS:
    case TK_TOKEN_MINUS:
        return PRECEDENCE_ADD;
    case TK_TOKEN_STAR:
    case TK_TOKEN_SLASH:
    case TK_TOKEN_MOD:
        return PRECEDENCE_MULTIPLY;
    default:
        return tk_is_comparison(kind) ? PRECEDENCE_COMPARE : 0;
    }
}

static tk_ast *parse_binary(tk_parser *p, int above);

static tk_ast *parse_unary(tk_parser *p) {
    (void)tk_accept(p, TK_TOKEN_PLUS);
    if (!tk_next_is(p, TK_TOKEN_MINUS) && !tk_next_is(p, TK_TOKEN_NOT)) {
        return parse_operand(p);
    }
    tk_ast *node = tk_node_from_token(p, TK_AST_UNARY);
    if (node->token == TK_TOKEN_MINUS &&
        (tk_next_is(p, TK_TOKEN_LONG) || tk_next_is(p, TK_TOKEN_FIXED))) {
        /* Negated here, because -2147483648 is in range and 2147483648 is not. */
        tk_ast *number = tk_node_from_token(p, TK_AST_LITERAL);
        number->at = node->at;
        number->value = -number->value;
        return number;
    }
    node->operand =
        parse_binary(p, node->token == TK_TOKEN_NOT ? PRECEDENCE_NOT : PRECEDENCE_MULTIPLY);
    return limit_height(p, node);
}

/* Parses an expression whose operators all have a precedence higher than `above`. */
static tk_ast *parse_binary(tk_parser *p, int above) {
    if (p->expression_depth > TK_MAX_EXPRESSION_DEPTH) {
        return reject_depth(p);
    }
    p->expression_depth++;
    tk_ast *left = parse_unary(p);
    while (precedence_of(p->token->kind) > above) {
        tk_ast *node = tk_node_from_token(p, TK_AST_BINARY);
        node->left = left;
        node->right = parse_binary(p, precedence_of((tk_token_kind)node->token));
        left = limit_height(p, node);
    }
    p->expression_depth--;
    return left;
}

/* A unit applies to the whole expression: `n + 1 sec` is `(n + 1) sec`. */
tk_ast *tk_parse_expression(tk_parser *p) {
    tk_ast *amount = parse_binary(p, 0);
    if (!is_unit_token(p->token->kind)) {
        return amount;
    }
    tk_ast *node = tk_node_from_token(p, TK_AST_UNIT);
    node->at = amount->at;
    node->operand = amount;
    return limit_height(p, node);
}
