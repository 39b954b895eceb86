#include "bytecode_reader.h"

#define OPERANDS_OF_OP(name, operands) operands,
const char *const tk_op_operands[TK_OP_COUNT] = {TK_OPS(OPERANDS_OF_OP)};

/* Four bits at a time, so that the table is small enough for any ROM. */
uint32_t tk_crc32(uint32_t crc, const uint8_t *bytes, size_t size) {
    static const uint32_t table[16] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC,
                                       0x76DC4190, 0x6B6B51F4, 0x4DB26158, 0x5005713C,
                                       0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                       0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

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

/* Seven bits a byte, lowest first. The end of the file reads as zero. */
static uint32_t read_varint(const tk_bytecode_reader *bytecode, const uint8_t **at) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32 && *at < bytecode->sections[TK_SECTION_COUNT]; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return value;
}

tk_source_place tk_source_place_of(const tk_bytecode_reader *bytecode, uint32_t routine, uint32_t position) {
    const uint8_t *at =
        bytecode->sections[TK_SECTION_DEBUG] + tk_read32(tk_debug_at(bytecode, routine) + TK_DEBUG_LINES);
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
