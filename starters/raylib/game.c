/* Gives the script its C functions, loads it, and steps the world. */
#include "game.h"

#include <stdio.h>

/* The world holds this, so it is part of any snapshot. */
typedef struct game_state {
    char status[64];
} game_state;

static void show_status(tk_host_call *call) {
    game_state *state = tk_state(tk_host_world(call));
    (void)snprintf(state->status, sizeof state->status, "%s", tk_arg_string(call, 0, NULL));
}

/* Add your own functions here. */
static const tk_binding bindings[] = {
    TK_BIND_FUNCTION("ShowStatus(text as string)", show_status),
};
static const tk_module game_module = TK_MODULE(bindings);
static const tk_module *const modules[] = {&tk_core_module, &tk_math_module, &tk_entity_module,
                                           &game_module};
#define MODULE_COUNT (sizeof modules / sizeof modules[0])

static tk_script_def script_def(tk_bytecode code) {
    return (tk_script_def){.bytecode = code.bytes,
                           .bytecode_size = code.size,
                           .modules = modules,
                           .module_count = MODULE_COUNT,
                           .lost_tasks = TK_LOST_RESTART};
}

bool game_open(struct game *game, const char *script_path) {
    *game = (struct game){0};
    game->watcher = tk_watcher_create(&(tk_compile_def){
        .path = script_path, .modules = modules, .module_count = MODULE_COUNT, .needs_main = true});
    game->first_code = tk_watcher_poll(game->watcher);
    game->world = tk_world_create(&(tk_world_def){.state_size = sizeof(game_state)});
    if (!game->first_code.bytes || !game->world) {
        return false;
    }
    tk_pacer_init(&game->pacer, &(tk_pacer_def){.frame = tk_frame_length(game->world)});
    tk_script_def def = script_def(game->first_code);
    game->script = tk_script_load(game->world, &def);
    return game->script && !TK_IS_NONE(tk_script_spawn(game->script, "Main", NULL, 0));
}

void game_close(struct game *game) {
    tk_world_destroy(game->world);
    tk_watcher_destroy(game->watcher);
    tk_bytecode_free(game->first_code);
}

/* After an error in the script, the message is logged and the old code runs on. */
static void reload_if_saved(struct game *game) {
    tk_script_def def = script_def((tk_bytecode){0});
    if (tk_watcher_reload(game->watcher, game->script, &def)) {
        (void)fputs("Reloaded the script\n", stderr);
    }
}

void game_update(struct game *game, uint32_t keys, uint64_t elapsed_ns) {
    tk_set_input(game->world, 0, keys);
    for (uint32_t steps = tk_pacer_advance(&game->pacer, elapsed_ns); steps > 0; steps--) {
        tk_step(game->world);
        if (tk_frame(game->world) % 10 == 0) {
            reload_if_saved(game);
        }
    }
}

const char *game_status(const struct game *game) {
    const game_state *state = tk_state(game->world);
    return state->status;
}
