/* Following a world's steps, and running them again. */
#ifndef TICKLET_REPLAY_STEP_OBSERVER_H
#define TICKLET_REPLAY_STEP_OBSERVER_H

#include "io/buffer.h"

/* All that enters a world before a step: each player's word, then the stage's. */
#define TK_STAGE_LANE TK_PLAYER_COUNT
#define TK_LANES (TK_PLAYER_COUNT + 1)
typedef struct tk_frame_input {
    uint32_t lanes[TK_LANES];
} tk_frame_input;

tk_frame_input tk_frame_input_of(const tk_world *world);
tk_status tk_set_frame_input(tk_world *world, const tk_frame_input *input);

/* Runs a frame again, unseen by the observers. A runaway is part of it, and so no failure. */
void tk_repeat_frame(tk_world *world, const tk_frame_input *input);

/* Zeroed memory from malloc, so not for bare metal. Returns null, after a refusal in the name of
 * `call`, if the world is not idle or there is no memory. */
void *tk_new_observer(tk_world *world, size_t size, const char *call);

void tk_add_observer(tk_world *world, tk_observer *observer);

/* The world may have been destroyed. False, after a refusal in the name of `call`, if it is busy.
 */
bool tk_remove_observer(tk_world *world, const tk_observer *observer, const char *call);

#endif
