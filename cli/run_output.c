/* What `ticklet run` prints. Standard output gets only the script's own lines; errors, faults and
 * deadlocks go to standard error. */
#include <string.h>

#include "cli.h"

#define MAX_WAITERS_LISTED 50
#define MAX_QUOTED_LINE 240

void print_line(tk_world *world, const char *line, size_t length) {
    const run_state *run = tk_user(world);
    if (!run->is_closing && !run->is_muted) {
        (void)fwrite(line, 1, length, stdout);
        (void)putchar('\n');
    }
}

/* Marks the run as failed. Returns false if the run is closing, when nothing is to be printed.
 * Flushing keeps standard output and standard error in order on a terminal. */
static bool begin_error(run_state *run) {
    (void)fflush(stdout);
    run->failed = true;
    return !run->is_closing;
}

void report_api_error(tk_world *world, tk_status status, const char *message) {
    static const char prefix[] = "tk_script_load: ";
    run_state *run = world ? tk_user(world) : NULL;
    (void)status;
    message += strncmp(message, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    if (!run || begin_error(run)) {
        (void)fprintf(stderr, "%s: error: %s\n", run ? run->path : "ticklet", message);
    }
}

/* Returns the line's length, or zero if there is no such line or it is too long to show. */
static size_t read_source_line(FILE *file, uint32_t wanted, char *text) {
    size_t length = 0;
    uint32_t line = 1;
    for (int c = getc(file), before = 0; c > 0 && line <= wanted; before = c, c = getc(file)) {
        if (c == '\r' || c == '\n') {
            line += c == '\r' || before != '\r';
        } else if (line == wanted && length == MAX_QUOTED_LINE) {
            return 0;
        } else if (line == wanted) {
            text[length++] = (char)(c < ' ' && c != '\t' ? '?' : c);
        }
    }
    return length;
}

/* Prints the source line and a caret, if the file that the bytecode names can be read. */
static void quote_source(const tk_source_place *place) {
    const char *extension = strrchr(place->file, '.');
    FILE *file = extension && !strcmp(extension, ".tks") ? fopen(place->file, "rb") : NULL;
    char text[MAX_QUOTED_LINE + 1] = "";
    size_t length = file ? read_source_line(file, place->line, text) : 0;
    if (file) {
        (void)fclose(file);
    }
    if (length == 0) {
        return;
    }
    const char *line = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    (void)fprintf(stderr, "%s\n", line);
    for (uint32_t column = 1; *line && column < place->column; line++) {
        if (((unsigned char)*line & 0xC0) != 0x80) {
            (void)fputc(*line == '\t' ? '\t' : ' ', stderr);
            column++;
        }
    }
    (void)fputs("^\n", stderr);
}

static void write_location(const char *before, const tk_source_place *place, const char *after) {
    (void)fprintf(stderr, "%s%s:%lu:%lu%s", before, place->file, (unsigned long)place->line,
                  (unsigned long)place->column, after);
}

static void write_fault(const tk_fault *fault, const char *severity) {
    write_location("", fault->places, severity);
    (void)fprintf(stderr, "%s\n", fault->message);
    quote_source(fault->places);
    for (size_t i = 0; i < fault->place_count; i++) {
        (void)fprintf(stderr, "  in %s", fault->places[i].routine);
        write_location(", at ", &fault->places[i], "\n");
    }
    if (fault->depth > fault->place_count) {
        (void)fprintf(stderr, "  and %lu more calls\n",
                      (unsigned long)(fault->depth - fault->place_count));
    }
}

void report_fault(tk_world *world, const tk_fault *fault) {
    if (begin_error(tk_user(world))) {
        write_fault(fault, ": error: ");
    }
}

void report_warning(tk_world *world, const tk_fault *warning) {
    const run_state *run = tk_user(world);
    if (!run->is_closing && !run->is_muted) {
        (void)fflush(stdout);
        write_fault(warning, ": warning: ");
    }
}

void report_patch(tk_world *world, const tk_patch_note *note) {
    const run_state *run = tk_user(world);
    (void)fflush(stdout);
    write_patch_note(stderr, run->opts->files[0], note);
}

typedef struct waiter_list {
    const tk_world *world;
    size_t listed;
} waiter_list;

static const char *wait_target_text(const tk_world *world, const tk_task_info *waiter) {
    if (waiter->paused) {
        return tk_group_paused(world, waiter->group) ? "its paused group"
                                                     : "its scene, which is under another";
    }
    switch (waiter->activity) {
    case TK_ACTIVITY_JOIN:
        return "a task, ";
    case TK_ACTIVITY_SIGNAL:
        return "a signal";
    case TK_ACTIVITY_RECEIVE:
        return "a message";
    case TK_ACTIVITY_ALL:
    case TK_ACTIVITY_RACE:
        return "its members";
    default:
        return "an entity or an actor";
    }
}

static void list_waiter(const tk_task_info *waiter, uint32_t depth, void *data) {
    waiter_list *list = data;
    (void)depth;
    if (++list->listed > MAX_WAITERS_LISTED) {
        return;
    }
    (void)fprintf(stderr, "  %s waits for %s%s", waiter->name,
                  wait_target_text(list->world, waiter),
                  waiter->paused ? "" : tk_task_name(list->world, waiter->joined));
    if (waiter->file) {
        write_location(", at ",
                       &(tk_source_place){NULL, waiter->file, waiter->line, waiter->column}, "");
    }
    (void)fputc('\n', stderr);
}

void report_deadlock(run_state *run) {
    size_t count = tk_tasks_visit(run->world, NULL, NULL);
    if (count == 0 || !begin_error(run)) {
        return;
    }
    (void)fprintf(stderr, "%s: error: nothing can wake the %lu task%s that remain%s:\n", run->path,
                  (unsigned long)count, count == 1 ? "" : "s", count == 1 ? "s" : "");
    (void)tk_tasks_visit(run->world, list_waiter, &(waiter_list){run->world, 0});
    if (count > MAX_WAITERS_LISTED) {
        (void)fprintf(stderr, "  and %lu more\n", (unsigned long)(count - MAX_WAITERS_LISTED));
    }
}
