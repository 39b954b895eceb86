/* Takes the editor's requests to their handlers, and sends responses and events. */
#include <stdio.h>
#include <string.h>

#include "session.h"

void tk_dbg_init(tk_debugger *d) {
    *d = (tk_debugger){.tracer = {tk_dbg_on_instruction, tk_dbg_on_fault, NULL},
                       .first_line = 1,
                       .first_column = 1,
                       .stops_on_errors = true};
}

void tk_dbg_send(tk_debugger *d, json_t *message) {
    tk_dbg_set(message, "seq", json_integer(++d->sequence));
    (void)tk_channel_send(&d->channel, message);
}

void tk_dbg_send_event(tk_debugger *d, const char *name, json_t *body) {
    tk_dbg_send(d, json_pack("{ss ss so*}", "type", "event", "event", name, "body", body));
}

void tk_dbg_output(tk_debugger *d, const char *category, json_t *text) {
    if (text) {
        tk_dbg_send_event(d, "output",
                          json_pack("{ss ss%+}", "category", category, "output",
                                    json_string_value(text), json_string_length(text), "\n"));
        json_decref(text);
    }
}

void tk_dbg_say(tk_debugger *d, const char *category, const char *format, ...) {
    char text[2 * TK_MAX_STAGE_TEXT + 16];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tk_dbg_output(d, category, tk_json_text(text));
}

const char *tk_dbg_refuse(tk_debugger *d, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
    (void)vsnprintf(d->message, sizeof d->message, format, arguments);
    va_end(arguments);
    return d->message;
}

static const char *initialize(tk_debugger *d, json_t *arguments, json_t *body) {
    static const char *const capabilities[] = {"supportsConfigurationDoneRequest",
                                               "supportsConditionalBreakpoints",
                                               "supportsLogPoints",
                                               "supportsDataBreakpoints",
                                               "supportsStepBack",
                                               "supportsEvaluateForHovers",
                                               "supportsExceptionInfoRequest",
                                               "supportsDelayedStackTraceLoading"};
    const char *path_format = tk_dbg_text_field(arguments, "pathFormat");
    if (path_format && strcmp(path_format, "path") != 0) {
        return "pathFormat must be \"path\"";
    }
    d->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    d->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    json_decref(d->initialize_arguments);
    d->initialize_arguments = json_incref(arguments);
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++) {
        tk_dbg_set(body, capabilities[i], json_true());
    }
    tk_dbg_set(
        body, "exceptionBreakpointFilters",
        json_pack("[{ss ss sb}]", "filter", "errors", "label", "Run-time errors", "default", true));
    return NULL;
}

static const char *launch(tk_debugger *d, json_t *arguments, json_t *body) {
    return d->is_attached ? "a program is being debugged already" : d->launch(d, arguments, body);
}

static const char *attach(tk_debugger *d, json_t *arguments, json_t *body) {
    return d->is_attached ? "a program is being debugged already" : d->attach(d, arguments, body);
}

static const char *finish_configuration(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    d->is_configured = true;
    return NULL;
}

static const char *only_acknowledge(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)d, (void)arguments, (void)body;
    return NULL;
}

enum {
    NEEDS_PROGRAM = 1,
    NEEDS_STOP = 2 | NEEDS_PROGRAM,
    SEES_EDITS = 4, /* a file that was saved just before it is reloaded first */
    GOES_ON = 8 | SEES_EDITS | NEEDS_STOP,
    STARTS_SESSION = 16,
    ENDS_SESSION = 32
};

typedef struct command {
    const char *name;
    tk_dbg_handler *handle;
    unsigned traits;
} command;

