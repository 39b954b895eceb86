/* Input. It enters only through the world, so that a replay sees all of it. */
#ifndef TICKLET_INPUT_H
#define TICKLET_INPUT_H

#include "fixed.h"

#define TK_PLAYER_COUNT 8
#define TK_ANY_BUTTON 0xFFFFFFFFU

/* The most that a world def's input_words may be: the buttons, and 14 axes. */
#define TK_MAX_INPUT_WORDS 8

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

/* The def's input_words: how many 32-bit words of input each player has. Word 0 is the buttons. */
TK_API size_t tk_input_word_count(const tk_world *world);

/* Sets all of a player's input, starting with the buttons. Words past `count` become zero. More
 * words than the world has are refused. Not allowed inside a step. */
TK_API tk_status tk_set_input_words(tk_world *world, int player, const uint32_t *words,
                                    size_t count);

/* A word that the world does not have is refused, and gives zero. */
TK_API uint32_t tk_input_word(const tk_world *world, int player, size_t word);

/* Makes a word of input from two axes. Each is clamped to -1 to 1, and kept to 16 bits.
 * Multiply an axis from SDL by 2 to make it a tk_fixed. */
TK_API uint32_t tk_axes_pack(tk_fixed x, tk_fixed y);

/* Reads an axis, from -1 to 1. Word 1 holds axes 0 and 1, word 2 holds axes 2 and 3, and so on. */
TK_API tk_fixed tk_input_axis(const tk_world *world, int player, size_t axis);

/* Returns zero for a stick within `radius` of its centre. Beyond that the direction is kept, and
 * the length rises from 0 to 1. Apply it before packing, so that a stick at rest is steady. */
TK_API tk_vec tk_axes_dead_zone(tk_vec stick, tk_fixed radius);

TK_END_DECLS

#endif
