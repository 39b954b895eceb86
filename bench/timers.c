/* Start, cancel and fire, with many timers live. Each is timed separately, and the other two are
 * done outside the timing. Timers are cancelled in an order of their own, as a game's would be. */
#define _DEFAULT_SOURCE
#include <ev.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { START, CANCEL, FIRE };
enum { LONGEST_DELAY = 3000 }; /* jiffies */

/* What differs between the libraries. Each call handles every timer. */
typedef struct timer_set timer_set;
typedef struct timer_library {
    size_t handle_size;
    void *(*create)(timer_set *set);
    void (*start)(timer_set *set);
    void (*cancel)(timer_set *set);
    void (*fire)(timer_set *set);
    void (*destroy)(timer_set *set);
} timer_library;

struct timer_set {
    const timer_library *library;
    void *loop, *handles;
    uint32_t *delays, *cancel_order;
    uint32_t count;
    int operation;
    bool started;
    uint64_t fired;
};

static timer_set *firing_set;

static void ticklet_fired(tk_world *world, intptr_t data) {
    (void)world;
    firing_set->fired += (uint64_t)data;
}

static void *ticklet_create(timer_set *set) {
    return tk_world_create(&(tk_world_def){.max_timers = set->count});
}

static void ticklet_start(timer_set *set) {
    tk_timer *timers = set->handles;
    for (uint32_t i = 0; i < set->count; i++) {
        timers[i] = tk_timer_start(set->loop, &(tk_timer_def){.delay = TK_JIFFIES(set->delays[i]),
                                                              .handler = ticklet_fired,
                                                              .data = i});
    }
}

static void ticklet_cancel(timer_set *set) {
    const tk_timer *timers = set->handles;
    for (uint32_t i = 0; i < set->count; i++) {
        tk_timer_cancel(set->loop, timers[set->cancel_order[i]]);
    }
}

static void ticklet_fire(timer_set *set) {
    while (tk_world_usage(set->loop).timers) {
        tk_step(set->loop);
    }
}

static void ticklet_destroy(timer_set *set) {
    tk_world_destroy(set->loop);
}

static void libev_fired(struct ev_loop *loop, ev_timer *timer, int events) {
    (void)loop;
    (void)events;
    firing_set->fired += (uint64_t)(timer - (ev_timer *)firing_set->handles);
}

static void *libev_create(timer_set *set) {
    ev_timer *timers = set->handles;
    for (uint32_t i = 0; i < set->count; i++) {
        ev_init(&timers[i], libev_fired);
    }
    return ev_loop_new(EVFLAG_NOENV);
}

/* The peers run on the wall clock. Their timers are set in the past, so that none has to wait. */
static void libev_start(timer_set *set) {
    ev_timer *timers = set->handles;
    for (uint32_t i = 0; i < set->count; i++) {
        ev_timer_set(&timers[i], ((double)set->delays[i] - LONGEST_DELAY - 1) / 300, 0);
        ev_timer_start(set->loop, &timers[i]);
    }
}

static void libev_cancel(timer_set *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        ev_timer_stop(set->loop, (ev_timer *)set->handles + set->cancel_order[i]);
    }
}

static void libev_fire(timer_set *set) {
    ev_run(set->loop, 0);
}

static void libev_destroy(timer_set *set) {
    ev_loop_destroy(set->loop);
}

static void libuv_fired(uv_timer_t *timer) {
    firing_set->fired += (uint64_t)(timer - (uv_timer_t *)firing_set->handles);
}

static void *libuv_create(timer_set *set) {
    uv_loop_t *loop = bench_alloc(sizeof *loop);
    bench_require(uv_loop_init(loop) == 0, "a libuv loop");
    for (uint32_t i = 0; i < set->count; i++) {
        uv_timer_init(loop, (uv_timer_t *)set->handles + i);
    }
    return loop;
}

static void libuv_start(timer_set *set) {
    uv_loop_t *loop = set->loop;
    uv_update_time(loop);
    loop->time -= LONGEST_DELAY;
    for (uint32_t i = 0; i < set->count; i++) {
        uv_timer_start((uv_timer_t *)set->handles + i, libuv_fired, set->delays[i], 0);
    }
}

