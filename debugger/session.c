/* Begins and ends a session, keeps its tables in step with the world's scripts, and does what is
 * due between steps. */
#include "session.h"

/* So that an editor which never stops sending cannot hold up a frame for ever. */
#define MOST_REQUESTS_AT_ONCE 64

static bool is_current(const tk_dbg_program *program, const tk_script *script) {
    return program->script == script && program->bytecode.header == script->bytecode.header &&
           program->checksum == tk_read32(script->bytecode.header + TK_HEADER_CHECKSUM);
}

static void open_program(tk_debugger *d, tk_dbg_program *program, tk_script *script) {
    const char *main_path = script->index == d->sources.script_index ? d->sources.main_path : NULL;
    if (!tk_dbg_open_program(program, &script->bytecode, main_path)) {
        tk_dbg_close_program(program);
        return;
    }
    program->script = script;
    if (!program->has_symbols) {
        tk_dbg_say(d, "important", "%s has no symbols, so it cannot be stepped; compile it again",
                   program->file_of[0]->name);
    }
}

void tk_dbg_refresh_programs(tk_debugger *d) {
    bool has_changed = false;
    for (size_t i = 0; i < TK_MAX_SCRIPTS; i++) {
        tk_script *script = tk_script_at(d->world, i);
        tk_dbg_program *program = &d->programs[i];
        if (script ? !is_current(program, script) : program->script != NULL) {
            has_changed = true;
            tk_dbg_close_program(program);
            if (script) {
                open_program(d, program, script);
            }
        }
    }
    if (has_changed) {
        d->last_call = d->previous = (tk_dbg_call){0};
        tk_dbg_bind_breakpoints(d);
    }
}

tk_dbg_program *tk_dbg_program_of(tk_debugger *d, tk_script *script) {
    tk_dbg_program *program = &d->programs[script->index];
    if (TK_UNLIKELY(!is_current(program, script))) {
        tk_dbg_refresh_programs(d);
    }
    return program->script == script ? program : NULL;
}

tk_dbg_evaluator tk_dbg_evaluator_at(tk_debugger *d, tk_dbg_call call, tk_patch_job *memory) {
    return (tk_dbg_evaluator){
        .call = call, .memory = memory, .find_constant = tk_dbg_find_constant, .user = d};
}

bool tk_dbg_attach(tk_debugger *d, tk_world *world) {
    if (!tk_dbg_start_timeline(d, world)) {
        return false;
    }
    d->is_attached = true;
    tk_set_script_tracer(world, &d->tracer);
    tk_dbg_refresh_programs(d);
    return true;
}

void tk_dbg_detach(tk_debugger *d) {
    if (d->is_attached) {
        if (!d->time.last.world_gone) {
            tk_set_script_tracer(d->world, NULL);
        }
        tk_dbg_end_timeline(d);
    }
    tk_dbg_clear_breakpoints(d);
    tk_dbg_clear_watchpoints(d);
    tk_dbg_close_sources(d);
    for (size_t i = 0; i < TK_MAX_SCRIPTS; i++) {
        tk_dbg_close_program(&d->programs[i]);
    }
    tk_dbg_forget_references(d);
    tk_buffer_free(&d->calls);
    tk_buffer_free(&d->containers);
    tk_channel_close(&d->channel);
    json_decref(d->initialize_arguments);
    json_decref(d->put_off);
    tk_dbg_init(d);
}

/* A variable that the step's last statement changed has had no later event at which to stop. */
static bool has_cause_to_stop(tk_debugger *d, tk_dbg_cause *cause) {
    tk_dbg_position writer;
    if (tk_dbg_check_watchpoints(d, cause, &writer)) {
        return true;
    }
    if (d->stops_on_entry && d->is_configured) {
        d->stops_on_entry = false;
        d->pause_reason = "entry";
    }
    bool is_yet_to_start = d->owns_world && tk_frame(d->world) == 0;
    *cause = (tk_dbg_cause){.reason = is_yet_to_start ? NULL : d->pause_reason};
    return cause->reason != NULL;
}

void tk_dbg_between_steps(tk_debugger *d) {
    tk_dbg_cause cause;
    tk_dbg_refresh_programs(d);
    for (int i = 0; i < MOST_REQUESTS_AT_ONCE && tk_dbg_serve(d, 0); i++) {
    }
    if (tk_dbg_poll_sources(d, false)) {
        (void)tk_dbg_load_edit(d);
    }
    tk_dbg_attend_to_choice(d);
    while (d->channel.is_open && !d->never_stops && has_cause_to_stop(d, &cause)) {
        d->time.now = (tk_dbg_position){tk_frame(d->world) + 1, 0};
        tk_dbg_stop(d, &cause);
        tk_dbg_travel(d);
        tk_dbg_attend_to_choice(d);
    }
}
