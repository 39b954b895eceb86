/* The debug adapter on standard input and output, for the ticklet command. */
#ifndef TICKLET_DEBUGGER_ADAPTER_H
#define TICKLET_DEBUGGER_ADAPTER_H

#include <jansson.h>

#include <ticklet/ticklet.h>

/* How to run a launched program. The adapter fills in the bytecode and the callbacks. */
typedef struct tk_launch {
    tk_world_def world;
    tk_script_def script;
    bool skips_cutscenes;
} tk_launch;

typedef struct tk_launcher {
    /* Reads the arguments of `launch`. Returns null, or what is wrong with them. */
    const char *(*prepare)(void *user, const json_t *arguments, tk_launch *launch);

    /* Called before each step. */
    bool (*is_over)(void *user, tk_world *world);

    void *user;
} tk_launcher;

/* Serves one session, and returns when the editor has gone. */
void tk_run_debug_adapter(const tk_launcher *launcher);

#endif
