/* Reads and writes messages that are framed by a Content-Length header. */
#include "framing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char length_field[] = "content-length:";
#define LENGTH_FIELD_SIZE (sizeof length_field - 1)

bool tk_message_reader_feed(tk_message_reader *reader, const void *bytes, size_t size) {
    size_t unread = reader->end - reader->start;
    if (size > reader->capacity - reader->end) {
        size_t capacity = 2 * (unread + size);
        char *moved = malloc(capacity);
        if (!moved) {
            return false;
        }
        if (unread) {
            memcpy(moved, reader->bytes + reader->start, unread);
        }
        free(reader->bytes);
        reader->bytes = moved;
        reader->capacity = capacity;
        reader->start = 0;
        reader->end = unread;
    }
    if (size) {
        memcpy(reader->bytes + reader->end, bytes, size);
        reader->end += size;
    }
    return true;
}

void tk_message_reader_free(tk_message_reader *reader) {
    free(reader->bytes);
    *reader = (tk_message_reader){0};
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_length_field(const char *text, size_t size) {
    size_t same = 0;
    while (same < size && same < LENGTH_FIELD_SIZE &&
           lower_case(text[same]) == length_field[same]) {
        same++;
    }
    return same == LENGTH_FIELD_SIZE;
}

static bool find_next_header(tk_message_reader *reader) {
    for (; reader->end - reader->start >= LENGTH_FIELD_SIZE; reader->start++) {
        if (is_length_field(reader->bytes + reader->start, LENGTH_FIELD_SIZE)) {
            reader->is_lost = false;
            return true;
        }
    }
    return false;
}

/* This and the next return what is wrong, or null. */
static const char *read_length(tk_message_reader *reader, const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    const char *digits = at;
    for (reader->length = 0; at < end && *at >= '0' && *at <= '9'; at++) {
        reader->length = reader->length * 10 + (size_t)(*at - '0');
        if (reader->length > TK_MAX_CONTENT) {
            return "Content-Length is over 64 MiB";
        }
    }
    reader->has_length = true;
    return at == digits || at < end ? "Content-Length is not a number" : NULL;
}

static const char *read_header_line(tk_message_reader *reader, const char *line, size_t size) {
    while (size && (line[size - 1] == '\r' || line[size - 1] == ' ')) {
        size--;
    }
    if (size == 0) { /* an empty line between messages does no harm */
        reader->in_content = reader->has_length;
        return reader->has_header && !reader->has_length ? "the header has no Content-Length"
                                                         : NULL;
    }
    reader->has_header = true;
    if (is_length_field(line, size)) {
        return read_length(reader, line + LENGTH_FIELD_SIZE, line + size);
    }
    size_t name = 0;
    while (name < size && (line[name] == '-' ||
                           (lower_case(line[name]) >= 'a' && lower_case(line[name]) <= 'z'))) {
        name++;
    }
    return name && name < size && line[name] == ':' ? NULL : "a header line is not NAME: VALUE";
}

/* A wrong length leaves the next header in the middle of a line, so only one byte is skipped. */
static tk_read_result lose_framing(tk_message_reader *reader, const char *cause) {
    (void)snprintf(reader->error, sizeof reader->error, "%s", cause);
    reader->start++;
    reader->has_header = reader->has_length = false;
    reader->is_lost = true;
    return TK_READ_BAD_HEADER;
}

static tk_read_result read_content(tk_message_reader *reader, json_t **message) {
    json_error_t error;
    json_t *content = json_loadb(reader->bytes + reader->start, reader->length,
                                 JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    reader->start += reader->length;
    reader->has_header = reader->has_length = reader->in_content = false;
    if (json_is_object(content)) {
        *message = content;
        return TK_READ_MESSAGE;
    }
    (void)snprintf(reader->error, sizeof reader->error, "it is not a JSON object%s%s",
                   content ? "" : ": ", content ? "" : error.text);
    json_decref(content);
    return TK_READ_BAD_JSON;
}

tk_read_result tk_message_reader_next(tk_message_reader *reader, json_t **message) {
    *message = NULL;
    if (reader->is_lost && !find_next_header(reader)) {
        return TK_READ_NOTHING;
    }
    while (!reader->in_content && reader->start < reader->end) {
        const char *line = reader->bytes + reader->start;
        size_t unread = reader->end - reader->start;
        const char *end =
            memchr(line, '\n', unread < TK_MAX_HEADER_LINE ? unread : TK_MAX_HEADER_LINE);
        if (!end) {
            return unread < TK_MAX_HEADER_LINE ? TK_READ_NOTHING
                                               : lose_framing(reader, "a header line is too long");
        }
        const char *fault = read_header_line(reader, line, (size_t)(end - line));
        if (fault) {
            return lose_framing(reader, fault);
        }
        reader->start += (size_t)(end - line) + 1;
    }
    return reader->in_content && reader->end - reader->start >= reader->length
               ? read_content(reader, message)
               : TK_READ_NOTHING;
}

char *tk_message_encode(const json_t *message, size_t *size) {
    enum { HEADER_ROOM = 48 };
    size_t length = json_dumpb(message, NULL, 0, JSON_COMPACT);
    char *bytes = length ? malloc(HEADER_ROOM + length) : NULL;
    if (bytes) {
        size_t header = (size_t)snprintf(bytes, HEADER_ROOM, "Content-Length: %lu\r\n\r\n",
                                         (unsigned long)length);
        *size = header + json_dumpb(message, bytes + header, length, JSON_COMPACT);
    }
    return bytes;
}

/* The size of the character that begins the bytes, or zero if Jansson would refuse it. */
static size_t character_size(const char *bytes, size_t size) {
    unsigned char first = (unsigned char)*bytes;
    size_t length = first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    json_t *character = length <= size ? json_stringn(bytes, length) : NULL;
    length = character ? length : 0;
    json_decref(character);
    return length;
}

json_t *tk_json_bytes(const char *bytes, size_t size) {
    static const char replacement[3] = {'\xEF', '\xBF', '\xBD'};
    json_t *text = json_stringn(size ? bytes : "", size);
    char *mended = text ? NULL : malloc(sizeof replacement * size + 1);
    if (mended) {
        size_t used = 0;
        for (size_t at = 0; at < size;) {
            size_t length = character_size(bytes + at, size - at);
            memcpy(mended + used, length ? bytes + at : replacement,
                   length ? length : sizeof replacement);
            used += length ? length : sizeof replacement;
            at += length ? length : 1;
        }
        text = json_stringn(mended, used);
        free(mended);
    }
    return text;
}

json_t *tk_json_text(const char *text) {
    return tk_json_bytes(text, strlen(text));
}
