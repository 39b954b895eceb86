/* Joins the script to the game: its bindings, and the task that runs it. */
#include "parts.h"

extern const unsigned char script_moth[];
extern const unsigned long script_moth_size;
extern const tk_native script_moth_native;

static finale_state *state_of(tk_host_call *call) {
    return finale_of(tk_host_world(call));
}

static bool is_wing(tk_host_call *call) {
    return TK_IS_SAME(tk_host_task(call), state_of(call)->wing);
}

static void get_ship(tk_host_call *call) {
    const game_state *game = &state_of(call)->game;
    bool second = is_for_two(game) && (is_wing(call) || !game->players[0].lives);
    tk_return_entity(call, game->players[second].ship);
}

static void get_angle_to_ship(tk_host_call *call) {
    tk_angle angle = angle_to_ship(tk_host_world(call), tk_arg_entity(call, 0));
    tk_return_fixed(call, (tk_fixed)angle * 360);
}

static void sound(tk_host_call *call) {
    play_sound(tk_host_world(call), (sky_sound)((uint32_t)tk_arg_long(call, 0) % SKY_SOUNDS));
}

static void blast(tk_host_call *call) {
    explode_near(tk_host_world(call), tk_arg_entity(call, 0), 50, 26);
}

static void show_power(tk_host_call *call) {
    game_state *game = &state_of(call)->game;
    game->targets[0] = tk_arg_entity(call, 0);
    game->target_count = 1;
    game->full_power = tk_entity_power(tk_host_world(call), game->targets[0]);
}

static void show_caption(tk_host_call *call) {
    finale_state *state = state_of(call);
    size_t length = 0;
    const char *text = tk_arg_string(call, 0, &length);
    for (size_t i = 0; i + 1 < sizeof state->caption; i++) {
        state->caption[i] = (char)(i < length ? text[i] : 0);
    }
}

static void show_seconds(tk_host_call *call) {
    state_of(call)->seconds_left = tk_arg_long(call, 0);
}

static void show_grazes(tk_host_call *call) {
    finale_state *state = state_of(call);
    *(is_wing(call) ? &state->wing_grazes : &state->grazes) = tk_arg_long(call, 0);
}

static const tk_binding bindings[] = {
    TK_BIND_FUNCTION("Ship() as entity", get_ship),
    TK_BIND_FUNCTION("AngleToShip(from as entity) as fixed", get_angle_to_ship),
    TK_BIND_FUNCTION("Sound(number as long)", sound),
    TK_BIND_FUNCTION("Blast(near as entity)", blast),
    TK_BIND_FUNCTION("ShowPower(boss as entity)", show_power),
    TK_BIND_FUNCTION("ShowCaption(text as string)", show_caption),
    TK_BIND_FUNCTION("ShowSeconds(seconds as long)", show_seconds),
    TK_BIND_FUNCTION("ShowGrazes(count as long)", show_grazes),
};
static const tk_module skyraid_module = TK_MODULE(bindings);

tk_script_def sky_finale_script_def(void) {
    static const tk_module *const modules[] = {&tk_core_module, &tk_math_module, &tk_entity_module,
                                               &tk_bullet_module, &skyraid_module};
    return (tk_script_def){.bytecode = script_moth,
                           .bytecode_size = script_moth_size,
                           .modules = modules,
                           .module_count = sizeof modules / sizeof *modules,
                           .stack_size = 2048,
                           .lost_tasks = TK_LOST_RESTART,
                           .native = &script_moth_native};
}

static bool is_either_out(tk_world *world, void *data) {
    (void)data;
    return !game_of(world)->players[0].lives || !game_of(world)->players[1].lives;
}

/* The script looks after one ship. While there are two, this has it look after the other too. */
static void escort_wing(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    const sky_finale *finale = tk_user(world);
    tk_invocation graze = {finale->script, "Graze", NULL, 0};
    tk_task_def def = tk_script_task(&graze);
    def.parent = tk_task_of(self);
    finale_of(world)->wing = tk_spawn(world, &def);
    tk_wait_until(self, is_either_out, NULL);
    tk_kill(world, finale_of(world)->wing);
}

static void run_finale(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    const sky_finale *finale = tk_user(world);
    finale_state *state = finale_of(world);
    game_state *game = &state->game;
    state->seconds_left = state->grazes = state->wing_grazes = 0;
    state->caption[0] = '\0';
    EACH_PLAYER (player, game) {
        player->guns = MAX_GUNS;
    }

    play_song(world, SONG_BOSS);
    tk_wait(self, BEATS(1)); /* for the ship to take off */
    bool has_wing = is_for_two(game) && !is_either_out(world, NULL);
    tk_task escort = has_wing ? TK_SPAWN_CHILD(self, escort_wing) : (tk_task){0};
    tk_invocation fight = {finale->script, "Main", NULL, 0};
    tk_task_def def = tk_script_task(&fight);
    tk_call(self, &def);
    tk_dismiss(world, escort);

    game->full_power = 0;
    stop_song(world);
    play_sound(world, SOUND_CRASH);
    tk_tween_value(self, &game->fade, SKY_FULL_FADE, TK_MS(300), TK_EASE_LINEAR);
    tk_tween_value(self, &game->fade, 0, TK_SEC(1), TK_EASE_LINEAR);
    tk_effect_emit(world, SKY_EFFECT_CLEAR, game->stage);
    tk_wait(self, BEATS(4));
    tk_send(world, game->director, STAGE_WON);
}

/* Until the last stage, the hash is that of a game without one. */
static uint32_t hash_state(const void *bytes, uint32_t hash) {
    const finale_state *state = bytes;
    hash = sky_world_def().hash_state(&state->game, hash);
    if (is_finale(&state->game)) {
        hash = tk_hash_mix(hash, (uint32_t)state->seconds_left);
        hash = tk_hash_mix(hash, (uint32_t)state->grazes + (uint32_t)state->wing_grazes);
        for (const char *next = state->caption; *next; next++) {
            hash = tk_hash_mix(hash, (uint8_t)*next);
        }
    }
    return hash;
}

tk_world_def sky_finale_world_def(sky_finale *finale) {
    *finale = (sky_finale){.run = run_finale};
    tk_world_def def = sky_world_def();
    def.user = finale;
    def.state_size = sizeof(finale_state);
    def.hash_state = hash_state;
    def.heap_size = 65536;
    def.max_bullets = MAX_BULLETS;
    return def;
}

bool sky_finale_load(tk_world *world) {
    sky_finale *finale = tk_user(world);
    tk_script_def def = sky_finale_script_def();
    finale->script = tk_script_load(world, &def);
    return finale->script != NULL;
}

bool sky_in_finale(tk_world *world) {
    return is_finale(game_of(world));
}
