/* Lays out the compiled routines and their debug data, and writes the header and the sections as
 * one block of bytecode. */
#include <stdlib.h>

#include "core/base/crc32.h"
#include "generator.h"

static void add_debug_entry(tk_program_builder *program, tk_intern_table *known, size_t index,
                            const tk_compiled_routine *routine) {
    tk_byte_buffer *debug = &program->sections[TK_SECTION_DEBUG];
    const void *lists[] = {routine->name, routine->kinds, routine->file};
    size_t sizes[] = {strlen(routine->name), routine->kind_count, strlen(routine->file)};
    for (size_t i = 0; i < 3; i++) {
        uint32_t offset = tk_add_data_to(program, known, TK_SECTION_DEBUG, lists[i],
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
        tk_require_table_room(program, routine->code.size <= TK_MAX_SECTION - start,
                              "bytes of code", TK_MAX_SECTION);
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

/* The symbols are measured, and then written. Returns an empty writer if they are left out. */
static tk_writer encode_symbols(tk_program_builder *program) {
    tk_compilation *c = program->c;
    tk_writer symbols = {0};
    tk_write_symbols(&symbols, program);
    if (symbols.size > TK_MAX_SYMBOLS) {
        tk_warning(c, (tk_position){.source = &c->whole_program}, TK_D_NO_SYMBOLS, TK_MAX_SYMBOLS);
        return (tk_writer){0};
    }
    symbols = (tk_writer){tk_arena_alloc(c, symbols.size), symbols.size, 0};
    tk_write_symbols(&symbols, program);
    TK_ASSERT(symbols.size == symbols.capacity);
    return symbols;
}

static void write_tagged_section(tk_writer *out, const char *tag, const void *bytes, size_t size) {
    size_t start = tk_begin_section(out, tag);
    tk_emit_bytes(out, bytes, size);
    tk_end_section(out, start);
}

/* Leaves the checksum zero. */
static void write_bytecode_file(tk_writer *out, const tk_program_builder *program,
                                uint32_t global_types, const tk_writer *symbols) {
    const tk_byte_buffer *sections = program->sections;
    tk_emit_word(out, TK_BYTECODE_MAGIC);
    tk_emit_word(out, TK_BYTECODE_VERSION);
    tk_emit_word(out, (uint32_t)out->capacity);
    tk_emit_word(out, 0);
    tk_emit_word(out, program->checker->global_words);
    tk_emit_word(out, global_types);
    for (size_t i = 0; i < TK_SECTION_DEBUG; i++) {
        tk_emit_word(out, sections[i].size);
    }
    TK_ASSERT(out->size == TK_HEADER_SIZE);
    for (size_t i = 0; i < TK_SECTION_DEBUG; i++) {
        tk_emit_bytes(out, sections[i].bytes, sections[i].size);
    }
    write_tagged_section(out, TK_TAG_DEBUG, sections[TK_SECTION_DEBUG].bytes,
                         sections[TK_SECTION_DEBUG].size);
    if (symbols->size) {
        write_tagged_section(out, TK_TAG_SYMBOLS, symbols->bytes, symbols->size);
    }
    if (program->c->lines.size) {
        size_t start = tk_begin_section(out, TK_TAG_LINES);
        tk_write_lines(out, program->c);
        tk_end_section(out, start);
    }
}

tk_bytecode tk_write_bytecode(tk_program_builder *program) {
    lay_out_routines(program);
    uint32_t global_types = add_global_types(program);
    tk_writer symbols = encode_symbols(program);
    tk_writer file = {0};
    write_bytecode_file(&file, program, global_types, &symbols);
    file = (tk_writer){malloc(file.size), file.size, 0};
    if (!file.bytes) {
        program->c->ran_out_of_memory = true;
        tk_abort_compilation(program->c);
    }
    write_bytecode_file(&file, program, global_types, &symbols);
    tk_patch_word(
        &file, TK_HEADER_CHECKSUM,
        tk_crc32(0, file.bytes + TK_HEADER_GLOBAL_WORDS, file.size - TK_HEADER_GLOBAL_WORDS));
    return (tk_bytecode){file.bytes, file.size};
}
