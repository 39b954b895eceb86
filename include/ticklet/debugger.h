/* Lets an editor debug the scripts of a running game. This is a library of its own,
 * ticklet::debugger, which needs Jansson; ticklet.h does not include this header. */
#ifndef TICKLET_DEBUGGER_H
#define TICKLET_DEBUGGER_H

#include "base.h"

/* Serves the Debug Adapter Protocol on 127.0.0.1, to one editor at a time. Until one attaches, it
 * records nothing, and scripts run at full speed. */
typedef struct tk_debugger tk_debugger;

#define TK_DEBUGGER_PORT 4711 /* where `ticklet dap` looks, unless it is told another */

/* A zero field picks its default. */
typedef struct tk_debugger_def {
    uint16_t port; /* default: any that is free; see tk_debugger_port */

    /* The path of the script's main source file, for breakpoints and for reloading. It is copied.
     * An editor's `program` takes its place. */
    const char *program;

    /* The first poll blocks until an editor has attached and set its breakpoints. */
    bool wait_for_editor;
    size_t history_budget; /* the most bytes to use for going backwards. Default: 256 MiB */
} tk_debugger_def;

TK_BEGIN_DECLS

/* Begins to listen. A null def picks all defaults. Null if refused, as when the port is taken. None
 * of these calls is allowed inside a step. */
TK_API tk_debugger *tk_debugger_create(tk_world *world, const tk_debugger_def *def);

/* Call it once a frame. While the editor has the game stopped, this call or tk_step does not
 * return. Either may return with the world at another frame, or with a script reloaded. Null does
 * nothing. */
TK_API void tk_debugger_poll(tk_debugger *debugger);

TK_API uint16_t tk_debugger_port(const tk_debugger *debugger);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_debugger_destroy(tk_debugger *debugger);

TK_END_DECLS

#endif
