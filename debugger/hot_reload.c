/* Loads a saved edit into the running script. Code can be replaced only between steps, so a stop
 * inside a step goes back to the step's start first. */
#include <stdlib.h>

#include "session.h"

void tk_dbg_free_bytecode(tk_world *world, const void *bytecode, size_t size) {
    (void)size;
    (void)world;
    free((void *)(uintptr_t)bytecode);
}

/* The world keeps the def of a reload, so this may be called after the editor has gone. */
static tk_debugger *debugger_of(const tk_world *world) {
    return world->script_tracer ? TK_CONTAINER(world->script_tracer, tk_debugger, tracer) : NULL;
}

static void show_patch_note(tk_world *world, const tk_patch_note *note) {
    const tk_source_place *place = note->place.routine ? &note->place : &note->old_place;
    tk_debugger *d = debugger_of(world);
    if (d && place->file) {
        tk_dbg_say(d, "console", "%s:%lu: %s", place->file, (unsigned long)place->line,
                   note->message);
    } else if (d) {
        tk_dbg_say(d, "console", "%s", note->message);
    }
}

static void show_refusal(tk_world *world, tk_status status, const char *message) {
    (void)status;
    tk_dbg_say(debugger_of(world), "important", "The old code goes on. %s", message);
}

static tk_script_def def_like(const tk_debugger *d, const tk_script *script) {
    return (tk_script_def){.bytecode = d->sources.saved.bytes,
                           .bytecode_size = d->sources.saved.size,
                           .modules = d->sources.modules,
                           .module_count = d->sources.module_count,
                           .on_print = script->on_print,
                           .on_fault = script->on_fault,
                           .stack_size =
                               (size_t)(script->run.stack_end - script->stack) * sizeof(uint32_t),
                           .max_instructions = (uint32_t)script->max_instructions,
                           .on_warning = script->on_warning,
                           .on_patch = show_patch_note,
                           .lost_tasks = (tk_lost_policy)script->lost_tasks,
                           .on_release = tk_dbg_free_bytecode};
}

/* A refused edit is no fault of the game's, so only the editor hears of it. */
static bool reload_quietly(tk_debugger *d, tk_script *script) {
    tk_world *world = d->world;
    void (*on_error)(tk_world *, tk_status, const char *) = world->on_error;
    void (*on_patch)(tk_world *, const tk_patch_note *) = script->on_patch;
    tk_script_def def = def_like(d, script);
    world->on_error = show_refusal;
    d->is_reloading = true;
    tk_status status = tk_script_reload(script, &def);
    d->is_reloading = false;
    world->on_error = on_error;
    script->on_patch = on_patch;
    return status == TK_OK;
}

bool tk_dbg_load_edit(tk_debugger *d) {
    tk_script *script = tk_script_at(d->world, d->sources.script_index);
    bool has_loaded = script && reload_quietly(d, script);
    if (has_loaded) {
        d->has_failed = false;
        tk_dbg_adopt_sources(d);
        tk_dbg_note_host_changes(d);
        tk_dbg_reset_watchpoints(d);
        tk_dbg_say(d, "console", "Reloaded %s", d->sources.main_path);
    } else {
        tk_bytecode_free(d->sources.saved);
    }
    d->sources.saved = (tk_bytecode){0};
    return has_loaded;
}

static void anchor_to_stop(tk_debugger *d) {
    const tk_dbg_call *call = &d->event.call;
    const char *key = call->program->file_of[call->routine]->key;
    uint32_t line = tk_dbg_place_of(call).line;
    const tk_dbg_point *point = tk_dbg_point_at_line(call->program, key, line);
    bool is_visited = point && point->step_serial == d->time.step_serial;
    free(d->sources.anchor.key);
    d->sources.anchor = (tk_dbg_anchor){tk_dbg_copy_text(key), tk_dbg_line_after_edit(d, key, line),
                                        is_visited ? point->visits : 1, call->task};
}

bool tk_dbg_reload_in_stop(tk_debugger *d, bool at_once) {
    if (!tk_dbg_poll_sources(d, at_once) || tk_dbg_why_no_travel(d)) {
        return false;
    }
    if (d->time.in_step) {
        anchor_to_stop(d);
        tk_dbg_begin_journey(d, TK_DBG_RELOAD);
        return true;
    }
    tk_dbg_forget_references(d);
    tk_dbg_announce_stop(d, &(tk_dbg_cause){.reason = tk_dbg_load_edit(d) ? "reload" : "pause"});
    return false;
}
