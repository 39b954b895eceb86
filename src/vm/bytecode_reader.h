/* Reads bytecode in place, without copying it. Apart from the verifier's own functions, these need
 * bytecode that has been verified. */
#ifndef TICKLET_VM_BYTECODE_READER_H
#define TICKLET_VM_BYTECODE_READER_H

#include "bytecode.h"
#include "core/base/assertion.h"
#include "core/base/field_marks.h"

typedef struct tk_bytecode_reader {
    TK_HOST const uint8_t *header;
    /* where each starts, then the end of the debug section */
    TK_HOST const uint8_t *sections[TK_SECTION_COUNT + 1];
    TK_HASHED_SAVED uint32_t fingerprint; /* the CRC-32 of all before the tagged sections */
    TK_HOST const uint8_t *symbols;       /* null if there are none, as in version 1 */
    TK_HOST uint32_t symbols_size;
    TK_SAVED uint32_t identity; /* the CRC-32 of the symbols, continued from the fingerprint */
} tk_bytecode_reader;

/* Bytes with a 16-bit count before them and a zero after. */
typedef struct tk_byte_list {
    const uint8_t *bytes;
    uint32_t size;
} tk_byte_list;

#define TK_DAMAGED "the bytecode is damaged: "
#define TK_NO_ROUTINE 0xFFFFFFFFU

/* Each returns null, or a message that says what is wrong. tk_verify_bytecode checks the header,
 * fills in the reader, and then calls the other two. */
const char *tk_verify_bytecode(tk_bytecode_reader *bytecode, const void *bytes, size_t size);
const char *tk_verify_tables(const tk_bytecode_reader *bytecode);
const char *tk_verify_code(const tk_bytecode_reader *bytecode);

/* The part of tk_verify_tables that a save's outline must pass too: types, globals, the routines'
 * registers, and the table of symbols. */
const char *tk_verify_layout(const tk_bytecode_reader *bytecode);

/* Whether a whole list, with its count and its zero, lies at this offset of the section. */
bool tk_byte_list_fits(const tk_bytecode_reader *bytecode, tk_section section, uint32_t offset);

static inline uint32_t tk_section_size(const tk_bytecode_reader *bytecode, tk_section section) {
    if (section == TK_SECTION_STARTS) { /* the debug section need not come straight after it */
        return tk_read32(bytecode->header + TK_HEADER_SECTIONS + (size_t)4 * TK_SECTION_STARTS);
    }
    return (uint32_t)(bytecode->sections[section + 1] - bytecode->sections[section]);
}

static inline tk_byte_list tk_byte_list_in(const tk_bytecode_reader *bytecode, tk_section section,
                                           uint32_t offset) {
    const uint8_t *at = bytecode->sections[section] + offset;
    return (tk_byte_list){at + 2, tk_read16(at)};
}

/* The list in the data section whose offset is stored at `field`. */
static inline tk_byte_list tk_data_at(const tk_bytecode_reader *bytecode, const uint8_t *field) {
    return tk_byte_list_in(bytecode, TK_SECTION_DATA, tk_read32(field));
}

static inline uint32_t tk_byte_list_word(tk_byte_list list, size_t index) {
    TK_ASSERT(index < list.size / 2);
    return tk_read16(list.bytes + 2 * index);
}

static inline uint32_t tk_routine_count(const tk_bytecode_reader *bytecode) {
    return tk_section_size(bytecode, TK_SECTION_ROUTINES) / TK_ROUTINE_SIZE;
}

static inline uint32_t tk_import_count(const tk_bytecode_reader *bytecode) {
    return tk_section_size(bytecode, TK_SECTION_IMPORTS) / TK_IMPORT_SIZE;
}

static inline const uint8_t *tk_routine_at(const tk_bytecode_reader *bytecode, size_t index) {
    TK_ASSERT(index < tk_routine_count(bytecode));
    return bytecode->sections[TK_SECTION_ROUTINES] + index * TK_ROUTINE_SIZE;
}

static inline bool tk_has_result(const tk_bytecode_reader *bytecode, size_t routine) {
    return tk_read16(tk_routine_at(bytecode, routine) + TK_ROUTINE_RESULT) != TK_RESULT_NONE;
}

static inline const uint8_t *tk_import_at(const tk_bytecode_reader *bytecode, size_t index) {
    TK_ASSERT(index < tk_import_count(bytecode));
    return bytecode->sections[TK_SECTION_IMPORTS] + index * TK_IMPORT_SIZE;
}

