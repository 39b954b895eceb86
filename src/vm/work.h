/* Counts the work that a script causes besides its own instructions: built-ins, the game's
 * bindings, and operations on whole strings and arrays. The unit is the time of one plain
 * instruction, and max_instructions is the limit.
 *
 * Work that depends on how strings lie in memory has a count of its own. That layout differs after
 * a load, and must not move the point at which other loops are stopped. */
#ifndef TICKLET_VM_WORK_H
#define TICKLET_VM_WORK_H

#include "vm.h"

enum {
    TK_WORK_OF_CALL = TK_PRIVATE_CALL_WORK, /* any call of a binding */
    TK_WORK_OF_OBJECT = 16, /* making a string, an array or a record, and freeing it */
    TK_WORK_OF_CHANGE = 64, /* making or changing a task, a timer, an entity or the like */
    TK_WORK_OF_PRINT = 64,
    TK_BYTES_READ_PER_WORK = TK_PRIVATE_BYTES_READ_PER_WORK,
    TK_BYTES_COPIED_PER_WORK = 64
};

static inline void tk_reset_work(const tk_vm *vm) {
    vm->world->script_work = (tk_script_work){vm->fuel, vm->fuel};
}

static inline void tk_add_work(tk_world *world, uint32_t amount) {
    world->script_work.left -= amount;
}

/* No string is long enough for `amount` to wrap the count. */
static inline void tk_add_layout_work(tk_world *world, uint32_t amount) {
    if (TK_UNLIKELY((world->script_work.layout_left -= (int32_t)amount) < 0)) {
        world->script_work = (tk_script_work){-1, 0};
    }
}

#endif
