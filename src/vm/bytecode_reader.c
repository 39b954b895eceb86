/* The lookups in bytecode that are too long to be inline: bounds of lists, and routines by name. */
#include "bytecode_reader.h"

bool tk_byte_list_fits(const tk_bytecode_reader *bytecode, tk_section section, uint32_t offset) {
    uint32_t room = tk_section_size(bytecode, section);
    if (room < 3 || offset > room - 3) {
        return false;
    }
    tk_byte_list list = tk_byte_list_in(bytecode, section, offset);
    return list.size <= room - 3 - offset && list.bytes[list.size] == 0;
}

uint32_t tk_find_routine(const tk_bytecode_reader *bytecode, const char *name) {
    for (uint32_t i = 0, count = tk_routine_count(bytecode); i < count; i++) {
        const char *own = tk_routine_name(bytecode, i);
        size_t same = 0;
        while (own[same] && tk_ascii_lower(own[same]) == tk_ascii_lower(name[same])) {
            same++;
        }
        if (!own[same] && !name[same] &&
            !(tk_routine_at(bytecode, i)[TK_ROUTINE_FLAGS] & TK_ROUTINE_HIDDEN)) {
            return i;
        }
    }
    return TK_NO_ROUTINE;
}

bool tk_is_instruction_of(const tk_bytecode_reader *bytecode, uint32_t routine, uint32_t position) {
    uint32_t end = routine + 1 < tk_routine_count(bytecode)
                       ? tk_read32(tk_routine_at(bytecode, routine + 1) + TK_ROUTINE_CODE)
                       : tk_section_size(bytecode, TK_SECTION_CODE);
    return position >= tk_read32(tk_routine_at(bytecode, routine) + TK_ROUTINE_CODE) &&
           position < end &&
           (bytecode->sections[TK_SECTION_STARTS][position / 8] >> position % 8 & 1);
}

bool tk_follows_wait_value(const tk_bytecode_reader *bytecode, uint32_t routine,
                           uint32_t position) {
    return position >= 2 && bytecode->sections[TK_SECTION_CODE][position - 2] == TK_OP_WAIT_VALUE &&
           tk_is_instruction_of(bytecode, routine, position - 2);
}
