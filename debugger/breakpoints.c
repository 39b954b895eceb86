/* Breakpoints on lines, with their conditions and log messages, and the stop on run-time errors. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define SCRATCH_SIZE 1024

struct tk_dbg_breakpoint {
    tk_dbg_breakpoint *next;
    json_int_t id;
    char *key;                     /* of its file */
    char *condition, *log_message; /* each may be null */
    char *fault;                   /* in its condition; it is then never bound */
    uint32_t asked_line;
    uint32_t line;       /* that the editor was last told, or zero */
    tk_dbg_point *point; /* null if it is not bound */
};

static void free_breakpoint(tk_dbg_breakpoint *breakpoint) {
    free(breakpoint->key);
    free(breakpoint->condition);
    free(breakpoint->log_message);
    free(breakpoint->fault);
    free(breakpoint);
}

void tk_dbg_clear_breakpoints(tk_debugger *d) {
    while (d->breakpoints) {
        tk_dbg_breakpoint *first = d->breakpoints;
        d->breakpoints = first->next;
        free_breakpoint(first);
    }
}

/* Returns whether its line has changed. */
static bool bind_breakpoint(tk_debugger *d, tk_dbg_breakpoint *breakpoint) {
    uint32_t old_line = breakpoint->line;
    breakpoint->point = NULL;
    for (size_t i = 0; i < TK_MAX_SCRIPTS && !breakpoint->point && !breakpoint->fault; i++) {
        breakpoint->point =
            tk_dbg_point_at_line(&d->programs[i], breakpoint->key, breakpoint->asked_line);
    }
    if (breakpoint->point) {
        breakpoint->point->has_breakpoint = true;
    }
    breakpoint->line = breakpoint->point ? breakpoint->point->line : 0;
    return breakpoint->line != old_line;
}

static json_t *breakpoint_json(const tk_debugger *d, const tk_dbg_breakpoint *breakpoint) {
    json_int_t line = breakpoint->point ? breakpoint->line : breakpoint->asked_line;
    const char *fault = breakpoint->fault ? breakpoint->fault
                        : d->is_attached  ? "no statement of the running program is here"
                                          : "the program has not started yet";
    return json_pack("{sI sb sI so*}", "id", breakpoint->id, "verified", breakpoint->point != NULL,
                     "line", line - 1 + d->first_line, "message",
                     breakpoint->point ? NULL : tk_json_text(fault));
}

void tk_dbg_bind_breakpoints(tk_debugger *d) {
    for (tk_dbg_breakpoint *each = d->breakpoints; each; each = each->next) {
        if (bind_breakpoint(d, each)) {
            tk_dbg_send_event(
                d, "breakpoint",
                json_pack("{ss so}", "reason", "changed", "breakpoint", breakpoint_json(d, each)));
        }
    }
}

static char *copy_unless_blank(const char *text) {
    return text && text[strspn(text, " \t")] ? tk_dbg_copy_text(text) : NULL;
}

static tk_dbg_breakpoint *new_breakpoint(tk_debugger *d, const char *key, const json_t *asked) {
    tk_dbg_breakpoint *breakpoint = calloc(1, sizeof *breakpoint);
    if (!breakpoint || (breakpoint->key = tk_dbg_copy_text(key)) == NULL) {
        free(breakpoint);
        return NULL;
    }
    json_int_t line = tk_dbg_number_field(asked, "line");
    tk_dbg_evaluator checker = {0};
    breakpoint->id = ++d->last_breakpoint_id;
    breakpoint->asked_line =
        line >= 0 && line < INT32_MAX ? (uint32_t)(line + 1 - d->first_line) : 0;
    breakpoint->condition = copy_unless_blank(tk_dbg_text_field(asked, "condition"));
    breakpoint->log_message = copy_unless_blank(tk_dbg_text_field(asked, "logMessage"));
    if (breakpoint->condition && !tk_dbg_check_syntax(&checker, breakpoint->condition)) {
        breakpoint->fault = tk_dbg_copy_text(checker.error);
    }
    return breakpoint;
}

/* Returns the end of the list. A point's flag may stay set, which costs only a look at the list. */
static tk_dbg_breakpoint **remove_breakpoints_of(tk_debugger *d, const char *key) {
    tk_dbg_breakpoint **place = &d->breakpoints;
    while (*place) {
        tk_dbg_breakpoint *each = *place;
        if (strcmp(each->key, key) == 0) {
            *place = each->next;
            free_breakpoint(each);
        } else {
            place = &each->next;
        }
    }
    return place;
}

