/* Compiles a script again whenever one of its files is saved. It needs libc. */
#ifndef TICKLET_WATCHER_H
#define TICKLET_WATCHER_H

#include "compiler.h"
#include "script.h"

typedef struct tk_watcher tk_watcher;

TK_BEGIN_DECLS

/* Watches the file at the def's `path`, which may be source or bytecode, and all that it includes.
 * The def is copied, but what it points to must last. Null after the cause has been logged. */
TK_API tk_watcher *tk_watcher_create(const tk_compile_def *def);

/* Reads the files, so call it a few times a second and not in every frame. The first call compiles
 * them. A later call does so if they have changed and are as the call before found them, so that a
 * file is not caught half written. Returns the bytecode, which is yours to free. It is empty if
 * nothing was compiled, or if there were errors; those go to the def's on_diagnostic. */
TK_API tk_bytecode tk_watcher_poll(tk_watcher *watcher);

/* Polls, and gives any new bytecode to tk_script_reload, with the rest of `def`. The world frees
 * that bytecode. True if the script was reloaded; after an error the old code runs on. */
TK_API bool tk_watcher_reload(tk_watcher *watcher, tk_script *script, const tk_script_def *def);

/* Null does nothing. */
TK_API void tk_watcher_destroy(tk_watcher *watcher);

TK_END_DECLS

#endif
