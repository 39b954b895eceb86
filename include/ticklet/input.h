/* Input. It enters only through the world, so that a replay sees all of it. */
#ifndef TICKLET_INPUT_H
#define TICKLET_INPUT_H

#include "base.h"

#define TK_PLAYER_COUNT 8

TK_BEGIN_DECLS

/* Sets 32 bits whose meaning is the game's. They hold until set again. Not inside a step. */
TK_API tk_status tk_set_input(tk_world *world, int player, uint32_t buttons);

TK_API uint32_t tk_input(const tk_world *world, int player);

/* The bits that came on, or went off, since the step before. */
TK_API uint32_t tk_input_pressed(const tk_world *world, int player);
TK_API uint32_t tk_input_released(const tk_world *world, int player);

TK_END_DECLS

#endif
