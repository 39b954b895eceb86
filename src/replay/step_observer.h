/* Observing a world's steps, and running them again. The history, the recorder and the sync test
 * are observers. */
#ifndef TICKLET_REPLAY_STEP_OBSERVER_H
#define TICKLET_REPLAY_STEP_OBSERVER_H

#include "io/buffer.h"

/* All the input of one step, in lanes: a word for each player, then one for the stage. */
#define TK_STAGE_LANE TK_PLAYER_COUNT
#define TK_LANES (TK_PLAYER_COUNT + 1)
typedef struct tk_frame_input {
    uint32_t lanes[TK_LANES];
} tk_frame_input;

tk_frame_input tk_frame_input_of(const tk_world *world);
tk_status tk_set_frame_input(tk_world *world, const tk_frame_input *input);

/* Runs a frame again without telling the observers. A runaway only repeats the first run's, so it
 * is not a failure. */
void tk_repeat_frame(tk_world *world, const tk_frame_input *input);

/* Zeroed memory from malloc, so not for bare metal. Returns null, after a refusal in the name of
 * `call`, if the world is not idle or there is no memory. */
void *tk_new_observer(tk_world *world, size_t size, const char *call);

void tk_add_observer(tk_world *world, tk_observer *observer);

/* Safe after the world has been destroyed. False, after a refusal that names `call`, if the world
 * is busy. */
bool tk_remove_observer(tk_world *world, const tk_observer *observer, const char *call);

#endif
