/* Follows the scripts forwards, decides where to stop, and holds the game while it is stopped. */
#include "session.h"

/* A script that never waits must still hear a request to pause. */
#define EVENTS_BETWEEN_SERVING 20000

/* A nested call counts as deeper than any other. */
#define NESTED_DEPTH ((uint64_t)1 << 32)

#define LONGEST_TRAIL 100000

/* The count stops once it is over `most`, so that stepping over a deep recursion stays quick. */
static uint64_t depth_of(const tk_dbg_call *call, uint64_t most) {
    uint64_t depth = call->is_nested ? NESTED_DEPTH : 0;
    for (uint32_t *frame = call->frame; frame && depth <= most; frame = tk_frame_caller(frame)) {
        depth += !tk_dbg_is_hidden(call->program, tk_frame_routine(frame));
    }
    return depth;
}

/* None, unless that is a script task too. */
static tk_task parent_of(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    const tk_task_record *parent = task ? tk_parent_of(world, task) : NULL;
    return parent && tk_is_script_task(parent) ? tk_task_handle(world, parent) : (tk_task){0};
}

static bool descends_from(const tk_world *world, tk_task task, tk_task ancestor) {
    while (!TK_IS_NONE(task) && !TK_IS_SAME(task, ancestor)) {
        task = parent_of(world, task);
    }
    return !TK_IS_NONE(task);
}

/* When the task ends, the step goes on in its parent. With no parent it ends at any statement. */
static bool step_has_ended(tk_debugger *d) {
    tk_dbg_step *step = &d->step;
    const tk_dbg_event *event = &d->event;
    if (!TK_IS_NONE(step->task) && !tk_find_task(d->world, step->task)) {
        *step = (tk_dbg_step){TK_DBG_STEP_OVER, step->parent, parent_of(d->world, step->parent),
                              UINT64_MAX - 1};
    }
    if (!TK_IS_SAME(event->call.task, step->task)) {
        return event->point->is_statement &&
               (TK_IS_NONE(step->task) || (step->kind == TK_DBG_STEP_IN &&
                                           descends_from(d->world, event->call.task, step->task)));
    }
    if (step->kind == TK_DBG_STEP_OUT) {
        return depth_of(&event->call, step->depth) < step->depth;
    }
    return event->point->is_statement &&
           (step->kind == TK_DBG_STEP_IN || depth_of(&event->call, step->depth) <= step->depth);
}

static bool has_cause_to_stop(tk_debugger *d, tk_dbg_cause *cause) {
    const tk_dbg_point *point = d->event.point;
    tk_dbg_position writer;
    if (d->watchpoints && tk_dbg_check_watchpoints(d, cause, &writer) && point) {
        return true;
    }
    if (tk_dbg_check_breakpoints(d, cause)) {
        return true;
    }
    const char *reason = !point                                   ? NULL
                         : d->pause_reason && point->is_statement ? d->pause_reason
                         : d->step.kind && step_has_ended(d)      ? "step"
                                                                  : NULL;
    if (reason) {
        *cause = (tk_dbg_cause){.reason = reason};
    }
    return reason != NULL;
}

static void forward_event(tk_debugger *d) {
    tk_dbg_cause cause;
    if (++d->events_since_serving >= EVENTS_BETWEEN_SERVING) {
        d->events_since_serving = 0;
        (void)tk_dbg_serve(d, 0);
    }
    if (d->event.fault && !d->world->stepping_again) {
        tk_source_place place = tk_dbg_place_of(&d->event.call);
        d->has_failed = true;
        tk_dbg_say(d, "stderr", "%s:%lu:%lu: error: %s", place.file, (unsigned long)place.line,
                   (unsigned long)place.column, d->event.fault);
    }
    if (d->channel.is_open && !d->never_stops && has_cause_to_stop(d, &cause)) {
        tk_dbg_stop(d, &cause);
    }
}

/* The frame of a bound C task's call is in the heap, and holds only the arguments. */
static tk_dbg_call call_of_vm(const tk_debugger *d, tk_dbg_program *program, const tk_vm *vm) {
    const tk_world *world = d->world;
    const tk_self *running = world->running_stackless;
    bool is_in_task =
        running && !tk_stackless_stopped(running) && tk_is_alive(tk_record_of(running));
    uintptr_t offset = (uintptr_t)vm - (uintptr_t)world;
    return (tk_dbg_call){
        .program = program,
        .frame = vm->frame,
        .routine = tk_frame_routine(vm->frame),
        .position = (uint32_t)(vm->pc - tk_code_of_script(vm->script)),
        .task = is_in_task ? tk_task_handle(world, tk_record_of(running)) : (tk_task){0},
        .has_registers = offset < world->live.heap.start || offset >= world->live.heap.end,
        .is_nested = is_in_task && !vm->self};
}

/* What the game calls between steps is not in the history, so it has no position. */
static void count_event(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    tk_dbg_point *point = d->event.point;
    time->now.count += time->in_step;
    time->events_since_keyframe++;
    if (point) {
        point->visits = point->step_serial == time->step_serial ? point->visits + 1 : 1;
        point->step_serial = time->step_serial;
    }
    if (d->mode == TK_DBG_FORWARD && time->is_travelling &&
        !tk_dbg_is_before(time->now, time->furthest)) {
        d->world->stepping_again = false;
    }
}

