/* The verifier's second stage: every offset, count and type in the tables. */
#include "bytecode_reader.h"

static uint32_t count_of_types(const tk_bytecode_reader *bytecode) {
    return tk_section_size(bytecode, TK_SECTION_TYPES) / TK_TYPE_SIZE;
}

static bool data_list_fits(const tk_bytecode_reader *bytecode, const uint8_t *field) {
    return tk_byte_list_fits(bytecode, TK_SECTION_DATA, tk_read32(field));
}

static bool is_shallower_type(const tk_bytecode_reader *bytecode, uint32_t index,
                              const uint8_t *than) {
    return index < count_of_types(bytecode) &&
           tk_type_at(bytecode, index)[TK_TYPE_DEPTH] < than[TK_TYPE_DEPTH];
}

static bool record_type_is_valid(const tk_bytecode_reader *bytecode, const uint8_t *type) {
    if (!data_list_fits(bytecode, type + TK_TYPE_FIELDS) ||
        tk_record_refs(bytecode, type) + tk_read16(type + TK_TYPE_WORDS) > TK_MAX_REGISTERS) {
        return false;
    }
    for (uint32_t slot = 0; slot < tk_record_refs(bytecode, type); slot++) {
        if (!is_shallower_type(bytecode, tk_read16(tk_record_field(bytecode, type, slot)), type)) {
            return false;
        }
    }
    return true;
}

static bool type_is_valid(const tk_bytecode_reader *bytecode, uint32_t index) {
    const uint8_t *type = tk_type_at(bytecode, index);
    uint8_t shape = type[TK_TYPE_SHAPE];
    if ((shape == TK_SHAPE_STRING) != (index == 0) || shape > TK_SHAPE_RECORD ||
        type[TK_TYPE_DEPTH] > TK_MAX_TYPE_DEPTH) {
        return false;
    }
    if (shape == TK_SHAPE_REFS) {
        return is_shallower_type(bytecode, tk_read16(type + TK_TYPE_ELEMENT), type);
    }
    return shape != TK_SHAPE_RECORD || record_type_is_valid(bytecode, type);
}

static bool type_list_is_valid(const tk_bytecode_reader *bytecode, const uint8_t *field) {
    if (!data_list_fits(bytecode, field)) {
        return false;
    }
    tk_byte_list list = tk_data_at(bytecode, field);
    for (uint32_t i = 0; i < list.size / 2; i++) {
        if (tk_byte_list_word(list, i) >= count_of_types(bytecode)) {
            return false;
        }
    }
    return list.size % 2 == 0;
}

static bool import_is_valid(const tk_bytecode_reader *bytecode, const uint8_t *import) {
    if (!data_list_fits(bytecode, import + TK_IMPORT_SIGNATURE) ||
        !data_list_fits(bytecode, import + TK_IMPORT_KINDS)) {
        return false;
    }
    tk_byte_list kinds = tk_data_at(bytecode, import + TK_IMPORT_KINDS);
    if (kinds.size == 0 || kinds.size > TK_MAX_ARGUMENTS + 1) {
        return false;
    }
    for (uint32_t i = 0; i < kinds.size; i++) {
        uint8_t kind = kinds.bytes[i];
        if ((kind > TK_KIND_ROUTINE && !tk_is_array_kind(kind)) ||
            (i > 0 && kind == TK_VALUE_NONE)) {
            return false;
        }
    }
    return true;
}

static bool code_is_in_order(const tk_bytecode_reader *bytecode, uint32_t index) {
    const uint8_t *routine = tk_routine_at(bytecode, index);
    uint32_t start = tk_read32(routine + TK_ROUTINE_CODE);
    bool in_order = index ? start > tk_read32(routine - TK_ROUTINE_SIZE) : start == 0;
    return in_order && start < tk_section_size(bytecode, TK_SECTION_CODE);
}

static bool registers_are_valid(const tk_bytecode_reader *bytecode, uint32_t index) {
    const uint8_t *routine = tk_routine_at(bytecode, index);
    return routine[TK_ROUTINE_WORD_PARAMS] <= routine[TK_ROUTINE_WORDS] &&
           routine[TK_ROUTINE_REF_PARAMS] <= routine[TK_ROUTINE_REFS] &&
           type_list_is_valid(bytecode, routine + TK_ROUTINE_REF_TYPES) &&
           tk_data_at(bytecode, routine + TK_ROUTINE_REF_TYPES).size ==
               2U * routine[TK_ROUTINE_REFS] &&
           tk_read16(routine + TK_ROUTINE_RESULT) < TK_RESULT_REF + count_of_types(bytecode);
}

