/* A beat clock, to keep time with music. Beat k falls k periods after the start, exactly. */
#ifndef TICKLET_BEAT_H
#define TICKLET_BEAT_H

#include "duration.h"

/* The period of a tempo. For 93.5 beats a minute, write TK_HZ_RATIO(935, 600). */
#define TK_BPM(n) TK_HZ_RATIO(n, 60)

TK_BEGIN_DECLS

/* Each scene can have one clock, and persistent code one more, which serves scenes that have none.
 * It runs in the caller's group and ends with it. The period is a jiffy or more.
 *
 * Now is beat 0. Starting again changes the tempo, and counts as a bar for those who wait. */
TK_API tk_status tk_beat_start(tk_world *world, tk_duration period, uint32_t beats_per_bar);
TK_API void tk_beat_stop(tk_world *world);

/* The number of the latest beat. Zero with no clock. */
TK_API uint32_t tk_beat_count(const tk_world *world);

/* Wait for the next beat, and the next that begins a bar. TK_GONE with no clock, or if it stops. */
TK_API bool tk_await_beat(tk_self *self);
TK_API bool tk_await_bar(tk_self *self);

TK_END_DECLS

#endif
