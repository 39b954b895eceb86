/* A world that runs one program, with a record of all that the program has told the game. */
#ifndef TESTS_NATIVE_PLAYER_H
#define TESTS_NATIVE_PLAYER_H

#include "programs.h"
#include "support/cases.h"

/* Zero picks the default. */
typedef struct player_limits {
    uint32_t instructions;
    size_t stack, heap;
} player_limits;

typedef struct player {
    tk_script *script; /* first, for bindings.c */
    tk_world *world;
    const program *program;
    uint32_t told;    /* a hash of its lines and errors */
    char latest[400]; /* the last of those */
    int faults;
} player;

tk_script_def script_def_of(const program *program, bool is_native);

/* The script is null if it could not be loaded. */
void open_player(player *p, const program *program, bool is_native, player_limits limits);
void close_player(player *p);
void start_player(player *p);

/* Picks an option if there is a choice. */
void step_player(player *p);

#endif
