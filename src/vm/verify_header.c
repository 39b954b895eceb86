/* The verifier's entry point and first stage: checks the header and the checksum, and finds the
 * sections. */
#include "bytecode_reader.h"
#include "core/base/crc32.h"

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
