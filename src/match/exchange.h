/* The packet that linked machines send each other at every step. It holds all that the other side
 * has not acknowledged, so any later packet makes up for a lost one. */
#ifndef TICKLET_MATCH_EXCHANGE_H
#define TICKLET_MATCH_EXCHANGE_H

#include "match_state.h"

/* Has this step's packets for the link start again from what it has acknowledged. */
void tk_begin_exchange(tk_match *match, tk_peer_link *link);

/* Writes the next of those packets. The message has its header already. */
void tk_write_update(tk_match *match, tk_peer_link *link, tk_message *message, tk_packet *packet);

/* Checks all of a fresh packet, and takes it in only if it is sound. */
tk_fate tk_read_update(tk_match *match, tk_peer_link *link, const tk_message *message);

#endif
