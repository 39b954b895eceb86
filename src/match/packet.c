/* Reads and writes packets. One function does both for each kind, so the two cannot disagree. */
#include "packet.h"

#include <string.h>

#include "core/base/crc32.h"
#include "core/base/little_endian.h"
#include "save/container.h"

static const char packet_magic[] = "\x89TKM";

typedef struct packet_codec {
    tk_writer *out; /* null when reading */
    tk_reader in;
} packet_codec;

static void code_word(packet_codec *codec, uint32_t *value) {
    if (codec->out) {
        tk_emit_word(codec->out, *value);
    } else {
        *value = tk_fetch_word(&codec->in);
    }
}

static void code_between(packet_codec *codec, uint32_t *value, uint32_t least, uint32_t most) {
    if (codec->out) {
        TK_ASSERT(*value >= least && *value <= most);
        tk_emit_number(codec->out, *value);
    } else {
        *value = tk_fetch_number(&codec->in);
        codec->in.failed |= *value < least || *value > most;
    }
}

static void code_number(packet_codec *codec, uint32_t *value) {
    code_between(codec, value, 0, UINT32_MAX);
}

static void code_flag(packet_codec *codec, bool *flag) {
    uint32_t value = *flag;
    code_between(codec, &value, 0, 1);
    *flag = value != 0;
}

void tk_copy_printable(char *text, size_t capacity, const char *source) {
    tk_format(text, capacity, "%s", source);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7F') {
            *text = '?';
        }
    }
}

static void code_text(packet_codec *codec, char *text, size_t capacity) {
    if (codec->out) {
        tk_emit_text(codec->out, text);
        return;
    }
    const char *read = tk_fetch_text(&codec->in);
    codec->in.failed |= tk_size_of_text(read) > capacity;
    tk_copy_printable(text, capacity, read);
}

static void code_bytes(packet_codec *codec, const uint8_t **bytes, uint32_t *size, uint32_t most) {
    code_between(codec, size, 0, most);
    if (codec->out) {
        tk_emit_bytes(codec->out, *bytes, *size);
    } else {
        *bytes = tk_fetch_bytes(&codec->in, *size);
    }
}

static void code_hello(packet_codec *codec, tk_hello *hello) {
    code_number(codec, &hello->protocol);
    code_number(codec, &hello->major);
    code_number(codec, &hello->minor);
    code_number(codec, &hello->patch);
    code_number(codec, &hello->rules);
    code_flag(codec, &hello->spectator);
    code_text(codec, hello->game, sizeof hello->game);
    if (hello->protocol != TK_PROTOCOL_VERSION) {
        codec->in.left = 0; /* whatever it adds, it must be told why it is refused */
    }
}

static void code_terms(packet_codec *codec, tk_terms *terms) {
    code_between(codec, &terms->players, 2, TK_MAX_MATCH_PLAYERS);
    code_word(codec, &terms->seed);
    code_between(codec, &terms->max_frames, 1, TK_MAX_ROLLBACK_FRAMES);
    code_between(codec, &terms->hash_every, 0, TK_OFF - 1);
    code_word(codec, &terms->dropped_input);
    code_bytes(codec, &terms->setup, &terms->setup_size, TK_MAX_MATCH_SETUP);
}

static void code_join(packet_codec *codec, tk_join_request *join) {
    code_flag(codec, &join->spectator);
    for (size_t i = 0; i < TK_FACT_COUNT; i++) {
        code_number(codec, &join->facts[i]);
    }
}

static void code_update(packet_codec *codec, tk_update *update) {
    uint32_t position = tk_fold_sign((uint32_t)update->position);
    uint32_t end = update->last_frame + 1; /* so that TK_NO_FRAME takes one byte */
    code_between(codec, &update->flags, 0, 2 * TK_UPDATE_LEAVING - 1);
    code_between(codec, &update->from, 0, TK_SPECTATOR);
    code_between(codec, &update->to, 0, TK_SPECTATOR);
    code_word(codec, &update->sent_ms);
    code_word(codec, &update->echo_ms);
    code_word(codec, &update->least_transit);
    code_number(codec, &position);
    code_number(codec, &update->lead);
    code_number(codec, &end);
    code_between(codec, &update->present, 0, TK_MAX_MATCH_PLAYERS);
    code_between(codec, &update->spectators, 0, TK_MAX_SPECTATORS);
    code_between(codec, &update->gone, 0, (1U << TK_MAX_MATCH_PLAYERS) - 1);
    for (size_t i = 0; i < TK_MAX_MATCH_PLAYERS; i++) {
        if (update->gone >> i & 1) {
            code_number(codec, &update->dropped_at[i]);
        }
        code_between(codec, &update->ping_ms[i], 0, TK_LONGEST_TRIP_MS);
    }
    for (size_t i = 0; i < TK_STREAM_COUNT; i++) {
        code_number(codec, &update->acks[i]);
    }
    update->position = (int32_t)tk_unfold_sign(position);
    update->last_frame = end - 1;
    update->runs = codec->in;
    codec->in.left = 0;
}

