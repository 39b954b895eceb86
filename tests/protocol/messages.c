/* Framed JSON messages, and the channels that carry them. */
#include <stdio.h>
#include <string.h>

#include "protocol/channel.h"
#include "support/cases.h"

/* Each message as JSON, each bad one as "!json" or "!header", all followed by a space. */
static void assert_reads(const char *input, const char *expected) {
    for (size_t piece = 1; piece <= strlen(input); piece++) {
        tk_message_reader reader = {0};
        char results[256] = "";
        for (const char *at = input; *at;) {
            size_t size = strlen(at) < piece ? strlen(at) : piece;
            assert_true(tk_message_reader_feed(&reader, at, size));
            at += size;
            json_t *message = NULL;
            for (tk_read_result result;
                 (result = tk_message_reader_next(&reader, &message)) != TK_READ_NOTHING;) {
                char json[64] = "";
                (void)json_dumpb(message, json, sizeof json - 1, JSON_COMPACT);
                (void)snprintf(results + strlen(results), sizeof results - strlen(results), "%s ",
                               message                      ? json
                               : result == TK_READ_BAD_JSON ? "!json"
                                                            : "!header");
                json_decref(message);
            }
        }
        assert_string_equal(results, expected);
        tk_message_reader_free(&reader);
    }
}

#define GOOD "Content-Length: 7\r\n\r\n{\"a\":1}"

TEST(messages_are_read_however_they_are_split) {
    assert_reads(GOOD GOOD, "{\"a\":1} {\"a\":1} ");
    assert_reads("Content-Type: a/b; c=d\r\ncontent-length:2 \n\n{}\r\n" GOOD, "{} {\"a\":1} ");
    assert_reads("Content-Length: 10\r\n\r\n{\"\xC3\xA9\":\"\"} ", "{\"\xC3\xA9\":\"\"} ");
    assert_reads("Content-Length: 8\r\n\r\n{\"a\":1}", "");
}

TEST(a_bad_message_does_not_cost_the_next) {
    assert_reads("Content-Length: 1\r\n\r\n{" GOOD, "!json {\"a\":1} ");
    assert_reads("Content-Length: 2\r\n\r\n[]" GOOD, "!json {\"a\":1} ");
    assert_reads("Content-Length: 0\r\n\r\n" GOOD, "!json {\"a\":1} ");
    assert_reads("Content-Length: 1\r\n\r\n{}" GOOD, "!json !header {\"a\":1} ");
    assert_reads("Content-Length: -2\r\n\r\n{}" GOOD, "!header {\"a\":1} ");
    assert_reads("Content-Length: 99999999999999999999\r\n\r\n{}" GOOD, "!header {\"a\":1} ");
    assert_reads("Content-Type: a\r\n\r\n{}" GOOD, "!header {\"a\":1} ");
    assert_reads("POST / HTTP/1.1\r\n", "!header ");
}

TEST(bytes_that_are_not_utf8_become_replacement_characters) {
    json_t *text = tk_json_text("a\xFF\xC3\xA9\xED\xA0\x80\xE2\x82");
    assert_string_equal(json_string_value(text), "a\uFFFD\u00E9\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
    json_decref(text);
}

TEST(a_loopback_channel_carries_messages_until_one_end_closes) {
    uint16_t port = 0;
    intptr_t listener = tk_loopback_listen(&port);
    assert_true(listener != TK_NO_SOCKET && port != 0);
    assert_true(tk_loopback_listen(&port) == TK_NO_SOCKET);
    assert_false(tk_loopback_accept(listener).is_open);
    tk_channel client = tk_loopback_connect(port);
    tk_channel server = tk_loopback_accept(listener);
    json_t *message = NULL;
    assert_int_equal(tk_channel_receive(&server, 0, &message), TK_READ_NOTHING);
    assert_true(tk_channel_send(&client, json_pack("{si}", "a", 5)));
    tk_channel_close(&client);
    assert_int_equal(tk_channel_receive(&server, TK_FOREVER, &message), TK_READ_MESSAGE);
    assert_int_equal(json_integer_value(json_object_get(message, "a")), 5);
    json_decref(message);
    assert_int_equal(tk_channel_receive(&server, TK_FOREVER, &message), TK_READ_CLOSED);
    assert_false(tk_channel_send(&server, json_object()));
    tk_socket_close(listener);
}
