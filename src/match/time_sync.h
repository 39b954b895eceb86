/* Time sync: measures round trips, follows where each other player is now, and has this machine
 * wait a step whenever it leads the slowest. */
#ifndef TICKLET_MATCH_TIME_SYNC_H
#define TICKLET_MATCH_TIME_SYNC_H

#include "match_state.h"

/* Fills in the times, the position and the lead of a packet for this link. */
void tk_write_timing(const tk_match *match, const tk_peer_link *link, tk_update *update);

/* Learns from a link's newest packet. */
void tk_read_timing(const tk_match *match, tk_peer_link *link, const tk_update *update);

uint32_t tk_ping_ms(const tk_peer_link *link);

/* Whether the round trip is known well enough to plan the start. */
bool tk_is_measured(const tk_peer_link *link);

/* How many steps before the first frame: for the host, enough for all to hear of the start and fall
 * in with it; for another player, as many as the host has left. */
uint32_t tk_plan_countdown(const tk_match *match);

/* The frames by which this machine leads the slowest other player. */
int32_t tk_advantage(const tk_match *match);

/* Whether to let this step pass, so that a slower player can catch up. */
bool tk_should_wait(const tk_match *match);

#endif
