/* Five game-like programs: interpreted, as native code, and in LuaJIT with its JIT off and on. */
#include <stdio.h>
#include <stdlib.h>

#include "script_luajit.h"
#include "script_world.h"

enum { BODIES = 1000, TASKS = 10000, TASK_FRAMES = 10 };

extern const unsigned char script_games[];
extern const unsigned long script_games_size;
extern const tk_native script_games_native;

typedef struct game {
    const char *title, *unit;
    double operations;
    const char *lua;          /* its name in script_games.lua */
    const char *set_up, *run; /* routines; with no `run`, the world is stepped */
    double over_interpreter;  /* native code's target */
    bool calls_host;
} game;

static const game games[] = {
    {"enemies", "enemy", 1e5, "Enemies", "SetUpEnemies", "RunEnemies", 3, false},
    {"particles", "particle", 1e5, "Particles", NULL, "RunParticles", 3, false},
    {"HUD text", "line", 1e3, "Text", NULL, "RunText", 0, false},
    {"10k waking tasks", "task", TASKS *TASK_FRAMES, "Tasks", "SetUpTasks", NULL, 3, false},
    {"host calls and maths", "body", 1e5, "Homing", NULL, "RunHoming", 3, true},
};

/* Each language has the game's bodies in its own kind of number. */
typedef struct player {
    const game *game;
    script_world ours;
    lua_State *lua;
    tk_vec bodies[BODIES];
    double lua_bodies[BODIES][2];
} player;

static player *playing;

static void script_body_x(tk_host_call *call) {
    tk_return_fixed(call, playing->bodies[tk_arg_long(call, 0)].x);
}

static void script_body_y(tk_host_call *call) {
    tk_return_fixed(call, playing->bodies[tk_arg_long(call, 0)].y);
}

static void script_move_body(tk_host_call *call) {
    playing->bodies[tk_arg_long(call, 0)] = tk_vec_of(tk_arg_fixed(call, 1), tk_arg_fixed(call, 2));
}

static double ffi_body_x(int body) {
    return playing->lua_bodies[body][0];
}

static double ffi_body_y(int body) {
    return playing->lua_bodies[body][1];
}

static void ffi_move_body(int body, double x, double y) {
    playing->lua_bodies[body][0] = x;
    playing->lua_bodies[body][1] = y;
}

static int lua_body_x(lua_State *lua) {
    luajit.pushnumber(lua, ffi_body_x((int)luajit.tointeger(lua, 1)));
    return 1;
}

static int lua_body_y(lua_State *lua) {
    luajit.pushnumber(lua, ffi_body_y((int)luajit.tointeger(lua, 1)));
    return 1;
}

static int lua_move_body(lua_State *lua) {
    ffi_move_body((int)luajit.tointeger(lua, 1), luajit.tonumber(lua, 2), luajit.tonumber(lua, 3));
    return 0;
}

static player *new_player(const bench_params *params) {
    player *side = bench_alloc(sizeof *side);
    side->game = &games[params->variant];
    for (int i = 0; i < BODIES; i++) {
        side->bodies[i] = TK_VEC(i * 37 % 640, i * 91 % 480);
        side->lua_bodies[i][0] = i * 37 % 640;
        side->lua_bodies[i][1] = i * 91 % 480;
    }
    return side;
}

static int32_t call_routine(const player *side, const char *routine) {
    tk_value result = {0};
    bench_require(tk_script_call(side->ours.script, routine, NULL, 0, &result) == TK_OK, routine);
    return result.as.number;
}

static void *open_ours(const bench_params *params, const tk_native *native) {
    static const tk_binding bindings[] = {
        TK_BIND_FUNCTION("BodyX(body as long) as fixed", script_body_x),
        TK_BIND_FUNCTION("BodyY(body as long) as fixed", script_body_y),
        TK_BIND_FUNCTION("MoveBody(body as long, x as fixed, y as fixed)", script_move_body)};
    static const tk_module host = TK_MODULE(bindings);
    const tk_module *modules[] = {&tk_core_module, &tk_math_module, &tk_string_module, &host};
    player *side = new_player(params);
    side->ours.world = tk_world_create(
        &(tk_world_def){.max_tasks = TASKS, .heap_size = 4 << 20, .stack_memory = TK_OFF});
    side->ours.script =
        tk_script_load(side->ours.world, &(tk_script_def){.bytecode = script_games,
                                                          .bytecode_size = script_games_size,
                                                          .modules = modules,
                                                          .module_count = COUNT_OF(modules),
                                                          .native = native});
    bench_require(side->ours.script != NULL, "a script");
    if (side->game->set_up) {
        (void)call_routine(side, side->game->set_up);
    }
    return side;
}

