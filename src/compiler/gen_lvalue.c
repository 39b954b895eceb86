/* Generates reads and writes of variables, array elements and record fields. */
#include "generator.h"

/* Assigns to an element or a field that is an array or a record, by copying into it. */
static void copy_into_object(tk_generator *g, const tk_ast *node, tk_type *type, tk_op getter,
                             const uint32_t *operands) {
    uint32_t object = tk_alloc_register(g, type);
    TK_EMIT(g, node, getter, object, operands[1], operands[2]);
    TK_EMIT(g, node, TK_OP_ASSIGN, object, operands[0]);
}

void tk_gen_element(tk_generator *g, const tk_ast *node, tk_type *type, bool writes,
                    const uint32_t *value_array_index) {
    if (writes && tk_is_object_type(type)) {
        copy_into_object(g, node, type, TK_OP_GET_REF, value_array_index);
    } else if (tk_is_ref_type(type)) {
        tk_emit(g, node, writes ? TK_OP_SET_STRING : TK_OP_GET_REF, value_array_index);
    } else if (tk_width_of(type) == 2) {
        tk_emit(g, node, writes ? TK_OP_SET_PAIR : TK_OP_GET_PAIR, value_array_index);
    } else {
        tk_emit(g, node, writes ? TK_OP_SET_ELEMENT : TK_OP_GET_ELEMENT, value_array_index);
    }
}

static void gen_field(tk_generator *g, const tk_ast *lvalue, bool writes, uint32_t value,
                      uint32_t record) {
    uint32_t operands[] = {value, record, lvalue->symbol->slot};
    if (writes && tk_is_object_type(lvalue->type)) {
        copy_into_object(g, lvalue, lvalue->type, TK_OP_GET_FIELD_REF, operands);
    } else if (tk_is_ref_type(lvalue->type)) {
        tk_emit(g, lvalue, writes ? TK_OP_SET_FIELD_STRING : TK_OP_GET_FIELD_REF, operands);
    } else {
        for (uint32_t i = 0; i < tk_width_of(lvalue->type); i++) {
            TK_EMIT(g, lvalue, writes ? TK_OP_SET_FIELD : TK_OP_GET_FIELD, value + i, record,
                    lvalue->object->type->refs + lvalue->symbol->slot + i);
        }
    }
}

/* Such an element has instructions of its own, which save loading the array into a register. */
static bool is_word_of_global_array(const tk_ast *lvalue) {
    return lvalue->kind == TK_AST_ELEMENT && lvalue->array->kind == TK_AST_VARIABLE &&
           !lvalue->array->type->key && lvalue->array->symbol->kind == TK_SYMBOL_GLOBAL &&
           !tk_is_ref_type(lvalue->type) && tk_width_of(lvalue->type) == 1;
}

/* Stores `value` or, if it is null, loads into `target`. */
static void gen_element_or_field(tk_generator *g, const tk_ast *lvalue, const tk_ast *value,
                                 uint32_t target) {
    TK_ASSERT(lvalue->kind == TK_AST_ELEMENT || lvalue->kind == TK_AST_FIELD);
    bool is_direct = is_word_of_global_array(lvalue);
    const tk_ast *base = lvalue->kind == TK_AST_ELEMENT ? lvalue->array : lvalue->object;
    uint32_t container = is_direct ? base->symbol->slot : tk_gen_operand(g, base);
    uint32_t index = lvalue->kind == TK_AST_ELEMENT ? tk_gen_operand(g, lvalue->index) : 0;
    uint32_t operands[] = {value ? tk_gen_operand(g, value) : target, container, index};
    if (is_direct) {
        tk_emit(g, lvalue, value ? TK_OP_SET_IN_GLOBAL : TK_OP_GET_IN_GLOBAL, operands);
    } else if (base->type->key) {
        tk_op op = value ? TK_OP_MAP_SET : lvalue->adds_key ? TK_OP_MAP_ENTRY : TK_OP_MAP_GET;
        tk_gen_map_entry(g, lvalue, op, operands);
    } else if (lvalue->kind == TK_AST_ELEMENT) {
        tk_gen_element(g, lvalue, lvalue->type, value != NULL, operands);
    } else {
        gen_field(g, lvalue, value != NULL, operands[0], container);
    }
}

void tk_gen_load(tk_generator *g, const tk_ast *lvalue, uint32_t target) {
    if (lvalue->kind != TK_AST_VARIABLE) {
        gen_element_or_field(g, lvalue, NULL, target);
    } else if (lvalue->symbol->kind == TK_SYMBOL_LOCAL) {
        tk_gen_move(g, lvalue->type, target, lvalue->symbol->slot);
    } else if (tk_is_ref_type(lvalue->type)) {
        TK_EMIT(g, NULL, TK_OP_GET_GLOBAL_REF, target, lvalue->symbol->slot);
    } else {
        for (uint32_t i = 0; i < tk_width_of(lvalue->type); i++) {
            TK_EMIT(g, NULL, TK_OP_GET_GLOBAL, target + i, lvalue->symbol->slot + i);
        }
    }
}

void tk_gen_set_global(tk_generator *g, const tk_symbol *global, uint32_t source) {
    if (tk_is_ref_type(global->type)) {
        TK_EMIT(g, NULL, TK_OP_SET_GLOBAL_REF, source, global->slot);
        return;
    }
    for (uint32_t i = 0; i < tk_width_of(global->type); i++) {
        TK_EMIT(g, NULL, TK_OP_SET_GLOBAL, global->slot + i, source + i);
    }
}

void tk_gen_store(tk_generator *g, const tk_ast *lvalue, const tk_ast *value) {
    if (lvalue->kind != TK_AST_VARIABLE) {
        gen_element_or_field(g, lvalue, value, 0);
    } else if (tk_is_object_type(lvalue->type)) {
        uint32_t object = tk_gen_operand(g, lvalue);
        uint32_t source = tk_gen_operand(g, value);
        TK_EMIT(g, lvalue, TK_OP_ASSIGN, object, source);
    } else if (lvalue->symbol->kind == TK_SYMBOL_LOCAL) {
        tk_gen_into(g, value, lvalue->symbol->slot, false);
    } else {
        tk_gen_set_global(g, lvalue->symbol, tk_gen_operand(g, value));
    }
}
