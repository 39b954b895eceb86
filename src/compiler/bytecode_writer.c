/* The program's tables, and the file that they make. */
#include <stdlib.h>

#include "generator.h"

static void require_room(tk_assembly *assembly, bool has_room, const char *what, int limit) {
    if (!has_room) {
        tk_compilation *c = assembly->c;
        tk_error(c, (tk_position){.source = &c->whole}, TK_D_TOO_BIG,
                 tk_arena_format(c, "it has over %d %s", limit, what));
        tk_give_up(c);
    }
}

static uint32_t add_list_to(tk_assembly *assembly, tk_atom_table *known, tk_section which,
                            const void *bytes, size_t size) {
    tk_pile *section = &assembly->sections[which];
    tk_atom *atom = tk_intern(assembly->c, known, bytes, size);
    if (!atom->number) {
        atom->number = section->size + 1;
        tk_pile_number(assembly->c, section, (uint32_t)size, 2);
        tk_pile_add(assembly->c, section, atom->text, size + 1);
    }
    return atom->number - 1;
}

uint32_t tk_add_list(tk_assembly *assembly, const void *bytes, size_t size) {
    uint32_t offset = add_list_to(assembly, &assembly->data, TK_SECTION_DATA, bytes, size);
    require_room(assembly, assembly->sections[TK_SECTION_DATA].size <= TK_MAX_SECTION,
                 "bytes of text", TK_MAX_SECTION);
    return offset;
}

static uint32_t add_table_entry(tk_assembly *assembly, tk_pile *table, const void *entry,
                                size_t size, const char *what) {
    uint32_t index = (uint32_t)(table->size / size);
    require_room(assembly, index < TK_MAX_TABLE, what, TK_MAX_TABLE);
    tk_pile_add(assembly->c, table, entry, size);
    return index;
}

uint8_t tk_kind_of_type(const tk_type *type) {
    return (uint8_t)(tk_is_object_type(type) ? TK_KIND_OBJECT : (int)type->sort);
}

static uint32_t add_record_fields(tk_assembly *assembly, const tk_type *record) {
    uint8_t fields[TK_MAX_REGISTERS * TK_FIELD_SIZE] = {0};
    for (const tk_symbol *field = record->members; field; field = field->next) {
        if (tk_is_ref_type(field->type)) {
            uint8_t *entry = &fields[(size_t)field->slot * TK_FIELD_SIZE];
            tk_store_number(entry + TK_FIELD_TYPE, tk_add_type(assembly, field->type), 2);
            tk_store_number(entry + TK_FIELD_LENGTH, field->length, 4);
        }
    }
    return tk_add_list(assembly, fields, (size_t)record->refs * TK_FIELD_SIZE);
}

uint32_t tk_add_type(tk_assembly *assembly, tk_type *type) {
    if (type->sort == TK_SORT_STRING || type->index) {
        return type->index;
    }
    uint8_t entry[TK_TYPE_SIZE] = {[TK_TYPE_DEPTH] = (uint8_t)type->depth};
    if (type->sort == TK_SORT_RECORD) {
        entry[TK_TYPE_SHAPE] = TK_SHAPE_RECORD;
        tk_store_number(entry + TK_TYPE_WORDS, type->words, 2);
        tk_store_number(entry + TK_TYPE_FIELDS, add_record_fields(assembly, type), 4);
    } else if (tk_is_ref_type(type->element)) {
        entry[TK_TYPE_SHAPE] = TK_SHAPE_REFS;
        tk_store_number(entry + TK_TYPE_ELEMENT, tk_add_type(assembly, type->element), 2);
    } else {
        entry[TK_TYPE_SHAPE] = tk_width_of(type->element) == 2 ? TK_SHAPE_PAIRS : TK_SHAPE_WORDS;
    }
    type->index = add_table_entry(assembly, &assembly->sections[TK_SECTION_TYPES], entry,
                                  sizeof entry, "types");
    return type->index;
}

