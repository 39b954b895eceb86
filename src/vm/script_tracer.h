/* How a debugger follows scripts. While a world has a tracer, the interpreter dispatches through
 * its table of checks, so a script that is not being debugged pays nothing. */
#ifndef TICKLET_VM_SCRIPT_TRACER_H
#define TICKLET_VM_SCRIPT_TRACER_H

#include "vm.h"

#if TK_DEBUG_TOOLS
/* Both hooks run on the host's stack, and must leave the world as they found it. */
struct tk_script_tracer {
    /* Before each instruction. False fails the script, with no report. */
    bool (*on_instruction)(tk_script_tracer *tracer, const tk_vm *vm);

    /* Before the game hears of a run-time error. */
    void (*on_fault)(tk_script_tracer *tracer, const tk_vm *vm, const char *message);

    /* While this is set, an error's message is written to its TK_MESSAGE_SIZE bytes, and no error
     * or warning is reported. */
    char *caught;
};

/* Null takes the tracer away. Only between steps. */
static inline void tk_set_script_tracer(tk_world *world, tk_script_tracer *tracer) {
    TK_ASSERT(!world->busy);
    world->script_tracer = tracer;
    world->checks_instructions = tracer != NULL;
}
#endif

#endif
