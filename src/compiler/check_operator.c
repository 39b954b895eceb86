#include <ticklet/fixed.h>

#include "checker.h"
#include "vm/arithmetic.h"
#include "vm/object.h"

static bool has_literal_operands(const tk_syntax *node) {
    return node->a->form == TK_FORM_LITERAL && (!node->b || node->b->form == TK_FORM_LITERAL);
}

static void reject_operands(tk_checker *k, tk_syntax *node, const char *fix) {
    tk_error(k->c, node->at, TK_D_OPERANDS, tk_word_text((tk_word)node->word),
             tk_type_phrase(k, node->a->type), tk_type_phrase(k, node->b->type), fix);
    tk_make_error(k, node);
}

static void check_unary(tk_checker *k, tk_syntax *node) {
    bool is_not = node->word == TK_WORD_NOT;
    if (is_not || !tk_is_numeric(node->a)) {
        tk_convert(k, node->a, k->basic[is_not ? TK_SORT_BOOL : TK_SORT_LONG],
                   is_not ? "a condition" : "what is negated");
    }
    node->type = node->a->type;
    if (has_literal_operands(node)) {
        uint32_t value = (uint32_t)node->a->value;
        tk_make_literal(node, node->type, is_not ? !value : (int32_t)(0U - value));
    }
}

static void check_logic(tk_checker *k, tk_syntax *node) {
    node->type = k->basic[TK_SORT_BOOL];
    if (tk_has_sort(node->a, TK_SORT_LONG) && tk_has_sort(node->b, TK_SORT_LONG)) {
        reject_operands(k, node, "compare each, as in n <> 0; for bits, use BitAnd and BitOr");
        return;
    }
    tk_convert(k, node->a, node->type, "a condition");
    tk_convert(k, node->b, node->type, "a condition");
    if (has_literal_operands(node)) {
        tk_make_literal(node, node->type,
                        node->word == TK_WORD_AND ? node->a->value && node->b->value
                                                  : node->a->value || node->b->value);
    }
}

static void check_join(tk_checker *k, tk_syntax *node) {
    const tk_syntax *left = node->a;
    const tk_syntax *right = node->b;
    tk_convert_to_text(k, node->a);
    tk_convert_to_text(k, node->b);
    node->type = k->basic[TK_SORT_STRING];
    if (has_literal_operands(node) && left->value + right->value <= TK_MAX_LIST) {
        char *text = tk_arena_take(k->c, (size_t)(left->value + right->value) + 1);
        memcpy(text, left->text, (size_t)left->value);
        memcpy(text + left->value, right->text, (size_t)right->value);
        tk_make_literal(node, node->type, left->value + right->value);
        node->text = text;
    }
}

static void fold_comparison(tk_syntax *node) {
    const tk_syntax *left = node->a;
    const tk_syntax *right = node->b;
    int64_t order = left->value - right->value;
    if (tk_has_sort(left, TK_SORT_STRING)) {
        order = tk_text_compare((tk_text){left->text, (uint32_t)left->value},
                                (tk_text){right->text, (uint32_t)right->value});
    }
    tk_word word = (tk_word)node->word;
    bool if_less = word == TK_WORD_NE || word == TK_WORD_LT || word == TK_WORD_LE;
    bool if_equal = word == TK_WORD_EQ || word == TK_WORD_LE || word == TK_WORD_GE;
    bool if_greater = word == TK_WORD_NE || word == TK_WORD_GT || word == TK_WORD_GE;
    tk_make_literal(node, node->type, order < 0 ? if_less : order > 0 ? if_greater : if_equal);
}

