/* A world with one compiled script, for the script benchmarks. */
#ifndef BENCH_SCRIPT_WORLD_H
#define BENCH_SCRIPT_WORLD_H

#include <ticklet/compiler.h>
#include <ticklet/ticklet.h>

#include "bench.h"

typedef struct script_world {
    tk_bytecode bytecode;
    tk_world *world;
    tk_script *script;
} script_world;

/* `host` may be null. */
script_world script_world_open(const char *source, const tk_module *host, uint32_t max_tasks);
void script_world_close(script_world *opened);

#endif
