/* Loads LuaJIT. */
#include "script_luajit.h"

#include <dlfcn.h>
#include <string.h>

#include "bench.h"

luajit_api luajit;

static void find_symbol(void *library, const char *name, void *function_pointer) {
    void *symbol = dlsym(library, name);
    bench_require(symbol != NULL, name);
    memcpy(function_pointer, &symbol, sizeof symbol);
}

lua_State *luajit_open(void) {
    void *library = dlopen("libluajit-5.1.so.2", RTLD_NOW | RTLD_LOCAL);
    bench_require(library != NULL, "LuaJIT");
    find_symbol(library, "luaL_newstate", &luajit.newstate);
    find_symbol(library, "luaL_openlibs", &luajit.openlibs);
    find_symbol(library, "luaL_loadstring", &luajit.loadstring);
    find_symbol(library, "luaL_loadfile", &luajit.loadfile);
    find_symbol(library, "lua_pushcclosure", &luajit.pushcclosure);
    find_symbol(library, "lua_pushinteger", &luajit.pushinteger);
    find_symbol(library, "lua_pushnumber", &luajit.pushnumber);
    find_symbol(library, "lua_pushstring", &luajit.pushstring);
    find_symbol(library, "lua_pushvalue", &luajit.pushvalue);
    find_symbol(library, "lua_tointeger", &luajit.tointeger);
    find_symbol(library, "lua_tonumber", &luajit.tonumber);
    find_symbol(library, "lua_call", &luajit.call);
    find_symbol(library, "lua_close", &luajit.close);
    lua_State *lua = luajit.newstate();
    luajit.openlibs(lua);
    return lua;
}
