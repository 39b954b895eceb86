/* What the benchmarks found, as text, as Markdown tables and as a chart. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench.h"

typedef struct timing {
    char title[96];
    const char *unit;
    const char *names[BENCH_MAX_SIDES];
    double nanoseconds[BENCH_MAX_SIDES];
    size_t side_count;
    double ratio, target;
} timing;

/* Each also prints it. */
void report_timing(const timing *result);
void report_size(const char *title, double bytes, double most);

/* Writes results.md and results.svg into the current folder. */
void report_write(void);

#endif
