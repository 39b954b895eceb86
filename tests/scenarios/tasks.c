/* Scenarios of tasks: their order, their endings, their messages and refused calls. */
#include "scenarios.h"

typedef struct actor_args {
    const char *name;
    int count;
} actor_args;

/* Waits at the bottom of a chain of calls, each of which has a local that must survive. */
static int sum_deeply(tk_self *self, int depth) { /* NOLINT(misc-no-recursion) */
    volatile int own = depth * depth;
    if (depth == 0) {
        tk_next(self);
        return 0;
    }
    int below = sum_deeply(self, depth - 1);
    return below + own;
}

TK_TASK(walker, actor_args) {
    for (int i = 1; i <= args->count; i++) {
        int sum = sum_deeply(self, 3 * i);
        trace(tk_world_of(self), "%s summed %d", args->name, sum);
    }
}

TK_TASK(sleeper, actor_args) {
    for (int i = 0; i < args->count; i++) {
        tk_wait(self, TK_MS(25));
        trace(tk_world_of(self), "%s woke", args->name);
    }
}

void tasks_in_turn(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, walker, "old", 4);
    TK_SPAWN(world, walker, "young", 2);
    tk_spawn(world, &(tk_task_def){TK_WITH(walker, "urgent", 3), .priority = 1});
    TK_SPAWN(world, sleeper, "sleeper", 4);
    run_steps(world, 3);
    trace_hash(world);
    run_steps(world, 4);
    CHECK(tk_world_usage(world).tasks == 0);
    close_world(world);
}

/* Lives until it is dismissed, with `count` generations below it. */
TK_TASK(ancestor, actor_args) {
    tk_defer(self, trace_text, TEXT(args->name));
    if (args->count) {
        TK_SPAWN_CHILD(self, ancestor, args->name + 6, args->count - 1);
    }
    while (tk_next(self)) {
    }
    trace(tk_world_of(self), "%s leaves for cause %d", args->name, (int)tk_dismissal_cause(self));
}

TK_TASK(quitter, actor_args) {
    tk_wait(self, TK_JIFFIES(args->count));
    tk_abort(self, -args->count);
}

static void trace_outcome(tk_self *self, const char *wait) {
    trace(tk_world_of(self), "%s: %s %d", wait, tk_outcome_name(tk_why(self)), tk_abort_code(self));
}

static void director(tk_self *self, void *unused) {
    (void)unused;
    tk_world *world = tk_world_of(self);
    tk_task family = TK_SPAWN(world, ancestor, "great-grand-parent", 2);
    tk_join(tk_within(self, TK_JIFFIES(12)), family);
    trace_outcome(self, "join");
    tk_kill(world, family);

    tk_join(self, tk_spawn(world, &(tk_task_def){TK_WITH(ancestor, "grand-parent", 1),
                                                 .time_limit = TK_JIFFIES(7)}));
    trace_outcome(self, "join");

    size_t winner = 0;
    tk_task_def racers[] = {{TK_WITH(ancestor, "loser", 0)}, {TK_WITH(quitter, "quitter", 9)}};
    tk_race(self, racers, COUNT_OF(racers), &winner);
    trace_outcome(self, "race");
    CHECK(winner == 1);

    tk_task_def team[] = {{TK_WITH(sleeper, "first", 1)}, {TK_WITH(walker, "second", 1)}};
    tk_all(self, team, COUNT_OF(team));
    trace_outcome(self, "all");

    tk_defer(self, trace_text, TEXT("the director killed itself"));
    tk_kill(world, tk_task_of(self));
    CHECK(false);
}

void tasks_that_end(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, director);
    run_steps(world, 5);
    trace_hash(world);
    run_steps(world, 7);
    CHECK(tk_world_usage(world).tasks == 0 && tk_world_usage(world).heap_bytes == 0);
    close_world(world);
}

static bool fire_pressed(tk_world *world, void *unused) {
    (void)unused;
    return tk_input_pressed(world, 1) != 0;
}

TK_TASK(listener, tk_signal) {
    tk_world *world = tk_world_of(self);
    intptr_t value = 0;
    while (tk_await(self, *args, &value)) {
        trace(world, "heard %d", (int)value);
    }
    trace_outcome(self, "await");
    while (tk_receive(tk_within(self, TK_JIFFIES(4)), &value)) {
        trace(world, "read %d", (int)value);
    }
    tk_wait_until(self, fire_pressed, NULL);
    tk_effect_emit(world, 3, -70000);
}

void tasks_that_talk(void) {
    tk_world *world = open_world((tk_world_def){0});
    tk_signal bell = tk_signal_create(world);
    tk_task first = tk_spawn(world, &(tk_task_def){.fn = listener, .args = &bell, sizeof bell});
    tk_spawn(world, &(tk_task_def){.fn = listener, .args = &bell, sizeof bell});
    run_steps(world, 1);
    tk_signal_emit(world, bell, -5);
    tk_send(world, first, 100000);
    tk_send(world, first, -2);
    run_steps(world, 1);
    trace_hash(world);
    tk_signal_destroy(world, bell);
    run_steps(world, 3);
    tk_set_input(world, 1, 0x80000000U);
    run_steps(world, 1);
    size_t count = 0;
    const tk_effect *effects = tk_effects(world, &count);
    CHECK(count == 2 && effects[1].at == 30 && effects[1].value == -70000);
    close_world(world);
}

static void spinner(tk_self *self, void *unused) {
    (void)unused;
    tk_wait(self, TK_SEC(-1));
    trace_outcome(self, "wait");
    while (tk_wait(self, TK_JIFFIES(0))) {
    }
}

void tasks_that_are_refused(void) {
    tk_world *world = open_world((tk_world_def){.max_tasks = 1});
    tk_task task = TK_SPAWN(world, spinner);
    CHECK(TK_IS_NONE(TK_SPAWN(world, sleeper, "extra", 1)));
    CHECK(tk_step(world) == TK_ERR_RUNAWAY);
    tk_kill(world, task);
    run_steps(world, 1);
    close_world(world);
}

static void step_inner_world(tk_self *self, void *inner) {
    do {
        CHECK(tk_step(inner) == TK_OK);
        trace(tk_world_of(self), "stepped the inner world");
    } while (tk_next(self));
}

void a_task_steps_another_world(void) {
    tk_world *inner = open_world((tk_world_def){.start = 1000,
                                                .max_tasks = 2,
                                                .heap_size = TK_OFF,
                                                .packed_stacks = true,
                                                .stack_size = TK_BARE_METAL ? 0 : 32768,
                                                .memory = scratch,
                                                .memory_size = sizeof scratch});
    tk_world *outer = open_world((tk_world_def){0});
    TK_SPAWN(inner, walker, "inner", 2);
    TK_SPAWN(inner, walker, "innermost", 2);
    tk_spawn(outer, &(tk_task_def){.fn = step_inner_world, .pointer = inner});
    TK_SPAWN(outer, walker, "outer", 2);
    run_steps(outer, 3);
    close_world(outer);
    close_world(inner);
}
