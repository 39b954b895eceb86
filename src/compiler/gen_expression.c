/* Generates code that computes an expression's value into a register. */
#include "generator.h"

void tk_gen_number(tk_generator *g, uint32_t target, int32_t value) {
    TK_EMIT(g, NULL, value >= INT16_MIN && value <= INT16_MAX ? TK_OP_LOAD_SMALL : TK_OP_LOAD,
            target, (uint32_t)value);
}

static void gen_literal(tk_generator *g, const tk_ast *node, const tk_type *type, uint32_t target) {
    if (type->kind == TK_TY_STRING) {
        TK_EMIT(g, NULL, TK_OP_LOAD_STRING, target,
                tk_add_data(g->program, node->text, (size_t)node->value));
        return;
    }
    tk_gen_number(g, target, (int32_t)node->value);
    if (tk_width_of(type) == 2) {
        tk_gen_number(g, target + 1, (int32_t)node->high_word);
    }
}

void tk_gen_zero(tk_generator *g, const tk_type *type, uint32_t target) {
    if (tk_is_ref_type(type)) {
        TK_EMIT(g, NULL, TK_OP_NEW, target);
    } else {
        gen_literal(g, &(tk_ast){0}, type, target);
    }
}

void tk_gen_move(tk_generator *g, const tk_type *type, uint32_t target, uint32_t source) {
    for (uint32_t i = 0; i < tk_width_of(type) && target != source; i++) {
        TK_EMIT(g, NULL, tk_is_ref_type(type) ? TK_OP_MOVE_REF : TK_OP_MOVE, target + i,
                source + i);
    }
}

static bool is_local_variable(const tk_ast *node) {
    return node->kind == TK_AST_VARIABLE && node->symbol->kind == TK_SYMBOL_LOCAL;
}

uint32_t tk_gen_operand(tk_generator *g, const tk_ast *node) {
    if (is_local_variable(node)) {
        return node->symbol->slot;
    }
    if (node->kind == TK_AST_SHARED) {
        return node->symbol->slot = tk_gen_operand(g, node->operand);
    }
    uint32_t temporary = tk_alloc_register(g, node->type);
    tk_gen_into(g, node, temporary, true);
    return temporary;
}

/* Like tk_gen_operand, but uses `target` if it is scratch, so a long chain needs one temporary. */
static uint32_t gen_first_operand(tk_generator *g, const tk_ast *node, uint32_t target,
                                  bool is_scratch) {
    if (!is_scratch || is_local_variable(node)) {
        return tk_gen_operand(g, node);
    }
    tk_gen_into(g, node, target, true);
    return target;
}

static tk_op op_of_arithmetic(const tk_ast *node) {
    bool both_fixed =
        tk_has_type_kind(node->left, TK_TY_FIXED) && tk_has_type_kind(node->right, TK_TY_FIXED);
    switch (node->token) {
    case TK_TOKEN_AMPERSAND:
        return TK_OP_CONCAT;
    case TK_TOKEN_PLUS:
        return TK_OP_ADD;
    case TK_TOKEN_MINUS:
        return TK_OP_SUB;
    case TK_TOKEN_STAR:
        return both_fixed ? TK_OP_MUL_FIXED : TK_OP_MUL;
    case TK_TOKEN_SLASH:
        return both_fixed ? TK_OP_DIV_FIXED : TK_OP_DIV;
    default:
        return TK_OP_MOD;
    }
}

/* The form of `op` that takes `right` as an immediate operand, or TK_OP_COUNT if there is none. */
static tk_op op_with_immediate(tk_op op, const tk_ast *right) {
    if (op == TK_OP_DIV || op == TK_OP_MOD) {
        bool fits = right->kind == TK_AST_LITERAL && right->value > 0 && right->value <= UINT16_MAX;
        return !fits ? TK_OP_COUNT : op == TK_OP_DIV ? TK_OP_DIV_I : TK_OP_MOD_I;
    }
    return !tk_is_small_literal(right)          ? TK_OP_COUNT
           : op == TK_OP_ADD || op == TK_OP_SUB ? TK_OP_ADD_I
           : op == TK_OP_MUL                    ? TK_OP_MUL_I
                                                : TK_OP_COUNT;
}

static void gen_arithmetic(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch) {
    tk_op op = op_of_arithmetic(node);
    bool swaps = (op == TK_OP_ADD || op == TK_OP_MUL) && tk_is_small_literal(node->left);
    const tk_ast *first = swaps ? node->right : node->left;
    const tk_ast *second = swaps ? node->left : node->right;
    uint32_t left = gen_first_operand(g, first, target, is_scratch);
    tk_op immediate_op = op_with_immediate(op, second);
    if (immediate_op != TK_OP_COUNT) {
        TK_EMIT(g, node, immediate_op, target, left,
                (uint32_t)(op == TK_OP_SUB ? -second->value : second->value));
        return;
    }
    uint32_t right = gen_first_operand(g, second, target, is_scratch && left != target);
    TK_EMIT(g, node, op, target, left, right);
}

