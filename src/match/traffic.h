/* Which packets a step sends. */
#ifndef TICKLET_MATCH_TRAFFIC_H
#define TICKLET_MATCH_TRAFFIC_H

#include "match_state.h"

/* Makes this step's packets due. `moved` says that it has run a frame. */
void tk_plan_packets(tk_match *match, bool moved);

#endif
