/* The framing that the Debug Adapter Protocol and the Language Server Protocol share: header lines,
 * one of which is Content-Length, then an empty line, then that many bytes of JSON. */
#ifndef TICKLET_PROTOCOL_FRAMING_H
#define TICKLET_PROTOCOL_FRAMING_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#define TK_MAX_HEADER_LINE 1024
#define TK_MAX_CONTENT ((size_t)64 << 20)

typedef enum tk_read_result {
    TK_READ_NOTHING, /* no whole message has come yet */
    TK_READ_MESSAGE,
    TK_READ_BAD_JSON,   /* that message is dropped */
    TK_READ_BAD_HEADER, /* all is dropped up to the next "Content-Length:" */
    TK_READ_CLOSED      /* only from a channel */
} tk_read_result;

/* Turns bytes into messages, however the bytes are split. A zeroed reader is empty. */
typedef struct tk_message_reader {
    char *bytes;
    size_t start, end, capacity; /* the unread bytes lie from start to end */
    size_t length;               /* of the content, if has_length */
    bool has_header, has_length, in_content;
    bool is_lost;                            /* it is looking for the next Content-Length */
    char error[JSON_ERROR_TEXT_LENGTH + 32]; /* the cause of the last bad result */
} tk_message_reader;

/* False if there is no memory. */
bool tk_message_reader_feed(tk_message_reader *reader, const void *bytes, size_t size);

/* With TK_READ_MESSAGE, the caller owns `*message`, which is a JSON object. */
tk_read_result tk_message_reader_next(tk_message_reader *reader, json_t **message);

void tk_message_reader_free(tk_message_reader *reader);

/* Returns the header and the content, from malloc. Null if there is no memory. */
char *tk_message_encode(const json_t *message, size_t *size);

/* A JSON string of any bytes. Each byte that is not part of valid UTF-8 becomes U+FFFD. */
json_t *tk_json_bytes(const char *bytes, size_t size);
json_t *tk_json_text(const char *text);

#endif
