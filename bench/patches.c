/* A reload of a long script under many waiting tasks, against its compile. And the load of an older
 * script's save, at three sizes, against the load of one that needs no matching. */
#include <stdio.h>
#include <stdlib.h>

#include "script_world.h"

enum { LINES_PER_ROUTINE = 20, TASKS = 10000, LINES = 10000 };

static const tk_module *const core_only[] = {&tk_core_module};

/* The second version has a new line, a new local and a changed wait in every routine. */
static char *write_version(uint32_t routines, int edited) {
    char *text = bench_alloc((size_t)routines * LINES_PER_ROUTINE * 60);
    char *at = text;
    for (uint32_t i = 0; i < routines; i++) {
        at += sprintf(at, "dim total%u as long\nSUB WAIT Guard%u(post as long)\n", i, i);
        at += sprintf(at, "dim name = \"guard \" & post\n%s", edited ? "dim alert = 3\n" : "");
        at += sprintf(at, "for round = 1 to 1000\n%s", edited ? "post = post + alert\n" : "");
        for (int step = 0; step < 3; step++) {
            at += sprintf(at,
                          "if (post + round) mod 3 = %d\n"
                          "total%u = total%u + %d * round\ndelay %d sec\nend if\n",
                          step, i, i, step + 2, step + 1 + (step == 2 && edited));
        }
        at += sprintf(at, "delay(2)\nprint name\nnext\nEND SUB\n");
    }
    return text;
}

typedef struct patcher {
    char *sources[2];
    script_world versions[2];
    void *save;
    size_t save_size;
    int turn;
} patcher;

static void drop_note(tk_world *world, const tk_patch_note *note) {
    (void)world, (void)note;
}

static void reload_version(const patcher *side, int world, int version) {
    tk_bytecode code = side->versions[version].bytecode;
    tk_script_def def = {.bytecode = code.bytes,
                         .bytecode_size = code.size,
                         .modules = core_only,
                         .module_count = 1,
                         .on_patch = drop_note};
    bench_require(tk_script_reload(side->versions[world].script, &def) == TK_OK, "a reload");
}

static void *open_patcher(const bench_params *params) {
    patcher *side = bench_alloc(sizeof *side);
    uint32_t routines = params->size * (LINES / LINES_PER_ROUTINE) / TASKS;
    for (int edited = 0; edited < 2; edited++) {
        side->sources[edited] = write_version(routines, edited);
        side->versions[edited] = script_world_open(side->sources[edited], NULL, params->size);
    }
    reload_version(side, 1, 1); /* which gives it drop_note */
    tk_world *world = side->versions[0].world;
    for (uint32_t i = 0; i < params->size; i++) {
        char name[20];
        (void)sprintf(name, "Guard%u", i % routines);
        tk_script_spawn(side->versions[0].script, name, (tk_value[]){tk_long_value((int32_t)i)}, 1);
    }
    tk_step(world);
    bench_require(tk_world_usage(world).tasks == params->size &&
                      tk_save(world, NULL, NULL, 0, &side->save_size) == TK_OK,
                  "waiting tasks");
    side->save = bench_alloc(side->save_size);
    (void)tk_save(world, NULL, side->save, side->save_size, &side->save_size);
    return side;
}

/* A step lets the tasks that must run a statement again get back to a wait. */
static void step_between_reloads(void *state) {
    tk_step(((patcher *)state)->versions[0].world);
}

static void run_reload(void *state) {
    patcher *side = state;
    reload_version(side, 0, ++side->turn % 2);
}

static void run_compile(void *state) {
    tk_bytecode_free(tk_compile(&(tk_compile_def){
        .source = ((patcher *)state)->sources[1], .modules = core_only, .module_count = 1}));
}

static void load_into(const patcher *side, int version) {
    bench_require(tk_load(side->versions[version].world, NULL, side->save, side->save_size) ==
                      TK_OK,
                  "a load");
}

static void run_patched_load(void *state) {
    load_into(state, 1);
}

static void run_plain_load(void *state) {
    load_into(state, 0);
}

static uint64_t close_patcher(void *state) {
    patcher *side = state;
    uint64_t tasks = tk_world_usage(side->versions[0].world).tasks;
    for (int i = 2; i-- > 0;) {
        tk_world_destroy(side->versions[i].world);
        side->versions[i].world = NULL;
    }
    for (int i = 0; i < 2; i++) {
        script_world_close(&side->versions[i]);
        free(side->sources[i]);
    }
    free(side->save);
    free(side);
    return tasks;
}

void bench_patches(void) {
    static const bench_side reload = {"Ticklet", open_patcher, step_between_reloads, run_reload,
                                      close_patcher};
    static const bench_side compile = {"its compile", open_patcher, NULL, run_compile,
                                       close_patcher};
    static const bench_side patched = {"Ticklet", open_patcher, NULL, run_patched_load,
                                       close_patcher};
    static const bench_side plain = {"a load with no patch", open_patcher, NULL, run_plain_load,
                                     close_patcher};
    bench_compare(&(bench_row){"Patch, reload of 10k lines under 10k tasks",
                               "task",
                               {TASKS, 1, 0},
                               TASKS,
                               {&reload, &compile},
                               0.5,
                               false});
    for (uint32_t size = TASKS / 10; size <= TASKS * 10; size *= 10) {
        char title[80];
        (void)sprintf(title, "Patch, load of %s lines and tasks", bench_count_name(size));
        bench_compare(
            &(bench_row){title, "task", {size, 1, 0}, size, {&patched, &plain}, 0, false});
    }
}
