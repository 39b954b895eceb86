/* Where the core tells profilers what it does. Call the functions only if TK_PROFILED. */
#ifndef TICKLET_CORE_DEBUG_PROFILER_H
#define TICKLET_CORE_DEBUG_PROFILER_H

#include "core/state/world_state.h"

#if TK_DEBUG_TOOLS
#define TK_PROFILED(world) TK_UNLIKELY((world)->profiler_count)

TK_COLD void tk_profile_world(tk_world *world, tk_profile_kind kind);
TK_COLD void tk_profile_ending(tk_world *world, const tk_task_record *task);
TK_COLD void tk_profile_signal(tk_world *world, tk_signal signal, intptr_t value);

/* These do the running too. `sp` is null for a stackless task. */
TK_COLD void tk_profile_run(tk_world *world, tk_task_record *task, void *sp);
TK_COLD void tk_profile_handler(tk_world *world, tk_handler *handler, intptr_t data);
#else
#define TK_PROFILED(world) ((void)(world), false)
#define tk_profile_world(world, kind) ((void)(world), (void)(kind))
#define tk_profile_ending(world, task) ((void)0)
#define tk_profile_signal(world, signal, value) ((void)0)
#define tk_profile_run(world, task, sp) ((void)0)
#define tk_profile_handler(world, handler, data) ((void)0)
#endif

/* For the kinds that concern the whole world. On the host's stack. */
static inline void tk_profile(tk_world *world, tk_profile_kind kind) {
    if (TK_PROFILED(world)) {
        tk_profile_world(world, kind);
    }
}

#endif