static void gen_array_literal(tk_generator *g, const tk_ast *node, uint32_t array) {
    uint32_t index = tk_alloc_words(g, 1);
    int32_t count = 0;
    TK_EMIT(g, node, TK_OP_NEW, array);
    tk_gen_number(g, index, (int32_t)tk_count_items(node->list) - 1);
    TK_EMIT(g, node, TK_OP_RESIZE, array, index, 1);
    tk_record_blank(g, node->type, array, tk_count_items(node->list));
    TK_EACH_ITEM(item, node->list) {
        tk_register_mark mark = tk_mark_registers(g);
        uint32_t operands[] = {tk_gen_operand(g, item), array, index};
        tk_gen_number(g, index, count++);
        tk_gen_element(g, node, item->type, true, operands);
        tk_free_registers(g, mark);
        tk_record_item(g, item);
    }
}

static void gen_either(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch) {
    tk_jump_list *otherwise = NULL;
    tk_jump_list *done = NULL;
    tk_register_mark mark = tk_mark_registers(g);
    tk_gen_branch(g, node->condition, false, &otherwise);
    tk_gen_into(g, node->when_true, target, is_scratch);
    tk_free_registers(g, mark);
    TK_EMIT(g, NULL, TK_OP_JUMP, 0);
    tk_add_pending_jump(g, &done);
    tk_patch_jumps(g, otherwise);
    tk_gen_into(g, node->when_false, target, is_scratch);
    tk_patch_jumps(g, done);
}

/* Loads each member's name in turn, and stops at the one that `value` holds. */
static void gen_member_name(tk_generator *g, const tk_type *type, uint32_t value, uint32_t target) {
    tk_jump_list *done = NULL;
    uint32_t number = 0;
    TK_EACH_ITEM(member, type->definition->list) {
        TK_EMIT(g, NULL, TK_OP_LOAD_STRING, target,
                tk_add_data(g->program, member->text, strlen(member->text)));
        if (member->next) {
            TK_EMIT(g, NULL, TK_OP_IF_EQ_I, value, number++);
            tk_add_pending_jump(g, &done);
        }
    }
    tk_patch_jumps(g, done);
}

static void gen_conversion(tk_generator *g, const tk_ast *node, uint32_t target) {
    const tk_type *from = node->operand->type;
    uint32_t value = tk_gen_operand(g, node->operand);
    if (tk_has_type_kind(node, TK_TY_LONG)) {
        tk_gen_move(g, node->type, target, value);
    } else if (from->kind == TK_TY_ENUM) {
        gen_member_name(g, from, value, target);
    } else {
        TK_EMIT(g, node, tk_has_type_kind(node, TK_TY_FIXED) ? TK_OP_TO_FIXED : TK_OP_TO_STRING,
                target, value, tk_value_kind_of(from) | node->decimals << TK_DECIMALS_SHIFT);
    }
}

static void gen_value(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch) {
    switch (node->kind) {
    case TK_AST_LITERAL:
        gen_literal(g, node, node->type, target);
        break;
    case TK_AST_VARIABLE:
    case TK_AST_ELEMENT:
    case TK_AST_FIELD:
        tk_gen_load(g, node, target);
        break;
    case TK_AST_UNARY:
    case TK_AST_BINARY:
        if (tk_has_type_kind(node, TK_TY_BOOL)) {
            tk_gen_bool_value(g, node, target);
        } else if (node->kind == TK_AST_BINARY) {
            gen_arithmetic(g, node, target, is_scratch);
        } else {
            TK_EMIT(g, node, TK_OP_NEGATE, target,
                    gen_first_operand(g, node->operand, target, is_scratch));
        }
        break;
    case TK_AST_CONVERT:
        gen_conversion(g, node, target);
        break;
    case TK_AST_EITHER:
        gen_either(g, node, target, is_scratch);
        break;
    case TK_AST_PICKED:
        TK_EMIT(g, node, TK_OP_PICKED, target, (uint32_t)node->value);
        break;
    case TK_AST_UNIT:
        TK_EMIT(g, node, TK_OP_DURATION, target,
                gen_first_operand(g, node->operand, target, is_scratch), node->unit_code);
        break;
    case TK_AST_LENGTH:
        tk_gen_length(g, node, target);
        break;
    case TK_AST_FIND:
        tk_gen_find(g, node, target);
        break;
    case TK_AST_WAIT_ERR:
        TK_EMIT(g, NULL, TK_OP_WAIT_ERR, target);
        break;
    case TK_AST_ARRAY:
        gen_array_literal(g, node, target);
        break;
    default:
        tk_gen_call_or_wait(g, node, target);
    }
}

void tk_gen_into(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch) {
    TK_ASSERT(target < TK_MAX_REGISTERS);
    tk_register_mark mark = tk_mark_registers(g);
    if (node->kind == TK_AST_WAIT && !is_scratch) {
        /* A wait clears its target first, and its arguments may read the target's old value. */
        tk_gen_move(g, node->type, target, tk_gen_operand(g, node));
    } else {
        gen_value(g, node, target, is_scratch);
    }
    tk_free_registers(g, mark);
    tk_record_value(g, node, target);
}
