/* How a string lies in the heap, which follows from its length.
 *
 * A short string's bytes follow its header, with a zero after them. A long string is a span of a
 * buffer that other long strings may share. Bytes are only ever added to a buffer, so `s & "x"` can
 * write after s and leave s as it was, however many references it has. So can
 * `"x" & s` write before it.
 *
 * No result depends on what is shared. The hash and a save see only each string's text. */
#ifndef TICKLET_VM_STRING_LAYOUT_H
#define TICKLET_VM_STRING_LAYOUT_H

#include "object.h"
#include "work.h"

/* The least length of a long string. */
#define TK_LONG_STRING 256U

/* The bytes follow, with a zero after those in use. */
typedef struct tk_string_buffer {
    TK_DERIVED uint32_t ref_count;
    TK_DERIVED uint32_t first; /* the bytes in use are from this offset up to `used` */
    TK_DERIVED uint32_t used;
    TK_DERIVED uint32_t room; /* not counting the zero */
    /* A script that is nested this deep or deeper may not append, since the host may be relying on
     * the zero. See tk_string_lend. */
    TK_DERIVED uint32_t closed_from;
} tk_string_buffer;

typedef struct tk_long_string {
    TK_HASHED_SAVED tk_private_object object;
    TK_DERIVED uint32_t buffer; /* its ref */
    TK_DERIVED uint32_t start;  /* the offset of the first byte */
    TK_DERIVED tk_text_index index;
} tk_long_string;

/* A world with 16-bit refs is too small to gain from long strings, so it has no code for them. */
static inline bool tk_is_long_text(size_t length) {
    return !TK_SMALL && length >= TK_LONG_STRING;
}

static inline bool tk_is_continuation_byte(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static inline uint32_t tk_count_characters(tk_text text) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        count += !tk_is_continuation_byte(text.bytes[i]);
    }
    return count;
}

/* How many bytes the two begin with in common. */
static inline uint32_t tk_text_common_length(tk_text left, tk_text right) {
    uint32_t most = left.length < right.length ? left.length : right.length;
    uint32_t same = 0;
    while (same < most && left.bytes[same] == right.bytes[same]) {
        same++;
    }
    return same;
}

/* Stops at the end of the text. */
static inline tk_text_cursor tk_move_forward(tk_text text, tk_text_cursor at, uint32_t character) {
    for (; at.character < character && at.byte < text.length; at.character++) {
        while (++at.byte < text.length && tk_is_continuation_byte(text.bytes[at.byte])) {
        }
    }
    return at;
}

bool tk_scan_for_ascii(const tk_script *script, uint32_t ref, tk_text text);

/* Whether each character of the string `ref` is one byte. A short string remembers that it is. */
static inline bool tk_is_short_ascii(const tk_script *script, uint32_t ref, tk_text text) {
    return tk_private_is_ascii(&script->run, ref) || tk_scan_for_ascii(script, ref, text);
}

/* In these four, `text` is that of the string `ref`. The first two are in text_index.c. */
uint32_t tk_long_text_characters(tk_script *script, uint32_t ref, tk_text text);
tk_text_cursor tk_long_text_seek(tk_script *script, uint32_t ref, tk_text text, uint32_t character);

static inline uint32_t tk_string_characters(tk_script *script, uint32_t ref, tk_text text) {
    if (tk_is_long_text(text.length)) {
        return tk_long_text_characters(script, ref, text);
    }
    tk_add_work(script->world, text.length / TK_BYTES_READ_PER_WORK);
    return tk_is_short_ascii(script, ref, text) ? text.length : tk_count_characters(text);
}

/* Finds a character that is at or after `from`, or else the end. */
static inline tk_text_cursor tk_string_seek(tk_script *script, uint32_t ref, tk_text text,
                                            tk_text_cursor from, uint32_t character) {
    TK_ASSERT(from.character <= character);
    if (tk_is_long_text(text.length) && character - from.character > 1) {
        return tk_long_text_seek(script, ref, text, character);
    }
    uint32_t within = character < text.length ? character : text.length;
    tk_text_cursor found = character > from.character + 1 && tk_is_short_ascii(script, ref, text)
                               ? (tk_text_cursor){within, within}
                               : tk_move_forward(text, from, character);
    tk_add_work(script->world, (found.byte - from.byte) / TK_BYTES_READ_PER_WORK);
    return found;
}

#endif
