/* Adds and removes the profilers of a world. state/profile_event.c sends them events. */
#include "core/state/error.h"

#if TK_DEBUG_TOOLS
tk_status tk_profiler_add(tk_world *world, tk_profiler *profiler, void *user) {
    static const char call[] = "tk_profiler_add";
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!profiler) {
        return tk_refuse(world, TK_E_NULL, call, "profiler");
    }
    if (world->profiler_count == TK_MAX_PROFILERS) {
        return tk_refuse(world, TK_E_PROFILERS, TK_MAX_PROFILERS);
    }
    world->profilers[world->profiler_count++] = (tk_profiler_slot){profiler, user};
    return TK_OK;
}

tk_status tk_profiler_remove(tk_world *world, tk_profiler *profiler, void *user) {
    if (!tk_require_idle(world, "tk_profiler_remove")) {
        return TK_ERR_STATE;
    }
    uint8_t kept = 0;
    for (size_t i = 0; i < world->profiler_count; i++) {
        if (world->profilers[i].hook != profiler || world->profilers[i].data != user) {
            world->profilers[kept++] = world->profilers[i];
        }
    }
    world->profiler_count = kept;
    return TK_OK;
}
#else
tk_status tk_profiler_add(tk_world *world, tk_profiler *profiler, void *user) {
    (void)profiler;
    (void)user;
    return tk_refuse(world, TK_E_NO_DEBUG_TOOLS);
}

tk_status tk_profiler_remove(tk_world *world, tk_profiler *profiler, void *user) {
    (void)profiler;
    (void)user;
    return tk_require_idle(world, "tk_profiler_remove") ? TK_OK : TK_ERR_STATE;
}
#endif