static void handle_event(tk_debugger *d, tk_dbg_event event) {
    if (!d->time.in_step) {
        tk_dbg_refresh_programs(d); /* the game may just have replaced another script */
    }
    d->event = event;
    count_event(d);
    if (d->mode == TK_DBG_FORWARD) {
        forward_event(d);
    } else if (d->mode == TK_DBG_SEEKING) {
        tk_dbg_seek_event(d);
    } else {
        tk_dbg_search_event(d);
    }
    if (!d->channel.is_open && d->owns_world && d->time.in_step) {
        tk_dbg_begin_journey(d, TK_DBG_STAY);
    }
    d->previous = event.call;
    d->previous_at = d->time.in_step ? d->time.now : (tk_dbg_position){0};
    d->last_call = event.call.is_nested ? d->last_call : event.call;
    d->event = (tk_dbg_event){0};
}

/* It does not follow its own calls, or frames that the game itself runs again. */
static bool is_following(const tk_debugger *d) {
    return d->mode != TK_DBG_ABANDONING && !d->tracer.caught && !d->is_reloading &&
           (d->time.in_step || !d->world->stepping_again);
}

bool tk_dbg_on_instruction(tk_script_tracer *tracer, const tk_vm *vm) {
    tk_debugger *d = TK_CONTAINER(tracer, tk_debugger, tracer);
    tk_dbg_program *program = is_following(d) ? tk_dbg_program_of(d, vm->script) : NULL;
    tk_dbg_point *point =
        program ? program->point_at[vm->pc - tk_code_of_script(vm->script)] : NULL;
    if (point) {
        handle_event(d, (tk_dbg_event){call_of_vm(d, program, vm), point, NULL});
    }
    if (*vm->pc == TK_OP_PRINT && !d->world->stepping_again && !d->tracer.caught) {
        tk_text line = tk_text_of(vm->script, *tk_frame_ref(vm->frame, vm->pc[1]));
        tk_dbg_output(d, "stdout", tk_json_bytes(line.bytes, line.length));
    }
    return d->mode != TK_DBG_ABANDONING;
}

void tk_dbg_on_fault(tk_script_tracer *tracer, const tk_vm *vm, const char *message) {
    tk_debugger *d = TK_CONTAINER(tracer, tk_debugger, tracer);
    tk_dbg_program *program = is_following(d) ? tk_dbg_program_of(d, vm->script) : NULL;
    if (program) {
        handle_event(d, (tk_dbg_event){call_of_vm(d, program, vm), NULL, message});
    } else if (d->is_reloading) {
        tk_dbg_say(d, "stderr", "error: %s", message);
    }
}

void tk_dbg_announce_stop(tk_debugger *d, const tk_dbg_cause *cause) {
    if (d->put_off && tk_dbg_goes_on(d->put_off)) {
        return; /* the editor believes that this stop is the one that it has asked to leave */
    }
    json_t *body = json_pack("{ss sI sb}", "reason", cause->reason, "threadId",
                             tk_dbg_stopped_thread(d), "allThreadsStopped", true);
    if (cause->breakpoint) {
        tk_dbg_set(body, "hitBreakpointIds", json_pack("[I]", cause->breakpoint));
    }
    if (*cause->description) {
        tk_dbg_set(body, "description", tk_json_text(cause->description));
        tk_dbg_set(body, "text", tk_json_text(cause->description));
    }
    if (*cause->description && !d->event.fault) {
        tk_dbg_say(d, "console", "%s", cause->description);
    }
    tk_dbg_send_event(d, "stopped", body);
}

void tk_dbg_stop(tk_debugger *d, const tk_dbg_cause *cause) {
    d->step.kind = TK_DBG_NO_STEP;
    d->pause_reason = NULL;
    d->is_stopped = true;
    tk_dbg_announce_stop(d, cause);
    while (d->is_stopped && d->channel.is_open) {
        if (!tk_dbg_serve(d, TK_DBG_POLL_MS) && d->channel.is_open) {
            (void)tk_dbg_reload_in_stop(d, false);
        }
    }
    d->is_stopped = false;
    tk_dbg_forget_references(d);
    tk_dbg_reset_watchpoints(d);
}

const char *tk_dbg_continue(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)arguments;
    tk_dbg_set(body, "allThreadsContinued", json_true());
    d->time.trail.size = 0;
    d->is_stopped = false;
    return NULL;
}

static const char *begin_step(tk_debugger *d, const json_t *arguments, tk_dbg_step_kind kind) {
    tk_buffer *trail = &d->time.trail;
    tk_task task = tk_dbg_task_of_thread(d, arguments);
    tk_dbg_call call;
    d->step = tk_dbg_top_call(d, task, &call) ? (tk_dbg_step){kind, task, parent_of(d->world, task),
                                                              depth_of(&call, UINT64_MAX)}
                                              : (tk_dbg_step){.kind = TK_DBG_STEP_IN};
    if (!d->time.in_step || TK_ITEM_COUNT(tk_dbg_position, *trail) == LONGEST_TRAIL ||
        !tk_buffer_append(trail, &d->time.now, sizeof d->time.now)) {
        trail->size = 0;
    }
    d->is_stopped = false;
    return NULL;
}

const char *tk_dbg_next(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)body;
    return begin_step(d, arguments, TK_DBG_STEP_OVER);
}

const char *tk_dbg_step_in(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)body;
    return begin_step(d, arguments, TK_DBG_STEP_IN);
}

const char *tk_dbg_step_out(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)body;
    return begin_step(d, arguments, TK_DBG_STEP_OUT);
}

const char *tk_dbg_pause(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    d->pause_reason = d->is_stopped ? NULL : "pause";
    return d->never_stops ? "the program was launched with noDebug" : NULL;
}

const char *tk_dbg_exception_info(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)arguments;
    if (!d->event.fault) {
        return "this stop is not at an error";
    }
    tk_dbg_set(body, "exceptionId", json_string("run-time error"));
    tk_dbg_set(body, "description", tk_json_text(d->event.fault));
    tk_dbg_set(body, "breakMode", json_string("always"));
    return NULL;
}
