/* Checks an expression by its kind. Literals, array literals and units of time are checked here. */
#include "checker.h"
#include "vm/arithmetic.h"
#include "vm/object.h"

static void check_literal(tk_checker *k, tk_ast *node) {
    tk_token_kind token = (tk_token_kind)node->token;
    node->value = token == TK_TOKEN_TRUE ? 1 : node->value;
    node->type = k->basic[token == TK_TOKEN_LONG     ? TK_TY_LONG
                          : token == TK_TOKEN_FIXED  ? TK_TY_FIXED
                          : token == TK_TOKEN_STRING ? TK_TY_STRING
                          : token == TK_TOKEN_NONE   ? TK_TY_NONE
                                                     : TK_TY_BOOL];
    if (node->value < INT32_MIN || node->value > INT32_MAX) {
        if (token == TK_TOKEN_FIXED) {
            tk_error(k->c, node->at, TK_D_FIXED_RANGE);
        } else {
            tk_error(k->c, node->at, TK_D_LONG_RANGE);
        }
        tk_make_error(k, node);
    }
}

/* The element type is that of the first item that has one, or fixed if longs mix with fixeds. */
static void check_array_literal(tk_checker *k, tk_ast *node) {
    tk_type *element = k->basic[TK_TY_NONE];
    TK_EACH_ITEM(item, node->list) {
        tk_check_value(k, item);
        bool is_wider = item->type->kind == TK_TY_FIXED && element->kind == TK_TY_LONG;
        element = element->kind == TK_TY_NONE || is_wider ? item->type : element;
    }
    node->type = k->basic[TK_TY_NONE];
    if (element->kind != TK_TY_NONE) {
        tk_type *type = tk_array_of(k, element, 1, node->at);
        tk_convert(k, node, type, "this");
        node->type = type;
    }
}

/* Folds a constant duration. An invalid one is not folded, so that it fails at run time just as a
 * computed one does. */
static void check_unit(tk_checker *k, tk_ast *node) {
    tk_ast *amount = node->operand;
    tk_check_value(k, amount);
    if (!tk_is_numeric(amount)) {
        tk_convert(k, amount, k->basic[TK_TY_LONG], "an amount of time");
    }
    if (node->token == TK_TOKEN_FRAMES) {
        tk_error(k->c, node->at, TK_D_MISMATCH, "this", "a duration", "a count of frames",
                 "only delay counts frames; use ms, sec, jiffies or hz");
    }
    node->type = k->basic[TK_TY_DURATION];
    node->unit_code = (uint32_t)(node->token - TK_TOKEN_JIFFIES + TK_UNIT_JIFFY) +
                      (tk_has_type_kind(amount, TK_TY_FIXED) ? TK_UNIT_OF_FIXED : 0);
    tk_duration duration = tk_script_duration((int32_t)amount->value, node->unit_code);
    if (amount->kind == TK_AST_LITERAL && tk_duration_valid(duration)) {
        tk_make_literal(node, node->type, duration.num);
        node->high_word = duration.den;
    }
}

/* In a value, the name of a SUB with no parameters stands for the SUB itself. */
static bool check_routine_name(tk_checker *k, tk_ast *node) {
    const tk_symbol *symbol = node->kind == TK_AST_NAME ? node->interned->symbol : NULL;
    const tk_callee *callee = symbol && symbol->type ? symbol->callee : NULL;
    if (!callee || callee->parameter_count || callee->result->kind != TK_TY_VOID) {
        return false;
    }
    tk_note_name(k->c, node, (tk_name_use){.symbol = symbol});
    symbol->callee->is_value = true;
    tk_make_literal(node, k->basic[TK_TY_ROUTINE], callee->index);
    return true;
}

void tk_check_expression(tk_checker *k, tk_ast *node) {
    switch (node->kind) {
    case TK_AST_LITERAL:
        check_literal(k, node);
        break;
    case TK_AST_NAME:
    case TK_AST_MEMBER:
    case TK_AST_APPLY:
        tk_check_name_use(k, node);
        break;
    case TK_AST_UNARY:
    case TK_AST_BINARY:
        tk_check_operator(k, node);
        break;
    case TK_AST_UNIT:
        check_unit(k, node);
        break;
    case TK_AST_ARRAY:
        check_array_literal(k, node);
        break;
    case TK_AST_TEXT:
        tk_check_filled_string(k, node);
        break;
    case TK_AST_SUBJECT:
        node->kind = TK_AST_VARIABLE;
        node->symbol = k->subject;
        node->type = k->subject->type;
        break;
    case TK_AST_WAIT:
    case TK_AST_START:
    case TK_AST_DELAY:
    case TK_AST_WAIT_GROUP:
        tk_check_wait(k, node);
        break;
    default:
        tk_make_error(k, node);
    }
    TK_ASSERT(node->type != NULL);
}

void tk_check_value(tk_checker *k, tk_ast *node) {
    if (check_routine_name(k, node)) {
        return;
    }
    tk_check_expression(k, node);
    if (tk_has_type_kind(node, TK_TY_VOID)) {
        tk_error(k->c, node->at, TK_D_NO_VALUE);
        tk_make_error(k, node);
    } else if (tk_is_waiting_call(node)) {
        tk_error(k->c, node->at, TK_D_NEEDS_WAIT, node->callee->definition->text);
    }
}

void tk_check_as(tk_checker *k, tk_ast *node, tk_type *type, const char *what) {
    tk_check_value(k, node);
    tk_convert(k, node, type, what);
}
