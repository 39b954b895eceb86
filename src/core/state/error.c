/* Formats a refusal and delivers it to on_error, on the host's stack. */
#include "error.h"

#include "host_stack_call.h"
#include "port/port.h"

typedef struct refusal {
    void (*on_error)(tk_world *world, tk_status status, const char *message);
    tk_status status;
    const char *format;
    va_list arguments;
} refusal;

static void deliver(tk_world *world, refusal *refused) {
    char message[TK_MESSAGE_SIZE];
    tk_format_list(message, sizeof message, refused->format, &refused->arguments);
    if (world && world->interceptor.intercept) {
        tk_error_interceptor interceptor = world->interceptor;
        world->interceptor.intercept = NULL;
        interceptor.intercept(interceptor.data, message);
    } else if (refused->on_error) {
        refused->on_error(world, refused->status, message);
    } else {
        tk_port_log(message);
    }
}

static void deliver_on_host(tk_world *world, void *argument) {
    refusal *refused = argument;
    /* A refusal inside on_error is only logged, or the two could call each other for ever. */
    bool nested = world->reporting;
    refused->on_error = nested ? NULL : world->on_error;
    world->reporting =
        nested || !world->interceptor.intercept; /* an interceptor may refuse again */
    deliver(world, refused);
    world->reporting = nested;
}

tk_status tk_refuse(const tk_world *world, tk_status status, const char *format, ...) {
    refusal refused = {.status = status, .format = format};
    va_start(refused.arguments, format);
    tk_on_host_stack(tk_at(world, 0), deliver_on_host, &refused);
    va_end(refused.arguments);
    return status;
}

void tk_refuse_def(const tk_world_def *def, tk_status status, const char *format, ...) {
    refusal refused = {.on_error = def->on_error, .status = status, .format = format};
    va_start(refused.arguments, format);
    deliver(NULL, &refused);
    va_end(refused.arguments);
}

bool tk_require_idle(const tk_world *world, const char *call) {
    if (world->busy) {
        tk_refuse(world, TK_E_BUSY, call);
        return false;
    }
    return true;
}

bool tk_require_duration(const tk_world *world, tk_duration duration, const char *call,
                         const char *what) {
    const char *fault = tk_duration_fault(duration);
    if (fault) {
        tk_refuse(world, TK_E_DURATION, call, what, fault);
    }
    return !fault;
}

const char *tk_status_name(tk_status status) {
    static const char *const names[] = {
        "TK_OK",
        "TK_ERR_ARGUMENT",
        "TK_ERR_CAPACITY",
        "TK_ERR_STATE",
        "TK_ERR_RUNAWAY",
        "TK_ERR_FORMAT",
        "TK_ERR_SCRIPT",
        "TK_ERR_DESYNC",
        "TK_ERR_FILE",
#if !TK_BARE_METAL
        "TK_ERR_EXCEPTION",
        "TK_ERR_NETWORK"
#endif
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}
