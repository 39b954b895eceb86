/* Packets that are cut, damaged, repeated, foreign or untrue, and the format itself. */
#include "match/match_state.h"
#include "network.h"

static tk_packet caught[TK_PACKET_VERDICT + 1]; /* the latest of each kind from player 1 */

static void catch_packet(network *from_net, int from, const tk_packet *packet) {
    (void)from_net;
    if (from == 1) {
        caught[packet->bytes[TK_PACKET_SEAL_SIZE]] = *packet;
    }
}

/* The latest packets have been caught, and have not arrived. */
static void begin_match(void) {
    OPEN_NETWORK(.dice = 1, .delay_ms = 50, .last_frame = 200, .tap = catch_packet);
    HOST(.players = 3);
    gather_players(0);
    PASS_UNTIL(frame_of(0) >= 100);
}

static bool give_host(uint64_t peer, const void *bytes, size_t size) {
    return tk_match_receive(net.machines[0].match, peer, bytes, size, clock_of(&net.machines[0]));
}

static tk_message caught_message(tk_packet_kind kind) {
    tk_message message;
    assert_int_equal(tk_packet_read(&message, caught[kind].bytes, caught[kind].size),
                     TK_FATE_ACCEPTED);
    return message;
}

static bool forge(uint64_t peer, tk_message *message, const void *runs, size_t size) {
    tk_packet packet;
    tk_writer out = tk_packet_begin(&packet, message);
    tk_emit_bytes(&out, runs, size);
    return give_host(peer, packet.bytes, tk_packet_seal(&out));
}

