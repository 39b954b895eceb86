/* A trace's file is whole while a task runs, as a crash would leave it, and its times are finer
 * than a millisecond. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define PATH "tracing.json"
#define RUNS 50

static char text[1 << 16];

static void read_trace(void) {
    FILE *file = fopen(PATH, "rb");
    CHECK(file != NULL);
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = 0;
        (void)fclose(file);
    }
}

static bool ends_with(const char *ending) {
    return strlen(text) >= strlen(ending) && !strcmp(text + strlen(text) - strlen(ending), ending);
}

static void reader(tk_self *self, void *unused) {
    (void)unused;
    do {
        read_trace();
        CHECK(ends_with("\"name\":\"reader\",\"args\":{}}]\n"));
        CHECK(strchr(text, ']') == strrchr(text, ']'));
    } while (tk_next(self));
}

/* Counts the gaps between events that only a fine clock can show: over a few nanoseconds, which
 * the trace adds by itself, and well under a millisecond. */
static int count_fine_gaps(void) {
    int count = 0;
    double before = 0;
    for (const char *at = text; (at = strstr(at, "\"ts\":")) != NULL; at++) {
        double microseconds = strtod(at + strlen("\"ts\":"), NULL);
        count += microseconds - before > 0.02 && microseconds - before < 300;
        before = microseconds;
    }
    return count;
}

static void tracing(void) {
    tk_world *world = open_world((tk_world_def){0});
    tk_trace *written = tk_trace_start(world, PATH);
    TK_SPAWN(world, reader);
    run_steps(world, RUNS);
    CHECK(tk_trace_finish(written) == TK_OK);
    read_trace();
    CHECK(ends_with("}]\n") && strchr(text, ']') == strrchr(text, ']'));
    CHECK(count_fine_gaps() >= RUNS / 2);
    CHECK(remove(PATH) == 0);
    close_world(world);
}

int main(void) {
    static const test_case cases[] = {{"tracing", tracing}};
    run_cases(cases, COUNT_OF(cases));
}
