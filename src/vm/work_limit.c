/* The limit on the work that a script causes without waiting. */
#include "work_limit.h"

#include "core/state/rules.h"

static uint32_t used_of_limit(const tk_vm *vm, int64_t left) {
    return (uint32_t)(vm->script->max_instructions - (left < 0 ? 0 : left));
}

void tk_end_nested_work(const tk_vm *vm, tk_script_work outer) {
    tk_world *world = vm->world;
    tk_script_work inner = world->script_work;
    world->script_work = outer;
    tk_add_work(world, used_of_limit(vm, inner.left) + used_of_limit(vm, vm->fuel));
    tk_add_layout_work(world, used_of_limit(vm, inner.layout_left));
}

tk_flow tk_run_out_of_work(tk_vm *vm) {
    if (!tk_has_rule(vm->world, TK_RULE_COUNT_ALL_WORK)) {
        vm->world->script_work = (tk_script_work){INT32_MAX, INT32_MAX};
        return TK_FLOW_CONTINUE;
    }
    return tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)vm->script->max_instructions);
}
