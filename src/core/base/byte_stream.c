/* Writes and reads numbers, text and tagged sections, within the bounds of a buffer. */
#include "byte_stream.h"

#include "assertion.h"
#include "c_string.h"
#include "compiler.h"
#include "little_endian.h"
#include "varint.h"

static bool writer_holds(const tk_writer *out, size_t at, size_t size) {
    return at <= out->capacity && size <= out->capacity - at;
}

void tk_emit_bytes(tk_writer *out, const void *bytes, size_t size) {
    if (size && writer_holds(out, out->size, size)) {
        tk_copy(out->bytes + out->size, bytes, size);
    }
    out->size += size;
}

void tk_patch_word(tk_writer *out, size_t at, uint32_t value) {
    for (size_t i = 0; i < 4 && writer_holds(out, at, 4); i++) {
        out->bytes[at + i] = (uint8_t)(value >> 8 * i);
    }
}

void tk_emit_word(tk_writer *out, uint32_t value) {
    tk_patch_word(out, out->size, value);
    out->size += 4;
}

void tk_emit_number(tk_writer *out, uint32_t value) {
    size_t room = out->size < out->capacity ? out->capacity - out->size : 0;
    out->size += tk_varint_write(room ? out->bytes + out->size : NULL, room, value);
}

void tk_emit_text(tk_writer *out, const char *text) {
    size_t size = tk_size_of_text(text);
    tk_emit_number(out, (uint32_t)size - 1);
    tk_emit_bytes(out, text, size);
}

size_t tk_begin_section(tk_writer *out, const char *tag) {
    tk_emit_bytes(out, tag, TK_TAG_SIZE);
    tk_emit_word(out, 0);
    return out->size;
}

void tk_end_section(tk_writer *out, size_t start) {
    TK_ASSERT(start >= TK_TAG_SIZE + 4 && start <= out->size);
    tk_patch_word(out, start - 4, (uint32_t)(out->size - start));
}

const uint8_t *tk_fetch_bytes(tk_reader *in, size_t size) {
    if (in->failed || size > in->left) {
        in->failed = true;
        in->left = 0;
        return NULL;
    }
    in->at += size;
    in->left -= size;
    return in->at - size;
}

uint32_t tk_fetch_word(tk_reader *in) {
    const uint8_t *bytes = tk_fetch_bytes(in, 4);
    return bytes ? tk_read32(bytes) : 0;
}

uint32_t tk_fetch_number(tk_reader *in) {
    tk_varint number = tk_varint_read(in->at, in->left);
    if (!tk_fetch_bytes(in, number.size ? number.size : 1) || !number.valid) {
        in->failed = true;
        return 0;
    }
    return number.value;
}

const char *tk_fetch_text(tk_reader *in) {
    uint32_t length = tk_fetch_number(in);
    const char *text = (const char *)tk_fetch_bytes(in, length);
    const uint8_t *end = tk_fetch_bytes(in, 1);
    if (!text || !end || *end != 0 || tk_size_of_text(text) - 1 != length) {
        in->failed = true;
        return "";
    }
    return text;
}

/* Returns the section's tag. Null at the end, or if the section is cut short. */
static const uint8_t *next_section(tk_reader *sections, tk_reader *section) {
    const uint8_t *tag = sections->left ? tk_fetch_bytes(sections, TK_TAG_SIZE) : NULL;
    uint32_t size = tag ? tk_fetch_word(sections) : 0;
    const uint8_t *bytes = tag ? tk_fetch_bytes(sections, size) : NULL;
    *section = (tk_reader){bytes, bytes ? size : 0, !bytes};
    return bytes ? tag : NULL;
}

static bool same_tag(const uint8_t *found, const char *tag) {
    return tk_read32(found) == tk_read32((const uint8_t *)tag);
}

tk_reader tk_find_section(tk_reader sections, const char *tag) {
    tk_reader section;
    const uint8_t *found = NULL;
    do {
        found = next_section(&sections, &section);
    } while (found && !same_tag(found, tag));
    return section;
}

tk_framing tk_check_sections(tk_reader sections, const char *known_tags) {
    tk_reader section;
    uint32_t seen = 0;
    for (const uint8_t *tag; (tag = next_section(&sections, &section)) != NULL;) {
        const char *known = known_tags;
        uint32_t bit = 1;
        for (; *known && !same_tag(tag, known); known += TK_TAG_SIZE) {
            bit <<= 1;
        }
        if (!*known && (tag[0] < 'a' || tag[0] > 'z')) {
            return TK_FRAMING_NEWER;
        }
        if (*known && (seen & bit)) {
            return TK_FRAMING_REPEATED;
        }
        seen |= bit;
    }
    return sections.failed ? TK_FRAMING_CUT_SHORT : TK_FRAMING_SOUND;
}
