/* Comparing hashes, and naming the first field that differs when they do not match. */
#ifndef TICKLET_MATCH_DESYNC_H
#define TICKLET_MATCH_DESYNC_H

#include "match_state.h"

/* Compares the hashes that have come in, and takes any inquiry a step further. That may put the
 * world back to the frame that differs, and may end the match. */
void tk_review_hashes(tk_match *match);

/* False once the world has been put back, or must stay as it is. */
static inline bool tk_world_may_run(const tk_match *match) {
    return match->inquiry.stage <= TK_INQUIRY_AWAITED;
}

/* Whether the inquiry has a packet for this link. */
bool tk_inquiry_concerns(const tk_match *match, const tk_peer_link *link);

/* Fills in that packet. The message may point into the match. */
void tk_write_inquiry(tk_match *match, tk_message *message);

/* Takes in a probe, a sample or a verdict. */
tk_fate tk_read_inquiry(tk_match *match, const tk_peer_link *link, const tk_message *message);

#endif
