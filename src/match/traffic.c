/* A match's two doors: sorts the packets that arrive, and hands out those that are due. */
#include "traffic.h"

#include "desync.h"
#include "ending.h"
#include "exchange.h"
#include "handshake.h"
#include "peer_link.h"

#define GREETING_INTERVAL_MS 50

static tk_fate read_on_link(tk_match *match, tk_peer_link *link, const tk_message *message) {
    if (!tk_link_is_fresh(link, message->sequence)) {
        return TK_FATE_STALE;
    }

    /* An added peer may hear of the start first. */
    if (!match->world || (link->player == TK_UNKNOWN_PLAYER && !match->started)) {
        return TK_FATE_STALE;
    }
    tk_fate fate = message->kind == TK_PACKET_UPDATE ? tk_read_update(match, link, message)
                                                     : tk_read_inquiry(match, link, message);
    if (fate == TK_FATE_ACCEPTED) {
        tk_link_accept(match, link, message->sequence);
    }
    return fate;
}

/* A machine that goes on sending has missed the last packets, and is told again. Last packets
 * themselves get no answer, or two machines would trade them for ever. */
static void answer_late_packet(tk_match *match, tk_peer_link *link, const tk_message *message) {
    bool is_last = message->kind <= TK_PACKET_WELCOME ||
                   (message->kind == TK_PACKET_UPDATE && message->update.flags & TK_UPDATE_LEAVING);
    if (is_last || !tk_link_is_fresh(link, message->sequence) || message->sequence < link->newest) {
        return;
    }
    if (link->state == TK_LINK_OPEN) {
        link->updates_left = tk_later(link->updates_left, match->world != NULL);
    } else if (link->why_cut) {
        tk_link_remind(match, link, 1);
    }
}

static tk_fate read_message(tk_match *match, uint64_t peer, const tk_message *message) {
    if (message->kind == TK_PACKET_HELLO || message->kind == TK_PACKET_JOIN) {
        return tk_read_greeting(match, peer, message);
    }
    tk_peer_link *link = tk_link_of_peer(match, peer);
    if (!link || message->token != link->token || (match->id && message->match_id != match->id)) {
        return TK_FATE_FOREIGN;
    }
    if (link->state == TK_LINK_CLOSED || tk_is_over(match)) {
        answer_late_packet(match, link, message);
        return TK_FATE_STALE;
    }
    if (message->kind == TK_PACKET_REFUSAL) {
        return tk_read_refusal(match, link, &message->refusal);
    }
    if (message->kind == TK_PACKET_WELCOME) {
        return link->player == 0 ? tk_read_welcome(match, message) : TK_FATE_FOREIGN;
    }
    return read_on_link(match, link, message);
}

bool tk_match_receive(tk_match *match, uint64_t peer, const void *bytes, size_t size,
                      uint32_t now_ms) {
    tk_message message;
    if (size && !bytes) {
        tk_match_refuse(match, TK_E_NULL, "tk_match_receive", "bytes");
        return false;
    }
    match->now_ms = now_ms;
    tk_fate fate = tk_packet_read(&message, bytes, size);
    fate = fate == TK_FATE_ACCEPTED ? read_message(match, peer, &message) : fate;
    match->info.packets_accepted += fate == TK_FATE_ACCEPTED;
    match->info.packets_garbled += fate == TK_FATE_GARBLED;
    match->info.packets_stale += fate == TK_FATE_STALE;
    match->info.packets_foreign += fate == TK_FATE_FOREIGN;
    return fate == TK_FATE_ACCEPTED;
}

/* A game that steps in a tight loop while it waits must not flood the network. */
void tk_plan_packets(tk_match *match, bool moved) {
    bool greets = match->me == TK_UNKNOWN_PLAYER;
    if (tk_is_over(match) || match->info.state == TK_MATCH_NEEDS_WORLD ||
        (!moved && match->now_ms - match->sent_ms < (greets ? GREETING_INTERVAL_MS : 1U))) {
        return;
    }
    match->sent_ms = match->now_ms;
    match->greeting_due = greets;
    TK_EACH_OPEN_LINK (tk_peer_link, link, match) {
        bool in_use = !greets && (match->started || link->player != TK_UNKNOWN_PLAYER);
        link->inquiry_due = tk_inquiry_concerns(match, link);

        /* Once there is a verdict, nobody may take the match for finished. */
        if (in_use && match->inquiry.stage != TK_INQUIRY_TELLING) {
            tk_begin_exchange(match, link);
        }
    }
}

static void write_whole_packet(tk_packet *packet, uint64_t peer, tk_message *message) {
    tk_writer out = tk_packet_begin(packet, message);
    packet->size = tk_packet_seal(&out);
    packet->peer = peer;
}

static bool next_reply(tk_match *match, tk_packet *packet) {
    for (tk_reply *reply = match->replies; reply < match->replies + TK_MAX_REPLIES; reply++) {
        if (reply->copies) {
            tk_message message = {.match_id = match->id, .token = reply->token};
            if (reply->refusal.ending == TK_ENDING_NONE) {
                message.kind = TK_PACKET_WELCOME;
                message.terms = match->terms;
            } else {
                message.kind = TK_PACKET_REFUSAL;
                message.refusal = reply->refusal;
            }
            reply->copies--;
            write_whole_packet(packet, reply->peer, &message);
            return true;
        }
    }
    return false;
}

static bool next_greeting(tk_match *match, tk_packet *packet) {
    if (!match->greeting_due) {
        return false;
    }
    tk_message message = {.match_id = match->id, .token = match->links[0].token};
    match->greeting_due = false;
    tk_write_greeting(match, &message);
    write_whole_packet(packet, match->def.host_peer, &message);
    return true;
}

static bool next_on_link(tk_match *match, tk_peer_link *link, tk_packet *packet) {
    bool inquires = link->inquiry_due && tk_inquiry_concerns(match, link);
    if (!link->updates_left && !inquires) {
        return false;
    }
    tk_message message = {
        .match_id = match->id, .token = link->token, .sequence = ++link->sequence};
    if (link->updates_left) {
        tk_write_update(match, link, &message, packet);
        packet->peer = link->peer;
    } else {
        link->inquiry_due = false;
        tk_write_inquiry(match, &message);
        write_whole_packet(packet, link->peer, &message);
    }
    return true;
}

bool tk_match_next_packet(tk_match *match, tk_packet *packet) {
    if (!packet) {
        tk_match_refuse(match, TK_E_NULL, "tk_match_next_packet", "packet");
        return false;
    }
    bool found = next_reply(match, packet) || next_greeting(match, packet);
    TK_EACH_OPEN_LINK (tk_peer_link, link, match) {
        found = found || next_on_link(match, link, packet);
    }
    match->info.packets_sent += found;
    return found;
}
