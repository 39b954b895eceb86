/* Many script tasks, each of which calls the host and waits, beside LuaJIT's coroutines. */
#include <stdlib.h>

#include "script_luajit.h"
#include "script_world.h"

static const char ours_source[] = "sub wait Mover(id as long)\n"
                                  "    while true\n"
                                  "        Move id\n"
                                  "        delay(1)\n"
                                  "    wend\n"
                                  "end sub\n";

/* Its arguments are the host's function, the number of tasks, and whether to use the JIT. */
static const char lua_source[] =
    "local move, count, compile = ...\n"
    "if compile == 0 then jit.off() end\n"
    "local yield, tasks = coroutine.yield, {}\n"
    "for id = 1, count do\n"
    "    tasks[id] = coroutine.wrap(function() while true do move(id) yield() end end)\n"
    "end\n"
    "return function() for id = 1, count do tasks[id]() end end\n";

typedef struct crowd {
    script_world ours;
    lua_State *lua;
    uint32_t frames;
    uint64_t moved;
} crowd;

static crowd *running;

static void move_from_script(tk_host_call *call) {
    running->moved += (uint64_t)tk_arg_long(call, 0);
}

static int move_from_lua(lua_State *lua) {
    running->moved += (uint64_t)luajit.tointeger(lua, 1);
    return 0;
}

static crowd *open_ours_with(uint32_t tasks, uint32_t frames) {
    static const tk_binding bindings[] = {TK_BIND_FUNCTION("Move(id as long)", move_from_script)};
    static const tk_module host = TK_MODULE(bindings);
    crowd *side = bench_alloc(sizeof *side);
    side->frames = frames;
    side->ours = script_world_open(ours_source, &host, tasks);
    for (uint32_t id = 1; id <= tasks; id++) {
        tk_value argument = tk_long_value((int32_t)id);
        bench_require(!TK_IS_NONE(tk_script_spawn(side->ours.script, "Mover", &argument, 1)),
                      "a task");
    }
    return side;
}

static void *open_ours(const bench_params *params) {
    return open_ours_with(params->size, params->repeats);
}

static void *open_a_tenth(const bench_params *params) {
    return open_ours_with(params->size / 10, params->repeats * 10);
}

static void run_ours(void *state) {
    running = state;
    for (uint32_t frame = 0; frame < running->frames; frame++) {
        tk_step(running->ours.world);
    }
}

static void *open_lua(const bench_params *params, bool compile) {
    crowd *side = bench_alloc(sizeof *side);
    side->frames = params->repeats;
    side->lua = luajit_open();
    bench_require(luajit.loadstring(side->lua, lua_source) == 0, "a Lua function");
    luajit.pushcclosure(side->lua, move_from_lua, 0);
    luajit.pushinteger(side->lua, params->size);
    luajit.pushinteger(side->lua, compile);
    luajit.call(side->lua, 3, 1);
    return side;
}

static void *open_lua_compiled(const bench_params *params) {
    return open_lua(params, true);
}

static void *open_lua_interpreted(const bench_params *params) {
    return open_lua(params, false);
}

static void run_lua(void *state) {
    running = state;
    for (uint32_t frame = 0; frame < running->frames; frame++) {
        luajit.pushvalue(running->lua, -1);
        luajit.call(running->lua, 0, 0);
    }
}

static uint64_t close_crowd(void *state) {
    crowd *side = state;
    uint64_t moved = side->moved;
    if (side->lua) {
        luajit.close(side->lua);
    } else {
        script_world_close(&side->ours);
    }
    free(side);
    return moved;
}

double bench_script_task_heap(void) {
    enum { TASKS = 100000 };
    crowd *side = open_ours_with(TASKS, 2);
    run_ours(side);
    double bytes = (double)tk_world_usage(side->ours.world).heap_bytes / TASKS;
    (void)close_crowd(side);
    return bytes;
}

void bench_script_tasks(void) {
    static const bench_side ours = {"Ticklet", open_ours, NULL, run_ours, close_crowd};
    static const bench_side tenth = {"100k tasks", open_a_tenth, NULL, run_ours, close_crowd};
    static const bench_side interpreted = {"LuaJIT, JIT off", open_lua_interpreted, NULL, run_lua,
                                           close_crowd};
    static const bench_side compiled = {"LuaJIT, JIT on", open_lua_compiled, NULL, run_lua,
                                        close_crowd};
    bench_compare(&(bench_row){"Script host call and wait, 10k tasks",
                               "task",
                               {10000, 20, 0},
                               200000,
                               {&ours, &interpreted, &compiled},
                               1,
                               false});
    bench_compare(&(bench_row){
        "Script frame, 1M tasks", "task", {1000000, 1, 0}, 1e6, {&ours, &tenth}, 0.5, true});
}
