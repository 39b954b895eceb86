/* Turns the library's refusal of a built-in into a run-time error at the script's line. */
#ifndef TICKLET_VM_BINDINGS_INTERCEPT_ERRORS_H
#define TICKLET_VM_BINDINGS_INTERCEPT_ERRORS_H

#include "vm/host_call.h"
#include "vm/work.h"

/* A refusal begins with the name of a C function. That means nothing to a script's author, so it is
 * cut off. */
static inline void tk_fail_with_refusal(void *call, const char *message) {
    const char *cause = message;
    if (message[0] == 't' && message[1] == 'k' && message[2] == '_') {
        while (*cause && *cause++ != ' ') {
        }
    }
    tk_host_fail(call, cause);
}

/* Returns the world. None of the game's code may run until tk_intercept_end, or its refusals would
 * be intercepted too. What can be refused changes the world, so that work is counted here. */
static inline tk_world *tk_intercept_begin(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    tk_add_work(world, TK_WORK_OF_CHANGE);
    world->interceptor = (tk_error_interceptor){tk_fail_with_refusal, call};
    return world;
}

static inline void tk_intercept_end(tk_world *world) {
    world->interceptor = (tk_error_interceptor){0};
}

#endif
