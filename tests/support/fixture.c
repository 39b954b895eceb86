/* The unit tests' fixture: opens and closes a world, and checks its refusals and its log. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

typedef struct refusal {
    tk_status status;
    char message[512];
} refusal;

static refusal refusals[64];
static size_t refusals_made, refusals_read;
static char log_text[1 << 16];
static size_t log_length;

void record_refusal(tk_world *world, tk_status status, const char *message) {
    (void)world;
    refusal *slot = &refusals[refusals_made++ % COUNT_OF(refusals)];
    slot->status = status;
    snprintf(slot->message, sizeof slot->message, "%s", message);
}

static void empty_log(void) {
    log_length = 0;
    log_text[0] = '\0';
}

tk_world *open_world(const tk_world_def *def) {
    tk_world_def chosen = def ? *def : (tk_world_def){0};
    chosen.on_error = chosen.on_error ? chosen.on_error : record_refusal;
    refusals_made = refusals_read = 0;
    empty_log();
    tk_world *world = tk_world_create(&chosen);
    assert_non_null(world);
    return world;
}

void close_world(tk_world *world) {
    tk_world_destroy(world);
    if (refusals_read != refusals_made) {
        fail_msg("unexpected refusal: %s", refusals[refusals_read % COUNT_OF(refusals)].message);
    }
}

void check_refusal(tk_status status, const char *text, const char *file, int line) {
    if (refusals_read == refusals_made) {
        print_error("no refusal, where \"%s\" was expected\n", text);
        _fail(file, line);
    }
    const refusal *oldest = &refusals[refusals_read++ % COUNT_OF(refusals)];
    if (oldest->status != status || !strstr(oldest->message, text)) {
        print_error("expected %s \"%s\"\n     got %s \"%s\"\n", tk_status_name(status), text,
                    tk_status_name(oldest->status), oldest->message);
        _fail(file, line);
    }
}

void run_steps(tk_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(tk_step(world), TK_OK);
    }
}

__attribute__((format(printf, 1, 0))) static void append(const char *format, va_list arguments) {
    if (log_length > 0 && log_length < sizeof log_text - 1) {
        log_text[log_length++] = ' ';
    }
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started the list */
    vsnprintf(log_text + log_length, sizeof log_text - log_length, format, arguments);
    log_length += strlen(log_text + log_length);
}

void log_word(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
}

void log_at(const tk_world *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
    snprintf(log_text + log_length, sizeof log_text - log_length, "@%u", (unsigned)tk_now(world));
    log_length += strlen(log_text + log_length);
}

void log_handler(tk_world *world, intptr_t word) {
    log_at(world, "%s", (const char *)word);
}

void check_log(const char *expected, const char *file, int line) {
    _assert_string_equal(log_text, expected, file, line);
    empty_log();
}
