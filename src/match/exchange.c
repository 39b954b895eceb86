/* Writes, checks and takes in the packets of play: input, hashes, acknowledgements and drops. */
#include "exchange.h"

#include <string.h>

#include "drop.h"
#include "peer_link.h"
#include "stage/stage_state.h"
#include "time_sync.h"

/* The most packets for one link in a step. More than one are needed for a spectator that catches
 * up, or for much analog input on a slow link. */
#define LONGEST_BURST 8

/* The leader passes on everyone's input. The others send their own, and that of the gone. */
static bool supplies_stream(uint32_t from, uint32_t gone, uint32_t stream) {
    return from != TK_SPECTATOR && (stream == TK_HASH_STREAM || stream == from ||
                                    from == tk_leader_without(gone) || gone >> stream & 1);
}

static const tk_stream *outgoing_stream(const tk_match *match, uint32_t stream) {
    return stream == TK_HASH_STREAM ? &match->hashes : &match->inputs[stream];
}

static uint32_t acknowledged(const tk_match *match, const tk_peer_link *link, uint32_t stream) {
    uint32_t first = match->facts[TK_FACT_FIRST_FRAME];
    if (stream == TK_HASH_STREAM) {
        first = match->terms.hash_every ? first / match->terms.hash_every : 0;
    }
    return tk_later(link->acks[stream], first);
}

/* The last record of a stream that the link should get now, or zero. */
static uint32_t last_to_send(const tk_match *match, const tk_peer_link *link, uint32_t stream) {
    const tk_stream *source = outgoing_stream(match, stream);
    uint32_t known = acknowledged(match, link, stream);
    bool wanted =
        link->player == TK_SPECTATOR ||
        (stream == TK_HASH_STREAM ? tk_is_partner(match, link->player)
                                  : link->player < TK_SPECTATOR && stream != link->player);
    if (!wanted || !match->started || !supplies_stream(match->me, match->gone, stream) ||
        !tk_stream_keeps(source, known)) {
        return 0;
    }
    uint32_t last = tk_earlier(source->have, known + TK_STREAM_WINDOW);
    bool only_confirmed = link->player == TK_SPECTATOR && stream != TK_HASH_STREAM;
    return only_confirmed ? tk_earlier(last, match->info.confirmed) : last;
}

static uint32_t count_unsent_streams(const tk_match *match, const tk_peer_link *link) {
    uint32_t count = 0;
    for (uint32_t stream = 0; stream < TK_STREAM_COUNT; stream++) {
        count += link->sent[stream] < last_to_send(match, link, stream);
    }
    return count;
}

void tk_begin_exchange(tk_match *match, tk_peer_link *link) {
    memset(link->sent, 0, sizeof link->sent);
    link->updates_left = LONGEST_BURST;
    for (uint32_t stream = 0; stream < TK_STREAM_COUNT && link->player == TK_SPECTATOR; stream++) {
        if (!tk_stream_keeps(outgoing_stream(match, stream), acknowledged(match, link, stream))) {
            tk_link_cut(match, link, "this spectator is more than spectator_frames behind");
        }
    }
}

/* Each stream gets an equal share of the room that is left, so that none starves the others. */
static void write_runs(const tk_match *match, tk_peer_link *link, tk_writer *out) {
    for (uint32_t stream = 0; stream < TK_STREAM_COUNT; stream++) {
        link->sent[stream] = tk_later(link->sent[stream], acknowledged(match, link, stream));
    }
    uint32_t left = count_unsent_streams(match, link);
    for (uint32_t stream = 0; stream < TK_STREAM_COUNT && left; stream++) {
        uint32_t last = last_to_send(match, link, stream);
        if (link->sent[stream] < last) {
            tk_emit_number(out, stream);
            link->sent[stream] =
                tk_stream_write_run(outgoing_stream(match, stream), link->sent[stream], last,
                                    (out->capacity - out->size) / left--, out);
        }
    }
}

