#include "bytecode_reader.h"

#include "core/base/crc32.h"
#include "core/base/varint.h"

#define OPERANDS_OF_OP(name, operands) operands,
const char *const tk_op_operands[TK_OP_COUNT] = {TK_OPS(OPERANDS_OF_OP)};

bool tk_is_bytecode(const void *bytes, size_t size) {
    return bytes && size >= 4 && tk_read32(bytes) == TK_BYTECODE_MAGIC;
}

static const char *verify_header(tk_bytecode_reader *bytecode, const void *bytes, size_t size) {
    const uint8_t *header = bytes;
    if (!tk_is_bytecode(bytes, size)) {
        return size ? "this is not bytecode" : "its size is zero, so this is not bytecode";
    }
    if (size < TK_HEADER_SIZE) {
        return "the bytecode is cut short";
    }
    if (tk_read32(header + TK_HEADER_VERSION) != TK_BYTECODE_VERSION) {
        return "the bytecode is for another version; build it again";
    }
    uint32_t stated = tk_read32(header + TK_HEADER_FILE_SIZE);
    if (stated != size) {
        return stated > size ? "the bytecode is cut short" : "there are bytes after the bytecode";
    }
    bytecode->header = header;
    bytecode->sections[0] = header + TK_HEADER_SIZE;
    const uint8_t *end = bytecode->sections[TK_SECTION_COUNT] = header + size;
    for (size_t i = 0; i < TK_SECTION_DEBUG; i++) {
        uint32_t section_size = tk_read32(header + TK_HEADER_SECTIONS + 4 * i);
        if (section_size > TK_MAX_SECTION || section_size > (size_t)(end - bytecode->sections[i])) {
            return TK_DAMAGED "a section is too long";
        }
        bytecode->sections[i + 1] = bytecode->sections[i] + section_size;
    }
    const uint8_t *start = header + TK_HEADER_GLOBAL_WORDS;
    const uint8_t *debug = bytecode->sections[TK_SECTION_DEBUG];
    bytecode->fingerprint = tk_crc32(0, start, (size_t)(debug - start));
    if (tk_crc32(bytecode->fingerprint, debug, (size_t)(end - debug)) !=
        tk_read32(header + TK_HEADER_CHECKSUM)) {
        return TK_DAMAGED "its checksum is wrong";
    }
    return NULL;
}

const char *tk_verify_bytecode(tk_bytecode_reader *bytecode, const void *bytes, size_t size) {
    const char *fault = verify_header(bytecode, bytes, size);
    fault = fault ? fault : tk_verify_tables(bytecode);
    return fault ? fault : tk_verify_code(bytecode);
}

const char *tk_bytecode_error(const void *bytes, size_t size) {
    tk_bytecode_reader bytecode;
    return tk_verify_bytecode(&bytecode, bytes, size);
}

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

/* The verifier does not check line tables, so any bytes must do. The file's end reads as zero. */
static uint32_t read_varint(const tk_bytecode_reader *bytecode, const uint8_t **at) {
    tk_varint number = tk_varint_read(*at, (size_t)(bytecode->sections[TK_SECTION_COUNT] - *at));
    *at += number.size;
    return number.value;
}

tk_source_place tk_source_place_of(const tk_bytecode_reader *bytecode, uint32_t routine,
                                   uint32_t position) {
    const uint8_t *at = bytecode->sections[TK_SECTION_DEBUG] +
                        tk_read32(tk_debug_at(bytecode, routine) + TK_DEBUG_LINES);
    uint32_t first_line = read_varint(bytecode, &at);
    tk_source_place place = {tk_routine_name(bytecode, routine),
                             (const char *)tk_debug_list(bytecode, routine, TK_DEBUG_FILE).bytes,
                             first_line, 1};
    uint32_t reached = tk_read32(tk_routine_at(bytecode, routine) + TK_ROUTINE_CODE);
    for (uint32_t step = read_varint(bytecode, &at); step; step = read_varint(bytecode, &at)) {
        reached += step - 1;
        if (reached >= position) {
            break;
        }
        place.line = first_line + read_varint(bytecode, &at);
        place.column = read_varint(bytecode, &at);
    }
    return place;
}
