/* The program's tables, and the file that they make. */
#include <stdlib.h>

#include "generator.h"

static void require_room(tk_program_builder *program, bool has_room, const char *what, int limit) {
    if (!has_room) {
        tk_compilation *c = program->c;
        tk_error(c, (tk_position){.source = &c->whole_program}, TK_D_TOO_BIG,
                 tk_arena_format(c, "it has over %d %s", limit, what));
        tk_abort_compilation(c);
    }
}

static uint32_t add_data_to(tk_program_builder *program, tk_intern_table *known, tk_section which,
                            const void *bytes, size_t size) {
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
    uint32_t offset = add_data_to(program, &program->data, TK_SECTION_DATA, bytes, size);
    require_room(program, program->sections[TK_SECTION_DATA].size <= TK_MAX_SECTION,
                 "bytes of text", TK_MAX_SECTION);
    return offset;
}

static uint32_t add_table_entry(tk_program_builder *program, tk_byte_buffer *table,
                                const void *entry, size_t size, const char *what) {
    uint32_t index = (uint32_t)(table->size / size);
    require_room(program, index < TK_MAX_TABLE, what, TK_MAX_TABLE);
    tk_append_bytes(program->c, table, entry, size);
    return index;
}

uint8_t tk_value_kind_of(const tk_type *type) {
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
    return type->index;
}

