/* Where a world keeps its *extra* words of input: each player's words after the buttons. They are
 * laid out word by word, so a world with more words only adds to the end. */
#ifndef TICKLET_CORE_STATE_INPUT_WORDS_H
#define TICKLET_CORE_STATE_INPUT_WORDS_H

#include "world_state.h"

/* Of all players together. */
static inline size_t tk_extra_input_count(const tk_world *world) {
    return (size_t)world->extra_input_words * TK_PLAYER_COUNT;
}

static inline size_t tk_extra_input_index(int player, size_t word) {
    return (word - 1) * TK_PLAYER_COUNT + (size_t)player;
}

/* The count without the zeroes at its end. The hash and a save leave those out, so a game that
 * comes to ask for more words still plays its old replays and loads its old saves. */
static inline size_t tk_extra_input_in_use(const tk_world *world) {
    size_t count = tk_extra_input_count(world);
    while (count && !world->extra_input[count - 1]) {
        count--;
    }
    return count;
}

#endif
