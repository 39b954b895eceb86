/* The numbers by which the host knows routines. It keeps them in timers, scenes and its own state,
 * where a patch cannot find them, so a number follows its routine through every patch.
 *
 * A number is the script's id in its high 16 bits, and a key in the low 16. Until a script is
 * patched, a routine's key is its index. After that the script has a table of keys. */
#ifndef TICKLET_VM_ROUTINE_NUMBER_H
#define TICKLET_VM_ROUTINE_NUMBER_H

#include "loaded_script.h"

/* A key that is not in use leads to routine 0. This marks one whose routine was removed, so that
 * it is not given to another. */
#define TK_REMOVED_ROUTINE 0xFFFFU

/* A block of the heap. After the routine of each key comes the key of each routine, or zero. */
struct tk_routine_keys {
    TK_SAVED uint16_t count; /* of keys */
    TK_SAVED uint16_t routines[];
};

static inline uint16_t *tk_keys_by_routine(tk_routine_keys *keys) {
    return keys->routines + keys->count;
}

static inline size_t tk_routine_keys_size(uint32_t keys, uint32_t routines) {
    return sizeof(tk_routine_keys) + ((size_t)keys + routines) * sizeof(uint16_t);
}

/* What tk_arg_routine returns. */
intptr_t tk_number_of_routine(const tk_script *script, uint32_t routine);

/* The script that a number belongs to, or null. `routine` gets its routine, or TK_NO_ROUTINE unless
 * that is one with no parameters. */
tk_script *tk_script_of_number(const tk_world *world, intptr_t number, uint32_t *routine);

/* tk_run_routine, as the `enter` of a scene that is named after its routine. */
void tk_enter_script_scene(tk_world *world, intptr_t number);

/* Adds to the hash which routine each timer, job, scene and deferred handler will call. */
void tk_visit_routine_numbers(const tk_world *world, tk_state_visitor *out);

/* Cancels each timer whose routine no longer exists, and names each scene anew after its routine.
 * Call it when scripts have changed. */
void tk_review_routine_numbers(tk_world *world);

#endif