uint32_t tk_add_import(tk_assembly *assembly, const tk_syntax *call) {
    const tk_syntax *definition = call->callee->definition;
    char signature[TK_MAX_SIGNATURE + 1];
    uint8_t kinds[TK_MAX_ARGUMENTS + 1] = {tk_kind_of_type(call->type)};
    uint8_t entry[TK_IMPORT_SIZE];
    size_t count = 1;
    size_t length =
        tk_write_signature((char)(call->flag ? TK_IMPORT_SETTER : call->callee->letter),
                           definition->body->text, (int32_t)definition->second, signature);
    TK_EACH_ITEM(argument, call->list) {
        kinds[count++] = tk_kind_of_type(argument->type);
    }
    tk_store_number(entry + TK_IMPORT_SIGNATURE, tk_add_list(assembly, signature, length), 4);
    tk_store_number(entry + TK_IMPORT_KINDS, tk_add_list(assembly, kinds, count), 4);
    tk_atom *known = tk_intern(assembly->c, &assembly->imports, entry, sizeof entry);
    if (!known->number) {
        known->number = 1 + add_table_entry(assembly, &assembly->sections[TK_SECTION_IMPORTS],
                                            entry, sizeof entry, "imports");
    }
    return known->number - 1;
}

uint32_t tk_reserve_routine(tk_assembly *assembly) {
    tk_finished_routine blank = {0};
    return add_table_entry(assembly, &assembly->routines, &blank, sizeof blank, "routines");
}

/* A constant's value is in the code. Its import lets the loader see that the host still agrees. */
static void import_used_constants(tk_assembly *assembly) {
    for (const tk_atom *name = assembly->c->names.newest; name; name = name->older) {
        tk_callee *callee = name->built_in ? name->built_in->callee : NULL;
        if (callee && callee->letter == TK_IMPORT_CONSTANT && callee->index) {
            (void)tk_add_import(assembly, &(tk_syntax){.callee = callee, .type = callee->result});
        }
    }
}

static bool gives_global_a_value(const tk_syntax *node) {
    return node->form == TK_FORM_DIM && (node->a || tk_is_object_type(node->symbol->type));
}

/* A routine's lines are all in one file, so an include's globals get a routine of their own. Takes
 * the first of a run of them, and gives what follows the run. */
static tk_syntax *gen_included_globals(tk_generator *caller, tk_syntax *node) {
    uint32_t index = tk_reserve_routine(caller->assembly);
    tk_generator g;
    tk_begin_routine(&g, caller->assembly, caller->made.name, node->at, caller->result);
    for (; node && node->at.source == g.begins.source; node = node->next) {
        if (gives_global_a_value(node)) {
            tk_gen_statement(&g, node);
        }
    }
    tk_end_routine(&g, index, TK_ROUTINE_HIDDEN);
    TK_EMIT(caller, NULL, TK_OP_CALL, 0);
    tk_emit_code(caller, index, 2);
    tk_emit_code(caller, 0, 1);
    return node;
}

static void gen_set_up(tk_assembly *assembly, const tk_source *source, tk_syntax *node) {
    tk_generator g;
    tk_begin_routine(&g, assembly, "the globals", (tk_position){source, 0, 1, 1},
                     assembly->k->basic[TK_SORT_VOID]);
    while (node) {
        if (gives_global_a_value(node) && node->at.source != source) {
            node = gen_included_globals(&g, node);
            continue;
        }
        if (gives_global_a_value(node)) {
            tk_gen_statement(&g, node);
        }
        node = node->next;
    }
    tk_end_routine(&g, 0, TK_ROUTINE_HIDDEN);
}

static void gen_routine(tk_assembly *assembly, const tk_syntax *node) {
    const tk_callee *callee = node->callee;
    tk_generator g;
    tk_begin_routine(&g, assembly, node->text, node->at, callee->result);
    for (uint32_t i = 0; i < callee->count; i++) {
        callee->parameters[i]->slot = tk_add_parameter(&g, callee->parameters[i]->type);
    }
    tk_gen_block(&g, node->body);
    tk_end_routine(&g, callee->index, callee->waits ? TK_ROUTINE_WAITS : 0);
}

static void add_debug_entry(tk_assembly *assembly, tk_atom_table *known, size_t index,
                            const tk_finished_routine *routine) {
    tk_pile *debug = &assembly->sections[TK_SECTION_DEBUG];
    const void *lists[] = {routine->name, routine->kinds, routine->file};
    size_t sizes[] = {strlen(routine->name), routine->kind_count, strlen(routine->file)};
    for (size_t i = 0; i < 3; i++) {
        uint32_t offset = add_list_to(assembly, known, TK_SECTION_DEBUG, lists[i],
                                      sizes[i] < TK_MAX_LIST ? sizes[i] : TK_MAX_LIST);
        tk_store_number(debug->bytes + index * TK_DEBUG_SIZE + 4 * i, offset, 4);
    }
    tk_store_number(debug->bytes + index * TK_DEBUG_SIZE + TK_DEBUG_LINES, debug->size, 4);
    tk_pile_add(assembly->c, debug, routine->lines.bytes, routine->lines.size);
}

