/* A match's table of links, and its replies to machines that have none. */
#ifndef TICKLET_MATCH_PEER_LINK_H
#define TICKLET_MATCH_PEER_LINK_H

#include "match_state.h"

/* Open or closed. Null if there is none. */
tk_peer_link *tk_link_of_peer(tk_match *match, uint64_t peer);

/* Null unless it is open. */
const tk_peer_link *tk_link_of_player(const tk_match *match, uint32_t player);

/* Counts the open links to spectators, or else those to players. */
uint32_t tk_count_links(const tk_match *match, bool spectators);

/* Null if every link is open. */
tk_peer_link *tk_link_open(tk_match *match, uint64_t peer, uint32_t token, uint32_t player);

/* Closes a link, and tells the other machine that it has been dropped. The reason is a literal. */
void tk_link_cut(tk_match *match, tk_peer_link *link, const char *reason);

/* Tells it again. */
void tk_link_remind(tk_match *match, const tk_peer_link *link, uint32_t copies);

bool tk_link_is_silent(const tk_match *match, const tk_peer_link *link);

/* False for a packet that is a repeat, or is too old for that to be known. */
bool tk_link_is_fresh(const tk_peer_link *link, uint32_t sequence);

/* Notes a fresh packet that has been accepted. */
void tk_link_accept(const tk_match *match, tk_peer_link *link, uint32_t sequence);

/* Queues a reply, in place of any other to that peer. With no room it is lost, like any packet. */
void tk_queue_reply(tk_match *match, const tk_reply *reply);

#endif
