/* Stops a script that has caused too much work without waiting. */
#ifndef TICKLET_VM_WORK_LIMIT_H
#define TICKLET_VM_WORK_LIMIT_H

#include "work.h"

/* A routine may run inside another's run, as a deferred call does. It has the whole limit to
 * itself. Afterwards this puts back the `outer` count, and adds all that the routine used. */
void tk_end_nested_work(const tk_vm *vm, tk_script_work outer);

TK_COLD tk_flow tk_run_out_of_work(tk_vm *vm);

/* Adds one of work.h's amounts, and fails the script if it is over its limit. Call it while
 * vm->pc is still at the instruction. */
static inline tk_flow tk_check_work(tk_vm *vm, int32_t amount) {
    return TK_UNLIKELY((vm->world->script_work.left -= amount) < 0) ? tk_run_out_of_work(vm)
                                                                    : TK_FLOW_CONTINUE;
}

#endif
