/* Guards a world from C++: no exception passes through the library, and no restore passes over a
 * destructor. */
#ifndef TICKLET_CORE_STATE_GUARD_H
#define TICKLET_CORE_STATE_GUARD_H

#include "world_state.h"

#if TK_BARE_METAL
#define tk_call_handler(world, handler, data, role) (handler)(world, data)
#define tk_require_rewindable(world, call) true
#else
/* Refuses, and returns false, while a closure lives that a restore would leak or corrupt. */
bool tk_require_rewindable(const tk_world *world, const char *call);

/* Reports the exception that the runtime's guard has just caught. `name` may be null. */
TK_COLD void tk_report_exception(tk_world *world, const char *role, const char *name);

/* `role` is for the report, as in "a timer". */
static inline void tk_call_handler(tk_world *world, tk_handler *handler, intptr_t data,
                                   const char *role) {
    if (TK_LIKELY(!world->cpp.runtime)) {
        handler(world, data);
    } else if (!world->cpp.runtime->guard(world, handler, data)) {
        tk_report_exception(world, role, NULL);
    }
}
#endif

#endif
