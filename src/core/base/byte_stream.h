/* The bounds-checked writer and reader of saves, replays and bytecode. A word is 32 bits,
 * little-endian, and a number is a varint. A section is a tag, its size as a word, and its bytes.
 */
#ifndef TICKLET_CORE_BASE_BYTE_STREAM_H
#define TICKLET_CORE_BASE_BYTE_STREAM_H

#include <ticklet/base.h>

#define TK_TAG_SIZE 4

/* Bytes past the capacity are counted but not stored, so a writer with no buffer measures a file.
 */
typedef struct tk_writer {
    uint8_t *bytes;
    size_t capacity, size;
} tk_writer;

void tk_emit_bytes(tk_writer *out, const void *bytes, size_t size);
void tk_emit_word(tk_writer *out, uint32_t value);
void tk_emit_number(tk_writer *out, uint32_t value);

/* Overwrites the word at offset `at`. */
void tk_patch_word(tk_writer *out, size_t at, uint32_t value);

/* Writes the length, the bytes and a zero. */
void tk_emit_text(tk_writer *out, const char *text);

/* tk_begin_section returns the `start` that tk_end_section needs. */
size_t tk_begin_section(tk_writer *out, const char *tag);
void tk_end_section(tk_writer *out, size_t start);

/* Once `failed` is set every read returns zero, so a parser need only check at its end. */
typedef struct tk_reader {
    const uint8_t *at;
    size_t left;
    bool failed;
} tk_reader;

/* Null if fewer bytes are left. */
const uint8_t *tk_fetch_bytes(tk_reader *in, size_t size);
uint32_t tk_fetch_word(tk_reader *in);
uint32_t tk_fetch_number(tk_reader *in);

/* The result points into the file. Never null. */
const char *tk_fetch_text(tk_reader *in);

/* Returns a failed reader if there is no such section. */
tk_reader tk_find_section(tk_reader sections, const char *tag);

typedef enum tk_framing {
    TK_FRAMING_SOUND,
    TK_FRAMING_NEWER,    /* a section is not known, and may not be skipped */
    TK_FRAMING_REPEATED, /* a known section comes twice */
    TK_FRAMING_CUT_SHORT
} tk_framing;

/* Checks a run of sections, but not their contents. `known_tags` has four bytes for each tag. As in
 * PNG, a reader may skip a section that it does not know only if its tag is in lower case. */
tk_framing tk_check_sections(tk_reader sections, const char *known_tags);

#endif