static void check_comparison(tk_checker *k, tk_syntax *node) {
    tk_syntax *left = node->a;
    tk_syntax *right = node->b;
    tk_type *type = tk_conversion_cost(left, right->type) >= 0 ? right->type : left->type;
    bool is_equality = node->word == TK_WORD_EQ || node->word == TK_WORD_NE;
    bool has_order =
        type->sort == TK_SORT_LONG || type->sort == TK_SORT_FIXED || type->sort == TK_SORT_STRING;
    if (tk_conversion_cost(right, type) < 0) {
        reject_operands(k, node,
                        "compare values of one type; for a range, join two tests with and");
    } else if (tk_is_object_type(type) || type->sort == TK_SORT_DURATION ||
               type->sort == TK_SORT_NONE) {
        reject_operands(k, node, "compare their parts, or numbers taken from them");
    } else if (!is_equality && !has_order) {
        reject_operands(k, node, "they have no order; use = or <>");
    } else {
        tk_convert(k, left, type, "this");
        tk_convert(k, right, type, "this");
        node->type = k->basic[TK_SORT_BOOL];
        if (has_literal_operands(node)) {
            fold_comparison(node);
        }
    }
}

static int32_t folded_arithmetic(const tk_syntax *node) {
    int32_t left = (int32_t)node->a->value;
    int32_t right = (int32_t)node->b->value;
    bool both_fixed = tk_has_sort(node->a, TK_SORT_FIXED) && tk_has_sort(node->b, TK_SORT_FIXED);
    switch (node->word) {
    case TK_WORD_PLUS:
        return (int32_t)((uint32_t)left + (uint32_t)right);
    case TK_WORD_MINUS:
        return (int32_t)((uint32_t)left - (uint32_t)right);
    case TK_WORD_TIMES:
        return both_fixed ? tk_fixed_mul(left, right) : (int32_t)((uint32_t)left * (uint32_t)right);
    case TK_WORD_OVER:
        return both_fixed ? tk_fixed_div(left, right) : tk_long_quotient(left, right);
    default:
        return tk_long_remainder(left, right);
    }
}

/* A fixed times a long, or over one, needs no conversion, so the long may be of any size. */
static void check_arithmetic(tk_checker *k, tk_syntax *node) {
    tk_syntax *left = node->a;
    tk_syntax *right = node->b;
    if (!tk_is_numeric(left) || !tk_is_numeric(right)) {
        bool has_text = tk_has_sort(left, TK_SORT_STRING) || tk_has_sort(right, TK_SORT_STRING);
        reject_operands(k, node,
                        has_text ? "join text with &"
                                 : "work on numbers; a unit comes last, as in 2 * n sec");
        return;
    }
    node->type = tk_has_sort(left, TK_SORT_FIXED) ? left->type : right->type;
    if (node->word != TK_WORD_TIMES) {
        tk_convert(k, left, node->type, "this");
    }
    if (node->word != TK_WORD_TIMES && node->word != TK_WORD_OVER) {
        tk_convert(k, right, node->type, "this");
    }
    bool divides = node->word == TK_WORD_OVER || node->word == TK_WORD_MOD;
    if (divides && right->form == TK_FORM_LITERAL && right->value == 0) {
        tk_warning(k->c, node->at, TK_D_ZERO_DIVISOR);
    } else if (has_literal_operands(node)) {
        tk_make_literal(node, node->type, folded_arithmetic(node));
    }
}

void tk_check_operator(tk_checker *k, tk_syntax *node) {
    tk_check_value(k, node->a);
    if (node->form == TK_FORM_UNARY) {
        check_unary(k, node);
        return;
    }
    tk_check_value(k, node->b);
    if (tk_has_sort(node->a, TK_SORT_ERROR) || tk_has_sort(node->b, TK_SORT_ERROR)) {
        tk_make_error(k, node);
    } else if (node->word == TK_WORD_AND || node->word == TK_WORD_OR) {
        check_logic(k, node);
    } else if (node->word == TK_WORD_JOIN) {
        check_join(k, node);
    } else if (node->word >= TK_WORD_NE && node->word <= TK_WORD_GT) {
        check_comparison(k, node);
    } else {
        check_arithmetic(k, node);
    }
}
