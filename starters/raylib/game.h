/* The game's logic: a world that runs a script, and reloads it when its file is saved. */
#ifndef GAME_H
#define GAME_H

#include <ticklet/ticklet.h>

enum { GAME_WIDTH = 320, GAME_HEIGHT = 200 };
enum { LEFT_KEY = 1, RIGHT_KEY = 2 }; /* as in game.tks */

struct game {
    tk_world *world;
    tk_script *script;
    tk_watcher *watcher;
    tk_bytecode first_code;
    tk_pacer pacer;
};

/* False after the cause has been logged. Call game_close either way. */
bool game_open(struct game *game, const char *script_path);
void game_close(struct game *game);

/* Runs the steps that are due: 60 a second, whatever the display's rate. */
void game_update(struct game *game, uint32_t keys, uint64_t elapsed_ns);

/* What the script last gave to ShowStatus. */
const char *game_status(const struct game *game);

#endif
