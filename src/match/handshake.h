/* The handshake, and the start. The host keeps nothing of a machine until it has built its world
 * and asked to join, so a stray hello takes no place, and a slow load meets no time-out. */
#ifndef TICKLET_MATCH_HANDSHAKE_H
#define TICKLET_MATCH_HANDSHAKE_H

#include "match_state.h"

/* Notes what must be the same in every machine's world. */
void tk_note_facts(tk_match *match, const tk_world *world);

/* A joining machine's hello, or its request to join. */
void tk_write_greeting(const tk_match *match, tk_message *message);

/* The host answers one. */
tk_fate tk_read_greeting(tk_match *match, uint64_t peer, const tk_message *message);

tk_fate tk_read_welcome(tk_match *match, const tk_message *message);
tk_fate tk_read_refusal(tk_match *match, tk_peer_link *link, const tk_refusal *refusal);

/* On the host, begins the countdown once every player is there. */
void tk_start_when_ready(tk_match *match);

#endif
