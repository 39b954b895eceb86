/* The script language's binary operators, on the debugger's values. */
#include <string.h>

#include "value.h"
#include "vm/arithmetic.h"

const char *const tk_dbg_operator_texts[TK_DBG_OPERATOR_COUNT] = {
    "<>", "<=", ">=", "=", "<", ">", "+", "-", "*", "/", "mod", "&"};

static bool is_number(const tk_dbg_value *value) {
    return value->type.kind == TK_VALUE_LONG || value->type.kind == TK_VALUE_FIXED;
}

static tk_dbg_value fail_on_types(tk_dbg_evaluator *evaluator, tk_dbg_operator op,
                                  const tk_dbg_value *left, const tk_dbg_value *right) {
    return tk_dbg_fail(evaluator, "'%s' cannot be used on %s and %s", tk_dbg_operator_texts[op],
                       tk_kind_name(left->type.kind), tk_kind_name(right->type.kind));
}

tk_dbg_value tk_dbg_to_fixed(tk_dbg_evaluator *evaluator, tk_dbg_value value) {
    if (value.type.kind != TK_VALUE_LONG) {
        return value;
    }
    return tk_fits_fixed((int32_t)value.words[0])
               ? tk_dbg_word(TK_VALUE_FIXED, value.words[0] << 16)
               : tk_dbg_fail(evaluator, TK_F_FIXED_RANGE, (int)value.words[0]);
}

static tk_dbg_value calculate(tk_dbg_evaluator *evaluator, tk_dbg_operator op, uint8_t kind,
                              uint32_t left, uint32_t right) {
    bool is_fixed = kind == TK_VALUE_FIXED;
    int32_t a = (int32_t)left;
    int32_t b = (int32_t)right;
    switch (op) {
    case TK_DBG_ADD:
        return tk_dbg_word(kind, left + right);
    case TK_DBG_SUBTRACT:
        return tk_dbg_word(kind, left - right);
    case TK_DBG_MULTIPLY:
        return tk_dbg_word(kind, is_fixed ? (uint32_t)tk_fixed_mul(a, b) : left * right);
    default:
        return b == 0 ? tk_dbg_fail(evaluator, TK_F_DIVISION)
                      : tk_dbg_word(kind, (uint32_t)(op == TK_DBG_MOD ? tk_long_remainder(a, b)
                                                     : is_fixed       ? tk_fixed_div(a, b)
                                                                      : tk_long_quotient(a, b)));
    }
}

static bool can_be_none(const tk_dbg_value *value) {
    uint8_t kind = value->type.kind;
    return kind == TK_VALUE_NONE || kind == TK_VALUE_HANDLE || kind == TK_KIND_ROUTINE;
}

/* Zero if they are equal. False if they cannot be compared in this way. */
static bool find_order(tk_dbg_operator op, const tk_dbg_value *left, const tk_dbg_value *right,
                       int *order) {
    uint8_t kind = left->type.kind;
    bool same_kind = kind == right->type.kind;
    if (same_kind && kind == TK_VALUE_STRING) {
        *order = tk_text_compare(left->text, right->text);
        return true;
    }
    if (same_kind && is_number(left)) {
        *order = ((int32_t)left->words[0] > (int32_t)right->words[0]) -
                 ((int32_t)left->words[0] < (int32_t)right->words[0]);
        return true;
    }
    *order = memcmp(left->words, right->words, sizeof left->words) != 0;
    return (op == TK_DBG_EQ || op == TK_DBG_NE) &&
           (same_kind ? kind == TK_VALUE_BOOL || can_be_none(left)
                      : can_be_none(left) && can_be_none(right) && (!kind || !right->type.kind));
}

static tk_dbg_value compare(tk_dbg_evaluator *evaluator, tk_dbg_operator op,
                            const tk_dbg_value *left, const tk_dbg_value *right) {
    int order = 0;
    if (!find_order(op, left, right, &order)) {
        return fail_on_types(evaluator, op, left, right);
    }
    const bool results[] = {[TK_DBG_NE] = order != 0,
                            [TK_DBG_LE] = order <= 0,
                            [TK_DBG_GE] = order >= 0,
                            [TK_DBG_EQ] = order == 0,
                            [TK_DBG_LT] = order<0, [TK_DBG_GT] = order> 0};
    return tk_dbg_word(TK_VALUE_BOOL, results[op]);
}

static bool find_text(const tk_dbg_evaluator *evaluator, const tk_dbg_value *value, char *number,
                      tk_text *text) {
    const char *member = tk_dbg_member_name(evaluator->call.program, value);
    bool is_word = is_number(value) || value->type.kind == TK_VALUE_BOOL;
    *text = value->text;
    if (member) {
        *text = (tk_text){member, (uint32_t)strlen(member)};
    } else if (is_word) {
        *text =
            (tk_text){number, (uint32_t)tk_format_value(number, value->words[0], value->type.kind)};
    }
    return is_word || value->type.kind == TK_VALUE_STRING;
}

tk_dbg_value tk_dbg_apply(tk_dbg_evaluator *evaluator, tk_dbg_operator op, tk_dbg_value left,
                          tk_dbg_value right) {
    if (op == TK_DBG_JOIN) {
        char numbers[2][TK_NUMBER_TEXT_SIZE];
        tk_text head;
        tk_text tail;
        return find_text(evaluator, &left, numbers[0], &head) &&
                       find_text(evaluator, &right, numbers[1], &tail)
                   ? tk_dbg_new_string(evaluator, head, tail)
                   : fail_on_types(evaluator, op, &left, &right);
    }
    bool are_numbers = is_number(&left) && is_number(&right);
    if (are_numbers && left.type.kind != right.type.kind) {
        left = tk_dbg_to_fixed(evaluator, left);
        right = tk_dbg_to_fixed(evaluator, right);
    }
    return op < TK_DBG_ADD ? compare(evaluator, op, &left, &right)
           : are_numbers   ? calculate(evaluator, op, left.type.kind, left.words[0], right.words[0])
                           : fail_on_types(evaluator, op, &left, &right);
}
