/* Counts the characters of a long string, and finds the byte at which one begins. */
#include "string_layout.h"
#include "work.h"

/* A cursor follows a step of up to so many characters. A longer jump takes the oldest cursor. */
#define CURSOR_REACH 32U

#define NOT_ASCII 0x80808080U /* the top bit of each byte */

bool tk_scan_for_ascii(const tk_script *script, uint32_t ref, tk_text text) {
    if (tk_is_long_text(text.length)) {
        return false;
    }
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    uint32_t bits = 0;
    uint32_t at = 0;
    for (; at + 4 <= text.length && !(bits & NOT_ASCII); at += 4) {
        bits = tk_read32(bytes + at);
    }
    for (; at < text.length && !(bits & NOT_ASCII); at++) {
        bits = bytes[at];
    }
    if (!(bits & NOT_ASCII) && tk_is_counted(ref)) {
        tk_object_at(script->world, ref)->type = TK_PRIVATE_ASCII;
    }
    return !(bits & NOT_ASCII);
}

#if !TK_SMALL
static tk_text_index *index_of_literal(tk_literal_indexes *literals, uint32_t ref) {
    for (size_t i = 0; i < TK_INDEXED_LITERALS; i++) {
        if (literals->refs[i] == ref) {
            return &literals->indexes[i];
        }
    }
    uint32_t taken = literals->oldest;
    literals->oldest = (taken + 1) % TK_INDEXED_LITERALS;
    literals->refs[taken] = ref;
    literals->indexes[taken] = (tk_text_index){0};
    return &literals->indexes[taken];
}
#endif

static tk_text_index *index_of_long_text(tk_script *script, uint32_t ref, tk_text text) {
    tk_text_index *index =
#if !TK_SMALL
        ref & 1 ? index_of_literal(&script->literals, ref) :
#endif
                &((tk_long_string *)tk_object_at(script->world, ref))->index;
    if (!index->characters) {
        tk_add_layout_work(script->world, text.length / TK_BYTES_READ_PER_WORK);
        index->characters = tk_count_characters(text);
    }
    return index;
}

uint32_t tk_long_text_characters(tk_script *script, uint32_t ref, tk_text text) {
    return index_of_long_text(script, ref, text)->characters;
}

static tk_text_cursor move_back(tk_text text, tk_text_cursor at, uint32_t character) {
    for (; at.character > character; at.character--) {
        TK_ASSERT(at.byte > 0);
        while (--at.byte > 0 && tk_is_continuation_byte(text.bytes[at.byte])) {
        }
    }
    return at;
}

static uint32_t distance_between(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

/* Goes from the nearest known place: an end of the text, or a cursor. */
static tk_text_cursor seek_character(tk_world *world, tk_text text, tk_text_index *index,
                                     uint32_t character) {
    /* Stray continuation bytes at the start, which are not UTF-8, take up a position. */
    tk_text_cursor end = {index->characters + tk_is_continuation_byte(*text.bytes), text.length};
    if (character == 0 || character >= end.character) {
        return character ? end : (tk_text_cursor){0};
    }
    tk_text_cursor from = character > end.character / 2 ? end : (tk_text_cursor){0};
    size_t slot = TK_TEXT_CURSORS - 1;
    for (size_t i = TK_TEXT_CURSORS; i-- > 0;) {
        uint32_t distance = distance_between(index->cursors[i].character, character);
        if (distance <= distance_between(from.character, character)) {
            from = index->cursors[i];
            slot = distance <= CURSOR_REACH ? i : slot;
        }
    }
    for (; slot > 0; slot--) {
        index->cursors[slot] = index->cursors[slot - 1];
    }
    index->cursors[0] = from.character < character ? tk_move_forward(text, from, character)
                                                   : move_back(text, from, character);
    tk_add_layout_work(world, distance_between(from.byte, index->cursors[0].byte) /
                                  TK_BYTES_READ_PER_WORK);
    return index->cursors[0];
}

tk_text_cursor tk_long_text_seek(tk_script *script, uint32_t ref, tk_text text,
                                 uint32_t character) {
    tk_text_index *index = index_of_long_text(script, ref, text);
    if (index->characters == text.length) {
        character = character < text.length ? character : text.length;
        return (tk_text_cursor){character, character};
    }
    return seek_character(script->world, text, index, character);
}