static void code_probe(packet_codec *codec, tk_probe *probe, bool with_sample) {
    code_number(codec, &probe->frame);
    code_between(codec, &probe->offset, 0, INT32_MAX);
    code_between(codec, &probe->span, 0, INT32_MAX);
    if (with_sample) {
        code_number(codec, &probe->objects);
        code_bytes(codec, &probe->bytes, &probe->size, TK_MAX_PACKET_SIZE);
    }
}

static void code_verdict(packet_codec *codec, tk_verdict *verdict) {
    tk_difference *difference = &verdict->difference;
    code_between(codec, &verdict->leader, 0, TK_MAX_MATCH_PLAYERS - 1);
    code_between(codec, &verdict->suspect, 0, TK_MAX_MATCH_PLAYERS - 1);
    code_number(codec, &difference->frame);
    code_text(codec, difference->kind, sizeof difference->kind);
    code_number(codec, &difference->slot);
    code_text(codec, difference->name, sizeof difference->name);
    code_text(codec, difference->field, sizeof difference->field);
    code_word(codec, &difference->expected);
    code_word(codec, &difference->actual);
}

static void code_message(packet_codec *codec, tk_message *message) {
    code_between(codec, &message->kind, 0, TK_PACKET_VERDICT);
    code_word(codec, &message->match_id);
    code_word(codec, &message->token);
    code_number(codec, &message->sequence);
    switch (message->kind) {
    case TK_PACKET_HELLO:
        code_hello(codec, &message->hello);
        break;
    case TK_PACKET_REFUSAL:
        code_between(codec, &message->refusal.ending, TK_ENDING_DROPPED, TK_ENDING_WRONG_WORLD);
        code_text(codec, message->refusal.reason, sizeof message->refusal.reason);
        break;
    case TK_PACKET_WELCOME:
        code_terms(codec, &message->terms);
        break;
    case TK_PACKET_JOIN:
        code_join(codec, &message->join);
        break;
    case TK_PACKET_UPDATE:
        code_update(codec, &message->update);
        break;
    case TK_PACKET_VERDICT:
        code_verdict(codec, &message->verdict);
        break;
    default:
        code_probe(codec, &message->probe, message->kind == TK_PACKET_SAMPLE);
    }
}

static uint32_t packet_checksum(const uint8_t *bytes, size_t size) {
    return tk_crc32(0, bytes + TK_PACKET_SEAL_SIZE, size - TK_PACKET_SEAL_SIZE);
}

tk_fate tk_packet_read(tk_message *message, const void *bytes, size_t size) {
    packet_codec codec = {.in = {bytes, size, false}};
    if (size >= TK_TAG_SIZE && memcmp(bytes, packet_magic, TK_TAG_SIZE) != 0) {
        return TK_FATE_FOREIGN;
    }
    const uint8_t *seal = tk_fetch_bytes(&codec.in, TK_PACKET_SEAL_SIZE);
    if (!seal || size > TK_MAX_PACKET_SIZE ||
        tk_read32(seal + TK_TAG_SIZE) != packet_checksum(seal, size)) {
        return TK_FATE_GARBLED;
    }
    memset(message, 0, sizeof *message);
    code_message(&codec, message);
    return codec.in.failed || codec.in.left ? TK_FATE_GARBLED : TK_FATE_ACCEPTED;
}

tk_writer tk_packet_begin(tk_packet *packet, tk_message *message) {
    tk_writer out = {packet->bytes, sizeof packet->bytes, 0};
    tk_emit_bytes(&out, packet_magic, TK_TAG_SIZE);
    tk_emit_word(&out, 0);
    code_message(&(packet_codec){.out = &out}, message);
    return out;
}

size_t tk_packet_seal(tk_writer *out) {
    TK_ASSERT(out->size >= TK_PACKET_SEAL_SIZE && out->size <= out->capacity);
    tk_patch_word(out, TK_TAG_SIZE, packet_checksum(out->bytes, out->size));
    return out->size;
}
