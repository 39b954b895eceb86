/* Checks unary and binary operators, and folds those whose operands are constants. */
#include <ticklet/fixed.h>

#include "checker.h"
#include "vm/arithmetic.h"
#include "vm/object.h"

static bool has_literal_operands(const tk_ast *node) {
    return node->left->kind == TK_AST_LITERAL && node->right->kind == TK_AST_LITERAL;
}

static void reject_operands(tk_checker *k, tk_ast *node, const char *fix) {
    tk_error(k->c, node->at, TK_D_OPERANDS, tk_token_kind_text((tk_token_kind)node->token),
             tk_type_phrase(k, node->left->type), tk_type_phrase(k, node->right->type), fix);
    tk_make_error(k, node);
}

static void check_unary(tk_checker *k, tk_ast *node) {
    tk_check_value(k, node->operand);
    bool is_not = node->token == TK_TOKEN_NOT;
    if (is_not || !tk_is_numeric(node->operand)) {
        tk_convert(k, node->operand, k->basic[is_not ? TK_TY_BOOL : TK_TY_LONG],
                   is_not ? "a condition" : "what is negated");
    }
    node->type = node->operand->type;
    if (node->operand->kind == TK_AST_LITERAL) {
        uint32_t value = (uint32_t)node->operand->value;
        tk_make_literal(node, node->type, is_not ? !value : (int32_t)(0U - value));
    }
}

static void check_logic(tk_checker *k, tk_ast *node) {
    node->type = k->basic[TK_TY_BOOL];
    if (tk_has_type_kind(node->left, TK_TY_LONG) && tk_has_type_kind(node->right, TK_TY_LONG)) {
        reject_operands(k, node, "compare each, as in n <> 0; for bits, use BitAnd and BitOr");
        return;
    }
    tk_convert(k, node->left, node->type, "a condition");
    tk_convert(k, node->right, node->type, "a condition");
    if (has_literal_operands(node)) {
        tk_make_literal(node, node->type,
                        node->token == TK_TOKEN_AND ? node->left->value && node->right->value
                                                    : node->left->value || node->right->value);
    }
}

static void check_concatenation(tk_checker *k, tk_ast *node) {
    const tk_ast *left = node->left;
    const tk_ast *right = node->right;
    tk_convert_to_text(k, node->left);
    tk_convert_to_text(k, node->right);
    node->type = k->basic[TK_TY_STRING];
    if (has_literal_operands(node) && left->value + right->value <= TK_MAX_LIST) {
        char *text = tk_arena_alloc(k->c, (size_t)(left->value + right->value) + 1);
        memcpy(text, left->text, (size_t)left->value);
        memcpy(text + left->value, right->text, (size_t)right->value);
        tk_make_literal(node, node->type, left->value + right->value);
        node->text = text;
    }
}

static void fold_comparison(tk_ast *node) {
    const tk_ast *left = node->left;
    const tk_ast *right = node->right;
    int64_t order = left->value - right->value;
    if (tk_has_type_kind(left, TK_TY_STRING)) {
        order = tk_text_compare((tk_text){left->text, (uint32_t)left->value},
                                (tk_text){right->text, (uint32_t)right->value});
    }
    tk_token_kind op = (tk_token_kind)node->token;
    bool if_less = op == TK_TOKEN_NE || op == TK_TOKEN_LT || op == TK_TOKEN_LE;
    bool if_equal = op == TK_TOKEN_EQ || op == TK_TOKEN_LE || op == TK_TOKEN_GE;
    bool if_greater = op == TK_TOKEN_NE || op == TK_TOKEN_GT || op == TK_TOKEN_GE;
    tk_make_literal(node, node->type, order < 0 ? if_less : order > 0 ? if_greater : if_equal);
}