uint32_t tk_add_import(tk_program_builder *program, const tk_ast *call) {
    const tk_ast *definition = call->callee->definition;
    char signature[TK_MAX_SIGNATURE + 1];
    uint8_t kinds[TK_MAX_ARGUMENTS + 1] = {tk_value_kind_of(call->type)};
    uint8_t entry[TK_IMPORT_SIZE];
    size_t count = 1;
    size_t length =
        tk_write_signature((char)(call->flag ? TK_IMPORT_SETTER : call->callee->import_kind),
                           definition->body->text, (int32_t)definition->second, signature);
    TK_EACH_ITEM(argument, call->list) {
        kinds[count++] = tk_value_kind_of(argument->type);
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

/* A constant's value is in the code. Its import lets the loader see that the host still agrees. */
static void import_used_constants(tk_program_builder *program) {
    for (const tk_interned *name = program->c->names.newest; name; name = name->older) {
        tk_callee *callee = name->built_in ? name->built_in->callee : NULL;
        if (callee && callee->import_kind == TK_IMPORT_CONSTANT && callee->index) {
            (void)tk_add_import(program, &(tk_ast){.callee = callee, .type = callee->result});
        }
    }
}

static bool needs_global_initializer(const tk_ast *node) {
    return node->kind == TK_AST_DIM && (node->a || tk_is_object_type(node->symbol->type));
}

/* A routine's lines are all in one file, so an include's globals get a routine of their own. Takes
 * the first of a run of them, and gives what follows the run. */
static tk_ast *gen_included_globals(tk_generator *caller, tk_ast *node) {
    uint32_t index = tk_reserve_routine(caller->program);
    tk_generator g;
    tk_begin_routine(&g, caller->program, caller->routine.name, node->at, caller->result);
    for (; node && node->at.source == g.routine_at.source; node = node->next) {
        if (needs_global_initializer(node)) {
            tk_gen_statement(&g, node);
        }
    }
    tk_end_routine(&g, index, TK_ROUTINE_HIDDEN);
    TK_EMIT(caller, NULL, TK_OP_CALL, 0);
    tk_emit_uint(caller, index, 2);
    tk_emit_uint(caller, 0, 1);
    return node;
}

static void gen_global_initializers(tk_program_builder *program, const tk_source *source,
                                    tk_ast *node) {
    tk_generator g;
    tk_begin_routine(&g, program, "the globals", (tk_position){source, 0, 1, 1},
                     program->checker->basic[TK_TY_VOID]);
    while (node) {
        if (needs_global_initializer(node) && node->at.source != source) {
            node = gen_included_globals(&g, node);
            continue;
        }
        if (needs_global_initializer(node)) {
            tk_gen_statement(&g, node);
        }
        node = node->next;
    }
    tk_end_routine(&g, 0, TK_ROUTINE_HIDDEN);
}

static void gen_routine(tk_program_builder *program, const tk_ast *node) {
    const tk_callee *callee = node->callee;
    tk_generator g;
    tk_begin_routine(&g, program, node->text, node->at, callee->result);
    for (uint32_t i = 0; i < callee->count; i++) {
        callee->parameters[i]->slot = tk_add_parameter(&g, callee->parameters[i]->type);
    }
    tk_gen_block(&g, node->body);
    tk_end_routine(&g, callee->index, callee->waits ? TK_ROUTINE_WAITS : 0);
}

static void add_debug_entry(tk_program_builder *program, tk_intern_table *known, size_t index,
                            const tk_compiled_routine *routine) {
    tk_byte_buffer *debug = &program->sections[TK_SECTION_DEBUG];
    const void *lists[] = {routine->name, routine->kinds, routine->file};
    size_t sizes[] = {strlen(routine->name), routine->kind_count, strlen(routine->file)};
    for (size_t i = 0; i < 3; i++) {
        uint32_t offset = add_data_to(program, known, TK_SECTION_DEBUG, lists[i],
                                      sizes[i] < TK_MAX_LIST ? sizes[i] : TK_MAX_LIST);
        tk_store_uint(debug->bytes + index * TK_DEBUG_SIZE + 4 * i, offset, 4);
    }
    tk_store_uint(debug->bytes + index * TK_DEBUG_SIZE + TK_DEBUG_LINES, debug->size, 4);
    tk_append_bytes(program->c, debug, routine->lines.bytes, routine->lines.size);
}

static void lay_out_routines(tk_program_builder *program) {
    tk_compilation *c = program->c;
    tk_byte_buffer *sections = program->sections;
    tk_compiled_routine *routines = (tk_compiled_routine *)(void *)program->routines.bytes;
    size_t count = program->routines.size / sizeof *routines;
    tk_intern_table debug_lists = {0};
    tk_append_bytes(c, &sections[TK_SECTION_DEBUG], tk_arena_alloc(c, count * TK_DEBUG_SIZE),
                    count * TK_DEBUG_SIZE);
    for (size_t i = 0; i < count; i++) {
        tk_compiled_routine *routine = &routines[i];
        uint32_t start = sections[TK_SECTION_CODE].size;
        require_room(program, routine->code.size <= TK_MAX_SECTION - start, "bytes of code",
                     TK_MAX_SECTION);
        tk_store_uint(routine->entry + TK_ROUTINE_CODE, start, 4);
        tk_append_bytes(c, &sections[TK_SECTION_ROUTINES], routine->entry, TK_ROUTINE_SIZE);
        tk_append_bytes(c, &sections[TK_SECTION_CODE], routine->code.bytes, routine->code.size);
        for (uint32_t at = start; at < start + routine->code.size; at++) {
            tk_append_uint(c, &sections[TK_SECTION_STARTS], 0, at % 8 == 0);
            sections[TK_SECTION_STARTS].bytes[at / 8] |=
                (uint8_t)(routine->starts.bytes[at - start] << at % 8);
        }
        add_debug_entry(program, &debug_lists, i, routine);
    }
}

static uint32_t add_global_types(tk_program_builder *program) {
    const tk_byte_buffer *globals = &program->checker->global_refs;
    tk_byte_buffer types = {0};
    for (size_t at = 0; at < globals->size; at += sizeof(tk_symbol *)) {
        const tk_symbol *global = *(tk_symbol **)(void *)(globals->bytes + at);
        tk_append_uint(program->c, &types, tk_add_type(program, global->type), 2);
    }
    return tk_add_data(program, types.bytes, types.size);
}

static tk_bytecode write_bytecode(tk_program_builder *program) {
    uint32_t global_types = add_global_types(program);
    size_t size = TK_HEADER_SIZE;
    for (size_t i = 0; i < TK_SECTION_COUNT; i++) {
        size += program->sections[i].size;
    }
    uint8_t *file = malloc(size);
    if (!file) {
        program->c->ran_out_of_memory = true;
        tk_abort_compilation(program->c);
    }
    uint8_t *end = file + TK_HEADER_SIZE;
    for (size_t i = 0; i < TK_SECTION_COUNT; i++) {
        const tk_byte_buffer *section = &program->sections[i];
        if (i < TK_SECTION_DEBUG) {
            tk_store_uint(file + TK_HEADER_SECTIONS + 4 * i, section->size, 4);
        }
        if (section->size) {
            memcpy(end, section->bytes, section->size);
        }
        end += section->size;
    }
    tk_store_uint(file, TK_BYTECODE_MAGIC, 4);
    tk_store_uint(file + TK_HEADER_VERSION, TK_BYTECODE_VERSION, 4);
    tk_store_uint(file + TK_HEADER_FILE_SIZE, (uint32_t)size, 4);
    tk_store_uint(file + TK_HEADER_GLOBAL_WORDS, program->checker->global_words, 4);
    tk_store_uint(file + TK_HEADER_GLOBAL_REFS, global_types, 4);
    tk_store_uint(file + TK_HEADER_CHECKSUM,
                  tk_crc32(0, file + TK_HEADER_GLOBAL_WORDS, size - TK_HEADER_GLOBAL_WORDS), 4);
    return (tk_bytecode){file, size};
}

tk_bytecode tk_generate(const tk_checker *k, const tk_source *source, tk_ast *declarations) {
    static const uint8_t string_type[TK_TYPE_SIZE] = {TK_SHAPE_STRING};
    tk_program_builder program = {.c = k->c, .checker = k};
    tk_append_bytes(k->c, &program.sections[TK_SECTION_TYPES], string_type, sizeof string_type);
    for (uint32_t i = 0; i < k->routine_count; i++) {
        (void)tk_reserve_routine(&program);
    }
    gen_global_initializers(&program, source, declarations);
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE) {
            gen_routine(&program, node);
        }
    }
    import_used_constants(&program);
    lay_out_routines(&program);
    return write_bytecode(&program);
}
