/* The adventure in a window. */
#ifndef ADVENTURE_PLAY_H
#define ADVENTURE_PLAY_H

#include "game.h"

/* Runs the game until the player quits. Playing again goes back to the game as it is now. */
host_result adventure_play(adventure *game);

#endif