/* The kinds decide how the host passes arguments, so they must agree with the registers. */
static bool kinds_match_routine(const tk_bytecode_reader *bytecode, tk_byte_list kinds,
                                const uint8_t *routine) {
    static const uint8_t results[] = {TK_RESULT_NONE, TK_RESULT_WORD, TK_RESULT_WORD,
                                      TK_RESULT_WORD, TK_RESULT_REF,  TK_RESULT_PAIR,
                                      TK_RESULT_PAIR, TK_RESULT_WORD};
    tk_byte_list types = tk_data_at(bytecode, routine + TK_ROUTINE_REF_TYPES);
    uint32_t result = tk_read16(routine + TK_ROUTINE_RESULT);
    uint32_t words = 0;
    uint32_t refs = 0;
    if (kinds.size == 0 || kinds.size > TK_MAX_ARGUMENTS + 1 ||
        (kinds.bytes[0] < TK_KIND_OBJECT ? results[kinds.bytes[0]] != result
                                         : result <= TK_RESULT_REF)) {
        return false;
    }
    for (uint32_t i = 1; i < kinds.size; i++) {
        uint8_t kind = kinds.bytes[i];
        if (kind == TK_VALUE_NONE || kind > TK_KIND_OBJECT) {
            return false;
        }
        if (kind != TK_VALUE_STRING && kind != TK_KIND_OBJECT) {
            words += results[kind];
        } else if (refs == routine[TK_ROUTINE_REF_PARAMS] ||
                   (tk_byte_list_word(types, refs++) == 0) != (kind == TK_VALUE_STRING)) {
            return false;
        }
    }
    return words == routine[TK_ROUTINE_WORD_PARAMS] && refs == routine[TK_ROUTINE_REF_PARAMS];
}

static bool debug_entry_is_valid(const tk_bytecode_reader *bytecode, uint32_t index) {
    const uint8_t *entry = tk_debug_at(bytecode, index);
    for (size_t field = 0; field < TK_DEBUG_LINES; field += 4) {
        if (!tk_byte_list_fits(bytecode, TK_SECTION_DEBUG, tk_read32(entry + field))) {
            return false;
        }
    }
    return tk_read32(entry + TK_DEBUG_LINES) <= tk_section_size(bytecode, TK_SECTION_DEBUG) &&
           kinds_match_routine(bytecode, tk_debug_list(bytecode, index, TK_DEBUG_KINDS),
                               tk_routine_at(bytecode, index));
}

static bool table_is_whole(const tk_bytecode_reader *bytecode, tk_section section,
                           uint32_t entry_size) {
    uint32_t size = tk_section_size(bytecode, section);
    return (size & (entry_size - 1)) == 0 && size <= TK_MAX_TABLE * entry_size;
}

static bool sections_agree(const tk_bytecode_reader *bytecode) {
    return table_is_whole(bytecode, TK_SECTION_IMPORTS, TK_IMPORT_SIZE) &&
           tk_section_size(bytecode, TK_SECTION_STARTS) ==
               (tk_section_size(bytecode, TK_SECTION_CODE) + 7) / 8 &&
           tk_section_size(bytecode, TK_SECTION_DEBUG) / TK_DEBUG_SIZE >=
               tk_routine_count(bytecode);
}

/* The records themselves are checked by the code that parses them. */
static bool symbol_offsets_are_valid(const tk_bytecode_reader *bytecode) {
    uint32_t table_size = 4 * (tk_routine_count(bytecode) + 1);
    uint32_t reached = table_size;
    if (bytecode->symbols_size < table_size) {
        return false;
    }
    for (uint32_t at = 0; at < table_size; at += 4) {
        uint32_t offset = tk_read32(bytecode->symbols + at);
        if (offset < reached) {
            return false;
        }
        reached = offset;
    }
    return reached == bytecode->symbols_size;
}

const char *tk_verify_layout(const tk_bytecode_reader *bytecode) {
    if (!table_is_whole(bytecode, TK_SECTION_TYPES, TK_TYPE_SIZE) || !count_of_types(bytecode) ||
        !table_is_whole(bytecode, TK_SECTION_ROUTINES, TK_ROUTINE_SIZE) ||
        !tk_routine_count(bytecode)) {
        return TK_DAMAGED "a section has the wrong size";
    }
    for (uint32_t i = 0; i < count_of_types(bytecode); i++) {
        if (!type_is_valid(bytecode, i)) {
            return TK_DAMAGED "a type is malformed";
        }
    }
    if (tk_global_words(bytecode) > TK_MAX_TABLE ||
        !type_list_is_valid(bytecode, bytecode->header + TK_HEADER_GLOBAL_REFS)) {
        return TK_DAMAGED "the globals are malformed";
    }
    for (uint32_t i = 0; i < tk_routine_count(bytecode); i++) {
        if (!registers_are_valid(bytecode, i)) {
            return TK_DAMAGED "a routine is malformed";
        }
    }
    if (bytecode->symbols && !symbol_offsets_are_valid(bytecode)) {
        return TK_DAMAGED "the table of symbols is malformed";
    }
    return NULL;
}

const char *tk_verify_tables(const tk_bytecode_reader *bytecode) {
    const char *fault = sections_agree(bytecode) ? tk_verify_layout(bytecode)
                                                 : TK_DAMAGED "a section has the wrong size";
    if (fault) {
        return fault;
    }
    for (uint32_t i = 0; i < tk_import_count(bytecode); i++) {
        if (!import_is_valid(bytecode, tk_import_at(bytecode, i))) {
            return TK_DAMAGED "an import is malformed";
        }
    }
    for (uint32_t i = 0; i < tk_routine_count(bytecode); i++) {
        if (!code_is_in_order(bytecode, i) || !debug_entry_is_valid(bytecode, i)) {
            return TK_DAMAGED "a routine is malformed";
        }
    }
    const uint8_t *set_up = tk_routine_at(bytecode, 0);
    if (set_up[TK_ROUTINE_FLAGS] != TK_ROUTINE_HIDDEN || set_up[TK_ROUTINE_WORD_PARAMS] ||
        set_up[TK_ROUTINE_REF_PARAMS] || tk_read16(set_up + TK_ROUTINE_RESULT)) {
        return TK_DAMAGED "the first routine cannot set up the globals";
    }
    return NULL;
}
