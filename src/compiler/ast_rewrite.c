/* Rewrites AST nodes in place, which is how the checker folds constants and inserts conversions. */
#include "checker.h"

void tk_replace_node(tk_ast *node, const tk_ast *with) {
    tk_ast *next = node->next;
    tk_position at = node->at;
    *node = *with;
    node->next = next;
    node->at = at;
}

void tk_make_literal(tk_ast *node, tk_type *type, int64_t value) {
    tk_replace_node(node, &(tk_ast){.kind = TK_AST_LITERAL, .type = type, .value = value});
}

void tk_make_error(tk_checker *k, tk_ast *node) {
    tk_replace_node(node, &(tk_ast){.type = k->basic[TK_TY_ERROR]});
}

void tk_wrap_node(tk_checker *k, tk_ast *node, tk_ast_kind kind, tk_type *type) {
    tk_ast *inner = tk_new_node(k->c, TK_AST_ERROR, node->at);
    tk_replace_node(inner, node);
    tk_replace_node(node, &(tk_ast){.kind = (uint8_t)kind, .type = type, .first_child = inner});
}

tk_ast *tk_new_long(tk_checker *k, tk_position at, int64_t value) {
    tk_ast *node = tk_new_node(k->c, TK_AST_ERROR, at);
    tk_make_literal(node, k->basic[TK_TY_LONG], value);
    return node;
}

tk_ast *tk_new_string(tk_checker *k, tk_position at, const void *text, size_t length) {
    tk_ast *node = tk_new_node(k->c, TK_AST_ERROR, at);
    tk_make_literal(node, k->basic[TK_TY_STRING], (int64_t)length);
    node->text = tk_arena_copy_text(k->c, text, length);
    return node;
}

tk_ast *tk_new_variable(tk_checker *k, tk_position at, tk_symbol *symbol) {
    tk_ast *node = tk_new_node(k->c, TK_AST_VARIABLE, at);
    node->symbol = symbol;
    node->type = symbol->type;
    return node;
}

tk_ast *tk_new_operation(tk_checker *k, tk_token_kind op, tk_ast *left, tk_ast *right) {
    tk_ast *node = tk_new_node(k->c, TK_AST_BINARY, right->at);
    node->token = (uint8_t)op;
    node->left = left;
    node->right = right;
    tk_check_binary(k, node);
    return node;
}

tk_ast *tk_new_either(tk_checker *k, tk_ast *condition, tk_ast *when_true, tk_ast *when_false) {
    tk_ast *node = tk_new_node(k->c, TK_AST_EITHER, condition->at);
    node->condition = condition;
    node->when_true = when_true;
    node->when_false = when_false;
    node->type = when_true->type;
    return node;
}
