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

tk_script_defer *tk_new_deferred_call(const tk_script *script, tk_self *self, uint32_t routine) {
    tk_world *world = script->world;
    size_t words = tk_frame_words(tk_routine_at(&script->bytecode, routine));
    tk_script_defer *deferred = tk_heap_take(world, sizeof *deferred + words * sizeof(uint32_t));
    if (deferred) {
        uint32_t *frame = tk_frame_init(script, deferred + 1, routine, TK_INFO_ROOT);
        *deferred = (tk_script_defer){.resource.kind = &tk_script_defer_kind,
                                      .frame = tk_ref_of(world, frame),
                                      .owner = tk_ref_of(world, tk_stackless_state(self))};
    }
    return deferred;
}

tk_flow tk_exec_defer(tk_vm *vm) {
    if (tk_check_work(vm, TK_WORK_OF_OBJECT) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    tk_world *world = vm->world;
    uint32_t routine = tk_read16(vm->pc + 2);
    tk_script_defer *deferred = tk_new_deferred_call(vm->script, vm->self, routine);
    if (!deferred) {
        return tk_runtime_error(vm, TK_F_MEMORY);
    }
    tk_frame_copy_arguments(vm->script, tk_at(world, (tk_ref)deferred->frame), vm->frame,
                            vm->pc + 4);
    deferred->depth = tk_frame_depth(vm->frame);
    deferred->ends_block = vm->pc[1] != 0;
    tk_list_append(world, &tk_record_of(vm->self)->resources, &deferred->resource.link);
    vm->pc += 2 + tk_call_size(tk_routine_at(&vm->script->bytecode, routine));
    return TK_FLOW_CONTINUE;
}

/* Takes the task's last deferred call out of its list, if that has this depth. */
static tk_script_defer *take_deferred_call(tk_world *world, const tk_task_record *task,
                                           uint32_t depth) {
    tk_link *link = tk_list_last(world, task->resources);
    while (link && TK_CONTAINER(link, tk_resource, link)->kind != &tk_script_defer_kind) {
        link = tk_list_prev(world, link);
    }
    if (!link || TK_CONTAINER(link, tk_script_defer, resource.link)->depth != depth) {
        return NULL;
    }
    tk_list_remove(world, link);
    return TK_CONTAINER(link, tk_script_defer, resource.link);
}

tk_flow tk_run_deferred_calls(tk_vm *vm, bool one_block) {
    for (bool more = true; more && tk_continue_if_alive(vm) == TK_FLOW_CONTINUE;) {
        tk_script_defer *deferred =
            take_deferred_call(vm->world, tk_record_of(vm->self), tk_frame_depth(vm->frame));
        if (!deferred) {
            break;
        }
        more = !(one_block && deferred->ends_block);
        call_deferred(vm->world, &deferred->resource);
    }
    return tk_continue_if_alive(vm);
}

bool tk_run_unwound_call(tk_world *world, const tk_task_record *task) {
    tk_script_defer *deferred = take_deferred_call(world, task, TK_UNWOUND_DEPTH);
    if (deferred) {
        tk_context outer = tk_enter_group(world, task->node.group);
        (void)tk_call_outside_task(tk_script_of(world, tk_at(world, (tk_ref)deferred->frame)),
                                   tk_at(world, (tk_ref)deferred->frame), NULL);
        tk_heap_give(world, deferred);
        world->context = outer;
    }
    return deferred != NULL;
}
