/* A stream: numbered records that one machine sends to another until they are acknowledged, such
 * as a player's input for each frame. It keeps the latest records, in a ring that never grows. */
#ifndef TICKLET_MATCH_STREAM_H
#define TICKLET_MATCH_STREAM_H

#include <ticklet/input.h>

#include "core/base/byte_stream.h"

/* How many records may be under way, or may wait to be used. */
#define TK_STREAM_WINDOW 512

#define TK_MAX_RECORD_WORDS (TK_MAX_INPUT_WORDS + 1)

typedef struct tk_stream {
    uint32_t *words;
    uint32_t width;    /* words in a record */
    uint32_t capacity; /* in records */
    uint32_t have;     /* the number of the last record */
} tk_stream;

/* The first record will be number `have` + 1. The stream keeps a window's worth of used records,
 * and `extra` more. False if there is no memory. */
bool tk_stream_init(tk_stream *stream, uint32_t width, uint32_t have, uint32_t extra);
void tk_stream_free(tk_stream *stream);

/* Whether it still has every record after number `known`. */
static inline bool tk_stream_keeps(const tk_stream *stream, uint32_t known) {
    return known >= stream->have || stream->have - known <= stream->capacity;
}

const uint32_t *tk_stream_at(const tk_stream *stream, uint32_t number);
void tk_stream_append(tk_stream *stream, const uint32_t *record);

/* Writes a *run*: the records after `known`, up to `last` or until `room` bytes are used. There is
 * room for one at least. Returns the number of the last that it wrote. */
uint32_t tk_stream_write_run(const tk_stream *stream, uint32_t known, uint32_t last, size_t room,
                             tk_writer *out);

/* Reads a run, and appends those of its records that come next, up to number `limit`. A limit of
 * zero only checks the run. `accepts` may be null. A bad run makes the reader fail. */
void tk_stream_read_run(tk_stream *stream, tk_reader *in, uint32_t limit,
                        bool (*accepts)(const uint32_t *record));

#endif
