/* Data breakpoints. Each is an expression, which is evaluated at every event and compared by a
 * hash of its contents. So it follows a variable through rewinds and reloads, and sees a change
 * that was made through another name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define SHOWN_SIZE 80
#define SCRATCH_SIZE 1024

struct tk_dbg_watchpoint {
    tk_dbg_watchpoint *next;
    json_int_t id;
    json_t *place; /* the dataId, parsed; it owns the next two */
    const char *expression;
    const char *routine; /* whose local it is; null for a global */
    char *condition;
    int script, depth; /* a local's call is known by its task, and by how many calls are under it */
    tk_task task;

    bool has_value; /* it has been seen since the last reset */
    bool is_in_scope;
    uint64_t hash;
    char shown[SHOWN_SIZE];
    tk_dbg_position own_event; /* the last in the local's own call */
    uint32_t own_line;
};

static void free_watchpoint(tk_dbg_watchpoint *watchpoint) {
    json_decref(watchpoint->place);
    free(watchpoint->condition);
    free(watchpoint);
}

void tk_dbg_clear_watchpoints(tk_debugger *d) {
    while (d->watchpoints) {
        tk_dbg_watchpoint *first = d->watchpoints;
        d->watchpoints = first->next;
        free_watchpoint(first);
    }
}

static int count_callers(tk_debugger *d, tk_dbg_call call) {
    int count = 0;
    while (tk_dbg_go_to_caller(d, &call)) {
        count++;
    }
    return count;
}

static const char *routine_of(const tk_dbg_call *call) {
    return tk_routine_name(&call->program->bytecode, call->routine);
}

static bool find_call(tk_debugger *d, const tk_dbg_watchpoint *watchpoint, tk_dbg_call *call) {
    if (!watchpoint->routine) {
        *call = (tk_dbg_call){.program = &d->programs[watchpoint->script]};
        return call->program->script != NULL;
    }
    if (!tk_dbg_top_call(d, watchpoint->task, call)) {
        return false;
    }
    int above = count_callers(d, *call) - watchpoint->depth;
    for (int i = 0; i < above; i++) {
        (void)tk_dbg_go_to_caller(d, call);
    }
    return above >= 0 && strcmp(routine_of(call), watchpoint->routine) == 0;
}

/* What one look at a watchpoint has found. */
typedef struct sighting {
    tk_dbg_call call;
    bool has_changed;
    bool is_private; /* only its own call's code can have changed it */
    bool had_value;
    char was[SHOWN_SIZE];
} sighting;

static void note_value(tk_dbg_watchpoint *watchpoint, const tk_dbg_value *value, sighting *seen) {
    uint64_t hash = tk_dbg_hash_value(seen->call.program, value);
    seen->had_value = watchpoint->has_value;
    seen->has_changed = !watchpoint->has_value || hash != watchpoint->hash;
    seen->is_private = watchpoint->routine && watchpoint->is_in_scope &&
                       value->type.kind != TK_KIND_OBJECT && !strpbrk(watchpoint->expression, "(.");
    if (seen->has_changed) {
        memcpy(seen->was, watchpoint->shown, SHOWN_SIZE);
        tk_dbg_write_value(&(tk_dbg_text){watchpoint->shown, SHOWN_SIZE, 0}, seen->call.program,
                           value);
    }
    watchpoint->hash = hash;
    watchpoint->has_value = true;
}

static void look_at(tk_debugger *d, tk_dbg_watchpoint *watchpoint, sighting *seen) {
    bool is_in_scope = find_call(d, watchpoint, &seen->call);
    seen->has_changed = false;
    if (is_in_scope) {
        char scratch[SCRATCH_SIZE];
        tk_patch_job memory;
        tk_job_begin(&memory, scratch, sizeof scratch, 0);
        tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, seen->call, &memory);
        tk_dbg_value value = tk_dbg_evaluate(&evaluator, watchpoint->expression);
        is_in_scope = !*evaluator.error && evaluator.reads_local == (watchpoint->routine != NULL);
        if (is_in_scope) {
            note_value(watchpoint, &value, seen);
        }
        tk_job_end(&memory);
    }
    watchpoint->is_in_scope = is_in_scope;
}

static void note_own_event(const tk_debugger *d, tk_dbg_watchpoint *watchpoint,
                           const sighting *seen) {
    if (watchpoint->routine && watchpoint->is_in_scope && seen->call.frame == d->event.call.frame &&
        d->event.point) {
        watchpoint->own_event = d->time.now;
        watchpoint->own_line = d->event.point->line;
    }
}

static void reset_watchpoint(tk_debugger *d, tk_dbg_watchpoint *watchpoint) {
    sighting seen;
    watchpoint->has_value = false;
    watchpoint->own_event = (tk_dbg_position){0};
    look_at(d, watchpoint, &seen);
    note_own_event(d, watchpoint, &seen);
}

void tk_dbg_reset_watchpoints(tk_debugger *d) {
    for (tk_dbg_watchpoint *each = d->watchpoints; each; each = each->next) {
        reset_watchpoint(d, each);
    }
}

/* A function's result goes straight into the caller's local, so the event before that change is in
 * the function. The statement to blame is the caller's. */
static tk_dbg_position describe_change(const tk_debugger *d, const tk_dbg_watchpoint *watchpoint,
                                       const sighting *seen, tk_dbg_cause *cause) {
    tk_dbg_text text = {cause->description, sizeof cause->description, 0};
    tk_dbg_append(&text, "%.100s %s%s to %s", watchpoint->expression,
                  seen->had_value ? "changes from " : "is set", seen->had_value ? seen->was : "",
                  watchpoint->shown);
    if (seen->is_private && watchpoint->own_event.frame) {
        tk_dbg_append(&text, " on line %lu", (unsigned long)watchpoint->own_line);
    } else if (!seen->is_private && d->previous_at.frame && d->previous.program) {
        tk_source_place place = tk_dbg_place_of(&d->previous);
        tk_dbg_append(&text, " on line %lu, in %s", (unsigned long)place.line, place.routine);
    }
    return seen->is_private ? watchpoint->own_event : d->previous_at;
}

