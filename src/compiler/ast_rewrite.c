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
