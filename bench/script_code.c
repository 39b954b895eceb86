/* Plain computation in script and in Lua 5.4, which keeps everything in locals. */
#include <lua5.4/lauxlib.h>
#include <stdlib.h>

#include "script_world.h"

typedef struct program {
    const char *title, *unit;
    double operations;
    const char *ours, *lua;
} program;

static const program programs[] = {
    {"Script recursion, fib(27)", "call", 635621,
     "function Fib(n as long) as long\n"
     "    if n < 2 then\n return n\n end if\n"
     "    return Fib(n - 1) + Fib(n - 2)\n"
     "end function\n"
     "function Work() as long\n return Fib(27)\n end function\n",
     "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
     "return function() return fib(27) end"},
    {"Script integer loop", "turn", 1e6,
     "function Work() as long\n"
     "    dim sum as long\n"
     "    for i = 1 to 1000000\n"
     "        sum = sum + i * 3 - i mod 7\n"
     "        if sum > 9000000 then\n sum = sum - 9000000\n end if\n"
     "    next\n"
     "    return sum\n"
     "end function\n",
     "return function() local sum = 0\n"
     "    for i = 1, 1000000 do\n"
     "        sum = sum + i * 3 - i % 7\n"
     "        if sum > 9000000 then sum = sum - 9000000 end\n"
     "    end\n"
     "    return sum end"},
    {"Script arrays, running sums", "item", 1e6,
     "dim items(1001) as long\n"
     "function Work() as long\n"
     "    for turn = 1 to 500\n"
     "        for i = 1 to 1000\n items(i) = i + turn\n next\n"
     "        for i = 2 to 1000\n items(i) = items(i) + items(i - 1)\n next\n"
     "    next\n"
     "    return items(1000)\n"
     "end function\n",
     "local kept = {}\n"
     "return function() local items = kept\n"
     "    for turn = 1, 500 do\n"
     "        for i = 1, 1000 do items[i] = i + turn end\n"
     "        for i = 2, 1000 do items[i] = items[i] + items[i - 1] end\n"
     "    end\n"
     "    return items[1000] end"},
    {"Script calls", "call", 1e6,
     "function Mix(a as long, b as long) as long\n return b - a\n end function\n"
     "function Work() as long\n"
     "    dim x as long\n"
     "    for i = 1 to 1000000\n x = Mix(x, i)\n next\n"
     "    return x\n"
     "end function\n",
     "return function() local function mix(a, b) return b - a end\n"
     "    local x = 0 for i = 1, 1000000 do x = mix(x, i) end return x end"},
};

typedef struct runner {
    script_world ours;
    lua_State *lua;
    uint64_t answer;
} runner;

static void *open_ours(const bench_params *params) {
    runner *side = bench_alloc(sizeof *side);
    side->ours = script_world_open(programs[params->variant].ours, NULL, 1);
    return side;
}

static void run_ours(void *state) {
    runner *side = state;
    tk_value result;
    bench_require(tk_script_call(side->ours.script, "Work", NULL, 0, &result) == TK_OK, "a result");
    side->answer += (uint64_t)result.as.number;
}

static void *open_lua(const bench_params *params) {
    runner *side = bench_alloc(sizeof *side);
    side->lua = luaL_newstate();
    bench_require(side->lua && luaL_dostring(side->lua, programs[params->variant].lua) == LUA_OK,
                  "a Lua function");
    return side;
}

static void run_lua(void *state) {
    runner *side = state;
    lua_pushvalue(side->lua, -1);
    lua_call(side->lua, 0, 1);
    side->answer += (uint64_t)lua_tointeger(side->lua, -1);
    lua_pop(side->lua, 1);
}

static uint64_t close_runner(void *state) {
    runner *side = state;
    uint64_t answer = side->answer;
    if (side->lua) {
        lua_close(side->lua);
    } else {
        script_world_close(&side->ours);
    }
    free(side);
    return answer;
}

void bench_script_code(void) {
    static const bench_side ours = {"Ticklet", open_ours, NULL, run_ours, close_runner};
    static const bench_side lua = {"Lua 5.4", open_lua, NULL, run_lua, close_runner};
    for (int i = 0; i < (int)COUNT_OF(programs); i++) {
        const program *work = &programs[i];
        bench_compare(&(bench_row){
            work->title, work->unit, {0, 1, i}, work->operations, {&ours, &lua}, 1.5, false});
    }
}
