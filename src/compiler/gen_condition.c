/* Generates conditions as jumps: comparisons, `not`, and short-circuit `and` and `or`. */
#include "generator.h"

static tk_token_kind opposite_comparison(tk_token_kind comparison) {
    TK_ASSERT(tk_is_comparison(comparison));
    static const uint8_t opposites[] = {TK_TOKEN_EQ, TK_TOKEN_GT, TK_TOKEN_LT,
                                        TK_TOKEN_NE, TK_TOKEN_GE, TK_TOKEN_LE};
    return (tk_token_kind)opposites[comparison - TK_TOKEN_NE];
}

static void branch_on_constant(tk_generator *g, tk_token_kind comparison, uint32_t left,
                               int64_t right, tk_jump_list **list) {
    TK_ASSERT(tk_is_comparison(comparison));
    static const uint8_t ops[] = {TK_OP_IF_NE_I, TK_OP_IF_LE_I, TK_OP_IF_GE_I,
                                  TK_OP_IF_EQ_I, TK_OP_IF_LT_I, TK_OP_IF_GT_I};
    TK_EMIT(g, NULL, (tk_op)ops[comparison - TK_TOKEN_NE], left, (uint32_t)right);
    tk_add_pending_jump(g, list);
}

static void branch_on_registers(tk_generator *g, tk_token_kind comparison, uint32_t left,
                                uint32_t right, tk_jump_list **list) {
    TK_ASSERT(tk_is_comparison(comparison));
    static const uint8_t ops[] = {TK_OP_IF_NE, TK_OP_IF_LE, TK_OP_IF_LE,
                                  TK_OP_IF_EQ, TK_OP_IF_LT, TK_OP_IF_LT};
    bool swaps = comparison == TK_TOKEN_GE || comparison == TK_TOKEN_GT;
    TK_EMIT(g, NULL, (tk_op)ops[comparison - TK_TOKEN_NE], swaps ? right : left,
            swaps ? left : right);
    tk_add_pending_jump(g, list);
}

/* Jumps if `comparison` holds. Two-word values are equal only if both words are. */
static void gen_comparison(tk_generator *g, const tk_ast *node, tk_token_kind comparison,
                           tk_jump_list **list) {
    const tk_type *type = node->left->type;
    uint32_t left = tk_gen_operand(g, node->left);
    if (tk_width_of(type) == 1 && tk_is_small_literal(node->right)) {
        branch_on_constant(g, comparison, left, node->right->value, list);
        return;
    }
    uint32_t right = tk_gen_operand(g, node->right);
    if (type->kind == TK_TY_STRING) {
        uint32_t order = tk_alloc_words(g, 1);
        TK_EMIT(g, NULL, TK_OP_COMPARE, order, left, right);
        branch_on_constant(g, comparison, order, 0, list);
        return;
    }
    tk_jump_list *differs = NULL;
    if (tk_width_of(type) == 2) {
        branch_on_registers(g, TK_TOKEN_NE, left + 1, right + 1,
                            comparison == TK_TOKEN_NE ? list : &differs);
    }
    branch_on_registers(g, comparison, left, right, list);
    tk_patch_jumps(g, differs);
}

void tk_gen_branch(tk_generator *g, const tk_ast *node, bool when, tk_jump_list **list) {
    tk_register_mark mark = tk_mark_registers(g);
    tk_token_kind op = (tk_token_kind)node->token;
    if (node->kind == TK_AST_LITERAL) {
        if ((node->value != 0) == when) {
            TK_EMIT(g, NULL, TK_OP_JUMP, 0);
            tk_add_pending_jump(g, list);
        }
    } else if (node->kind == TK_AST_UNARY) {
        tk_gen_branch(g, node->operand, !when, list);
    } else if (node->kind != TK_AST_BINARY) {
        branch_on_constant(g, when ? TK_TOKEN_NE : TK_TOKEN_EQ, tk_gen_operand(g, node), 0, list);
    } else if (op == TK_TOKEN_AND || op == TK_TOKEN_OR) {
        bool short_circuits_on = op == TK_TOKEN_OR;
        tk_jump_list *decided = NULL;
        tk_gen_branch(g, node->left, short_circuits_on,
                      short_circuits_on == when ? list : &decided);
        tk_gen_branch(g, node->right, when, list);
        tk_patch_jumps(g, decided);
    } else {
        gen_comparison(g, node, when ? op : opposite_comparison(op), list);
    }
    tk_free_registers(g, mark);
}

void tk_gen_bool_value(tk_generator *g, const tk_ast *node, uint32_t target) {
    tk_jump_list *is_false = NULL;
    tk_jump_list *done = NULL;
    tk_gen_branch(g, node, false, &is_false);
    tk_gen_number(g, target, 1);
    TK_EMIT(g, NULL, TK_OP_JUMP, 0);
    tk_add_pending_jump(g, &done);
    tk_patch_jumps(g, is_false);
    tk_gen_number(g, target, 0);
    tk_patch_jumps(g, done);
}
