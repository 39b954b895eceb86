/* What the entity tests share. */
#ifndef TESTS_UNIT_ENTITY_RIG_H
#define TESTS_UNIT_ENTITY_RIG_H

#include "support/cases.h"

enum { PLAYER = 1, ENEMY = 2, BULLET = 4, WALL = 8 };

static const tk_duration rates[] = {TK_HZ_INIT(60), TK_HZ_INIT(50), TK_HZ_INIT(144), TK_HZ_INIT(1)};

static inline tk_world *open_at(tk_duration frame) {
    return open_world(&(tk_world_def){.frame = frame});
}

static inline void run_until(tk_world *world, tk_time time) {
    while (tk_now(world) < time) {
        run_steps(world, 1);
    }
}

static inline void log_why(tk_self *self) {
    log_at(tk_world_of(self), "%s", tk_outcome_name(tk_why(self)));
}

/* Runs a task for ten seconds at each rate. Each must log the same, and leave nothing behind. */
static inline void check_story(tk_task_fn *task, const char *story, const char *file, int line) {
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        tk_world *world = open_at(rates[i]);
        tk_set_score(world, 0, 0);
        size_t heap_bytes = tk_world_usage(world).heap_bytes;
        tk_spawn(world, &(tk_task_def){.fn = task});
        run_until(world, 3000);
        check_log(story, file, line);
        tk_scene_change(world, &(tk_scene_def){0});
        assert_int_equal(tk_world_usage(world).entities, 0);
        assert_int_equal(tk_world_usage(world).heap_bytes, heap_bytes);
        close_world(world);
    }
}

#define assert_story(task, story) check_story(task, story, __FILE__, __LINE__)

#define assert_vec(actual, expected)                                                               \
    do {                                                                                           \
        assert_int_equal((actual).x, (expected).x);                                                \
        assert_int_equal((actual).y, (expected).y);                                                \
    } while (0)

static inline double real(tk_fixed value) {
    return value / 65536.0;
}

static inline void check_near(double actual, double expected, double tolerance, const char *file,
                              int line) {
    if (!(actual - expected <= tolerance && expected - actual <= tolerance)) {
        print_error("%.6f is not within %g of %.6f\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

#endif
