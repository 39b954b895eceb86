/* Closures: C++ callables that the world owns, and destroys with their task or timer. */
#ifndef TICKLET_CORE_TASK_CLOSURE_H
#define TICKLET_CORE_TASK_CLOSURE_H

#include "core/state/world_state.h"

#if !TK_BARE_METAL
#define TK_CLOSURE_SIZE tk_round_up(sizeof(tk_closure), TK_ALIGN)

static inline tk_closure *tk_closure_of(intptr_t callable) {
    return (tk_closure *)(void *)((char *)callable - TK_CLOSURE_SIZE);
}

/* Takes over a closure from the game, and sets the game's pointer to null. */
tk_closure *tk_closure_adopt(tk_world *world, void **callable, const char *role);

/* These run the game's code, so call them on the host's stack. */
void tk_closure_call(tk_world *world, const tk_closure *closure);
void tk_closure_destroy(tk_world *world, tk_closure *closure);
#endif

#endif
