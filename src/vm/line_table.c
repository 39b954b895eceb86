/* Maps a position in the code to a file, line and column.
 *
 * A routine's line table is a series of varints: its first line, then three for each entry, then a
 * zero. An entry holds the bytes of code since the last entry plus one, its line less the routine's
 * first line, and its column. */
#include "bytecode_reader.h"
#include "core/base/varint.h"

/* The verifier does not check line tables, so any bytes must do. The section's end reads as 0. */
static uint32_t read_varint(const tk_bytecode_reader *bytecode, const uint8_t **at) {
    tk_varint number = tk_varint_read(*at, (size_t)(bytecode->sections[TK_SECTION_COUNT] - *at));
    *at += number.size;
    return number.value;
}

tk_source_place tk_source_place_near(const tk_bytecode_reader *bytecode, tk_line_cursor *cursor,
                                     uint32_t routine, uint32_t position) {
    if (!cursor->at || cursor->routine != routine || position <= cursor->reached) {
        cursor->at = bytecode->sections[TK_SECTION_DEBUG] +
                     tk_read32(tk_debug_at(bytecode, routine) + TK_DEBUG_LINES);
        cursor->routine = routine;
        cursor->reached = tk_read32(tk_routine_at(bytecode, routine) + TK_ROUTINE_CODE);
        cursor->line = cursor->first_line = read_varint(bytecode, &cursor->at);
        cursor->column = 1;
    }
    const uint8_t *at = cursor->at;
    for (uint32_t step = read_varint(bytecode, &at); step && cursor->reached + step - 1 < position;
         step = read_varint(bytecode, &at)) {
        cursor->reached += step - 1;
        cursor->line = cursor->first_line + read_varint(bytecode, &at);
        cursor->column = read_varint(bytecode, &at);
        cursor->at = at;
    }
    return (tk_source_place){tk_routine_name(bytecode, routine),
                             (const char *)tk_debug_list(bytecode, routine, TK_DEBUG_FILE).bytes,
                             cursor->line, cursor->column};
}

tk_source_place tk_source_place_of(const tk_bytecode_reader *bytecode, uint32_t routine,
                                   uint32_t position) {
    return tk_source_place_near(bytecode, &(tk_line_cursor){0}, routine, position);
}