/* The followers go when the leader says this, so it must wait until none can need another. */
static bool may_say_done(const tk_match *match) {
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        if (tk_is_leading(match) && tk_is_partner(match, link->player) && !link->done) {
            return false;
        }
    }
    return match->done;
}

static void describe_match(const tk_match *match, const tk_peer_link *link, tk_update *update) {
    update->flags = (match->started ? TK_UPDATE_STARTED : 0U) |
                    (may_say_done(match) ? TK_UPDATE_DONE : 0U) |
                    (tk_is_over(match) ? TK_UPDATE_LEAVING : 0U);
    update->from = tk_earlier(match->me, TK_SPECTATOR);
    update->to = tk_earlier(link->player, TK_SPECTATOR);
    update->last_frame = match->last_frame;
    update->present = tk_is_hosting(match) ? 1 + tk_count_links(match, false) : 0;
    update->spectators = tk_count_links(match, true);
    update->gone = match->gone;
    for (uint32_t player = 0; player < match->terms.players; player++) {
        const tk_peer_link *other = tk_is_leading(match) ? tk_link_of_player(match, player) : NULL;
        update->ping_ms[player] = other ? tk_ping_ms(other) : 0;
        update->dropped_at[player] = match->dropped_at[player];
        update->acks[player] = match->inputs[player].have;
    }
    if (link->player < TK_SPECTATOR) {
        update->acks[TK_HASH_STREAM] = match->their_hashes[link->player].have;
    }
}

void tk_write_update(tk_match *match, tk_peer_link *link, tk_message *message, tk_packet *packet) {
    message->kind = TK_PACKET_UPDATE;
    message->update = (tk_update){0};
    describe_match(match, link, &message->update);
    tk_write_timing(match, link, &message->update);
    if (tk_is_over(match)) {
        memset(link->sent, 0, sizeof link->sent); /* each of the last packets stands alone */
    }
    tk_writer out = tk_packet_begin(packet, message);
    write_runs(match, link, &out);
    packet->size = tk_packet_seal(&out);
    bool more = tk_is_over(match) || count_unsent_streams(match, link);
    link->updates_left = more ? link->updates_left - 1 : 0;
}

static bool is_sound_input(const uint32_t *record) {
    return tk_is_stage_input(record[0]);
}

/* How far a stream may be filled without losing what is still needed. */
static uint32_t last_to_take(const tk_match *match, const tk_update *update, uint32_t stream) {
    if (stream == TK_HASH_STREAM) {
        return match->verified + TK_STREAM_WINDOW;
    }
    bool trusted = supplies_stream(update->from, match->gone, stream) && stream != match->me;
    uint32_t limit = trusted ? match->info.confirmed + TK_STREAM_WINDOW : 0;
    return match->dropped_at[stream] ? tk_earlier(limit, match->dropped_at[stream] - 1) : limit;
}

static bool read_runs(tk_match *match, const tk_update *update, bool take) {
    tk_reader in = update->runs;
    for (uint32_t next = 0; in.left && !in.failed;) {
        uint32_t stream = tk_fetch_number(&in);
        bool is_hashes = stream == TK_HASH_STREAM;
        if (stream < next || (!is_hashes && stream >= match->terms.players) ||
            !supplies_stream(update->from, update->gone, stream)) {
            return false;
        }
        next = stream + 1;
        tk_stream_read_run(is_hashes ? &match->their_hashes[update->from] : &match->inputs[stream],
                           &in, take ? last_to_take(match, update, stream) : 0,
                           is_hashes ? NULL : is_sound_input);
    }
    return !in.failed;
}

static bool has_right_ends(const tk_match *match, const tk_peer_link *link,
                           const tk_update *update) {
    uint32_t players = match->terms.players;
    if (link->player == TK_UNKNOWN_PLAYER) {
        return update->from > 0 && update->from < players && update->from != match->me &&
               !tk_link_of_player(match, update->from);
    }
    if (match->me == TK_UNKNOWN_PLAYER) {
        return update->from == link->player &&
               (tk_is_watching(match) ? update->to == TK_SPECTATOR
                                      : update->to > 0 && update->to < players);
    }

    /* One who leaves may not have heard its number. */
    return update->from == link->player ||
           (update->from == TK_SPECTATOR && update->flags & TK_UPDATE_LEAVING);
}

