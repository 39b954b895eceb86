/* Rollback: play on while other players' input is on its way, and correct the world when it
 * arrives. The game provides the network transport. */
#ifndef TICKLET_ROLLBACK_H
#define TICKLET_ROLLBACK_H

#include "effect.h"
#include "input.h"

/* A rollback session. Nothing else may step or restore its world. Input "for frame n" is for the
 * step after which tk_frame is n. Its buffers grow with malloc, between steps. */
typedef struct tk_rollback tk_rollback;

#define TK_MAX_ROLLBACK_FRAMES 128 /* frames */
#define TK_MAX_INPUT_LEAD 256

/* A player number for the word from tk_stage_input, which one peer supplies. That input is
 * predicted to be zero. */
#define TK_ROLLBACK_STAGE TK_PLAYER_COUNT

/* A zero field picks its default. */
typedef struct tk_rollback_def {
    int players;         /* local and remote together. Default: 2 */
    bool stage_input;    /* every frame also needs input from TK_ROLLBACK_STAGE */
    uint32_t max_frames; /* how far the world may run ahead of known input. Default: 8 */
    uint32_t hash_every; /* frames between checkpoints, or TK_OFF for none. Default: 60 */

    /* Hold each effect back until its frame is confirmed. It comes later, but is never wrong. */
    bool confirmed_effects;

    /* Guesses a player's buttons from those of the frame before. By default they stay the same, as
     * any further words of input always do. */
    uint32_t (*predict)(tk_world *world, int player, uint32_t earlier);
} tk_rollback_def;

typedef struct tk_rollback_info {
    uint32_t confirmed; /* the last frame that has been run with everyone's real input */

    /* The last confirmed checkpoint and its tk_hash, for peers to compare. At first zero. */
    uint32_t checkpoint, hash;

    uint32_t rollbacks, frames_run_again; /* so far */
} tk_rollback_info;

TK_BEGIN_DECLS

/* A null def picks all defaults. Null if refused. Not inside a step. */
TK_API tk_rollback *tk_rollback_create(tk_world *world, const tk_rollback_def *def);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_rollback_destroy(tk_rollback *rollback);

/* Gives a player's input, local or remote, in any order and any number of times. It refuses input
 * that contradicts what was given for an unconfirmed frame, or that is more than TK_MAX_INPUT_LEAD
 * frames ahead of the confirmed one. */
TK_API tk_status tk_rollback_set_input(tk_rollback *rollback, int player, uint32_t frame,
                                       uint32_t buttons);

/* The same for a world with more input_words. Words past `count` are zero, as are all but the
 * buttons with tk_rollback_set_input. More words than the player has are refused. */
TK_API tk_status tk_rollback_set_input_words(tk_rollback *rollback, int player, uint32_t frame,
                                             const uint32_t *words, size_t count);

/* False while another step would go beyond max_frames. Skip the frame, and wait for input. */
TK_API bool tk_rollback_ready(const tk_rollback *rollback);

/* Use in place of tk_step. If a prediction proved wrong, it rolls back and runs those frames again.
 * Then it runs the next frame. Refused unless tk_rollback_ready is true. */
TK_API tk_status tk_rollback_step(tk_rollback *rollback);

/* Corrects wrong predictions without running a new frame. Call it for a skipped frame, and at the
 * end of a match. */
TK_API tk_status tk_rollback_settle(tk_rollback *rollback);

/* Use in place of tk_effects. Returns the effects to play after the last step or settle. However
 * often a frame is run, each of its effects is given once, even if a correction changes its value.
 */
TK_API const tk_effect *tk_rollback_effects(const tk_rollback *rollback, size_t *count);

TK_API tk_rollback_info tk_rollback_get(const tk_rollback *rollback);

TK_END_DECLS

#endif
