/* Plays the adventure from a text file, one action a line: see docs/adventure.md. */
#ifndef ADVENTURE_CLICKS_H
#define ADVENTURE_CLICKS_H

#include "game.h"

/* The whole file is checked first. On a fault, prints it with its line and returns false. */
bool play_clicks(adventure *game, const char *path);

#endif