static void libuv_cancel(timer_set *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        uv_timer_stop((uv_timer_t *)set->handles + set->cancel_order[i]);
    }
}

static void libuv_fire(timer_set *set) {
    uv_run(set->loop, UV_RUN_DEFAULT);
}

static void libuv_destroy(timer_set *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        uv_close((uv_handle_t *)((uv_timer_t *)set->handles + i), NULL);
    }
    uv_run(set->loop, UV_RUN_DEFAULT);
    uv_loop_close(set->loop);
    free(set->loop);
}

static void *open_set(const bench_params *params, const timer_library *library) {
    timer_set *set = bench_alloc(sizeof *set);
    *set = (timer_set){.library = library,
                       .handles = bench_map(params->size * library->handle_size),
                       .delays = bench_alloc(params->size * sizeof(uint32_t)),
                       .cancel_order = bench_alloc(params->size * sizeof(uint32_t)),
                       .count = params->size,
                       .operation = params->variant};
    uint32_t seed = 7;
    for (uint32_t i = 0; i < set->count; i++) {
        uint32_t other = bench_random(&seed) % (i + 1);
        set->delays[i] = 1 + bench_random(&seed) % LONGEST_DELAY;
        set->cancel_order[i] = set->cancel_order[other];
        set->cancel_order[other] = i;
    }
    set->loop = library->create(set);
    bench_require(set->loop != NULL, "a loop for timers");
    return set;
}

static void prepare_set(void *state) {
    timer_set *set = firing_set = state;
    if (set->started) {
        set->library->fire(set);
    }
    if (set->operation != START) {
        set->library->start(set);
    }
}

static void run_set(void *state) {
    timer_set *set = state;
    const timer_library *library = set->library;
    (set->operation == START    ? library->start
     : set->operation == CANCEL ? library->cancel
                                : library->fire)(set);
    set->started = set->operation == START;
}

/* Whatever is left fires, so a cancel that failed would show in the answer. */
static uint64_t close_set(void *state) {
    timer_set *set = firing_set = state;
    set->library->fire(set);
    set->library->destroy(set);
    uint64_t fired = set->fired;
    bench_unmap(set->handles, set->count * set->library->handle_size);
    free(set->delays);
    free(set->cancel_order);
    free(set);
    return fired;
}

static void *open_ticklet(const bench_params *params) {
    static const timer_library library = {sizeof(tk_timer), ticklet_create, ticklet_start,
                                          ticklet_cancel,   ticklet_fire,   ticklet_destroy};
    return open_set(params, &library);
}

static void *open_libev(const bench_params *params) {
    static const timer_library library = {sizeof(ev_timer), libev_create, libev_start,
                                          libev_cancel,     libev_fire,   libev_destroy};
    return open_set(params, &library);
}

static void *open_libuv(const bench_params *params) {
    static const timer_library library = {sizeof(uv_timer_t), libuv_create, libuv_start,
                                          libuv_cancel,       libuv_fire,   libuv_destroy};
    return open_set(params, &library);
}

void bench_timers(void) {
    static const bench_side ticklet = {"Ticklet", open_ticklet, prepare_set, run_set, close_set};
    static const bench_side libev = {"libev", open_libev, prepare_set, run_set, close_set};
    static const bench_side libuv = {"libuv", open_libuv, prepare_set, run_set, close_set};
    static const char *const names[] = {"start", "cancel", "fire"};
    for (uint32_t size = 100000; size <= 1000000; size *= 10) {
        for (int operation = START; operation <= FIRE; operation++) {
            char title[64];
            snprintf(title, sizeof title, "Timer %s, %s live", names[operation],
                     bench_count_name(size));
            /* libuv would take minutes for a million timers. */
            bench_compare(&(bench_row){title,
                                       "timer",
                                       {size, 1, operation},
                                       size,
                                       {&ticklet, &libev, size < 1000000 ? &libuv : NULL},
                                       2,
                                       false});
        }
    }
}
