/* Drops players. One who goes may have sent more input to some machines than to others, and any of
 * those may have confirmed it. So the drop must come just after the most that anyone has:
 *
 * 1. The leader marks the player as gone, and its followers copy the mark. Nothing more is taken
 *    from that player.
 * 2. Each passes on what it has of that player's input.
 * 3. The leader decides once every follower reports its own marks and its own amount of input.
 *    Nobody can then come by more.
 *
 * A second drop only adds a mark, which step 3 then waits for. If the leader itself goes, the next
 * one finds the same amount everywhere, and so decides as the first did. */
#include "drop.h"

#include "ending.h"
#include "peer_link.h"

void tk_mark_gone(tk_match *match, uint32_t players) {
    TK_ASSERT(!(players >> match->me & 1) && !(players >> match->terms.players));
    match->gone |= players;
    TK_EACH_OPEN_LINK (tk_peer_link, link, match) {
        if (tk_has_gone(match, link->player)) {
            tk_link_cut(match, link, "the others have lost touch with this machine");
        }
    }
}

/* A link between two followers stays open, in case it comes back before it is needed. */
static void close_silent_links(tk_match *match) {
    TK_EACH_OPEN_LINK (tk_peer_link, link, match) {
        bool needed = tk_is_hosting(match) || link->player == tk_leader(match);
        if (needed && tk_link_is_silent(match, link)) {
            tk_link_cut(match, link, "nothing was heard from this machine for too long");
        }
    }
}

/* Each mark may change who leads, and so which later players are partners. */
static void give_up_on_lost_partners(tk_match *match) {
    for (uint32_t player = 0; player < match->terms.players; player++) {
        const tk_peer_link *link = tk_link_of_player(match, player);
        if (tk_is_partner(match, player) && (!link || tk_link_is_silent(match, link))) {
            tk_mark_gone(match, 1U << player);
        }
    }
}

static bool all_agree_on_drop(const tk_match *match, uint32_t player) {
    uint32_t have = match->inputs[player].have;
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        uint32_t theirs = tk_later(link->acks[player], match->facts[TK_FACT_FIRST_FRAME]);
        if (tk_is_partner(match, link->player) && (link->gone != match->gone || theirs != have)) {
            return false;
        }
    }
    return true;
}

void tk_review_drops(tk_match *match) {
    close_silent_links(match);
    if (!match->started && !tk_is_hosting(match) && match->links[0].state != TK_LINK_OPEN) {
        tk_match_conclude(match, TK_ENDING_NO_HOST,
                          match->terms.players ? "the host has gone" : "the host did not answer");
    }
    if (!match->started || tk_is_watching(match)) {
        return;
    }
    give_up_on_lost_partners(match);
    for (uint32_t player = 0; player < match->terms.players && tk_is_leading(match); player++) {
        if (tk_has_gone(match, player) && !match->dropped_at[player] &&
            all_agree_on_drop(match, player)) {
            match->dropped_at[player] = match->inputs[player].have + 1;
        }
    }
}