static void *open_interpreted(const bench_params *params) {
    return open_ours(params, NULL);
}

static void *open_native(const bench_params *params) {
    return open_ours(params, &script_games_native);
}

static void run_ours(void *state) {
    playing = state;
    if (playing->game->run) {
        (void)call_routine(playing, playing->game->run);
        return;
    }
    for (int frame = 0; frame < TASK_FRAMES; frame++) {
        tk_step(playing->ours.world);
    }
}

/* Leaves two functions on the stack: one that runs the program, and one that gives its answer. */
static void *open_lua(const bench_params *params, const char *mode, bool by_ffi) {
    player *side = new_player(params);
    lua_State *lua = side->lua = luajit_open();
    bench_require(luajit.loadfile(lua, SCRIPT_GAMES_LUA) == 0, SCRIPT_GAMES_LUA);
    luajit.pushstring(lua, side->game->lua);
    luajit.pushstring(lua, mode);
    if (by_ffi) {
        luajit.pushinteger(lua, (ptrdiff_t)ffi_body_x);
        luajit.pushinteger(lua, (ptrdiff_t)ffi_body_y);
        luajit.pushinteger(lua, (ptrdiff_t)ffi_move_body);
    } else {
        luajit.pushcclosure(lua, lua_body_x, 0);
        luajit.pushcclosure(lua, lua_body_y, 0);
        luajit.pushcclosure(lua, lua_move_body, 0);
    }
    luajit.call(lua, 5, 2);
    return side;
}

static void *open_jit_off(const bench_params *params) {
    return open_lua(params, "off", false);
}

static void *open_jit_on(const bench_params *params) {
    return open_lua(params, "on", false);
}

static void *open_jit_with_ffi(const bench_params *params) {
    return open_lua(params, "ffi", true);
}

static void run_lua(void *state) {
    playing = state;
    luajit.pushvalue(playing->lua, -2);
    luajit.call(playing->lua, 0, 0);
}

static uint64_t close_player(void *state) {
    player *side = state;
    uint32_t answer = 0;
    if (side->lua) {
        luajit.call(side->lua, 0, 1);
        answer = (uint32_t)luajit.tointeger(side->lua, -1);
        luajit.close(side->lua);
    } else {
        answer = (uint32_t)call_routine(side, "Answer");
        script_world_close(&side->ours);
    }
    free(side);
    bench_require(answer != 0, "an answer");
    return answer;
}

static void compare_game(int index, const char *how, double target, const bench_side *ours,
                         const bench_side *theirs, const bench_side *other) {
    const game *work = &games[index];
    char title[96];
    (void)snprintf(title, sizeof title, "Script %s, %s", work->title, how);
    bench_compare(&(bench_row){
        title, work->unit, {0, 1, index}, work->operations, {ours, theirs, other}, target, false});
}

void bench_script_games(void) {
    static const bench_side interpreted = {"interpreted", open_interpreted, NULL, run_ours,
                                           close_player};
    static const bench_side native = {"native", open_native, NULL, run_ours, close_player};
    static const bench_side off = {"LuaJIT, JIT off", open_jit_off, NULL, run_lua, close_player};
    static const bench_side on = {"LuaJIT, JIT on", open_jit_on, NULL, run_lua, close_player};
    static const bench_side ffi = {"LuaJIT, JIT on, FFI", open_jit_with_ffi, NULL, run_lua,
                                   close_player};
    for (int i = 0; i < (int)COUNT_OF(games); i++) {
        bool calls_host = games[i].calls_host;
        compare_game(i, "interpreted", 1.2, &interpreted, &off, NULL);
        compare_game(i, "native", 1, &native, calls_host ? &ffi : &on, calls_host ? &on : NULL);
        compare_game(i, "gain from native", games[i].over_interpreter, &native, &interpreted, NULL);
    }
}