static inline const uint8_t *tk_type_at(const tk_bytecode_reader *bytecode, size_t index) {
    TK_ASSERT(index < tk_section_size(bytecode, TK_SECTION_TYPES) / TK_TYPE_SIZE);
    return bytecode->sections[TK_SECTION_TYPES] + index * TK_TYPE_SIZE;
}

static inline const uint8_t *tk_debug_at(const tk_bytecode_reader *bytecode, size_t routine) {
    TK_ASSERT(routine < tk_routine_count(bytecode));
    return bytecode->sections[TK_SECTION_DEBUG] + routine * TK_DEBUG_SIZE;
}

static inline tk_byte_list tk_debug_list(const tk_bytecode_reader *bytecode, size_t routine,
                                         size_t field) {
    return tk_byte_list_in(bytecode, TK_SECTION_DEBUG,
                           tk_read32(tk_debug_at(bytecode, routine) + field));
}

static inline const char *tk_routine_name(const tk_bytecode_reader *bytecode, size_t routine) {
    return (const char *)tk_debug_list(bytecode, routine, TK_DEBUG_NAME).bytes;
}

static inline uint32_t tk_global_words(const tk_bytecode_reader *bytecode) {
    return tk_read32(bytecode->header + TK_HEADER_GLOBAL_WORDS);
}

static inline tk_byte_list tk_global_ref_types(const tk_bytecode_reader *bytecode) {
    return tk_data_at(bytecode, bytecode->header + TK_HEADER_GLOBAL_REFS);
}

/* The references come first among a record's slots. */
static inline uint32_t tk_record_refs(const tk_bytecode_reader *bytecode, const uint8_t *type) {
    return (uint16_t)tk_data_at(bytecode, type + TK_TYPE_FIELDS).size / (uint16_t)TK_FIELD_SIZE;
}

static inline const uint8_t *tk_record_field(const tk_bytecode_reader *bytecode,
                                             const uint8_t *type, size_t slot) {
    TK_ASSERT(slot < tk_record_refs(bytecode, type));
    return tk_data_at(bytecode, type + TK_TYPE_FIELDS).bytes + slot * TK_FIELD_SIZE;
}

/* Whether a type is laid out for an array that crosses to or from the host as this kind. */
static inline bool tk_is_array_of_kind(const tk_bytecode_reader *bytecode, uint32_t index,
                                       unsigned kind) {
    const uint8_t *type = tk_type_at(bytecode, index);
    unsigned item = kind - TK_KIND_ARRAY;
    return item == TK_VALUE_STRING
               ? type[TK_TYPE_SHAPE] == TK_SHAPE_REFS && tk_read16(type + TK_TYPE_ELEMENT) == 0
               : type[TK_TYPE_SHAPE] == (item > TK_VALUE_STRING ? TK_SHAPE_PAIRS : TK_SHAPE_WORDS);
}

static inline char tk_ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Whether `size` bytes of text are just this word. Ignores case, as scripts do. */
static inline bool tk_is_same_word(const char *text, size_t size, const char *word) {
    size_t same = 0;
    while (same < size && word[same] && tk_ascii_lower(text[same]) == tk_ascii_lower(word[same])) {
        same++;
    }
    return same == size && !word[same];
}

/* Ignores case and hidden routines. Returns TK_NO_ROUTINE if there is no match. */
uint32_t tk_find_routine(const tk_bytecode_reader *bytecode, const char *name);

/* The source location of the instruction that contains the byte before `position`. For a saved
 * position, that is the call or the wait that the frame is in. */
tk_source_place tk_source_place_of(const tk_bytecode_reader *bytecode, uint32_t routine,
                                   uint32_t position);

/* Where a look-up in a line table ended. It begins as zero. */
typedef struct tk_line_cursor {
    const uint8_t *at;
    uint32_t routine, reached, first_line, line, column;
} tk_line_cursor;

/* The same, but many look-ups in ascending order read the table only once. */
tk_source_place tk_source_place_near(const tk_bytecode_reader *bytecode, tk_line_cursor *cursor,
                                     uint32_t routine, uint32_t position);

/* Whether the instruction that ends at this offset is a WAIT_VALUE. */
bool tk_follows_wait_value(const tk_bytecode_reader *bytecode, uint32_t routine, uint32_t position);

/* Whether an instruction of this routine starts at this offset in the code. */
bool tk_is_instruction_of(const tk_bytecode_reader *bytecode, uint32_t routine, uint32_t position);

#endif
