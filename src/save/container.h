/* The file layout that saves and replays share: a checksummed header, then tagged sections.
 * docs/formats.md explains it. */
#ifndef TICKLET_SAVE_CONTAINER_H
#define TICKLET_SAVE_CONTAINER_H

#include "core/base/byte_stream.h"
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

void tk_begin_file(tk_writer *out, const tk_file_format *format);
void tk_end_file(tk_writer *out);

/* Checks the header and the framing of the sections, but not their contents. Returns the file's
 * version. On failure it returns zero, and writes the reason into `fault`. */
uint32_t tk_open_file(const tk_file_format *format, const void *bytes, size_t size,
                      tk_reader *sections, char fault[TK_MESSAGE_SIZE]);

#endif
