/* LuaJIT has the same names as Lua 5.4, so it is loaded at run time. */
#ifndef BENCH_SCRIPT_LUAJIT_H
#define BENCH_SCRIPT_LUAJIT_H

#include <stddef.h>

typedef struct lua_State lua_State;

typedef struct luajit_api {
    lua_State *(*newstate)(void);
    void (*openlibs)(lua_State *);
    int (*loadstring)(lua_State *, const char *);
    int (*loadfile)(lua_State *, const char *);
    void (*pushcclosure)(lua_State *, int (*)(lua_State *), int);
    void (*pushinteger)(lua_State *, ptrdiff_t);
    void (*pushnumber)(lua_State *, double);
    void (*pushstring)(lua_State *, const char *);
    void (*pushvalue)(lua_State *, int);
    ptrdiff_t (*tointeger)(lua_State *, int);
    double (*tonumber)(lua_State *, int);
    void (*call)(lua_State *, int, int);
    void (*close)(lua_State *);
} luajit_api;

extern luajit_api luajit;

/* Fills in `luajit`, and returns a new state with the standard libraries. */
lua_State *luajit_open(void);

#endif
