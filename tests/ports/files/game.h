/* A small game whose files one machine writes, and every port reads. */
#ifndef TICKLET_TESTS_FILES_GAME_H
#define TICKLET_TESTS_FILES_GAME_H

#include "script.h"

#define GAME_STEPS 120

tk_world *open_game(uint32_t seed);
void start_game(tk_world *world);

/* The same with the script in place of the pilot, whose stack could not be saved. */
void start_scripted_game(tk_world *world, tk_script *script);
extern const tk_save_def game_save_def;

/* Steps with input that follows from the frame's number. */
void play_game(tk_world *world, int steps);

extern const native_file replay_file, save_file;

/* An edited copy of the script, with the hash that the save leads to in it. */
extern const native_file patch_file;

#endif
