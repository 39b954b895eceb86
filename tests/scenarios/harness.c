/* Runs the scenarios, formats their traces and reports failed checks. */
#include "harness.h"

#include <stdarg.h>

unsigned char scratch[SCRATCH_SIZE];

static char line[200];
static size_t line_length;
static unsigned failures;

static void put_char(char c) {
    if (line_length < sizeof line - 1) {
        line[line_length++] = c;
    }
}

static void put_number(unsigned number, unsigned base, int least_digits) {
    char digits[10];
    int count = 0;
    for (; number || count < least_digits; number /= base) {
        digits[count++] = "0123456789abcdef"[number % base];
    }
    while (count) {
        put_char(digits[--count]);
    }
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the caller has started the list */
static void finish_line(const char *format, va_list *arguments) {
    for (; *format; format++) {
        if (*format != '%') {
            put_char(*format);
        } else if (*++format == 's') {
            for (const char *text = va_arg(*arguments, const char *); *text; text++) {
                put_char(*text);
            }
        } else if (*format == 'd') {
            int number = va_arg(*arguments, int);
            if (number < 0) {
                put_char('-');
            }
            put_number(number < 0 ? 0U - (unsigned)number : (unsigned)number, 10, 1);
        } else {
            bool hex = *format == 'x';
            put_number(va_arg(*arguments, unsigned), hex ? 16 : 10, hex ? 8 : 1);
        }
    }
    line[line_length] = '\0';
    line_length = 0;
    board_print(line);
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finish_line(format, &arguments);
    va_end(arguments);
}

void trace(const tk_world *world, const char *format, ...) {
    put_number(world ? tk_now(world) : 0, 10, 1);
    put_char(' ');
    va_list arguments;
    va_start(arguments, format);
    finish_line(format, &arguments);
    va_end(arguments);
}

void trace_hash(const tk_world *world) {
    trace(world, "hash %x", (unsigned)tk_hash(world));
}

void trace_text(tk_world *world, intptr_t text) {
    trace(world, "%s", (const char *)text);
}

void check(bool holds, const char *condition, int line_number) {
    if (!holds) {
        failures++;
        say("FAILED at line %d: %s", line_number, condition);
    }
}

static void trace_refusal(tk_world *world, tk_status status, const char *message) {
    trace(world, "%s: %s", tk_status_name(status), message);
}

#define PICK(field, size) ((field) = (field) ? (field) : (size))

tk_world *open_world(tk_world_def def) {
    PICK(def.max_tasks, 10);
    PICK(def.max_timers, 8);
    PICK(def.max_jobs, 8);
    PICK(def.max_signals, 4);
    PICK(def.max_entities, TK_OFF);
    PICK(def.max_groups, 3);
    PICK(def.max_scenes, 2);
    PICK(def.max_effects, 8);
    PICK(def.max_runs, 200);
    PICK(def.heap_size, TK_BARE_METAL ? 8192 : 65536);
    PICK(def.on_error, trace_refusal);
#if TK_BARE_METAL
    static unsigned char memory[38000];
    PICK(def.stack_size, 1200);
    if (!def.memory) {
        /* A world must not count on cleared memory, or on an even address. */
        for (size_t i = 0; i < sizeof memory; i++) {
            memory[i] = 0xDB;
        }
        def.memory = memory + 1;
        def.memory_size = sizeof memory - 1;
    }
#endif
    tk_world *world = tk_world_create(&def);
    if (!world) {
        board_exit(false);
    }
    return world;
}

void close_world(tk_world *world) {
    trace_hash(world);
    tk_world_destroy(world);
}

void run_steps(tk_world *world, int count) {
    while (count--) {
        CHECK(tk_step(world) == TK_OK);
    }
}

void run_cases(const test_case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        say("== %s", cases[i].name);
        cases[i].run();
    }
    say("finished with %u failed checks", failures);
    board_exit(failures == 0);
}
