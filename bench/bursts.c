/* A world of 30 that has had a burst of 10k, against one that never had. The survivors are
 * scattered through the burst, and the rest end in the order of their making, or at random. */
#include <stdio.h>
#include <stdlib.h>

#include "script_world.h"

enum { BURST = 10000, SURVIVORS = 30, REPEATS = 1000 };
enum { STEP, SNAPSHOT, RESTORE, OPERATIONS };

typedef union member {
    tk_entity entity;
    tk_task task;
    tk_timer timer;
} member;

typedef struct member_kind {
    const char *name;
    member (*make)(const script_world *in);
    void (*end)(tk_world *world, member one);
    unsigned operations; /* a bit for each that gets a row */
} member_kind;

static member make_entity(const script_world *in) {
    static const tk_entity_def def = {.size = {16, 16}};
    return (member){.entity = tk_entity_launch(in->world, &def, TK_VEC(0, 0), TK_VEC(1, 1))};
}

static void end_entity(tk_world *world, member one) {
    tk_entity_remove(world, one.entity);
}

static void idle(tk_self *self, void *args) {
    (void)args;
    while (tk_next(self)) {
    }
}

static member make_task(const script_world *in) {
    return (member){.task = tk_spawn(in->world, &(tk_task_def){.fn = idle})};
}

static const char idle_source[] = "sub wait Idle()\n"
                                  "    while true\n"
                                  "        delay(1)\n"
                                  "    wend\n"
                                  "end sub\n";

static member make_script_task(const script_world *in) {
    return (member){.task = tk_script_spawn(in->script, "Idle", NULL, 0)};
}

static void end_task(tk_world *world, member one) {
    tk_kill(world, one.task);
}

static void do_nothing(tk_world *world, intptr_t data) {
    (void)world, (void)data;
}

static member make_timer(const script_world *in) {
    tk_timer_def def = {.period = TK_SEC(1), .handler = do_nothing};
    return (member){.timer = tk_timer_start(in->world, &def)};
}

static void end_timer(tk_world *world, member one) {
    tk_timer_cancel(world, one.timer);
}

static const member_kind kinds[] = {
    {"entities", make_entity, end_entity, 1 << STEP | 1 << SNAPSHOT | 1 << RESTORE},
    {"tasks", make_task, end_task, 1 << SNAPSHOT | 1 << RESTORE},
    {"script tasks", make_script_task, end_task, 1 << SNAPSHOT},
    {"timers", make_timer, end_timer, 1 << SNAPSHOT}};

typedef struct aftermath {
    script_world in;
    void *snapshot;
    size_t size;
    int operation;
} aftermath;

static script_world open_world(const member_kind *kind) {
    if (kind->make == make_script_task) {
        return script_world_open(idle_source, NULL, BURST);
    }
    tk_world_def def = {.max_tasks = BURST, .max_timers = BURST, .max_entities = BURST};
    script_world in = {.world = tk_world_create(&def)};
    bench_require(in.world != NULL, "a world");
    return in;
}

static script_world world_after(const member_kind *kind, uint32_t count, bool shuffled) {
    script_world in = open_world(kind);
    member *doomed = bench_alloc(count * sizeof *doomed);
    uint32_t doomed_count = 0;
    uint32_t dice = 1;
    for (uint32_t i = 0; i < count; i++) {
        member made = kind->make(&in);
        bool survives = (i + 1) * SURVIVORS / count != i * SURVIVORS / count;
        if (!survives) {
            uint32_t place = shuffled ? bench_random(&dice) % (doomed_count + 1) : doomed_count;
            doomed[doomed_count++] = doomed[place];
            doomed[place] = made;
        }
    }
    tk_step(in.world);
    for (uint32_t i = 0; i < doomed_count; i++) {
        kind->end(in.world, doomed[i]);
    }
    tk_step(in.world);
    free(doomed);
    return in;
}

/* The variant is made of the kind and the operation. */
static void *open_aftermath(const bench_params *params, uint32_t count, bool shuffled) {
    aftermath *side = bench_alloc(sizeof *side);
    side->in = world_after(&kinds[params->variant / OPERATIONS], count, shuffled);
    side->operation = params->variant % OPERATIONS;
    side->size = tk_snapshot_size(side->in.world);
    side->snapshot = bench_alloc(side->size);
    bench_require(tk_snapshot(side->in.world, side->snapshot, side->size) == TK_OK, "a snapshot");
    return side;
}

static void *open_ordered(const bench_params *params) {
    return open_aftermath(params, BURST, false);
}

static void *open_shuffled(const bench_params *params) {
    return open_aftermath(params, BURST, true);
}

static void *open_calm(const bench_params *params) {
    return open_aftermath(params, SURVIVORS, false);
}

static void run_aftermath(void *state) {
    aftermath *side = state;
    tk_world *world = side->in.world;
    for (int i = 0; i < REPEATS; i++) {
        tk_status status = TK_OK;
        if (side->operation == STEP) {
            status = tk_step(world);
        } else if (side->operation == SNAPSHOT) {
            status = tk_snapshot(world, side->snapshot, side->size);
        } else {
            status = tk_restore(world, side->snapshot, side->size);
        }
        bench_require(status == TK_OK, "a step, a snapshot or a restore");
    }
}

/* As many must be alive on every side. */
static uint64_t close_aftermath(void *state) {
    aftermath *side = state;
    tk_usage usage = tk_world_usage(side->in.world);
    script_world_close(&side->in);
    free(side->snapshot);
    free(side);
    return (uint64_t)usage.entities + usage.tasks + usage.timers;
}

static double snapshot_size(const member_kind *kind, uint32_t count, bool shuffled) {
    script_world in = world_after(kind, count, shuffled);
    size_t size = tk_snapshot_size(in.world);
    script_world_close(&in);
    return (double)size;
}

static void weigh_snapshot(const member_kind *kind, bool shuffled) {
    char title[96];
    snprintf(title, sizeof title, "After 10k %s%s, a snapshot of 30", kind->name,
             shuffled ? " that end at random" : "");
    if (bench_wanted(title)) {
        bench_size(title, snapshot_size(kind, BURST, shuffled),
                   2 * snapshot_size(kind, SURVIVORS, false));
    }
}

static void time_operation(int variant) {
    static const char *const operations[] = {"step", "snapshot", "restore"};
    static const bench_side ordered = {"Ticklet", open_ordered, NULL, run_aftermath,
                                       close_aftermath};
    static const bench_side calm = {"with no burst", open_calm, NULL, run_aftermath,
                                    close_aftermath};
    static const bench_side shuffled = {"if they end at random", open_shuffled, NULL, run_aftermath,
                                        close_aftermath};
    const char *operation = operations[variant % OPERATIONS];
    char title[64];
    snprintf(title, sizeof title, "After 10k %s, %s", kinds[variant / OPERATIONS].name, operation);
    bench_compare(&(bench_row){title,
                               operation,
                               {BURST, REPEATS, variant},
                               REPEATS,
                               {&ordered, &calm, &shuffled},
                               0.5,
                               false});
}

void bench_bursts(void) {
    for (int kind = 0; kind < (int)COUNT_OF(kinds); kind++) {
        for (int operation = 0; operation < OPERATIONS; operation++) {
            if (kinds[kind].operations >> operation & 1) {
                time_operation(kind * OPERATIONS + operation);
            }
        }
        weigh_snapshot(&kinds[kind], false);
    }
    weigh_snapshot(&kinds[0], true);
}
