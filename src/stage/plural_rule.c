/* Works out a plural rule straight from its text, by precedence climbing, so it needs no memory. */
#include "plural_rule.h"

/* Both are several times what any language needs. */
#define MAX_RULE_DEPTH 32
#define MAX_RULE_OPERANDS 256

enum { RULE_CHOICE = 1, RULE_OR, RULE_AND, RULE_EQUAL, RULE_ORDER, RULE_SUM, RULE_PRODUCT };

typedef struct rule_reader {
    const char *at;
    uint32_t n;
    uint16_t depth, operands;
    bool failed;
} rule_reader;

static char peek_in_rule(rule_reader *in) {
    while (*in->at == ' ' || *in->at == '\t') {
        in->at++;
    }
    return (char)(in->failed ? '\0' : *in->at);
}

static bool accept_in_rule(rule_reader *in, char wanted) {
    bool is_there = peek_in_rule(in) == wanted;
    in->at += is_there;
    return is_there;
}

/* Zero if no operator comes next. */
static int precedence_in_rule(rule_reader *in) {
    char first = peek_in_rule(in);
    switch (first) {
    case '?':
        return RULE_CHOICE;
    case '|':
    case '&':
        return in->at[1] != first ? 0 : first == '|' ? RULE_OR : RULE_AND;
    case '=':
    case '!':
        return in->at[1] == '=' ? RULE_EQUAL : 0;
    case '<':
    case '>':
        return RULE_ORDER;
    case '+':
    case '-':
        return RULE_SUM;
    default:
        return first == '*' || first == '/' || first == '%' ? RULE_PRODUCT : 0;
    }
}

static uint32_t combine_in_rule(const char *op, uint32_t a, uint32_t b) {
    switch (*op) {
    case '|':
        return a || b;
    case '&':
        return a && b;
    case '=':
    case '!':
        return (a == b) == (*op == '=');
    case '<':
    case '>':
        return a == b ? op[1] == '=' : (a < b) == (*op == '<');
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        return !b ? 0 : *op == '/' ? a / b : a % b;
    }
}

static uint32_t evaluate_rule(rule_reader *in, int above);

static uint32_t evaluate_operand(rule_reader *in) {
    uint32_t value = 0;
    in->failed |= ++in->operands > MAX_RULE_OPERANDS;
    if (accept_in_rule(in, '!')) {
        return !evaluate_rule(in, RULE_PRODUCT);
    }
    if (accept_in_rule(in, 'n')) {
        return in->n;
    }
    if (accept_in_rule(in, '(')) {
        value = evaluate_rule(in, 0);
        in->failed |= !accept_in_rule(in, ')');
        return value;
    }
    const char *start = in->at;
    for (; *in->at >= '0' && *in->at <= '9' && in->at - start < 10; in->at++) {
        value = value * 10 + (uint32_t)(*in->at - '0');
    }
    in->failed |= in->at == start;
    return value;
}

/* Reads an expression whose operators all bind more tightly than `above`. */
static uint32_t evaluate_rule(rule_reader *in, int above) {
    in->failed |= ++in->depth > MAX_RULE_DEPTH;
    uint32_t value = evaluate_operand(in);
    for (int precedence = 0; (precedence = precedence_in_rule(in)) > above;) {
        const char *op = in->at++;
        if (precedence == RULE_CHOICE) {
            uint32_t when_true = evaluate_rule(in, 0);
            in->failed |= !accept_in_rule(in, ':');
            uint32_t when_false = evaluate_rule(in, 0);
            value = value ? when_true : when_false;
        } else {
            in->at += precedence < RULE_ORDER || (precedence == RULE_ORDER && *in->at == '=');
            value = combine_in_rule(op, value, evaluate_rule(in, precedence));
        }
    }
    in->depth--;
    return value;
}

bool tk_apply_plural_rule(const char *rule, uint32_t n, uint32_t *form) {
    rule_reader in = {.at = rule, .n = n};
    *form = evaluate_rule(&in, 0);
    char next = peek_in_rule(&in);
    return !in.failed && (next == ';' || next == '\n' || next == '\r' || next == '\0');
}
