/* Writes, reads and checks the header and sections of a save or a replay. */
#include "container.h"

#include "core/base/crc32.h"
#include "core/base/little_endian.h"

enum { FILE_VERSION_AT = 4, FILE_SIZE_AT = 8, FILE_CHECKSUM_AT = 12 };

void tk_begin_file(tk_writer *out, const tk_file_format *format) {
    tk_emit_bytes(out, format->magic, TK_TAG_SIZE);
    tk_emit_word(out, format->version);
    tk_emit_word(out, 0);
    tk_emit_word(out, 0);
}

void tk_end_file(tk_writer *out) {
    if (out->size <= out->capacity) {
        tk_patch_word(out, FILE_SIZE_AT, (uint32_t)out->size);
        tk_patch_word(
            out, FILE_CHECKSUM_AT,
            tk_crc32(0, out->bytes + TK_FILE_HEADER_SIZE, out->size - TK_FILE_HEADER_SIZE));
    }
}

static const char *fault_in_sections(const tk_file_format *format, tk_reader sections) {
    static const char *const faults[] = {
        [TK_FRAMING_NEWER] = "has a section that needs a newer release",
        [TK_FRAMING_REPEATED] = "is damaged: a section comes twice",
        [TK_FRAMING_CUT_SHORT] = "is damaged: a section is cut short"};
    return faults[tk_check_sections(sections, format->tags)];
}

static bool begins_as(const uint8_t *bytes, size_t size, const char *magic) {
    for (size_t i = 0; i < TK_TAG_SIZE && i < size; i++) {
        if (bytes[i] != (uint8_t)magic[i]) {
            return false;
        }
    }
    return true;
}

uint32_t tk_open_file(const tk_file_format *format, const void *bytes, size_t size,
                      tk_reader *sections, char fault[TK_MESSAGE_SIZE]) {
    const uint8_t *file = bytes;
    if (!begins_as(file, size, format->magic)) {
        tk_format(fault, TK_MESSAGE_SIZE, "this is not a %s", format->noun);
        return 0;
    }
    bool has_header = size >= TK_FILE_HEADER_SIZE;
    uint32_t version = has_header ? tk_read32(file + FILE_VERSION_AT) : 0;
    uint32_t whole = has_header ? tk_read32(file + FILE_SIZE_AT) : 0;
    if (version > format->version) {
        tk_format(fault, TK_MESSAGE_SIZE, "the %s is of version %u, newer than this release's %u",
                  format->noun, (unsigned)version, (unsigned)format->version);
        return 0;
    }
    const char *why = NULL;
    if (!has_header || whole > size) {
        why = "is cut short";
    } else if (version == 0 || whole < TK_FILE_HEADER_SIZE) {
        why = "is damaged: its header is wrong";
    } else {
        *sections = (tk_reader){file + TK_FILE_HEADER_SIZE, whole - TK_FILE_HEADER_SIZE, false};
        why = tk_crc32(0, sections->at, sections->left) == tk_read32(file + FILE_CHECKSUM_AT)
                  ? fault_in_sections(format, *sections)
                  : "is damaged: its checksum is wrong";
    }
    if (why) {
        tk_format(fault, TK_MESSAGE_SIZE, "the %s %s", format->noun, why);
    }
    return why ? 0 : version;
}
