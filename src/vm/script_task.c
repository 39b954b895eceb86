#include "script_task.h"

#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "host_call.h"

uint32_t *tk_open_root(const tk_script *script, tk_script_state *state, uint32_t routine) {
    uint32_t *frame = tk_frame_open(script, state + 1, routine, TK_INFO_ROOT);
    *state = (tk_script_state){.top = tk_ref_of(script->world, frame)};
    return frame;
}

tk_task_def tk_def_of_routine(const tk_script *script, uint32_t routine, void *pointer) {
    size_t words = tk_frame_words(tk_routine_at(&script->image, routine));
    return (tk_task_def){.private_stackless = &tk_script_task_type,
                         .name = tk_routine_name(&script->image, routine),
                         .args_size = sizeof(tk_script_state) + words * sizeof(uint32_t),
                         .pointer = pointer};
}

/* A routine that begins with RESUME takes over a wait that its starter began. */
static void start_script_task(tk_self *self, void *state) {
    tk_launch *launch = (tk_launch *)self->value;
    uint32_t *frame = tk_open_root(launch->script, state, launch->routine);
    tk_frame_pass(launch->script, frame, launch->caller, launch->arguments);
    if (tk_code_of_script(launch->script)[frame[TK_FRAME_POSITION]] == TK_OP_RESUME) {
        tk_take_over_wait(self, launch->script, frame);
    }
    launch->started = true;
}

static bool resume_script_task(tk_self *self, void *state) {
    uint32_t *frame = tk_top_frame(self->world, state);
    tk_script *script = tk_script_of(self->world, frame);
    tk_run run = tk_run_of(script, self, frame);
    int32_t code = TK_WAITERR_ERROR;
    if (TK_UNLIKELY(self->dismissal == TK_DISMISSAL_SEEN)) {
        tk_cancel_pending(script, frame);
        code = TK_WAITERR_ABORTED;
    } else if (TK_UNLIKELY(frame[TK_FRAME_INFO] & TK_INFO_START_FAILED)) {
        tk_fail(&run, TK_F_MEMORY);
    } else {
        tk_flow flow = tk_interpret(&run);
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
    return tk_routine_name(&tk_script_of(world, root)->image, tk_frame_routine(root));
}

/* Gives its caller. */
static uint32_t *drop_frame(tk_script *script, uint32_t *frame) {
    uint32_t *caller = tk_frame_caller(frame);
    tk_frame_close(script, frame);
    if (caller) {
        tk_heap_give(script->world, tk_prefix_of(frame));
    }
    return caller;
}

static void cancel_script_task(tk_world *world, void *state) {
    uint32_t *frame = tk_top_frame(world, state);
    tk_cancel_pending(tk_script_of(world, frame), frame);
}

static void release_script_task(tk_world *world, void *state) {
    uint32_t *frame = tk_top_frame(world, state);
    tk_script *script = tk_script_of(world, frame);
    tk_cancel_pending(script, frame);
    while (frame) {
        frame = drop_frame(script, frame);
    }
}

static void describe_script_task(const tk_world *world, const void *state, tk_state_visitor *out) {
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
                                               .visit = describe_script_task};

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
    return tk_read16(tk_routine_at(&script->image, tk_frame_routine(frame)) + TK_ROUTINE_RESULT);
}

static void go_back_to(tk_run *run, uint32_t *caller, uint32_t result) {
    run->frame = caller;
    run->pc = tk_code_of_script(run->script) + caller[TK_FRAME_POSITION];
    uint8_t target = run->pc[-1];
    if (result >= TK_RESULT_REF) {
        tk_put_ref(run->script, tk_frame_ref(caller, target), run->result[0]);
    } else {
        for (uint32_t i = 0; i < result; i++) {
            caller[target + i] = run->result[i];
        }
    }
    run->result[0] = 0;
}

tk_flow tk_leave_frame(tk_run *run, int32_t code) {
    uint32_t result = code ? TK_RESULT_NONE : result_of_frame(run->script, run->frame);
    tk_flow flow = tk_run_deferred_calls(run, false);
    if (flow == TK_FLOW_ON && tk_frame_caller(run->frame)) {
        run->floor = drop_frame(run->script, run->frame);
        *tk_state_of_run(run) = (tk_script_state){tk_ref_of(run->world, run->floor), code};
        go_back_to(run, run->floor, result);
        return TK_FLOW_ON;
    }
    if (result >= TK_RESULT_REF) {
        tk_release(run->script, run->result[0]);
    }
    if (flow == TK_FLOW_ON && code) {
        tk_task_end(run->self, TK_ABORTED, code);
    }
    return TK_FLOW_RETURNED;
}

tk_flow tk_run_return(tk_run *run) {
    uint32_t *frame = run->frame;
    uint32_t result = result_of_frame(run->script, frame);
    if (result >= TK_RESULT_REF) {
        run->result[0] = tk_retain(run->world, *tk_frame_ref(frame, run->pc[1]));
    } else {
        for (uint32_t i = 0; i < result; i++) {
            run->result[i] = frame[run->pc[1] + i];
        }
    }
    if (frame == run->floor) {
        return run->self ? tk_leave_frame(run, 0) : TK_FLOW_RETURNED;
    }
    tk_frame_close(run->script, frame);
    run->script->stack_top = tk_frame_ref(frame, tk_frame_refs(frame));
    go_back_to(run, tk_frame_caller(frame), result);
    return TK_FLOW_ON;
}
