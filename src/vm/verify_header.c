/* The verifier's entry point and first stage: checks the header and the checksum, and finds the
 * sections. */
#include "bytecode_reader.h"
#include "core/base/byte_stream.h"
#include "core/base/crc32.h"

bool tk_is_bytecode(const void *bytes, size_t size) {
    return bytes && size >= 4 && tk_read32(bytes) == TK_BYTECODE_MAGIC;
}

/* Narrows the debug section, which so far is all that follows the starts, and finds the symbols. */
static const char *find_tagged_sections(tk_bytecode_reader *bytecode) {
    tk_reader all = {bytecode->sections[TK_SECTION_DEBUG],
                     tk_section_size(bytecode, TK_SECTION_DEBUG), false};
    tk_framing framing = tk_check_sections(all, TK_TAG_DEBUG TK_TAG_SYMBOLS);
    tk_reader debug = tk_find_section(all, TK_TAG_DEBUG);
    tk_reader symbols = tk_find_section(all, TK_TAG_SYMBOLS);
    if (framing == TK_FRAMING_NEWER) {
        return "the bytecode has a section that needs a newer release";
    }
    if (framing != TK_FRAMING_SOUND || debug.failed) {
        return TK_DAMAGED "a section is missing, repeated or cut short";
    }
    bytecode->sections[TK_SECTION_DEBUG] = debug.at;
    bytecode->sections[TK_SECTION_COUNT] = debug.at + debug.left;
    bytecode->symbols = symbols.at;
    bytecode->symbols_size = (uint32_t)symbols.left;
    bytecode->identity = tk_crc32(bytecode->fingerprint, symbols.at, symbols.left);
    return NULL;
}

static const char *verify_header(tk_bytecode_reader *bytecode, const void *bytes, size_t size) {
    const uint8_t *header = bytes;
    if (!tk_is_bytecode(bytes, size)) {
        return size ? "this is not bytecode" : "its size is zero, so this is not bytecode";
    }
    if (size < TK_HEADER_SIZE) {
        return "the bytecode is cut short";
    }
    uint32_t version = tk_read32(header + TK_HEADER_VERSION);
    if (version == 0 || version > TK_BYTECODE_VERSION) {
        return "the bytecode is for another version; build it again";
    }
    uint32_t stated = tk_read32(header + TK_HEADER_FILE_SIZE);
    if (stated != size) {
        return stated > size ? "the bytecode is cut short" : "there are bytes after the bytecode";
    }
    *bytecode = (tk_bytecode_reader){.header = header};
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
    bytecode->identity = bytecode->fingerprint = tk_crc32(0, start, (size_t)(debug - start));
    if (tk_crc32(bytecode->fingerprint, debug, (size_t)(end - debug)) !=
        tk_read32(header + TK_HEADER_CHECKSUM)) {
        return TK_DAMAGED "its checksum is wrong";
    }
    return version == 1 ? NULL : find_tagged_sections(bytecode);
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
