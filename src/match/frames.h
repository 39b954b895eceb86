/* Runs a match's world: gives rollback the input that has come in, and decides how far to go. */
#ifndef TICKLET_MATCH_FRAMES_H
#define TICKLET_MATCH_FRAMES_H

#include "match_state.h"

/* Makes the rollback session and the streams for a world. False after a refusal, and then nothing
 * is left. */
bool tk_prepare_frames(tk_match *match, tk_world *world, const char *call);
void tk_free_frames(tk_match *match);

/* Does the world's part of a step. `record` is this player's input; its stage word is cleared once
 * it has been used. */
tk_status tk_run_frames(tk_match *match, uint32_t *record);

/* The last frame for which everyone's input is known. */
uint32_t tk_complete_frame(const tk_match *match);

/* Whether a spectator has a frame that it may run. */
bool tk_spectator_can_go_on(const tk_match *match);

#endif
