/* Checks the forms that wait or start tasks: wait, start, delay, race and all. */
#include "checker.h"
#include "vm/object.h"

void tk_require_waiting_routine(tk_checker *k, const tk_ast *node, const char *keyword) {
    const tk_ast *routine = k->routine ? k->routine->definition : NULL;
    if (!routine) {
        tk_error(k->c, node->at, TK_D_CANNOT_WAIT, keyword, "set the variable in Main");
    } else if (!k->routine->waits) {
        tk_error(k->c, node->at, TK_D_CANNOT_WAIT, keyword,
                 tk_arena_format(k->c, "declare it as %s WAIT %s",
                                 routine->token == TK_TOKEN_SUB ? "SUB" : "FUNCTION",
                                 routine->text));
    }
}

/* The fix repeats a number or a variable's name. Only a whole number can count frames. */
static void reject_missing_unit(tk_checker *k, const tk_ast *amount) {
    char number[TK_NUMBER_TEXT_SIZE];
    const char *text = amount->kind == TK_AST_VARIABLE ? amount->symbol->name : "n";
    if (amount->kind == TK_AST_LITERAL) {
        (void)tk_format_value(number, (uint32_t)amount->value, amount->type->kind);
        text = number;
    }
    tk_error(k->c, amount->at, TK_D_NEEDS_UNIT, text,
             tk_has_type_kind(amount, TK_TY_LONG)
                 ? tk_arena_format(k->c, "; for frames, write delay %s frames", text)
                 : "");
}

static void check_delay(tk_checker *k, tk_ast *node) {
    tk_ast *amount = node->list;
    bool is_parenthesized = amount->is_parenthesized;
    node->type = k->basic[TK_TY_VOID];
    node->counts_frames = amount->kind == TK_AST_UNIT && amount->token == TK_TOKEN_FRAMES;
    amount = node->list = node->counts_frames ? amount->operand : amount;
    tk_check_value(k, amount);
    node->counts_frames |= is_parenthesized && tk_has_type_kind(amount, TK_TY_LONG);
    if (!node->counts_frames && tk_is_numeric(amount)) {
        reject_missing_unit(k, amount);
    } else {
        tk_convert(k, amount, k->basic[node->counts_frames ? TK_TY_LONG : TK_TY_DURATION],
                   "a delay");
    }
}

/* Checks what is waited for, and turns it into a call that waits, a TK_AST_JOIN or an error. */
static void check_waitable(tk_checker *k, tk_ast *node) {
    bool is_reference =
        node->kind == TK_AST_NAME || node->kind == TK_AST_MEMBER || node->kind == TK_AST_APPLY;
    if (node->kind == TK_AST_ERROR) {
        tk_make_error(k, node);
        return;
    }
    if (is_reference) {
        tk_check_name_use(k, node);
        if (tk_is_waiting_call(node) || tk_has_type_kind(node, TK_TY_ERROR)) {
            return;
        }
    }
    if (is_reference && (node->kind == TK_AST_CALL_VALUE || tk_call_routine_value(k, node, true))) {
        node->waits = true;
        return;
    }
    if (is_reference && (node->type == k->task || node->type == k->signal)) {
        tk_wrap_node(k, node, TK_AST_JOIN,
                     k->basic[node->type == k->task ? TK_TY_VOID : TK_TY_LONG]);
        node->list = node->first_child; /* where a call has its arguments */
        return;
    }
    bool is_call = node->kind == TK_AST_CALL && !tk_is_property(node->callee);
    tk_error(k->c, node->at, TK_D_NOT_WAITABLE,
             is_call        ? "it ends at once; call it by itself, or declare it with WAIT"
             : is_reference ? "wait for a WAIT routine, a routine value, a task or a signal"
                            : "put this in a SUB WAIT, and call that");
    tk_make_error(k, node);
}

static void check_wait_group(tk_checker *k, tk_ast *node) {
    uint32_t count = 0;
    node->type = k->basic[node->gives_winner ? TK_TY_LONG : TK_TY_VOID];
    TK_EACH_ITEM(member, node->list) {
        if (member->kind == TK_AST_WAIT && member->propagates_abort) {
            tk_error(k->c, member->at, TK_D_ABORT_IN_BLOCK);
        }
        if (member->kind == TK_AST_WAIT) {
            tk_replace_node(member, member->operand);
        }
        if (member->kind == TK_AST_DELAY) {
            check_delay(k, member);
        } else if (member->kind == TK_AST_LINE) {
            tk_check_line(k, member);
        } else if (member->kind == TK_AST_CHOOSE && node->token == TK_TOKEN_RACE &&
                   !k->raced_choice) {
            tk_check_raced_choose(k, member, count + 1);
        } else {
            check_waitable(k, member);
        }
        if (++count == TK_MAX_MEMBERS + 1) {
            tk_error(k->c, member->at, TK_D_TOO_MANY, TK_MAX_MEMBERS, "calls in this block",
                     "move some to a routine with a block of its own");
        }
    }
    if (count == 0) {
        tk_error(k->c, node->at, TK_D_NO_MEMBERS);
    }
}

static void check_start(tk_checker *k, tk_ast *node) {
    tk_check_expression(k, node->operand);
    (void)tk_call_routine_value(k, node->operand, false);
    if (!tk_has_type_kind(node->operand, TK_TY_ERROR) && node->operand->kind != TK_AST_CALL_VALUE &&
        (node->operand->kind != TK_AST_CALL || tk_is_property(node->operand->callee))) {
        tk_error(k->c, node->operand->at, TK_D_NOT_A_CALL, "start");
    }
    if (node->group) {
        tk_ast name = {.kind = TK_AST_TYPE_NAME, .at = node->group->at, .text = "group"};
        name.interned = tk_intern_name(k->c, name.text);
        tk_check_as(k, node->group, tk_resolve_type(k, &name), "what follows 'in'");
        if (tk_is_ref_type(node->group->type)) {
            tk_error(k->c, node->group->at, TK_D_MISMATCH, "what follows 'in'", "a built-in group",
                     "the script's own record", "rename the record");
        }
    }
    node->type = node->is_joinable ? k->task : k->basic[TK_TY_VOID];
}

void tk_check_wait(tk_checker *k, tk_ast *node) {
    if (node->kind == TK_AST_START) {
        check_start(k, node);
        return;
    }
    tk_require_waiting_routine(k, node, tk_token_kind_text((tk_token_kind)node->token));
    if (node->kind == TK_AST_DELAY) {
        check_delay(k, node);
    } else if (node->kind == TK_AST_WAIT_GROUP) {
        check_wait_group(k, node);
    } else {
        check_waitable(k, node->operand);
        node->type = node->operand->type;
    }
}
