/* The benchmark harness. A row is one workload, and its sides are the implementations that do it.
 * The sides are timed in turn in one run. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_MAX_SIDES 8
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct bench_params {
    uint32_t size;    /* live tasks, timers or the like */
    uint32_t repeats; /* rounds of the work in one timed run */
    int variant;      /* the workload's own */
} bench_params;

/* Only `run` is timed. */
typedef struct bench_side {
    const char *name;
    void *(*open)(const bench_params *params);
    void (*prepare)(void *state); /* before each run; may be null */
    void (*run)(void *state);
    uint64_t (*close)(void *state); /* returns the answer */
} bench_side;

typedef struct bench_row {
    const char *title;
    const char *unit; /* what one operation is */
    bench_params params;
    double operations; /* in one run */

    /* Ours first, then the one that the target is about, then any others. */
    const bench_side *sides[BENCH_MAX_SIDES];

    double target;    /* the least that their time over ours should be; zero for none */
    bool own_answers; /* the sides do different amounts of work, and check themselves */
} bench_row;

/* Times a row, unless the command line's filter leaves it out. */
void bench_compare(const bench_row *row);

/* Records a size, and the most that it should be. */
void bench_size(const char *title, double bytes, double most);

bool bench_wanted(const char *title);

/* Each ends the program if it cannot. */
void bench_require(bool condition, const char *what);
void *bench_alloc(size_t size);

/* Zeroed memory on huge pages, which is the best that a peer can have. */
void *bench_map(size_t size);
void bench_unmap(void *memory, size_t size);

/* "1k", "100k" or "1M", valid until the next call. */
const char *bench_count_name(uint32_t count);

static inline uint32_t bench_random(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return *state >> 8;
}

void bench_frames(void);
void bench_spawns(void);
void bench_sleepers(void);
void bench_timers(void);
void bench_entities(void);
void bench_bullets(void);
void bench_snapshots(void);
void bench_checks(void);
void bench_bursts(void);
void bench_script_code(void);
void bench_script_games(void);
void bench_script_tasks(void);
void bench_patches(void);
void bench_edits(void);
void bench_memory(void);

/* The heap bytes of a waiting script task. */
double bench_script_task_heap(void);

#ifdef __cplusplus
}
#endif

#endif
