/* Packed lines, and the patterns in them.
 *
 * A packed line is one C string, so it goes wherever text does. Each field begins with the byte FF,
 * which UTF-8 never has:
 *
 *     FF id  FF pattern  FF name=value  FF name=value ...
 *
 * A pattern is text with {name}, {name:decimals}, {name|form|form...}, {{ and }}. A form is a
 * pattern with no forms of its own. Every value is text. */
#ifndef TICKLET_STAGE_LINE_FORMAT_H
#define TICKLET_STAGE_LINE_FORMAT_H

#include <ticklet/dialogue.h>

#include "core/base/byte_stream.h"

#define TK_FIELD_MARK "\xFF"
#define TK_MAX_PACKED_LINE ((size_t)3 * TK_MAX_STAGE_TEXT)

/* Bytes that need not end in a zero. `at` is null for none. */
typedef struct tk_chars {
    const char *at, *end;
} tk_chars;

typedef struct tk_unpacked_line {
    tk_chars id, pattern;
    const char *values; /* the rest of the packed line */
} tk_unpacked_line;

typedef enum tk_pattern_part_kind {
    TK_PART_END,
    TK_PART_TEXT,
    TK_PART_FILL,
    TK_PART_BAD /* a brace that begins no sound fill */
} tk_pattern_part_kind;

typedef struct tk_pattern_part {
    tk_pattern_part_kind kind;
    tk_chars source; /* as the pattern has it */
    tk_chars text;   /* what it says or, for a fill, its name */
    tk_chars forms;  /* from the first | to the last form's end; or none */
    uint32_t form_count;
    int decimals; /* or -1 */
} tk_pattern_part;

/* How a language fills a pattern. */
typedef struct tk_fill_style tk_fill_style;
struct tk_fill_style {
    uint32_t (*form_for)(const tk_fill_style *style, tk_chars number);
    tk_chars (*translate)(const tk_fill_style *style, tk_chars value);
    const void *language;
};

static inline size_t tk_count_chars(tk_chars chars) {
    return chars.at ? (size_t)(chars.end - chars.at) : 0;
}

tk_chars tk_chars_of(const char *text);
bool tk_same_chars(tk_chars a, tk_chars b);

/* Unlike tk_emit_bytes, this writes as much as fits. */
void tk_emit_chars(tk_writer *out, tk_chars chars);

/* Ends the text with a zero, between characters if it does not fit. Returns its whole length. */
size_t tk_end_text(const tk_writer *out);

/* False for plain text. */
bool tk_unpack_line(const char *text, tk_unpacked_line *line);

/* None if the line has no such value. */
tk_chars tk_find_value(const char *values, tk_chars name);

/* Takes the next part from the front of a pattern. */
tk_pattern_part tk_next_part(tk_chars *pattern);

/* One of a fill's forms, or none if it has too few. */
tk_chars tk_form_of(const tk_pattern_part *fill, uint32_t index);

/* The name that picks the pattern's first plural, or none. */
tk_chars tk_count_name_of(tk_chars pattern);

/* Writes the pattern, filled in. A null style is the source's, whose first form is for just 1. If a
 * fill cannot be made, it is written as it stands, and the result is false. */
bool tk_fill_pattern(tk_writer *out, tk_chars pattern, const char *values,
                     const tk_fill_style *style);

/* The stage keeps plain text as it is. After a packed line it puts two more strings: the line in
 * the source's language, and the id. This writes either, and returns the size; `to` may be null. */
size_t tk_store_text(char *to, const char *text);

/* These take text that has been stored. */
const char *tk_shown_text(const char *stored);
const char *tk_stored_id(const char *stored);
const char *tk_after_stored(const char *stored);

#endif