static const command commands[] = {
    {"initialize", initialize, 0},
    {"launch", launch, STARTS_SESSION},
    {"attach", attach, STARTS_SESSION},
    {"configurationDone", finish_configuration, 0},
    {"disconnect", only_acknowledge, ENDS_SESSION},
    {"setBreakpoints", tk_dbg_set_breakpoints, SEES_EDITS},
    {"setExceptionBreakpoints", tk_dbg_set_exception_breakpoints, 0},
    {"dataBreakpointInfo", tk_dbg_data_breakpoint_info, NEEDS_PROGRAM},
    {"setDataBreakpoints", tk_dbg_set_data_breakpoints, NEEDS_PROGRAM},
    {"continue", tk_dbg_continue, GOES_ON},
    {"next", tk_dbg_next, GOES_ON},
    {"stepIn", tk_dbg_step_in, GOES_ON},
    {"stepOut", tk_dbg_step_out, GOES_ON},
    {"stepBack", tk_dbg_step_back, GOES_ON},
    {"reverseContinue", tk_dbg_reverse_continue, GOES_ON},
    {"pause", tk_dbg_pause, NEEDS_PROGRAM},
    {"threads", tk_dbg_threads, 0},
    {"stackTrace", tk_dbg_stack_trace, NEEDS_STOP},
    {"scopes", tk_dbg_scopes, NEEDS_STOP},
    {"variables", tk_dbg_variables, NEEDS_STOP},
    {"evaluate", tk_dbg_evaluate_request, NEEDS_PROGRAM},
    {"exceptionInfo", tk_dbg_exception_info, NEEDS_STOP},
};

static const command *command_of(const json_t *request) {
    const char *name = tk_dbg_text_field(request, "command");
    for (size_t i = 0; name && i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

static bool has_trait(const command *known, unsigned trait) {
    return known && (known->traits & trait) == trait;
}

bool tk_dbg_goes_on(const json_t *request) {
    return has_trait(command_of(request), GOES_ON);
}

static void respond(tk_debugger *d, const json_t *request, const char *failure, json_t *body) {
    json_t *response = json_pack("{ss sI sb sO so}", "type", "response", "request_seq",
                                 tk_dbg_number_field(request, "seq"), "success", !failure,
                                 "command", json_object_get(request, "command"), "body", body);
    if (failure) {
        tk_dbg_set(response, "message", tk_json_text(failure));
    }
    tk_dbg_send(d, response);
}

static void handle_request(tk_debugger *d, json_t *request) {
    const command *known = command_of(request);
    if (has_trait(known, SEES_EDITS) && d->is_stopped && !d->put_off) {
        d->put_off = json_incref(request);
        if (tk_dbg_reload_in_stop(d, true)) {
            return;
        }
    }
    json_decref(d->put_off);
    d->put_off = NULL;
    json_t *body = json_object();
    const char *failure = !known ? tk_dbg_refuse(d, "the request '%.60s' is not supported",
                                                 tk_dbg_text_field(request, "command"))
                          : has_trait(known, NEEDS_PROGRAM) && !d->is_attached
                              ? "no program is being debugged"
                          : has_trait(known, NEEDS_STOP) && !d->is_stopped
                              ? "the program is running; pause it first"
                              : known->handle(d, json_object_get(request, "arguments"), body);
    respond(d, request, failure, body);
    if (!failure && has_trait(known, STARTS_SESSION) && d->is_attached) {
        tk_dbg_send_event(d, "initialized", NULL);
    } else if (has_trait(known, ENDS_SESSION)) {
        tk_channel_close(&d->channel);
    }
}

/* A peer on a socket that does not frame its messages is no editor. It may be a web page. */
bool tk_dbg_serve(tk_debugger *d, int milliseconds) {
    json_t *message = d->is_stopped ? json_incref(d->put_off) : NULL;
    tk_read_result result =
        message ? TK_READ_MESSAGE : tk_channel_receive(&d->channel, milliseconds, &message);
    if (result == TK_READ_BAD_HEADER && d->channel.socket != TK_NO_SOCKET) {
        tk_channel_close(&d->channel);
    } else if (result == TK_READ_BAD_HEADER || result == TK_READ_BAD_JSON) {
        tk_dbg_say(d, "important", "A message was dropped: %s", d->channel.reader.error);
    } else if (message && !tk_dbg_text_field(message, "command")) {
        tk_dbg_say(d, "important", "A message was dropped: it has no command");
    } else if (message) {
        handle_request(d, message);
    }
    json_decref(message);
    return result != TK_READ_NOTHING && d->channel.is_open;
}