TEST(every_cut_and_every_flipped_bit_is_dropped_and_counted) {
    begin_match();
    tk_packet packet = caught[TK_PACKET_UPDATE];
    for (size_t size = 0; size < packet.size; size++) {
        assert_false(give_host(1, packet.bytes, size));
    }
    for (size_t bit = 0; bit < 8 * packet.size; bit++) {
        packet.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(give_host(1, packet.bytes, packet.size));
        packet.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_false(give_host(1, NULL, 0));
    assert_int_equal(info_of(0).packets_foreign, 32);
    assert_int_equal(info_of(0).packets_garbled, 9 * packet.size - 32 + 1);
    assert_all_finish_alike();
    close_network();
}

TEST(a_repeat_is_stale_and_another_peers_or_matchs_packet_is_foreign) {
    begin_match();
    tk_packet packet = caught[TK_PACKET_UPDATE];
    tk_packet join = caught[TK_PACKET_JOIN];
    tk_match_info before = info_of(0);
    assert_false(give_host(2, packet.bytes, packet.size));
    assert_false(give_host(77, packet.bytes, packet.size));
    assert_false(give_host(1, "GET / HTTP/1.1", 14));
    assert_true(give_host(1, packet.bytes, packet.size));
    assert_false(give_host(1, packet.bytes, packet.size));
    assert_false(give_host(1, join.bytes, join.size));
    tk_match_info after = info_of(0);
    assert_true(after.packets_foreign == 3 && after.packets_stale == before.packets_stale + 2);
    assert_int_equal(after.packets_accepted, before.packets_accepted + 1);
    pass_frames(80);
    assert_false(give_host(1, packet.bytes, packet.size));
    assert_all_finish_alike();

    begin_match();
    assert_false(give_host(1, packet.bytes, packet.size));
    assert_false(give_host(5, join.bytes, join.size));
    assert_int_equal(info_of(0).packets_foreign, 2);
    assert_all_finish_alike();
    close_network();
}

#define assert_untrue(change, ...)                                                                 \
    do {                                                                                           \
        tk_message message = caught_message(TK_PACKET_UPDATE);                                     \
        const uint8_t runs[] = {0, __VA_ARGS__};                                                   \
        uint32_t before = info_of(0).packets_garbled;                                              \
        message.update.change;                                                                     \
        assert_false(forge(1, &message, runs + 1, sizeof runs - 1));                               \
        assert_int_equal(info_of(0).packets_garbled, before + 1);                                  \
    } while (0)

TEST(a_well_formed_packet_that_cannot_be_true_changes_nothing) {
    begin_match();
    assert_untrue(from = 2, );
    assert_untrue(acks[0] = 5000, );
    assert_untrue(last_frame = 3, );
    assert_untrue(gone = 1 << 0, );
    assert_untrue(gone = 1 << 2, ); /* a follower cannot throw another out */
    assert_untrue(gone = 1 << 3, );
    assert_untrue(lead = 0, 2, 0, 0, 0);                   /* another player's input */
    assert_untrue(lead = 0, 1, 0, 0, 0, 1, 0, 0, 0);       /* one stream twice */
    assert_untrue(lead = 0, 1, 0, 0, 0x81, 0x04, 0, 0);    /* 513 records */
    assert_untrue(lead = 0, 1, 0, 8, 0, 0);                /* a word that the world lacks */
    assert_untrue(lead = 0, 1, 0, 1, 0x10, 0, 0, 0, 0, 0); /* no input of the stage's */
    assert_untrue(lead = 0, 1, 0, 2, 7);                   /* a run that does not end */
    tk_message message = caught_message(TK_PACKET_UPDATE);
    assert_true(forge(1, &message, message.update.runs.at, message.update.runs.left));
    assert_all_finish_alike();
    close_network();
}

static void assert_hello_refused(tk_message *hello, const char *added, const char *text) {
    tk_packet reply;
    tk_message refusal;
    assert_true(forge(7, hello, added, strlen(added)));
    assert_true(tk_match_next_packet(net.machines[0].match, &reply) && reply.peer == 7);
    assert_int_equal(tk_packet_read(&refusal, reply.bytes, reply.size), TK_FATE_ACCEPTED);
    assert_int_equal(refusal.kind, TK_PACKET_REFUSAL);
    assert_non_null(strstr(refusal.refusal.reason, text));
    assert_int_equal(refusal.refusal.ending,
                     strstr(text, "game") ? TK_ENDING_WRONG_GAME : TK_ENDING_WRONG_LIBRARY);
}

TEST(another_release_is_told_so_whatever_its_hello_adds) {
    begin_match();
    tk_message hello = caught_message(TK_PACKET_HELLO);
    hello.hello.rules = 9;
    assert_hello_refused(&hello, "", "the library has rules 9 and protocol 1, and the host's has");
    hello.hello.protocol = 2;
    assert_hello_refused(&hello, "more", "protocol 2");
    hello.hello.major = 8;
    assert_hello_refused(&hello, "more", "the library's release is 8.");
    memcpy(hello.hello.game, "\x1B[2J\n", 6);
    assert_hello_refused(&hello, "", "the game is \"?[2J?\"");
    close_network();
}

TEST(a_flood_of_hellos_takes_no_place_and_gets_few_answers) {
    OPEN_NETWORK(.dice = 1, .last_frame = 20, .tap = catch_packet);
    HOST();
    PLAYER();
    PASS_UNTIL(net.machines[1].world);
    for (uint64_t peer = 100; peer < 10000; peer++) {
        give_host(peer, caught[TK_PACKET_HELLO].bytes, caught[TK_PACKET_HELLO].size);
    }
    int answers = 0;
    for (tk_packet packet; tk_match_next_packet(net.machines[0].match, &packet);) {
        answers++;
    }
    assert_int_equal(answers, TK_MAX_REPLIES);
    assert_all_finish_alike();
    close_network();
}

/* Every release must be able to read these two, to say that the releases differ. The bytes follow
 * docs/formats.md, and the checksums are from zlib. */
TEST(a_hello_and_a_refusal_keep_their_bytes) {
    static const char hello[] = "\x89\x54\x4B\x4D\xD4\x4B\x31\x3F\x00\x00\x00\x00\x00\x01\x02\x03"
                                "\x04\x00\x01\x03\x04\x05\x06\x01\x02\x47\x6F\x00";
    static const char refusal[] = "\x89\x54\x4B\x4D\xBF\x7C\xBF\x7C\x01\x09\x00\x00\x00\x01\x02\x03"
                                  "\x04\x00\x09\x02\x6E\x6F\x00";
    tk_message message;
    assert_int_equal(tk_packet_read(&message, hello, sizeof hello - 1), TK_FATE_ACCEPTED);
    assert_true(message.kind == TK_PACKET_HELLO && message.token == 0x04030201);
    assert_true(message.hello.protocol == 1 && message.hello.major == 3 &&
                message.hello.minor == 4);
    assert_true(message.hello.patch == 5 && message.hello.rules == 6 && message.hello.spectator);
    assert_string_equal(message.hello.game, "Go");
    assert_int_equal(tk_packet_read(&message, refusal, sizeof refusal - 1), TK_FATE_ACCEPTED);
    assert_true(message.match_id == 9 && message.refusal.ending == TK_ENDING_WRONG_LIBRARY);
    assert_string_equal(message.refusal.reason, "no");
}

TEST(runs_carry_any_records_in_any_room) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        uint32_t dice = seed;
        uint32_t width = 1 + roll(&dice, TK_MAX_RECORD_WORDS);
        uint32_t first = seed % 2 ? 0xF0000000 : 0;
        uint32_t record[TK_MAX_RECORD_WORDS] = {0};
        tk_stream sender = {0};
        tk_stream receiver = {0};
        assert_true(tk_stream_init(&sender, width, first, 0) &&
                    tk_stream_init(&receiver, width, first, 0));
        for (int i = 0; i < TK_STREAM_WINDOW; i++) {
            for (uint32_t word = 0; word < width; word++) {
                record[word] += roll(&dice, 1 + seed % 5 * seed) == 0;
            }
            tk_stream_append(&sender, record);
        }
        while (receiver.have < sender.have) {
            uint8_t bytes[300];
            tk_writer out = {bytes, 60 + roll(&dice, 240), 0};
            uint32_t known = tk_later(first + 2, receiver.have) - 2 + roll(&dice, 4);
            uint32_t before = receiver.have;
            known = tk_earlier(known, sender.have);
            uint32_t last = tk_stream_write_run(&sender, known, sender.have, out.capacity, &out);
            assert_true(out.size <= out.capacity);
            tk_reader in = {bytes, out.size, false};
            tk_stream_read_run(&receiver, &in, UINT32_MAX, NULL);
            assert_true(!in.failed && !in.left);
            assert_int_equal(receiver.have, known > before ? before : tk_later(last, before));
        }
        assert_memory_equal(receiver.words, sender.words, sizeof *record * width * sender.capacity);
        tk_stream_free(&sender);
        tk_stream_free(&receiver);
    }
}
