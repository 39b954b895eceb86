/* The file layout that saves and replays share: a checksummed header, then tagged sections.
 * docs/formats.md explains it. */
#ifndef TICKLET_SAVE_CONTAINER_H
#define TICKLET_SAVE_CONTAINER_H

#include "core/base/c_string.h"
#include "core/base/varint.h"
#include "core/state/error.h"

#define TK_FILE_HEADER_SIZE 16
#define TK_LARGEST_FILE 0x7FFFFFFFU

typedef struct tk_file_format {
    const char *noun;  /* what messages call such a file */
    const char *magic; /* four bytes */
    uint32_t version;  /* the one written, and the newest that can be read */
    const char *tags;  /* the known sections' tags, four bytes each */
} tk_file_format;

/* Bytes past the capacity are counted but not stored, so a writer with no buffer measures a file.
 */
typedef struct tk_writer {
    uint8_t *bytes;
    size_t capacity, size;
} tk_writer;

void tk_emit_bytes(tk_writer *out, const void *bytes, size_t size);
void tk_emit_word(tk_writer *out, uint32_t value);
void tk_emit_number(tk_writer *out, uint32_t value);

/* Writes the length, the bytes and a zero. */
void tk_emit_text(tk_writer *out, const char *text);

/* tk_begin_section returns the `start` that tk_end_section needs. */
size_t tk_begin_section(tk_writer *out, const char *tag);
void tk_end_section(tk_writer *out, size_t start);

void tk_begin_file(tk_writer *out, const tk_file_format *format);
void tk_end_file(tk_writer *out);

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

/* Checks the header and the framing of the sections, but not their contents. Returns the file's
 * version. On failure it returns zero, and writes the reason into `fault`. */
uint32_t tk_open_file(const tk_file_format *format, const void *bytes, size_t size,
                      tk_reader *sections, char fault[TK_MESSAGE_SIZE]);

/* Returns a failed reader if there is no such section. */
tk_reader tk_find_section(tk_reader sections, const char *tag);

/* Zigzag encoding, so that small negative numbers are short too. */
static inline uint32_t tk_fold_sign(uint32_t value) {
    return value << 1 ^ (0U - (value >> 31));
}

static inline uint32_t tk_unfold_sign(uint32_t folded) {
    return folded >> 1 ^ (0U - (folded & 1));
}

#endif