bool tk_dbg_check_watchpoints(tk_debugger *d, tk_dbg_cause *cause, tk_dbg_position *writer) {
    bool has_hit = false;
    for (tk_dbg_watchpoint *each = d->watchpoints; each; each = each->next) {
        sighting seen;
        look_at(d, each, &seen);
        if (seen.has_changed && !has_hit) {
            *cause = (tk_dbg_cause){.reason = "data breakpoint", .breakpoint = each->id};
            *writer = describe_change(d, each, &seen, cause);
            has_hit =
                !each->condition || tk_dbg_condition_holds(d, seen.call, each->condition, cause);
        }
        note_own_event(d, each, &seen);
    }
    return has_hit;
}

/* The dataId is JSON, which says all that is needed to find the value again. */
static json_t *new_data_id(tk_debugger *d, const tk_dbg_evaluator *evaluator,
                           const char *expression) {
    const tk_dbg_call *call = &evaluator->call;
    json_t *place = json_pack("{so si}", "expression", tk_json_text(expression), "script",
                              call->program->script->index);
    if (evaluator->reads_local) {
        tk_dbg_set(place, "routine", tk_json_text(routine_of(call)));
        tk_dbg_set(place, "depth", json_integer(count_callers(d, *call)));
        tk_dbg_set(place, "slot", json_integer(call->task.slot));
        tk_dbg_set(place, "generation", json_integer(call->task.generation));
    }
    char *text = json_dumps(place, JSON_COMPACT);
    json_t *id = text ? json_string(text) : json_null();
    free(text);
    json_decref(place);
    return id;
}

const char *tk_dbg_data_breakpoint_info(tk_debugger *d, json_t *arguments, json_t *body) {
    const char *name = tk_dbg_text_field(arguments, "name");
    json_int_t reference = tk_dbg_number_field(arguments, "variablesReference");
    tk_dbg_text path = TK_DBG_TEXT(TK_MAX_STAGE_TEXT);
    tk_dbg_call call;
    if (!name || (reference ? !tk_dbg_path_of_child(d, reference, name, &path, &call)
                            : !tk_dbg_call_of_request(d, arguments, &call))) {
        return "there is no such variable or frame";
    }
    const char *expression = reference ? path.bytes : name;
    tk_patch_job memory = {0};
    tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, call, &memory);
    (void)tk_dbg_evaluate(&evaluator, expression);
    if (evaluator.calls_host) {
        (void)tk_dbg_fail(&evaluator, "only the script's own variables can be watched");
    }
    tk_job_end(&memory);
    bool can_watch = !*evaluator.error;
    tk_dbg_set(body, "dataId", can_watch ? new_data_id(d, &evaluator, expression) : json_null());
    tk_dbg_set(body, "description", tk_json_text(can_watch ? expression : evaluator.error));
    tk_dbg_set(body, "accessTypes", json_pack("[s]", "write"));
    tk_dbg_set(body, "canPersist", json_boolean(can_watch && !evaluator.reads_local));
    return NULL;
}

/* Returns null, or what is wrong. */
static const char *fill_watchpoint(tk_dbg_watchpoint *watchpoint, const json_t *asked) {
    const char *id = tk_dbg_text_field(asked, "dataId");
    const char *access = tk_dbg_text_field(asked, "accessType");
    const char *condition = tk_dbg_text_field(asked, "condition");
    json_int_t slot = 0;
    json_int_t generation = 0;
    watchpoint->place = id ? json_loads(id, 0, NULL) : NULL;
    if (json_unpack(watchpoint->place, "{ss si s?s s?i s?I s?I}", "expression",
                    &watchpoint->expression, "script", &watchpoint->script, "routine",
                    &watchpoint->routine, "depth", &watchpoint->depth, "slot", &slot, "generation",
                    &generation) != 0 ||
        (unsigned)watchpoint->script >= TK_MAX_SCRIPTS || watchpoint->depth < 0) {
        return "the dataId is not one from dataBreakpointInfo";
    }
    watchpoint->task = (tk_task){(uint32_t)slot, (uint32_t)generation};
    watchpoint->condition = condition && *condition ? tk_dbg_copy_text(condition) : NULL;
    return access && strcmp(access, "write") != 0 ? "only writes can be watched" : NULL;
}

const char *tk_dbg_set_data_breakpoints(tk_debugger *d, json_t *arguments, json_t *body) {
    const json_t *asked = json_object_get(arguments, "breakpoints");
    json_t *results = json_array();
    tk_dbg_watchpoint **end = &d->watchpoints;
    tk_dbg_clear_watchpoints(d);
    for (size_t i = 0; i < json_array_size(asked); i++) {
        tk_dbg_watchpoint *watchpoint = calloc(1, sizeof *watchpoint);
        const char *fault = watchpoint ? fill_watchpoint(watchpoint, json_array_get(asked, i))
                                       : "the system is out of memory";
        (void)json_array_append_new(results, json_pack("{sI sb ss*}", "id", ++d->last_breakpoint_id,
                                                       "verified", !fault, "message", fault));
        if (!fault) {
            watchpoint->id = d->last_breakpoint_id;
            reset_watchpoint(d, watchpoint);
            *end = watchpoint;
            end = &watchpoint->next;
        } else if (watchpoint) {
            free_watchpoint(watchpoint);
        }
    }
    tk_dbg_set(body, "breakpoints", results);
    return NULL;
}
