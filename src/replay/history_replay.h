/* Running a history's frames again one by one, for a debugger that watches them. */
#ifndef TICKLET_REPLAY_HISTORY_REPLAY_H
#define TICKLET_REPLAY_HISTORY_REPLAY_H

#include "step_observer.h"

/* Called with the world idle. `input` is that of the next frame, or null after the newest. False
 * ends the replay. */
typedef bool tk_replay_guide(void *user, const tk_frame_input *input);

/* Seeks to the frame, and then runs each later one that the guide asks for. */
tk_status tk_history_replay(tk_history *history, uint32_t frame, tk_replay_guide *guide,
                            void *user);

#endif
