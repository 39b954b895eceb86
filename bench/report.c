/* Prints the benchmarks' results, and writes them as Markdown tables and an SVG chart. */
#include "report.h"

#include <math.h>
#include <stdio.h>

typedef struct size_result {
    char title[96];
    double bytes, most;
} size_result;

static timing timings[96];
static size_result sizes[32];
static size_t timing_count, size_count;

static bool missed(const timing *result) {
    return result->ratio < result->target;
}

static int decimals_for(double nanoseconds) {
    return nanoseconds < 100 ? 1 : 0;
}

void report_timing(const timing *result) {
    bench_require(timing_count < COUNT_OF(timings), "room for another result");
    timings[timing_count++] = *result;
    for (size_t i = 0; i < result->side_count; i++) {
        double time = result->nanoseconds[i];
        printf("    %-44s %10.*f ns a %s\n", result->names[i], decimals_for(time), time,
               result->unit);
    }
    printf("    ratio %.2f", result->ratio);
    if (result->target > 0) {
        printf(", target %.2f: %s", result->target, missed(result) ? "MISSED" : "met");
    }
    printf("\n");
}

void report_size(const char *title, double bytes, double most) {
    bench_require(size_count < COUNT_OF(sizes), "room for another size");
    size_result *result = &sizes[size_count++];
    *result = (size_result){.bytes = bytes, .most = most};
    snprintf(result->title, sizeof result->title, "%s", title);
    printf("%s\n    %.0f bytes, target %.0f: %s\n", title, bytes, most,
           round(bytes) > most ? "MISSED" : "met");
}

static void write_timing_row(FILE *file, const timing *result) {
    const double *times = result->nanoseconds;
    fprintf(file, "| %s | %s | %.*f | %s: %.*f | %.2f | ", result->title, result->unit,
            decimals_for(times[0]), times[0], result->names[1], decimals_for(times[1]), times[1],
            result->ratio);
    if (result->target > 0) {
        fprintf(file, missed(result) ? "%.2f, **missed**" : "%.2f", result->target);
    }
    fprintf(file, " |");
    for (size_t i = 2; i < result->side_count; i++) {
        fprintf(file, "%s %s: %.*f", i > 2 ? ";" : "", result->names[i], decimals_for(times[i]),
                times[i]);
    }
    fprintf(file, " |\n");
}

static void write_tables(FILE *file) {
    fprintf(file, "| Work | For each | Ticklet, ns | Against, ns | Ratio | Target | Others, ns |\n"
                  "|---|---|--:|---|--:|--:|---|\n");
    for (size_t i = 0; i < timing_count; i++) {
        write_timing_row(file, &timings[i]);
    }
    fprintf(file, "\n| Memory | Bytes | Target |\n|---|--:|--:|\n");
    for (size_t i = 0; i < size_count; i++) {
        fprintf(file, "| %s | %.0f | %.0f%s |\n", sizes[i].title, sizes[i].bytes, sizes[i].most,
                round(sizes[i].bytes) > sizes[i].most ? ", **missed**" : "");
    }
}

enum { CHART_WIDTH = 960, CHART_TOP = 56, ROW_HEIGHT = 20, LEVEL_X = 690, DOUBLING_WIDTH = 56 };

/* Ratios are drawn on a log scale, so that a loss looks as big as the same win. */
static double x_of(double ratio) {
    return LEVEL_X + DOUBLING_WIDTH * fmax(-2.5, fmin(3.8, log2(ratio)));
}

static void write_bar(FILE *file, const timing *result, int y) {
    double x = x_of(result->ratio);
    fprintf(file,
            "<text x='540' y='%d' text-anchor='end'>%s <tspan fill='#777'>vs %s</tspan></text>\n",
            y + 14, result->title, result->names[1]);
    fprintf(file, "<rect x='%.1f' y='%d' width='%.1f' height='14' fill='%s'/>\n", fmin(x, LEVEL_X),
            y + 3, fabs(x - LEVEL_X), missed(result) ? "#d9822b" : "#2f7fc1");
    if (result->target > 0) {
        fprintf(file, "<path d='M%.1f %dv18' stroke='#000' stroke-width='2'/>\n",
                x_of(result->target), y + 1);
    }
    fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%.2f</text>\n", CHART_WIDTH - 8, y + 14,
            result->ratio);
}

static void write_chart(FILE *file) {
    int height = CHART_TOP + (int)timing_count * ROW_HEIGHT + 10;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='8' y='20' font-size='14'>Their time over Ticklet's: right of 1 is a win. "
            "A tick marks the target, and orange a miss.</text>\n",
            CHART_WIDTH, height);
    for (int doublings = -2; doublings <= 3; doublings++) {
        int x = LEVEL_X + doublings * DOUBLING_WIDTH;
        fprintf(
            file,
            "<path d='M%d %dV%d' stroke='%s'/><text x='%d' y='%d' text-anchor='middle'>%g</text>\n",
            x, CHART_TOP - 4, height - 8, doublings ? "#ddd" : "#666", x, CHART_TOP - 10,
            ldexp(1, doublings));
    }
    for (size_t i = 0; i < timing_count; i++) {
        write_bar(file, &timings[i], CHART_TOP + (int)i * ROW_HEIGHT);
    }
    fprintf(file, "</svg>\n");
}

static void write_file(const char *name, void (*write)(FILE *)) {
    FILE *file = fopen(name, "w");
    bench_require(file != NULL, name);
    write(file);
    bench_require(fclose(file) == 0, name);
}

void report_write(void) {
    bench_require(timing_count + size_count > 0, "a benchmark whose title has that text");
    write_file("results.md", write_tables);
    write_file("results.svg", write_chart);
    size_t misses = 0;
    for (size_t i = 0; i < timing_count; i++) {
        misses += missed(&timings[i]);
    }
    printf("\n%zu comparisons, %zu under target. Wrote results.md and results.svg.\n", timing_count,
           misses);
}