static void lay_out_routines(tk_assembly *assembly) {
    tk_compilation *c = assembly->c;
    tk_pile *sections = assembly->sections;
    tk_finished_routine *routines = (tk_finished_routine *)(void *)assembly->routines.bytes;
    size_t count = assembly->routines.size / sizeof *routines;
    tk_atom_table debug_lists = {0};
    tk_pile_add(c, &sections[TK_SECTION_DEBUG], tk_arena_take(c, count * TK_DEBUG_SIZE),
                count * TK_DEBUG_SIZE);
    for (size_t i = 0; i < count; i++) {
        tk_finished_routine *routine = &routines[i];
        uint32_t start = sections[TK_SECTION_CODE].size;
        require_room(assembly, routine->code.size <= TK_MAX_SECTION - start, "bytes of code",
                     TK_MAX_SECTION);
        tk_store_number(routine->entry + TK_ROUTINE_CODE, start, 4);
        tk_pile_add(c, &sections[TK_SECTION_ROUTINES], routine->entry, TK_ROUTINE_SIZE);
        tk_pile_add(c, &sections[TK_SECTION_CODE], routine->code.bytes, routine->code.size);
        for (uint32_t at = start; at < start + routine->code.size; at++) {
            tk_pile_number(c, &sections[TK_SECTION_STARTS], 0, at % 8 == 0);
            sections[TK_SECTION_STARTS].bytes[at / 8] |=
                (uint8_t)(routine->starts.bytes[at - start] << at % 8);
        }
        add_debug_entry(assembly, &debug_lists, i, routine);
    }
}

static uint32_t add_global_types(tk_assembly *assembly) {
    const tk_pile *globals = &assembly->k->global_refs;
    tk_pile types = {0};
    for (size_t at = 0; at < globals->size; at += sizeof(tk_symbol *)) {
        const tk_symbol *global = *(tk_symbol **)(void *)(globals->bytes + at);
        tk_pile_number(assembly->c, &types, tk_add_type(assembly, global->type), 2);
    }
    return tk_add_list(assembly, types.bytes, types.size);
}

static tk_bytecode write_bytecode(tk_assembly *assembly) {
    uint32_t global_types = add_global_types(assembly);
    size_t size = TK_HEADER_SIZE;
    for (size_t i = 0; i < TK_SECTION_COUNT; i++) {
        size += assembly->sections[i].size;
    }
    uint8_t *file = malloc(size);
    if (!file) {
        assembly->c->ran_out_of_memory = true;
        tk_give_up(assembly->c);
    }
    uint8_t *end = file + TK_HEADER_SIZE;
    for (size_t i = 0; i < TK_SECTION_COUNT; i++) {
        const tk_pile *section = &assembly->sections[i];
        if (i < TK_SECTION_DEBUG) {
            tk_store_number(file + TK_HEADER_SECTIONS + 4 * i, section->size, 4);
        }
        if (section->size) {
            memcpy(end, section->bytes, section->size);
        }
        end += section->size;
    }
    tk_store_number(file, TK_BYTECODE_MAGIC, 4);
    tk_store_number(file + TK_HEADER_VERSION, TK_BYTECODE_VERSION, 4);
    tk_store_number(file + TK_HEADER_FILE_SIZE, (uint32_t)size, 4);
    tk_store_number(file + TK_HEADER_GLOBAL_WORDS, assembly->k->global_words, 4);
    tk_store_number(file + TK_HEADER_GLOBAL_REFS, global_types, 4);
    tk_store_number(file + TK_HEADER_CHECKSUM,
                    tk_crc32(0, file + TK_HEADER_GLOBAL_WORDS, size - TK_HEADER_GLOBAL_WORDS), 4);
    return (tk_bytecode){file, size};
}

tk_bytecode tk_generate(const tk_checker *k, const tk_source *source, tk_syntax *declarations) {
    static const uint8_t string_type[TK_TYPE_SIZE] = {TK_SHAPE_STRING};
    tk_assembly assembly = {.c = k->c, .k = k};
    tk_pile_add(k->c, &assembly.sections[TK_SECTION_TYPES], string_type, sizeof string_type);
    for (uint32_t i = 0; i < k->routine_count; i++) {
        (void)tk_reserve_routine(&assembly);
    }
    gen_set_up(&assembly, source, declarations);
    TK_EACH_ITEM(node, declarations) {
        if (node->form == TK_FORM_ROUTINE) {
            gen_routine(&assembly, node);
        }
    }
    import_used_constants(&assembly);
    lay_out_routines(&assembly);
    return write_bytecode(&assembly);
}
