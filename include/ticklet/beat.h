/* A beat clock, to keep time with music. Beat k falls k periods after the start, exactly. */
#ifndef TICKLET_BEAT_H
#define TICKLET_BEAT_H

#include "duration.h"

/* The period of a tempo. For 93.5 beats a minute, write TK_HZ_RATIO(935, 600). */
#define TK_BPM(n) TK_HZ_RATIO(n, 60)

TK_BEGIN_DECLS

/* Starts a beat clock, with beat 0 now. The period must be at least a jiffy. Starting again changes
 * the tempo, and counts as the start of a bar for waiting tasks.
 *
 * Each scene can have one beat clock. Persistent code can have one more, which also serves scenes
 * that have none. The clock runs in the caller's group, and ends with that group. */
TK_API tk_status tk_beat_start(tk_world *world, tk_duration period, uint32_t beats_per_bar);
TK_API void tk_beat_stop(tk_world *world);

/* The number of the latest beat. Zero with no clock. */
TK_API uint32_t tk_beat_count(const tk_world *world);

/* These wait for the next beat, or for the next beat that begins a bar. The wait ends with TK_GONE
 * if there is no clock, or if the clock stops. */
TK_API bool tk_await_beat(tk_self *self);
TK_API bool tk_await_bar(tk_self *self);

TK_END_DECLS

#endif
