#include "script_task.h"

#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "host_call.h"

uint32_t *tk_init_root_frame(const tk_script *script, tk_script_state *state, uint32_t routine) {
    uint32_t *frame = tk_frame_init(script, state + 1, routine, TK_INFO_ROOT);
    *state = (tk_script_state){.top = tk_ref_of(script->world, frame)};
    return frame;
}

tk_task_def tk_def_of_routine(const tk_script *script, uint32_t routine, void *pointer) {
    size_t words = tk_frame_words(tk_routine_at(&script->bytecode, routine));
    return (tk_task_def){.private_stackless = &tk_script_task_type,
                         .name = tk_routine_name(&script->bytecode, routine),
                         .args_size = sizeof(tk_script_state) + words * sizeof(uint32_t),
                         .pointer = pointer};
}

/* A routine that begins with RESUME takes over a wait that its starter began. */
static void start_script_task(tk_self *self, void *state) {
    tk_start_request *request = (tk_start_request *)self->value;
    uint32_t *frame = tk_init_root_frame(request->script, state, request->routine);
    tk_frame_copy_arguments(request->script, frame, request->caller, request->arguments);
    if (tk_code_of_script(request->script)[frame[TK_FRAME_POSITION]] == TK_OP_RESUME_WAIT) {
        tk_take_over_wait(self, request->script, frame);
    }
    request->started = true;
}

static bool resume_script_task(tk_self *self, void *state) {
    uint32_t *frame = tk_top_frame(self->world, state);
    tk_script *script = tk_script_of(self->world, frame);
    tk_vm vm = tk_vm_of(script, self, frame);
    int32_t code = TK_WAITERR_ERROR;
    if (TK_UNLIKELY(self->dismissal == TK_DISMISSAL_SEEN)) {
        tk_cancel_pending_wait(script, frame);
        code = TK_WAITERR_ABORTED;
    } else if (TK_UNLIKELY(frame[TK_FRAME_INFO] & TK_INFO_START_FAILED)) {
        tk_runtime_error(&vm, TK_F_MEMORY);
    } else {
        tk_flow flow = tk_interpret(&vm);
        if (flow != TK_FLOW_FAILED) {
            return flow == TK_FLOW_WAITING;
        }
    }
    if (!tk_stackless_stopped(self)) {
        tk_task_end(self, TK_ABORTED, code);
    }
    return false;
}

static const char *name_of_script_task(const tk_world *world, const void *state) {
    uint32_t *root = tk_top_frame(world, state);
    while (tk_frame_caller(root)) {
        root = tk_frame_caller(root);
    }
    return tk_routine_name(&tk_script_of(world, root)->bytecode, tk_frame_routine(root));
}

/* Gives its caller. */
static uint32_t *drop_frame(tk_script *script, uint32_t *frame) {
    uint32_t *caller = tk_frame_caller(frame);
    tk_frame_release_refs(script, frame);
    if (caller) {
        tk_heap_give(script->world, tk_prefix_of(frame));
    }
    return caller;
}

static void cancel_script_task(tk_world *world, void *state) {
    uint32_t *frame = tk_top_frame(world, state);
    tk_cancel_pending_wait(tk_script_of(world, frame), frame);
}

static void release_script_task(tk_world *world, void *state) {
    uint32_t *frame = tk_top_frame(world, state);
    tk_script *script = tk_script_of(world, frame);
    tk_cancel_pending_wait(script, frame);
    while (frame) {
        frame = drop_frame(script, frame);
    }
}

static void visit_script_task(const tk_world *world, const void *state, tk_state_visitor *out) {
    tk_visit_field(out, "WaitErr", (uint32_t)((const tk_script_state *)state)->wait_err);
    for (uint32_t *frame = tk_top_frame(world, state); frame; frame = tk_frame_caller(frame)) {
        tk_visit_frame(tk_script_of(world, frame), frame, out);
    }
}

