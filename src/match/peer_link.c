/* Finds, opens and closes links, and tells a fresh packet from a repeat. */
#include "peer_link.h"

/* The bits of tk_peer_link's `seen`. */
#define SEQUENCES_SEEN 64

tk_peer_link *tk_link_of_peer(tk_match *match, uint64_t peer) {
    for (tk_peer_link *link = match->links; link < match->links + TK_MAX_LINKS; link++) {
        if (link->state != TK_LINK_UNUSED && link->peer == peer) {
            return link;
        }
    }
    return NULL;
}

const tk_peer_link *tk_link_of_player(const tk_match *match, uint32_t player) {
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        if (link->player == player) {
            return link;
        }
    }
    return NULL;
}

uint32_t tk_count_links(const tk_match *match, bool spectators) {
    uint32_t count = 0;
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        count += (link->player == TK_SPECTATOR) == spectators;
    }
    return count;
}

static tk_peer_link *first_link_in(tk_match *match, tk_link_state state) {
    for (tk_peer_link *link = match->links; link < match->links + TK_MAX_LINKS; link++) {
        if (link->state == state) {
            return link;
        }
    }
    return NULL;
}

tk_peer_link *tk_link_open(tk_match *match, uint64_t peer, uint32_t token, uint32_t player) {
    tk_peer_link *link = tk_link_of_peer(match, peer);
    TK_ASSERT(!link || link->state == TK_LINK_CLOSED);
    link = link ? link : first_link_in(match, TK_LINK_UNUSED);
    link = link || !tk_is_hosting(match) ? link : first_link_in(match, TK_LINK_CLOSED);
    if (link) {
        *link = (tk_peer_link){.state = TK_LINK_OPEN,
                               .peer = peer,
                               .token = token,
                               .player = player,
                               .seen = 1, /* no packet is number zero */
                               .heard_ms = match->now_ms};
    }
    return link;
}

void tk_link_remind(tk_match *match, const tk_peer_link *link, uint32_t copies) {
    tk_reply reply = {link->peer, link->token, copies, {.ending = TK_ENDING_DROPPED}};
    tk_format(reply.refusal.reason, sizeof reply.refusal.reason, "%s", link->why_cut);
    tk_queue_reply(match, &reply);
}

void tk_link_cut(tk_match *match, tk_peer_link *link, const char *reason) {
    link->state = TK_LINK_CLOSED;
    link->why_cut = reason;
    tk_link_remind(match, link, TK_LAST_COPIES);
}

bool tk_link_is_silent(const tk_match *match, const tk_peer_link *link) {
    return tk_ms_since(match, link->heard_ms) >= match->def.timeout_ms;
}

bool tk_link_is_fresh(const tk_peer_link *link, uint32_t sequence) {
    uint32_t age = link->newest - sequence;
    return sequence > link->newest || (age < SEQUENCES_SEEN && !(link->seen >> age & 1));
}

void tk_link_accept(const tk_match *match, tk_peer_link *link, uint32_t sequence) {
    TK_ASSERT(tk_link_is_fresh(link, sequence));
    if (sequence > link->newest) {
        uint32_t gap = sequence - link->newest;
        link->seen = gap < SEQUENCES_SEEN ? link->seen << gap : 0;
        link->newest = sequence;
    }
    link->seen |= (uint64_t)1 << (link->newest - sequence);
    link->heard_ms = match->now_ms;
}

void tk_queue_reply(tk_match *match, const tk_reply *reply) {
    tk_reply *place = NULL;
    for (tk_reply *entry = match->replies; entry < match->replies + TK_MAX_REPLIES; entry++) {
        if (entry->copies ? entry->peer == reply->peer : !place) {
            place = entry;
        }
    }
    if (place) {
        *place = *reply;
    }
}
