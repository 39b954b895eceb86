/* A script task as the scheduler sees it: the hooks that start, resume, cancel, release and inspect
 * it. */
#include "script_task.h"

#include "core/debug/state_visitor.h"
#include "core/task/task_end.h"
#include "host_call.h"
#include "interpreter.h"
#include "work.h"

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

/* A routine that begins with RESUME_WAIT takes over a wait that its starter began. */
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
        tk_reset_work(&vm);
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
    const tk_script *script = tk_script_of(world, root);
    const tk_bytecode_reader *bytecode = &script->bytecode;
    while (tk_visible_caller(script, root)) {
        root = tk_frame_caller(root);
    }
    bool has_names =
        tk_section_size(bytecode, TK_SECTION_DEBUG) > 0; /* a save's outline has none */
    return has_names ? tk_routine_name(bytecode, tk_frame_routine(root)) : "of an older script";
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
        frame = tk_frame_pop(script, frame);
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