const char *tk_dbg_set_breakpoints(tk_debugger *d, json_t *arguments, json_t *body) {
    const char *path = tk_dbg_text_field(json_object_get(arguments, "source"), "path");
    const json_t *asked = json_object_get(arguments, "breakpoints");
    char *key = path ? tk_dbg_path_key(path) : NULL;
    if (!key) {
        return "the source has no path";
    }
    json_t *results = json_array();
    tk_dbg_breakpoint **end = remove_breakpoints_of(d, key);
    for (size_t i = 0; i < json_array_size(asked) &&
                       (*end = new_breakpoint(d, key, json_array_get(asked, i))) != NULL;
         i++, end = &(*end)->next) {
        (void)bind_breakpoint(d, *end);
        (void)json_array_append_new(results, breakpoint_json(d, *end));
    }
    free(key);
    tk_dbg_set(body, "breakpoints", results);
    return NULL;
}

const char *tk_dbg_set_exception_breakpoints(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)body;
    d->stops_on_errors = json_array_size(json_object_get(arguments, "filters")) > 0;
    return NULL;
}

bool tk_dbg_condition_holds(tk_debugger *d, tk_dbg_call call, const char *condition,
                            tk_dbg_cause *cause) {
    char scratch[SCRATCH_SIZE];
    tk_patch_job memory;
    tk_job_begin(&memory, scratch, sizeof scratch, 0);
    tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, call, &memory);
    tk_dbg_value value = tk_dbg_evaluate(&evaluator, condition);
    if (value.type.kind != TK_VALUE_BOOL) {
        (void)tk_dbg_fail(&evaluator, "it is %s, not a bool", tk_kind_name(value.type.kind));
        (void)snprintf(cause->description, sizeof cause->description,
                       "The breakpoint's condition failed: %s", evaluator.error);
    }
    tk_job_end(&memory);
    return value.type.kind != TK_VALUE_BOOL || value.words[0];
}

static void append_result(tk_debugger *d, tk_dbg_text *line, tk_text expression) {
    char scratch[SCRATCH_SIZE];
    tk_patch_job memory;
    tk_job_begin(&memory, scratch, sizeof scratch, 0);
    tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, d->event.call, &memory);
    const char *copy = tk_dbg_new_string(&evaluator, expression, (tk_text){"", 0}).text.bytes;
    tk_dbg_value value = tk_dbg_evaluate(&evaluator, copy ? copy : "");
    if (*evaluator.error) {
        tk_dbg_append(line, "{%s}", evaluator.error);
    } else if (value.type.kind == TK_VALUE_STRING) {
        tk_dbg_append(line, "%.*s", (int)value.text.length, value.text.bytes);
    } else {
        tk_dbg_write_value(line, d->event.call.program, &value);
    }
    tk_job_end(&memory);
}

/* Each {expression} in it is replaced by its value. */
static void log_message(tk_debugger *d, const char *message) {
    tk_dbg_text line = TK_DBG_TEXT(TK_MAX_STAGE_TEXT);
    for (const char *open, *close;
         (open = strchr(message, '{')) != NULL && (close = strchr(open, '}')) != NULL;
         message = close + 1) {
        tk_dbg_append(&line, "%.*s", (int)(open - message), message);
        append_result(d, &line, (tk_text){open + 1, (uint32_t)(close - open - 1)});
    }
    tk_dbg_say(d, "console", "%s%s", line.bytes, message);
}

bool tk_dbg_check_breakpoints(tk_debugger *d, tk_dbg_cause *cause) {
    const tk_dbg_event *event = &d->event;
    if (event->fault) {
        *cause = (tk_dbg_cause){.reason = "exception"};
        (void)snprintf(cause->description, sizeof cause->description, "%s", event->fault);
        return d->stops_on_errors;
    }
    for (tk_dbg_breakpoint *each = event->point->has_breakpoint ? d->breakpoints : NULL; each;
         each = each->next) {
        if (each->point != event->point) {
            continue;
        }
        *cause = (tk_dbg_cause){.reason = "breakpoint", .breakpoint = each->id};
        if (each->condition && !tk_dbg_condition_holds(d, event->call, each->condition, cause)) {
            continue;
        }
        if (!each->log_message || *cause->description) {
            return true;
        }
        if (d->mode == TK_DBG_FORWARD) {
            log_message(d, each->log_message);
        }
    }
    return false;
}
