/* Observing a world's steps, and running them again. The history, the recorder and the sync test
 * are observers. */
#ifndef TICKLET_REPLAY_STEP_OBSERVER_H
#define TICKLET_REPLAY_STEP_OBSERVER_H

#include "core/state/input_words.h"
#include "core/state/rules.h"
#include "io/buffer.h"

/* All the input of one step, in lanes: a word for each player, then one for the stage. Hosted ports
 * add a lane for the version of the rules, less 1, so that a replay which never sets it follows the
 * first. The world's extra words of input come last. */
#define TK_STAGE_LANE TK_PLAYER_COUNT
#define TK_LANES (TK_PLAYER_COUNT + 1)
#define TK_RULES_LANE TK_LANES
#define TK_FIRST_EXTRA_LANE (TK_LANES + !TK_BARE_METAL)
#define TK_LANES_FOR(input_words) (TK_FIRST_EXTRA_LANE + ((input_words)-1) * TK_PLAYER_COUNT)
typedef struct tk_frame_input {
    uint32_t lanes[TK_LANES_FOR(TK_MAX_INPUT_WORDS)]; /* zero past the world's tk_lane_count */
} tk_frame_input;

/* What keeps many frames of input keeps only this many lanes of each. */
static inline size_t tk_lane_count(const tk_world *world) {
    return TK_FIRST_EXTRA_LANE + tk_extra_input_count(world);
}

/* The lane of one of a player's words. The stage has only word 0. */
static inline size_t tk_lane_of(int player, size_t word) {
    return word ? TK_FIRST_EXTRA_LANE + tk_extra_input_index(player, word) : (size_t)player;
}

/* From tk_lane_count lanes. */
tk_frame_input tk_frame_input_from(const tk_world *world, const uint32_t *lanes);

tk_frame_input tk_frame_input_of(const tk_world *world);

/* Leaves the rules as they are. */
tk_status tk_set_frame_input(tk_world *world, const tk_frame_input *input);

/* The rules_behind of a world that follows this value of the rules lane. */
static inline uint8_t tk_rules_behind(uint32_t lane) {
    TK_ASSERT(lane < TK_RULES_VERSION);
    return (uint8_t)(TK_RULES_VERSION - 1 - lane);
}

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
