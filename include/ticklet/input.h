/* Input. It enters only through the world, so that a replay sees all of it. */
#ifndef TICKLET_INPUT_H
#define TICKLET_INPUT_H

#include "base.h"

#define TK_PLAYER_COUNT 8
#define TK_ANY_BUTTON 0xFFFFFFFFU

TK_BEGIN_DECLS

/* Sets a player's 32 input bits, whose meaning is up to the game. They keep their value until set
 * again. Not allowed inside a step. */
TK_API tk_status tk_set_input(tk_world *world, int player, uint32_t buttons);

TK_API uint32_t tk_input(const tk_world *world, int player);

/* The bits that came on, or went off, since the step before. */
TK_API uint32_t tk_input_pressed(const tk_world *world, int player);
TK_API uint32_t tk_input_released(const tk_world *world, int player);

/* Waits until one of these buttons is pressed in a later step, so that the press that opened a menu
 * does not also close it. */
TK_API bool tk_await_press(tk_self *self, int player, uint32_t buttons);

TK_END_DECLS

#endif
