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

tk_bytecode tk_write_bytecode(tk_program_builder *program) {
    lay_out_routines(program);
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
