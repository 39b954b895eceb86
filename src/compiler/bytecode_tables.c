/* Builds the bytecode's tables of constant data, types, imports and routines. */
#include "generator.h"

void tk_require_table_room(tk_program_builder *program, bool has_room, const char *what,
                           int limit) {
    if (!has_room) {
        tk_compilation *c = program->c;
        tk_error(c, (tk_position){.source = &c->whole_program}, TK_D_TOO_BIG,
                 tk_arena_format(c, "it has over %d %s", limit, what));
        tk_abort_compilation(c);
    }
}

uint32_t tk_add_data_to(tk_program_builder *program, tk_intern_table *known, tk_section which,
                        const void *bytes, size_t size) {
    TK_ASSERT(size <= TK_MAX_LIST);
    tk_byte_buffer *section = &program->sections[which];
    tk_interned *interned = tk_intern(program->c, known, bytes, size);
    if (!interned->number) {
        interned->number = section->size + 1;
        tk_append_uint(program->c, section, (uint32_t)size, 2);
        tk_append_bytes(program->c, section, interned->text, size + 1);
    }
    return interned->number - 1;
}

uint32_t tk_add_data(tk_program_builder *program, const void *bytes, size_t size) {
    uint32_t offset = tk_add_data_to(program, &program->data, TK_SECTION_DATA, bytes, size);
    tk_require_table_room(program, program->sections[TK_SECTION_DATA].size <= TK_MAX_SECTION,
                          "bytes of text", TK_MAX_SECTION);
    return offset;
}

static uint32_t add_table_entry(tk_program_builder *program, tk_byte_buffer *table,
                                const void *entry, size_t size, const char *what) {
    uint32_t index = (uint32_t)(table->size / size);
    tk_require_table_room(program, index < TK_MAX_TABLE, what, TK_MAX_TABLE);
    tk_append_bytes(program->c, table, entry, size);
    return index;
}

uint8_t tk_value_kind_of(const tk_type *type) {
    if (type->kind == TK_TY_ENUM) {
        return TK_VALUE_LONG;
    }
    return (uint8_t)(tk_is_object_type(type) ? TK_KIND_OBJECT : (int)type->kind);
}

static uint32_t add_record_fields(tk_program_builder *program, const tk_type *record) {
    uint8_t fields[TK_MAX_REGISTERS * TK_FIELD_SIZE] = {0};
    for (const tk_symbol *field = record->members; field; field = field->next) {
        if (tk_is_ref_type(field->type)) {
            uint8_t *entry = &fields[(size_t)field->slot * TK_FIELD_SIZE];
            tk_store_uint(entry + TK_FIELD_TYPE, tk_add_type(program, field->type), 2);
            tk_store_uint(entry + TK_FIELD_LENGTH, field->length, 4);
        }
    }
    return tk_add_data(program, fields, (size_t)record->refs * TK_FIELD_SIZE);
}

uint32_t tk_add_type(tk_program_builder *program, tk_type *type) {
    TK_ASSERT(tk_is_ref_type(type));
    if (type->kind == TK_TY_STRING || type->index) {
        return type->index;
    }
    uint8_t entry[TK_TYPE_SIZE] = {[TK_TYPE_DEPTH] = (uint8_t)type->depth};
    if (type->kind == TK_TY_RECORD) {
        entry[TK_TYPE_SHAPE] = TK_SHAPE_RECORD;
        tk_store_uint(entry + TK_TYPE_WORDS, type->words, 2);
        tk_store_uint(entry + TK_TYPE_FIELDS, add_record_fields(program, type), 4);
    } else if (tk_is_ref_type(type->element)) {
        entry[TK_TYPE_SHAPE] = TK_SHAPE_REFS;
        tk_store_uint(entry + TK_TYPE_ELEMENT, tk_add_type(program, type->element), 2);
    } else {
        entry[TK_TYPE_SHAPE] = tk_width_of(type->element) == 2 ? TK_SHAPE_PAIRS : TK_SHAPE_WORDS;
    }
    type->index = add_table_entry(program, &program->sections[TK_SECTION_TYPES], entry,
                                  sizeof entry, "types");
    tk_append_bytes(program->c, &program->types, &type, sizeof type);
    return type->index;
}

static uint8_t import_kind_of(const tk_type *type) {
    return type->element ? (uint8_t)(TK_KIND_ARRAY + tk_value_kind_of(type->element))
                         : tk_value_kind_of(type);
}

uint32_t tk_add_import(tk_program_builder *program, const tk_ast *call) {
    const tk_ast *definition = call->callee->definition;
    char signature[TK_MAX_SIGNATURE + 1];
    uint8_t kinds[TK_MAX_ARGUMENTS + 1] = {import_kind_of(call->type)};
    uint8_t entry[TK_IMPORT_SIZE];
    size_t count = 1;
    size_t length =
        tk_write_signature((char)(call->is_setter ? TK_IMPORT_SETTER : call->callee->import_kind),
                           definition->declaration, (int32_t)definition->bound_value, signature);
    TK_EACH_ITEM(argument, call->list) {
        TK_ASSERT(count < sizeof kinds);
        kinds[count++] = import_kind_of(argument->type);
    }
    tk_store_uint(entry + TK_IMPORT_SIGNATURE, tk_add_data(program, signature, length), 4);
    tk_store_uint(entry + TK_IMPORT_KINDS, tk_add_data(program, kinds, count), 4);
    tk_interned *known = tk_intern(program->c, &program->imports, entry, sizeof entry);
    if (!known->number) {
        known->number = 1 + add_table_entry(program, &program->sections[TK_SECTION_IMPORTS], entry,
                                            sizeof entry, "imports");
    }
    return known->number - 1;
}

uint32_t tk_reserve_routine(tk_program_builder *program) {
    tk_compiled_routine blank = {0};
    return add_table_entry(program, &program->routines, &blank, sizeof blank, "routines");
}