static bool has_possible_drops(const tk_match *match, const tk_update *update) {
    if (update->gone >> match->terms.players || update->gone >> update->from & 1 ||
        update->gone >> (match->me == TK_UNKNOWN_PLAYER ? update->to : match->me) & 1 ||
        (update->gone && !(update->flags & TK_UPDATE_STARTED))) {
        return false;
    }
    for (uint32_t player = 0; player < match->terms.players; player++) {
        uint32_t frame = update->dropped_at[player];
        uint32_t known = match->dropped_at[player];
        uint32_t next = match->inputs[player].have + 1;
        bool possible = known                   ? frame == known
                        : tk_is_watching(match) ? frame >= next
                                                : frame == next;
        if (frame && !possible) {
            return false;
        }
    }

    /* While the host is there, every mark comes from the host. */
    return !tk_is_hosting(match) || !(update->gone & ~match->gone);
}

static bool is_possible_update(tk_match *match, const tk_peer_link *link, const tk_update *update) {
    bool acks_own =
        match->me >= TK_SPECTATOR || update->acks[match->me] <= match->inputs[match->me].have;
    bool may_end = link->player == TK_SPECTATOR || update->last_frame >= match->info.confirmed;
    return has_right_ends(match, link, update) && has_possible_drops(match, update) && acks_own &&
           may_end && read_runs(match, update, false);
}

static void follow_leader(tk_match *match, const tk_update *update, bool newest) {
    if (match->me == TK_UNKNOWN_PLAYER) {
        match->me = update->to;
        match->greeting_due = false;
    }
    if (!match->started && update->flags & TK_UPDATE_STARTED) {
        match->started = true;
        match->countdown = tk_is_watching(match) ? 0 : tk_plan_countdown(match);
    }
    for (uint32_t player = 0; player < match->terms.players; player++) {
        match->dropped_at[player] = tk_later(match->dropped_at[player], update->dropped_at[player]);
    }
    if (newest) {
        match->present = update->present;
        match->spectators = update->spectators;
        memcpy(match->leader_ping_ms, update->ping_ms, sizeof update->ping_ms);
    }
}

/* A follower's marks count too, since it may have had them from an earlier leader. */
static void take_in_update(tk_match *match, const tk_peer_link *link, const tk_update *update) {
    if (tk_is_partner(match, link->player)) {
        tk_mark_gone(match, update->gone);
    }
    if (update->last_frame < match->last_frame) {
        match->last_frame = update->last_frame;
        match->stops_watching = false;
    }
    read_runs(match, update, true);
}

tk_fate tk_read_update(tk_match *match, tk_peer_link *link, const tk_message *message) {
    const tk_update *update = &message->update;
    bool newest = message->sequence > link->newest;
    if (!is_possible_update(match, link, update)) {
        return TK_FATE_GARBLED;
    }
    link->player = link->player == TK_UNKNOWN_PLAYER ? update->from : link->player;
    if (tk_has_gone(match, link->player)) {
        tk_mark_gone(match, 0); /* which closes the link, now that it is known whose it is */
        return TK_FATE_STALE;
    }
    if (newest) {
        tk_read_timing(match, link, update);
    }
    if (link->player == tk_leader(match)) {
        follow_leader(match, update, newest);
    }
    if (match->started && link->player != TK_SPECTATOR) {
        take_in_update(match, link, update);
    }
    for (uint32_t stream = 0; stream < TK_STREAM_COUNT; stream++) {
        link->acks[stream] = tk_later(link->acks[stream], update->acks[stream]);
    }
    link->gone |= update->gone;
    link->done = newest ? (update->flags & TK_UPDATE_DONE) != 0 : link->done;
    link->state = update->flags & TK_UPDATE_LEAVING ? TK_LINK_CLOSED : link->state;
    return TK_FATE_ACCEPTED;
}
