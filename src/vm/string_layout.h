/* How a string lies in the heap, which follows from its length.
 *
 * A short string's bytes follow its header, with a zero after them. A long string is a span of a
 * buffer that other long strings may share. Bytes are only ever added to a buffer, so `s & "x"` can
 * write after s and leave s as it was, however many references it has.
 *
 * No result depends on what is shared. The hash and a save see only each string's text. */
#ifndef TICKLET_VM_STRING_LAYOUT_H
#define TICKLET_VM_STRING_LAYOUT_H

#include "object.h"

/* The least length of a long string. */
#define TK_LONG_STRING 256U

/* The bytes follow, with a zero after those in use. */
typedef struct tk_string_buffer {
    TK_DERIVED uint32_t ref_count;
    TK_DERIVED uint32_t used;
    /* A script that is nested this deep or deeper may not append, since the host may be relying on
     * the zero. See tk_string_lend. */
    TK_DERIVED uint32_t closed_from;
} tk_string_buffer;

typedef struct tk_long_string {
    TK_HASHED_SAVED tk_object object;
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

#endif
