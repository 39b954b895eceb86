/* Warns of a `case` whose value an earlier case of the same select has already taken. */
#include "checker.h"

/* Each value is compared with only so many ranges, which keeps a huge select linear. */
#define MAX_RANGES 256U

/* The constant that a checked test compares its subject with by `op`, or null. */
static const tk_ast *constant_of_test(const tk_ast *test, tk_token_kind op) {
    bool matches = test->kind == TK_AST_BINARY && test->token == op;
    return matches && test->right->kind == TK_AST_LITERAL ? test->right : NULL;
}

/* A long and a fixed can be tested in one select, so both are measured as a fixed is. */
static int64_t magnitude_of(const tk_ast *constant) {
    return tk_has_type_kind(constant, TK_TY_FIXED) ? constant->value : constant->value * 65536;
}

/* The line of an earlier range that holds all from `low` to `high`, or zero. */
static uint32_t line_of_range(const tk_case_set *cases, int64_t low, int64_t high) {
    const tk_case_range *ranges = (const tk_case_range *)(const void *)cases->ranges.bytes;
    for (size_t i = 0; i < cases->ranges.size / sizeof *ranges; i++) {
        if (ranges[i].low <= low && high <= ranges[i].high) {
            return ranges[i].line;
        }
    }
    return 0;
}

/* One table serves every select, so a key begins with its select's number. */
static uint32_t add_value(tk_checker *k, const tk_case_set *cases, const tk_ast *value) {
    bool is_text = tk_has_type_kind(value, TK_TY_STRING);
    int64_t number = magnitude_of(value);
    tk_byte_buffer *key = &k->case_key;
    key->size = 0;
    tk_append_uint(k->c, key, cases->number, 4);
    tk_append_bytes(k->c, key, is_text ? (const void *)value->text : &number,
                    is_text ? (size_t)value->value : sizeof number);
    tk_interned *known = tk_intern(k->c, &k->case_values, key->bytes, key->size);
    uint32_t earlier = known->number;
    known->number = earlier ? earlier : value->at.line;
    return earlier || is_text ? earlier : line_of_range(cases, number, number);
}

static uint32_t add_range(tk_checker *k, tk_case_set *cases, const tk_ast *low,
                          const tk_ast *high) {
    tk_case_range range = {magnitude_of(low), magnitude_of(high), low->at.line};
    uint32_t earlier = line_of_range(cases, range.low, range.high);
    if (cases->ranges.size < MAX_RANGES * sizeof range) {
        tk_append_bytes(k->c, &cases->ranges, &range, sizeof range);
    }
    return earlier;
}

void tk_check_case_is_new(tk_checker *k, tk_case_set *cases, const tk_ast *test) {
    bool is_range = test->kind == TK_AST_BINARY && test->token == TK_TOKEN_AND;
    const tk_ast *low =
        is_range ? constant_of_test(test->left, TK_TOKEN_GE) : constant_of_test(test, TK_TOKEN_EQ);
    const tk_ast *high = is_range ? constant_of_test(test->right, TK_TOKEN_LE) : low;
    if (!low || !high || (is_range && !tk_is_numeric(low))) {
        return;
    }
    uint32_t earlier = is_range ? add_range(k, cases, low, high) : add_value(k, cases, low);
    if (earlier) {
        tk_warning(k->c, low->at, TK_D_REPEATED_CASE, (unsigned)earlier);
    }
}