static void check_comparison(tk_checker *k, tk_ast *node) {
    tk_ast *left = node->left;
    tk_ast *right = node->right;
    tk_type *type = tk_conversion_cost(left, right->type) >= 0 ? right->type : left->type;
    bool is_equality = node->token == TK_TOKEN_EQ || node->token == TK_TOKEN_NE;
    bool has_order = type->kind == TK_TY_LONG || type->kind == TK_TY_FIXED ||
                     type->kind == TK_TY_STRING || type->kind == TK_TY_ENUM;
    if (tk_conversion_cost(right, type) < 0) {
        reject_operands(k, node,
                        "compare values of one type; for a range, join two tests with and");
    } else if (tk_is_object_type(type) || type->kind == TK_TY_DURATION ||
               type->kind == TK_TY_NONE) {
        reject_operands(k, node, "compare their parts, or numbers taken from them");
    } else if (!is_equality && !has_order) {
        reject_operands(k, node, "they have no order; use = or <>");
    } else {
        tk_convert(k, left, type, "this");
        tk_convert(k, right, type, "this");
        node->type = k->basic[TK_TY_BOOL];
        if (has_literal_operands(node)) {
            fold_comparison(node);
        }
    }
}

static int32_t folded_arithmetic(const tk_ast *node) {
    int32_t left = (int32_t)node->left->value;
    int32_t right = (int32_t)node->right->value;
    bool both_fixed =
        tk_has_type_kind(node->left, TK_TY_FIXED) && tk_has_type_kind(node->right, TK_TY_FIXED);
    switch (node->token) {
    case TK_TOKEN_PLUS:
        return (int32_t)((uint32_t)left + (uint32_t)right);
    case TK_TOKEN_MINUS:
        return (int32_t)((uint32_t)left - (uint32_t)right);
    case TK_TOKEN_STAR:
        return both_fixed ? tk_fixed_mul(left, right) : (int32_t)((uint32_t)left * (uint32_t)right);
    case TK_TOKEN_SLASH:
        return both_fixed ? tk_fixed_div(left, right) : tk_long_quotient(left, right);
    default:
        return tk_long_remainder(left, right);
    }
}

/* The long in `fixed * long`, `long * fixed` or `fixed / long` is not converted, so it may be
 * outside the range of a fixed. */
static void check_arithmetic(tk_checker *k, tk_ast *node) {
    tk_ast *left = node->left;
    tk_ast *right = node->right;
    if (!tk_is_numeric(left) || !tk_is_numeric(right)) {
        bool has_text =
            tk_has_type_kind(left, TK_TY_STRING) || tk_has_type_kind(right, TK_TY_STRING);
        reject_operands(k, node,
                        has_text ? "join text with &"
                                 : "work on numbers; a unit comes last, as in 2 * n sec");
        return;
    }
    node->type = tk_has_type_kind(left, TK_TY_FIXED) ? left->type : right->type;
    if (node->token != TK_TOKEN_STAR) {
        tk_convert(k, left, node->type, "this");
    }
    if (node->token != TK_TOKEN_STAR && node->token != TK_TOKEN_SLASH) {
        tk_convert(k, right, node->type, "this");
    }
    bool divides = node->token == TK_TOKEN_SLASH || node->token == TK_TOKEN_MOD;
    if (divides && right->kind == TK_AST_LITERAL && right->value == 0) {
        tk_warning(k->c, node->at, TK_D_ZERO_DIVISOR);
    } else if (has_literal_operands(node)) {
        tk_make_literal(node, node->type, folded_arithmetic(node));
    }
}

void tk_check_binary(tk_checker *k, tk_ast *node) {
    if (tk_has_type_kind(node->left, TK_TY_ERROR) || tk_has_type_kind(node->right, TK_TY_ERROR)) {
        tk_make_error(k, node);
    } else if (node->token == TK_TOKEN_AND || node->token == TK_TOKEN_OR) {
        check_logic(k, node);
    } else if (node->token == TK_TOKEN_AMPERSAND) {
        check_concatenation(k, node);
    } else if (tk_is_comparison((tk_token_kind)node->token)) {
        check_comparison(k, node);
    } else {
        check_arithmetic(k, node);
    }
}

void tk_check_operator(tk_checker *k, tk_ast *node) {
    if (node->kind == TK_AST_UNARY) {
        check_unary(k, node);
        return;
    }
    tk_check_value(k, node->left);
    tk_check_value(k, node->right);
    tk_check_binary(k, node);
}
