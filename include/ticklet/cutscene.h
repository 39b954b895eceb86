/* Cutscenes, and the player's input to the stage: skipping, picking options and hurrying lines. */
#ifndef TICKLET_CUTSCENE_H
#define TICKLET_CUTSCENE_H

#include "actor.h"

TK_BEGIN_DECLS

/* Marks a part of the running task that the player may skip. Cutscenes nest, and end with their
 * task. A tk_cutscene_end with no matching begin does nothing. */
TK_API tk_status tk_cutscene_begin(tk_self *self);
TK_API void tk_cutscene_end(tk_self *self);

/* True while a task that is not paused is in a cutscene. */
TK_API bool tk_in_cutscene(const tk_world *world);

/* True while a cutscene is being skipped. A skip changes neither the world nor its hash: the host
 * just keeps stepping without drawing, while effects and the speech listener are muted. The skip
 * ends when the cutscenes do, or when a choice opens. */
TK_API bool tk_skipping(const tk_world *world);

/* Use in place of tk_step. It runs one step, then more while a skip lasts, at most `max_steps` in
 * all. */
TK_API tk_status tk_step_skipping(tk_world *world, uint32_t max_steps);

/* Ends a skip. Call it before your own code waits for the player. */
TK_API void tk_stop_skipping(tk_world *world);

/* The calls below are input. Like tk_set_input, they are called between steps and take effect at
 * the start of the next step. A call that finds nothing to act on at that point does nothing. */

TK_API tk_status tk_input_skip(tk_world *world);

/* From now on, skips each cutscene from its first line, and again after each choice. */
TK_API tk_status tk_input_skip_all(tk_world *world, bool skip);

/* Picks an option of the choice that is shown. Refuses an option that is not offered. */
TK_API tk_status tk_input_pick(tk_world *world, size_t index);

/* Ends every line that is not paused, as if its time were up. */
TK_API tk_status tk_input_next_line(tk_world *world);

/* Holds the actor's present line, so that it goes on after its time is up, or lets it go. Call it
 * after each step with whether the line's audio is still playing. tk_input_next_line ends a held
 * line, and a skip lets it go. Refuses to hold any but the first TK_MAX_HELD_LINES that are being
 * spoken. */
TK_API tk_status tk_input_hold_line(tk_world *world, tk_actor actor, bool hold);

/* These get and set all of the above input for the next step as one word, for replays and networks.
 * Zero means no input. */
TK_API uint32_t tk_stage_input(const tk_world *world);
TK_API tk_status tk_set_stage_input(tk_world *world, uint32_t input);

TK_END_DECLS

#endif
