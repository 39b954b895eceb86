/* What a world remembers of its reloads, outside its snapshots: each script's latest def, to reload
 * it again after a rewind, and the replaced bytecode that a history may still need. */
#ifndef TICKLET_PATCH_RELOAD_LOG_H
#define TICKLET_PATCH_RELOAD_LOG_H

#include "vm/loaded_script.h"

/* Makes room to log one more change, so that logging it cannot fail. `def` is null for an unload.
 * Refuses in the name of `call`. */
tk_status tk_prepare_reload_log(tk_script *script, const tk_script_def *def, const char *call);

/* Applies again the reloads that a rewind has undone, as the next step would. */
void tk_reload_if_rewound(tk_world *world);

/* After a change. `before` is a copy of the script from before it; `def` is null for an unload. */
void tk_log_reload(tk_world *world, const tk_script *before, const tk_script_def *def,
                   tk_status (*reload_again)(tk_script *script, const tk_script_def *def));

#endif
