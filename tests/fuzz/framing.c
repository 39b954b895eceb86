/* Reads the input as framed messages, whole and in pieces. Both ways must give the same results,
 * and each message must survive being written and read again. */
#include <string.h>

#include "protocol/framing.h"
#include "seeds.h"

void fuzz_make_seeds(void) {
    static const char *const seeds[] = {
        "Content-Length: 2\r\n\r\n{}content-length:11\n\n{\"a\":[1.5]}",
        "Content-Type: text\r\nContent-Length: 14\r\n\r\n{\"a\":\"\\u00e9\"}\r\n",
        "Content-Length: 1\r\n\r\n{}Content-Length: 99999999\r\n\r\n"};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        fuzz_add_seed((const uint8_t *)seeds[i], strlen(seeds[i]));
    }
}

static void check_round_trip(const json_t *message) {
    tk_message_reader reader = {0};
    json_t *again = NULL;
    size_t size = 0;
    char *bytes = tk_message_encode(message, &size);
    REQUIRE(bytes && tk_message_reader_feed(&reader, bytes, size));
    REQUIRE(tk_message_reader_next(&reader, &again) == TK_READ_MESSAGE);
    REQUIRE(json_equal(message, again) && reader.start == reader.end);
    json_decref(again);
    free(bytes);
    tk_message_reader_free(&reader);
}

static json_t *read_in_pieces(const uint8_t *data, size_t size, size_t piece) {
    tk_message_reader reader = {0};
    json_t *results = json_array();
    for (size_t at = 0; at < size; at += piece) {
        REQUIRE(tk_message_reader_feed(&reader, data + at, piece < size - at ? piece : size - at));
        json_t *message = NULL;
        while (tk_message_reader_next(&reader, &message) != TK_READ_NOTHING) {
            if (message) {
                check_round_trip(message);
            }
            REQUIRE(
                !json_array_append_new(results, message ? message : tk_json_text(reader.error)));
        }
    }
    tk_message_reader_free(&reader);
    return results;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *whole = read_in_pieces(data, size, size);
    json_t *split = read_in_pieces(data, size, 1 + size % 7);
    json_t *text = tk_json_bytes((const char *)data, size);
    REQUIRE(json_equal(whole, split));
    REQUIRE(text && json_string_length(text) >= size);
    json_decref(whole);
    json_decref(split);
    json_decref(text);
    return 0;
}
