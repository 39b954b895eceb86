/* Where the core tells profilers what it does. Call the functions only if TK_PROFILED. */
#ifndef TICKLET_CORE_STATE_PROFILE_EVENT_H
#define TICKLET_CORE_STATE_PROFILE_EVENT_H

#include "world_state.h"

#if TK_DEBUG_TOOLS
#define TK_PROFILED(world) TK_UNLIKELY((world)->profiler_count)

/* On the host's stack. `event` is a tk_profile_event. */
TK_COLD void tk_tell_profilers(tk_world *world, void *event);

TK_COLD void tk_profile_world(tk_world *world, tk_profile_kind kind);
TK_COLD void tk_profile_signal(tk_world *world, tk_signal signal, intptr_t value);

/* Calls the handler between a begin and an end event. `timer` is none for a job. */
TK_COLD void tk_profile_handler(tk_world *world, tk_timer timer, tk_handler *handler,
                                intptr_t data);
#else
#define TK_PROFILED(world) ((void)(world), false)
#define tk_profile_world(world, kind) ((void)(world), (void)(kind))
#define tk_tell_profilers(world, ...) ((void)(world), (void)(__VA_ARGS__))
#define tk_profile_signal(world, signal, value) ((void)0)
#define tk_profile_handler(world, timer, handler, data) ((void)0)
#endif

/* For the kinds that concern the whole world. On the host's stack. */
static inline void tk_profile(tk_world *world, tk_profile_kind kind) {
    if (TK_PROFILED(world)) {
        tk_profile_world(world, kind);
    }
}

#endif
