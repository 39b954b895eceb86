/* Time-outs, and agreeing on the frame at which a player is dropped. */
#ifndef TICKLET_MATCH_DROP_H
#define TICKLET_MATCH_DROP_H

#include "match_state.h"

/* Stops listening to these players, of whom there is a bit for each. */
void tk_mark_gone(tk_match *match, uint32_t players);

/* Closes the links that have fallen silent, and gives up on the partners that are out of reach.
 * The leader then decides each drop on which all agree. */
void tk_review_drops(tk_match *match);

#endif
