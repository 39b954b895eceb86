/* Turns routines into the host's numbers, and back. */
#include "routine_number.h"

intptr_t tk_number_of_routine(const tk_script *script, uint32_t routine) {
    uint32_t key = routine;
    if (script->keys) {
        bool exists = routine < tk_routine_count(&script->bytecode);
        key = exists ? tk_keys_by_routine(script->keys)[routine] : 0;
    }
    return (intptr_t)((uint32_t)script->id << 16 | key);
}

static uint32_t routine_of_key(const tk_script *script, uint32_t key) {
    const tk_routine_keys *keys = script->keys;
    uint32_t routine = !keys ? key : key < keys->count ? keys->routines[key] : 0;
    bool runnable = routine > 0 && routine < tk_routine_count(&script->bytecode) &&
                    tk_debug_list(&script->bytecode, routine, TK_DEBUG_KINDS).size == 1;
    return runnable ? routine : TK_NO_ROUTINE;
}

tk_script *tk_script_of_number(const tk_world *world, intptr_t number, uint32_t *routine) {
    *routine = TK_NO_ROUTINE;
    TK_EACH_SCRIPT (script, world) {
        if (script->id == (uintptr_t)number >> 16) {
            *routine = routine_of_key(script, (uint32_t)number & 0xFFFF);
            return script;
        }
    }
    return NULL;
}
