/* `defer`. Each deferred call is a resource of its task, so the core makes the call if the task
 * ends first. */
#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "host_call.h"
#include "ops.h"
#include "script_task.h"
#include "work_limit.h"

static void call_deferred(tk_world *world, tk_resource *resource) {
    const tk_script_defer *deferred = (const tk_script_defer *)resource;
    uint32_t *frame = tk_at(world, (tk_ref)deferred->frame);
    tk_script *script = tk_script_of(world, frame);
    /* However the task ended, its wait is cancelled first, so the deferred call finds that a walk,
     * say, has stopped. */
    tk_cancel_pending_wait(script, tk_top_frame(world, tk_at(world, (tk_ref)deferred->owner)));
    (void)tk_call_outside_task(script, frame, NULL);
    tk_heap_give(world, resource);
}

static void visit_deferred_call(const tk_world *world, const tk_resource *resource,
                                tk_state_visitor *out) {
    const tk_script_defer *deferred = (const tk_script_defer *)resource;
    uint32_t *frame = tk_at(world, (tk_ref)deferred->frame);
    tk_visit_field(out, "depth of a deferred call", deferred->depth << 1 | deferred->ends_block);
    tk_visit_frame(tk_script_of(world, frame), frame, out);
}

const tk_resource_kind tk_script_defer_kind = {"deferred call", call_deferred, visit_deferred_call};

tk_flow tk_exec_defer(tk_vm *vm) {
    if (tk_check_work(vm, TK_WORK_OF_OBJECT) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    tk_world *world = vm->world;
    uint32_t routine = tk_read16(vm->pc + 2);
    const uint8_t *entry = tk_routine_at(&vm->script->bytecode, routine);
    tk_script_defer *deferred =
        tk_heap_take(world, sizeof *deferred + tk_frame_words(entry) * sizeof(uint32_t));
    if (!deferred) {
        return tk_runtime_error(vm, TK_F_MEMORY);
    }
    uint32_t *frame = tk_frame_init(vm->script, deferred + 1, routine, TK_INFO_ROOT);
    tk_frame_copy_arguments(vm->script, frame, vm->frame, vm->pc + 4);
    *deferred = (tk_script_defer){.resource.kind = &tk_script_defer_kind,
                                  .frame = tk_ref_of(world, frame),
                                  .owner = tk_ref_of(world, tk_vm_task_state(vm)),
                                  .depth = tk_frame_depth(vm->frame),
                                  .ends_block = vm->pc[1] != 0};
    tk_list_append(world, &tk_record_of(vm->self)->resources, &deferred->resource.link);
    vm->pc += 2 + tk_call_size(entry);
    return TK_FLOW_CONTINUE;
}

static tk_script_defer *last_deferred_call(const tk_vm *vm) {
    tk_link *link = tk_list_last(vm->world, tk_record_of(vm->self)->resources);
    while (link && TK_CONTAINER(link, tk_resource, link)->kind != &tk_script_defer_kind) {
        link = tk_list_prev(vm->world, link);
    }
    return link ? TK_CONTAINER(link, tk_script_defer, resource.link) : NULL;
}

tk_flow tk_run_deferred_calls(tk_vm *vm, bool one_block) {
    for (bool more = true; more && tk_continue_if_alive(vm) == TK_FLOW_CONTINUE;) {
        tk_script_defer *deferred = last_deferred_call(vm);
        if (!deferred || deferred->depth != tk_frame_depth(vm->frame)) {
            break;
        }
        more = !(one_block && deferred->ends_block);
        tk_list_remove(vm->world, &deferred->resource.link);
        call_deferred(vm->world, &deferred->resource);
    }
    return tk_continue_if_alive(vm);
}
