/* What the files of the playground's engine share. playground/worker.ts calls the functions that
 * are marked EMSCRIPTEN_KEEPALIVE, and receives what the EM_JS functions pass on. */
#ifndef PLAYGROUND_ENGINE_H
#define PLAYGROUND_ENGINE_H

#include <emscripten/emscripten.h>

#include "adventure/game.h"
#include "cli/cli.h" /* for its modules, so that a script runs here as it does there */

enum { MAX_ENTITIES = 4096, MAX_BULLETS = 32768 };

/* Reports each error and warning. The result has no bytes if there was an error. `revision` is the
 * page's number for this state of the files. */
tk_bytecode project_compile(uint32_t revision);
void project_free_bytecode(const void *bytes);

/* A rewound game runs older code, whose lines are those of older files. This gives their revision
 * from a file's name that lies in the bytecode, or 0 for any other pointer. */
uint32_t project_revision_of(const char *file);

/* Passes on all that the page shows of a world. `painter` is null unless the adventure draws it. */
void view_describe(const tk_world *world, const adventure *painter);

EMSCRIPTEN_KEEPALIVE void project_clear(void);

/* Takes a file's name and its text from the page. The first file is the main one. */
EMSCRIPTEN_KEEPALIVE void project_add_file(void);

/* Reports the names that can stand at a byte of a file. */
EMSCRIPTEN_KEEPALIVE void project_complete(int file, uint32_t offset);

/* Ends the game, and says whether later ones have the adventure's pictures and hints for touch. */
EMSCRIPTEN_KEEPALIVE void game_reset(bool is_adventure, bool is_touch);

/* Compiles the project, and has the game go on in it. It starts afresh if that is asked for, or if
 * nothing is left to run. If this returns false, the cause has been reported. */
EMSCRIPTEN_KEEPALIVE bool game_edit(uint32_t revision, bool restarts);

/* Notes a host_key for the next frame. */
EMSCRIPTEN_KEEPALIVE void game_press_key(uint32_t key);

/* Runs the frames that fall due in this time. False if a run-time error has stopped the game, which
 * is then back at the frame before. */
EMSCRIPTEN_KEEPALIVE bool game_advance(double ms, uint32_t held, uint32_t pressed, int x, int y);

EMSCRIPTEN_KEEPALIVE void game_seek(uint32_t frame);
EMSCRIPTEN_KEEPALIVE void game_pick(size_t option);
EMSCRIPTEN_KEEPALIVE void game_skip(void);
EMSCRIPTEN_KEEPALIVE void game_describe(void);

#endif
