/* Suggests a stack size for each task function, from the high-water marks of its tasks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/state/error.h"
#include "core/task/stack.h"
#include "port/port.h"

#define TK_E_UNMEASURED                                                                            \
    TK_ERR_STATE, "tk_stack_report_create: set measure_stacks or packed_stacks in the world's def"
#define TK_E_STACK_REPORT_MEMORY TK_ERR_CAPACITY, "tk_stack_report_create: out of memory"

#define ADVICE_ALIGNMENT 64

/* What is known of all the tasks that have run one function. */
typedef struct stack_tally {
    tk_task_fn *fn;
    char *name;
    size_t ended, alive;                /* counts of tasks */
    size_t stack_size, args_size, peak; /* the largest of each, in bytes */
} stack_tally;

struct tk_stack_report {
    tk_world *world; /* null once it is destroyed */
    stack_tally *tallies;
    tk_stack_advice *advice; /* has the same capacity, so that reading cannot fail */
    size_t count, capacity;
    bool short_of_memory; /* some function has no tally */
};

static bool grow_stack_report(tk_stack_report *report) {
    size_t capacity = report->capacity * 2 + 16;
    stack_tally *tallies = realloc(report->tallies, capacity * sizeof *tallies);
    if (!tallies) {
        return false;
    }
    report->tallies = tallies;
    tk_stack_advice *advice = realloc(report->advice, capacity * sizeof *advice);
    if (!advice) {
        return false;
    }
    report->advice = advice;
    report->capacity = capacity;
    return true;
}

static stack_tally *tally_of_function(tk_stack_report *report, const tk_task_info *info) {
    for (size_t i = 0; i < report->count; i++) {
        if (report->tallies[i].fn == info->fn) {
            return &report->tallies[i];
        }
    }
    size_t size = strlen(info->name) + 1;
    char *name =
        report->count < report->capacity || grow_stack_report(report) ? malloc(size) : NULL;
    if (!name) {
        report->short_of_memory = true;
        return NULL;
    }
    memcpy(name, info->name, size);
    report->tallies[report->count] = (stack_tally){.fn = info->fn, .name = name};
    return &report->tallies[report->count++];
}

static void raise_to(size_t *most, size_t size) {
    *most = size > *most ? size : *most;
}

static void tally_task(tk_stack_report *report, const tk_task_info *info, size_t peak) {
    stack_tally *tally = info->fn ? tally_of_function(report, info) : NULL;
    if (tally) {
        ++*(info->activity == TK_ACTIVITY_ENDING ? &tally->ended : &tally->alive);
        const tk_pool *tasks = TK_TASKS(report->world);
        raise_to(&tally->args_size,
                 tk_fiber_of(tk_pool_at(report->world, tasks, (tk_ref)info->task.slot))->args_size);
        raise_to(&tally->stack_size, info->stack_size);
        raise_to(&tally->peak, peak);
    }
}

static void tally_live_task(const tk_task_info *info, uint32_t depth, void *user) {
    tk_stack_report *report = user;
    (void)depth;
    if (info->activity != TK_ACTIVITY_ENDING) {
        tally_task(report, info, tk_task_stack_peak(report->world, info->task));
    }
}

static void tally_event(const tk_world *world, const tk_profile_event *event, void *user) {
    tk_stack_report *report = user;
    if (event->kind == TK_PROFILE_TASK_ENDED) {
        tk_task_info info = tk_task_get(world, event->task);
        tally_task(report, &info, event->stack_peak);
    } else if (event->kind == TK_PROFILE_DESTROYED) {
        report->world = NULL;
    }
}

tk_stack_report *tk_stack_report_create(tk_world *world) {
    if (!world->stacks.painted) {
        tk_refuse(world, TK_E_UNMEASURED);
        return NULL;
    }
    tk_stack_report *report = calloc(1, sizeof *report);
    if (!report) {
        tk_refuse(world, TK_E_STACK_REPORT_MEMORY);
        return NULL;
    }
    if (tk_profiler_add(world, tally_event, report) != TK_OK) {
        free(report);
        return NULL;
    }
    report->world = world;
    return report;
}

static int deepest_first(const void *left, const void *right) {
    const tk_stack_advice *a = left;
    const tk_stack_advice *b = right;
    return a->peak != b->peak ? (a->peak < b->peak ? 1 : -1) : strcmp(a->name, b->name);
}

/* The peak plus a half. A spawn also needs its args, which are part of the peak, to fit in half the
 * stack. */
static size_t suggest_stack_size(const stack_tally *tally) {
    size_t size = tk_round_up(tally->peak + tally->peak / 2, ADVICE_ALIGNMENT);
    size_t least = 2 * tally->args_size > TK_MIN_STACK ? 2 * tally->args_size : TK_MIN_STACK;
    return size > least ? size : tk_round_up(least, ADVICE_ALIGNMENT);
}

const tk_stack_advice *tk_stack_report_advice(tk_stack_report *report, size_t *count) {
    for (size_t i = 0; i < report->count; i++) {
        report->tallies[i].alive = 0;
    }
    if (report->world) {
        (void)tk_tasks_visit(report->world, tally_live_task, report);
    }
    for (size_t i = 0; i < report->count; i++) {
        const stack_tally *tally = &report->tallies[i];
        report->advice[i] = (tk_stack_advice){.fn = tally->fn,
                                              .name = tally->name,
                                              .tasks = tally->ended + tally->alive,
                                              .stack_size = tally->stack_size,
                                              .peak = tally->peak,
                                              .suggested = suggest_stack_size(tally)};
    }
    if (report->count) {
        qsort(report->advice, report->count, sizeof *report->advice, deepest_first);
    }
    *count = report->count;
    return report->advice;
}

static void log_report_line(const char *line, void *user) {
    (void)user;
    tk_port_log(line);
}

void tk_stack_report_print(tk_stack_report *report, tk_line_writer *write, void *user) {
    size_t count = 0;
    const tk_stack_advice *advice = tk_stack_report_advice(report, &count);
    write = write ? write : log_report_line;
    write("     peak suggested     given     tasks  function", user);
    for (size_t i = 0; i < count; i++) {
        char name[TK_MESSAGE_SIZE];
        char line[2 * TK_MESSAGE_SIZE];
        tk_format(name, sizeof name, "%s", advice[i].name);
        snprintf(line, sizeof line, "%9lu %9lu %9lu %9lu  %s", (unsigned long)advice[i].peak,
                 (unsigned long)advice[i].suggested, (unsigned long)advice[i].stack_size,
                 (unsigned long)advice[i].tasks, name);
        write(line, user);
    }
    if (report->short_of_memory) {
        write("out of memory: some tasks are missing", user);
    }
}

void tk_stack_report_destroy(tk_stack_report *report) {
    if (!report || (report->world && !tk_require_idle(report->world, "tk_stack_report_destroy"))) {
        return;
    }
    if (report->world) {
        (void)tk_profiler_remove(report->world, tally_event, report);
    }
    for (size_t i = 0; i < report->count; i++) {
        free(report->tallies[i].name);
    }
    free(report->tallies);
    free(report->advice);
    free(report);
}
