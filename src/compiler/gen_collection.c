/* Generates the instructions on maps, and those that search and sort arrays. */
#include "generator.h"
#include "vm/map.h"

void tk_gen_map_entry(tk_generator *g, const tk_ast *node, tk_op op,
                      const uint32_t *value_map_key) {
    TK_EMIT(g, node, op, value_map_key[1]);
    tk_emit_uint(g, value_map_key[2], 1);
    if (op != TK_OP_MAP_REMOVE) {
        tk_emit_uint(g, value_map_key[0], 1);
    }
}

void tk_gen_find(tk_generator *g, const tk_ast *node, uint32_t target) {
    uint32_t collection = tk_gen_operand(g, node->array);
    uint32_t operands[] = {target, collection, tk_gen_operand(g, node->index)};
    tk_gen_map_entry(g, node, node->array->type->key ? TK_OP_MAP_FIND : TK_OP_INDEX_OF, operands);
}

void tk_gen_length(tk_generator *g, const tk_ast *node, uint32_t target) {
    TK_EMIT(g, node, node->array->type->key ? TK_OP_GET_FIELD : TK_OP_LENGTH, target,
            tk_gen_operand(g, node->array), TK_MAP_COUNT);
}

void tk_gen_sort(tk_generator *g, const tk_ast *node) {
    const tk_symbol *field = node->symbol;
    uint32_t slot = field ? field->slot : 0;
    if (field && !tk_is_ref_type(field->type)) {
        slot += node->array->type->element->refs;
    }
    TK_EMIT(g, node, TK_OP_SORT, tk_gen_operand(g, node->array), slot, node->is_descending);
}

void tk_gen_map_removal(tk_generator *g, const tk_ast *node) {
    uint32_t map = tk_gen_operand(g, node->array);
    if (node->kind == TK_AST_REMOVE) {
        uint32_t operands[] = {0, map, tk_gen_operand(g, node->index)};
        tk_gen_map_entry(g, node, TK_OP_MAP_REMOVE, operands);
        return;
    }
    uint32_t empty = tk_alloc_register(g, node->array->type);
    TK_EMIT(g, node, TK_OP_NEW, empty);
    TK_EMIT(g, node, TK_OP_ASSIGN, map, empty);
}
