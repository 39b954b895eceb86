/* Gives the input, as packets, to one machine of a running match. Its first two bytes choose the
 * machine and the moment. Each packet is then a byte for its sender, two for its size, and its
 * bytes. The checksum and the ids, which differ from run to run, are put right. */
#include "match/match_state.h"
#include "seeds.h"
#include "unit/match/network.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/allocator_interface.h>
#define BYTES_IN_USE() __sanitizer_get_current_allocated_bytes()
#endif
#endif
#ifndef BYTES_IN_USE
#define BYTES_IN_USE() ((size_t)0) /* such a build is only compiled */
#endif

enum { MACHINES = 4, MOMENTS = 48, MOST_PACKETS = 12, ID_AT = 9, TOKEN_AT = 13, BODY_AT = 17 };
enum { SENDER_BITS = 7, AS_IT_IS = 8, THEN_STEP = 16, WITH_DESYNC = 4, WITH_DROP = 8 };

/* The network needs these two of the tests' support, which has a main of its own. */
uint32_t roll(uint32_t *dice, uint32_t limit) {
    return tk_hash_mix(0, ++*dice) % limit;
}

void ignore_refusal(tk_world *world, tk_status status, const char *message) {
    fuzz_on_error(world, status, message);
}

static void require_sound_packet(network *from_net, int from, const tk_packet *packet) {
    tk_message message;
    (void)from_net, (void)from;
    REQUIRE(tk_packet_read(&message, packet->bytes, packet->size) == TK_FATE_ACCEPTED);
}

static void reach_moment(int scene, int moment) {
    OPEN_NETWORK(.delay_ms = 10, .mesh = true, .last_frame = 12, .tap = require_sound_packet);
    HOST(.players = 3, .max_frames = 4, .spectator_frames = 8, .setup = "level", .setup_size = 5);
    PLAYER(.input_delay = 1);
    PLAYER();
    SPECTATOR();
    for (int i = 0; i < MACHINES && scene & WITH_DESYNC; i++) {
        arena_resize(&net.machines[i].arena, 150);
        net.machines[i].arena.fault = i == 1 ? FAULT_IN_CRATE : NO_FAULT;
        net.machines[i].arena.fault_frame = 2;
    }
    for (int frame = 0; frame < moment % MOMENTS; frame++) {
        if (frame == 28 && scene & WITH_DROP) {
            tk_match_drop_peer(net.machines[0].match, 2);
        }
        pass_frames(1);
    }
}

static tk_packet coming[MOST_PACKETS];
static size_t coming_count;
static uint8_t seed_target;

static void collect_packet(network *from_net, int from, const tk_packet *packet) {
    (void)from_net;
    if (packet->peer == seed_target && coming_count < MOST_PACKETS) {
        coming[coming_count] = *packet;
        coming[coming_count++].peer = (uint64_t)from;
    }
}

/* A seed has the packets that the machine is about to be sent. */
void fuzz_make_seeds(void) {
    static uint8_t bytes[2 + MOST_PACKETS * (3 + TK_MAX_PACKET_SIZE)];
    for (int scene = 0; scene < (WITH_DESYNC | WITH_DROP); scene++) {
        for (int moment = scene < MACHINES ? 0 : 24; moment < MOMENTS; moment += 3) {
            tk_writer out = {bytes, sizeof bytes, 0};
            reach_moment(scene, moment);
            coming_count = 0;
            seed_target = (uint8_t)(scene % MACHINES);
            net.tap = collect_packet;
            pass_frames(3);
            tk_emit_bytes(&out, (uint8_t[]){(uint8_t)scene, (uint8_t)moment}, 2);
            for (const tk_packet *next = coming; next < coming + coming_count; next++) {
                uint8_t head[] = {(uint8_t)next->peer, (uint8_t)next->size,
                                  (uint8_t)(next->size >> 8)};
                tk_emit_bytes(&out, head, sizeof head);
                tk_emit_bytes(&out, next->bytes, next->size);
            }
            fuzz_add_seed(bytes, out.size);
        }
    }
    close_network();
}

static void put_right(const tk_match *match, uint64_t peer, tk_writer *packet) {
    if (packet->size < BODY_AT) {
        return;
    }
    bool is_hello = packet->bytes[TK_PACKET_SEAL_SIZE] == TK_PACKET_HELLO;
    tk_patch_word(packet, ID_AT, is_hello ? 0 : net.machines[0].match->id);
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        if (link->peer == peer) {
            tk_patch_word(packet, TOKEN_AT, link->token);
        }
    }
    tk_packet_seal(packet);
}

static uint32_t count_dropped(const tk_match_info *info) {
    return info->packets_garbled + info->packets_stale + info->packets_foreign;
}

static void give_packet(machine *own, uint8_t flags, const uint8_t *data, size_t size) {
    tk_writer packet = {fuzz_copy(data, size), size, size};
    if (!(flags & AS_IT_IS)) {
        put_right(own->match, flags & SENDER_BITS, &packet);
    }
    tk_match_info before = tk_match_get(own->match);
    size_t in_use = BYTES_IN_USE();
    bool accepted =
        tk_match_receive(own->match, flags & SENDER_BITS, packet.bytes, size, clock_of(own));
    REQUIRE(BYTES_IN_USE() == in_use);
    tk_match_info after = tk_match_get(own->match);
    REQUIRE(after.packets_accepted == before.packets_accepted + accepted);
    REQUIRE(count_dropped(&after) == count_dropped(&before) + !accepted);
    free(packet.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tk_reader in = {data, size, false};
    const uint8_t *start = tk_fetch_bytes(&in, 2);
    if (!start) {
        return 0;
    }
    reach_moment(start[0], start[1]);
    const uint8_t *head = NULL;
    for (int i = 0; i < MOST_PACKETS && (head = tk_fetch_bytes(&in, 3)) != NULL; i++) {
        size_t length = (size_t)(head[1] | head[2] << 8);
        length = length < in.left ? length : in.left;
        give_packet(&net.machines[start[0] % MACHINES], head[0], tk_fetch_bytes(&in, length),
                    length);
        pass_frames(head[0] & THEN_STEP ? 1 : 0);
    }
    pass_frames(8);

    /* A lie may end a match, but must not reach the world as a refused call. */
    for (int i = 0; i < MACHINES; i++) {
        const machine *own = &net.machines[i];
        REQUIRE(own->arena.errors <= (info_of(i).ending > TK_ENDING_LEFT));
        REQUIRE(info_of(i).confirmed <= frame_of(i));
    }
    close_network();
    return 0;
}