#if TK_DEBUG_TOOLS
static void locate_script_task(const tk_world *world, const void *state, tk_task_info *info) {
    uint32_t *frame = tk_top_frame(world, state);
    tk_source_place place;
    (void)tk_frame_trace(tk_script_of(world, frame), frame, &place, 1);
    info->file = place.file;
    info->line = place.line;
    info->column = place.column;
    const char *declaration = tk_pending_declaration(tk_script_of(world, frame), frame);
    if (declaration && info->activity == TK_ACTIVITY_OTHER) {
        info->call = declaration;
    }
}
#endif

const tk_stackless_type tk_script_task_type = {.resume = resume_script_task,
                                               .name = name_of_script_task,
                                               .start = start_script_task,
                                               .cancel = cancel_script_task,
                                               .release = release_script_task,

#if TK_DEBUG_TOOLS
                                               .locate = locate_script_task,
#endif
                                               .visit = visit_script_task};

int32_t tk_wait_err_of(const tk_self *self) {
    if (self->why == TK_DONE) {
        return 0;
    }
    if (self->why == TK_ABORTED && self->code != 0) {
        return self->code;
    }
    return self->why == TK_REFUSED ? TK_WAITERR_ERROR : TK_WAITERR_ABORTED;
}

static uint32_t result_of_frame(const tk_script *script, const uint32_t *frame) {
    return tk_read16(tk_routine_at(&script->bytecode, tk_frame_routine(frame)) + TK_ROUTINE_RESULT);
}

static void return_to_caller(tk_vm *vm, uint32_t *caller, uint32_t result) {
    vm->frame = caller;
    vm->pc = tk_code_of_script(vm->script) + caller[TK_FRAME_POSITION];
    uint8_t target = vm->pc[-1];
    if (result >= TK_RESULT_REF) {
        tk_store_ref(vm->script, tk_frame_ref(caller, target), vm->result[0]);
    } else {
        for (uint32_t i = 0; i < result; i++) {
            caller[target + i] = vm->result[i];
        }
    }
    vm->result[0] = 0;
}

tk_flow tk_leave_frame(tk_vm *vm, int32_t code) {
    uint32_t result = code ? TK_RESULT_NONE : result_of_frame(vm->script, vm->frame);
    tk_flow flow = tk_run_deferred_calls(vm, false);
    if (flow == TK_FLOW_CONTINUE && tk_frame_caller(vm->frame)) {
        vm->base_frame = drop_frame(vm->script, vm->frame);
        *tk_vm_task_state(vm) = (tk_script_state){tk_ref_of(vm->world, vm->base_frame), code};
        return_to_caller(vm, vm->base_frame, result);
        return TK_FLOW_CONTINUE;
    }
    if (result >= TK_RESULT_REF) {
        tk_release(vm->script, vm->result[0]);
    }
    if (flow == TK_FLOW_CONTINUE && code) {
        tk_task_end(vm->self, TK_ABORTED, code);
    }
    return TK_FLOW_RETURNED;
}

tk_flow tk_exec_return(tk_vm *vm) {
    uint32_t *frame = vm->frame;
    uint32_t result = result_of_frame(vm->script, frame);
    if (result >= TK_RESULT_REF) {
        vm->result[0] = tk_retain(vm->world, *tk_frame_ref(frame, vm->pc[1]));
    } else {
        for (uint32_t i = 0; i < result; i++) {
            vm->result[i] = frame[vm->pc[1] + i];
        }
    }
    if (frame == vm->base_frame) {
        return vm->self ? tk_leave_frame(vm, 0) : TK_FLOW_RETURNED;
    }
    tk_frame_release_refs(vm->script, frame);
    vm->script->stack_top = tk_frame_ref(frame, tk_frame_refs(frame));
    return_to_caller(vm, tk_frame_caller(frame), result);
    return TK_FLOW_CONTINUE;
}
