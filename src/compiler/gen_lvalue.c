/* Reading and writing globals, elements and fields. */
#include "generator.h"

/* An array or a record is written by copying into the one that is there. */
static void copy_into_part(tk_generator *g, const tk_syntax *node, tk_type *type, tk_op getter,
                           const uint32_t *operands) {
    uint32_t part = tk_take_register(g, type);
    TK_EMIT(g, node, getter, part, operands[1], operands[2]);
    TK_EMIT(g, node, TK_OP_ASSIGN, part, operands[0]);
}

void tk_gen_element(tk_generator *g, const tk_syntax *node, tk_type *type, bool writes,
                    const uint32_t *value_array_index) {
    if (writes && tk_is_object_type(type)) {
        copy_into_part(g, node, type, TK_OP_GET_REF, value_array_index);
    } else if (tk_is_ref_type(type)) {
        tk_emit(g, node, writes ? TK_OP_SET_TEXT : TK_OP_GET_REF, value_array_index);
    } else if (tk_width_of(type) == 2) {
        tk_emit(g, node, writes ? TK_OP_SET_PAIR : TK_OP_GET_PAIR, value_array_index);
    } else {
        tk_emit(g, node, writes ? TK_OP_SET : TK_OP_GET, value_array_index);
    }
}

static void gen_field(tk_generator *g, const tk_syntax *place, bool writes, uint32_t value,
                      uint32_t record) {
    uint32_t operands[] = {value, record, place->symbol->slot};
    if (writes && tk_is_object_type(place->type)) {
        copy_into_part(g, place, place->type, TK_OP_GET_FIELD_REF, operands);
    } else if (tk_is_ref_type(place->type)) {
        tk_emit(g, place, writes ? TK_OP_SET_FIELD_TEXT : TK_OP_GET_FIELD_REF, operands);
    } else {
        for (uint32_t i = 0; i < tk_width_of(place->type); i++) {
            TK_EMIT(g, place, writes ? TK_OP_SET_FIELD : TK_OP_GET_FIELD, value + i, record,
                    place->a->type->refs + place->symbol->slot + i);
        }
    }
}

static bool is_word_of_global_array(const tk_syntax *place) {
    return place->form == TK_FORM_ELEMENT && place->a->form == TK_FORM_VARIABLE &&
           place->a->symbol->role == TK_ROLE_GLOBAL && !tk_is_ref_type(place->type) &&
           tk_width_of(place->type) == 1;
}

/* With no value, it reads into the target. */
static void gen_part(tk_generator *g, const tk_syntax *place, const tk_syntax *value,
                     uint32_t target) {
    bool is_direct = is_word_of_global_array(place);
    uint32_t whole = is_direct ? place->a->symbol->slot : tk_gen_operand(g, place->a);
    uint32_t index = place->form == TK_FORM_ELEMENT ? tk_gen_operand(g, place->b) : 0;
    uint32_t operands[] = {value ? tk_gen_operand(g, value) : target, whole, index};
    if (is_direct) {
        tk_emit(g, place, value ? TK_OP_SET_IN_GLOBAL : TK_OP_GET_IN_GLOBAL, operands);
    } else if (place->form == TK_FORM_ELEMENT) {
        tk_gen_element(g, place, place->type, value != NULL, operands);
    } else {
        gen_field(g, place, value != NULL, operands[0], whole);
    }
}

void tk_gen_load(tk_generator *g, const tk_syntax *place, uint32_t target) {
    if (place->form != TK_FORM_VARIABLE) {
        gen_part(g, place, NULL, target);
    } else if (place->symbol->role == TK_ROLE_LOCAL) {
        tk_gen_move(g, place->type, target, place->symbol->slot);
    } else if (tk_is_ref_type(place->type)) {
        TK_EMIT(g, NULL, TK_OP_GET_GLOBAL_REF, target, place->symbol->slot);
    } else {
        for (uint32_t i = 0; i < tk_width_of(place->type); i++) {
            TK_EMIT(g, NULL, TK_OP_GET_GLOBAL, target + i, place->symbol->slot + i);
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

void tk_gen_store(tk_generator *g, const tk_syntax *place, const tk_syntax *value) {
    if (place->form != TK_FORM_VARIABLE) {
        gen_part(g, place, value, 0);
    } else if (tk_is_object_type(place->type)) {
        uint32_t object = tk_gen_operand(g, place);
        uint32_t source = tk_gen_operand(g, value);
        TK_EMIT(g, place, TK_OP_ASSIGN, object, source);
    } else if (place->symbol->role == TK_ROLE_LOCAL) {
        tk_gen_into(g, value, place->symbol->slot, false);
    } else {
        tk_gen_set_global(g, place->symbol, tk_gen_operand(g, value));
    }
}
