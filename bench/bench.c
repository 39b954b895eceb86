/* Usage: ticklet-bench [TEXT]. With a text, it runs only the rows whose titles have it. */
#define _DEFAULT_SOURCE
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "report.h"

#define ROUNDS 15

static const char *filter = "";

void bench_require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "bench: failed to get %s\n", what);
        exit(1);
    }
}

void *bench_alloc(size_t size) {
    void *memory = calloc(1, size);
    bench_require(memory != NULL, "memory");
    return memory;
}

/* Whole huge pages, so that the system aligns the mapping to one. */
static size_t mapped_size(size_t size) {
    size_t huge_page = (size_t)2 << 20;
    return (size + huge_page - 1) / huge_page * huge_page;
}

void *bench_map(size_t size) {
    void *memory =
        mmap(NULL, mapped_size(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bench_require(memory != MAP_FAILED, "memory");
    (void)madvise(memory, mapped_size(size), MADV_HUGEPAGE);
    return memory;
}

void bench_unmap(void *memory, size_t size) {
    (void)munmap(memory, mapped_size(size));
}

const char *bench_count_name(uint32_t count) {
    static char name[16];
    bool millions = count >= 1000000;
    snprintf(name, sizeof name, millions ? "%uM" : "%uk", count / (millions ? 1000000 : 1000));
    return name;
}

bool bench_wanted(const char *title) {
    return strstr(title, filter) != NULL;
}

/* The thread's own time, so that other programs on the machine count for less. */
static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_run(const bench_side *side, void *state) {
    if (side->prepare) {
        side->prepare(state);
    }
    double start = cpu_nanoseconds();
    side->run(state);
    return cpu_nanoseconds() - start;
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, compare_doubles);
    return values[ROUNDS / 2];
}

void bench_compare(const bench_row *row) {
    if (!bench_wanted(row->title)) {
        return;
    }
    printf("%s\n", row->title);
    fflush(stdout);
    timing result = {.unit = row->unit, .target = row->target};
    snprintf(result.title, sizeof result.title, "%s", row->title);
    void *states[BENCH_MAX_SIDES];
    size_t count = 0;
    for (; count < BENCH_MAX_SIDES && row->sides[count]; count++) {
        states[count] = row->sides[count]->open(&row->params);
    }
    double times[BENCH_MAX_SIDES][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            /* Warms the caches again after the other sides' runs. */
            (void)time_run(row->sides[i], states[i]);
            times[i][round] = time_run(row->sides[i], states[i]) / row->operations;
        }
    }
    uint64_t ours = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t answer = row->sides[i]->close(states[i]);
        ours = i == 0 ? answer : ours;
        bench_require(row->own_answers || answer == ours, "the same answer from every side");
        result.names[i] = row->sides[i]->name;
        result.nanoseconds[i] = median(times[i]);
    }
    result.side_count = count;
    result.ratio = result.nanoseconds[1] / result.nanoseconds[0];
    report_timing(&result);
}

void bench_size(const char *title, double bytes, double most) {
    report_size(title, bytes, most);
}

int main(int argc, char **argv) {
    filter = argc > 1 ? argv[1] : "";
    /* Boost.Context's switch loads the floating-point status, which is ten times slower on some
     * CPUs if that changes it. The clock's arithmetic would raise this flag after the first
     * contexts had been made. */
    volatile double inexact = 1;
    inexact /= 3;
    bench_frames();
    bench_spawns();
    bench_sleepers();
    bench_timers();
    bench_entities();
    bench_bullets();
    bench_snapshots();
    bench_checks();
    bench_bursts();
    bench_script_code();
    bench_script_games();
    bench_script_tasks();
    bench_patches();
    bench_edits();
    bench_memory();
    report_write();
    return 0;
}
