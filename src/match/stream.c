/* Keeps a stream's ring, and encodes runs of its records as the words that change. */
#include "stream.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/assertion.h"

/* A count of repeats, a mask, and the end of the run. */
#define RECORD_OVERHEAD 7

bool tk_stream_init(tk_stream *stream, uint32_t width, uint32_t have, uint32_t extra) {
    TK_ASSERT(!stream->words && width > 0 && width <= TK_MAX_RECORD_WORDS);
    uint32_t capacity = 2 * TK_STREAM_WINDOW + extra;
    *stream = (tk_stream){calloc(capacity, width * sizeof(uint32_t)), width, capacity, have};
    return stream->words != NULL;
}

void tk_stream_free(tk_stream *stream) {
    free(stream->words);
    *stream = (tk_stream){0};
}

static uint32_t *place_of_record(const tk_stream *stream, uint32_t number) {
    return stream->words + (size_t)(number % stream->capacity) * stream->width;
}

const uint32_t *tk_stream_at(const tk_stream *stream, uint32_t number) {
    TK_ASSERT(number <= stream->have && tk_stream_keeps(stream, number - 1));
    return place_of_record(stream, number);
}

void tk_stream_append(tk_stream *stream, const uint32_t *record) {
    memcpy(place_of_record(stream, ++stream->have), record, stream->width * sizeof *record);
}

static uint32_t changed_words(const uint32_t *record, const uint32_t *earlier, uint32_t width) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < width; i++) {
        mask |= (uint32_t)(record[i] != earlier[i]) << i;
    }
    return mask;
}

/* No repeats at all marks the end of a run. */
static void write_repeats(tk_writer *out, uint32_t repeats) {
    tk_emit_number(out, 0);
    tk_emit_number(out, repeats);
}

uint32_t tk_stream_write_run(const tk_stream *stream, uint32_t known, uint32_t last, size_t room,
                             tk_writer *out) {
    static const uint32_t zeroes[TK_MAX_RECORD_WORDS] = {0};
    const uint32_t *earlier = zeroes;
    size_t end = out->size + room - RECORD_OVERHEAD - stream->width * sizeof *zeroes;
    uint32_t repeats = 0;
    TK_ASSERT(last - known <= TK_STREAM_WINDOW);
    tk_emit_number(out, known);
    TK_ASSERT(out->size <= end);
    while (known < last && out->size <= end) {
        const uint32_t *record = tk_stream_at(stream, ++known);
        uint32_t mask = changed_words(record, earlier, stream->width);
        earlier = record;
        if (!mask) {
            repeats++;
            continue;
        }
        if (repeats) {
            write_repeats(out, repeats);
            repeats = 0;
        }
        tk_emit_number(out, mask);
        for (uint32_t i = 0; i < stream->width; i++) {
            if (mask >> i & 1) {
                tk_emit_word(out, record[i]);
            }
        }
    }
    if (repeats) {
        write_repeats(out, repeats);
    }
    write_repeats(out, 0);
    return known;
}

void tk_stream_read_run(tk_stream *stream, tk_reader *in, uint32_t limit,
                        bool (*accepts)(const uint32_t *record)) {
    uint32_t record[TK_MAX_RECORD_WORDS] = {0};
    uint32_t known = tk_fetch_number(in);
    uint32_t allowed = TK_STREAM_WINDOW;
    in->failed |= known > UINT32_MAX - TK_STREAM_WINDOW;
    for (uint32_t count = 1; count && !in->failed; known += count, allowed -= count) {
        uint32_t mask = tk_fetch_number(in);
        count = mask ? 1 : tk_fetch_number(in);
        for (uint32_t i = 0; i < stream->width; i++) {
            record[i] = mask >> i & 1 ? tk_fetch_word(in) : record[i];
        }
        in->failed |= mask >> stream->width || count > allowed || (accepts && !accepts(record));
        while (!in->failed && stream->have - known < count && stream->have < limit) {
            tk_stream_append(stream, record);
        }
    }
}
