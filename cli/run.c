/* `ticklet run`: creates a world, loads the script, and steps it until the run ends. */
#include "cli.h"

/* Memory is committed as it is touched, so generous pools cost nothing. */
#define POOL_SIZE 131072
#define HEAP_SIZE ((size_t)256 << 20)
#define SCRIPT_STACK_SIZE ((size_t)1 << 20)
#define MAX_RUNS_PER_JIFFY 10000000

tk_world_def run_world_def(run_state *run) {
    return (tk_world_def){.frame = run->opts->frame,
                          .settle_every = run->opts->settle_every,
                          .seed = run->opts->seed,
                          .max_tasks = POOL_SIZE,
                          .max_bullets = POOL_SIZE,
                          .max_timers = POOL_SIZE,
                          .max_signals = POOL_SIZE,
                          .max_effects = POOL_SIZE,
                          .max_groups = 256,
                          .max_scenes = 64,
                          .max_runs = MAX_RUNS_PER_JIFFY,
                          .heap_size = HEAP_SIZE,
                          .stack_memory = SCRIPT_STACK_SIZE,
                          .user = run,
                          .input_words = TK_MAX_INPUT_WORDS, /* so that any axis can be read */
                          .on_error = report_api_error};
}

tk_script_def run_script_def(void) {
    return (tk_script_def){.modules = cli_modules,
                           .module_count = cli_module_count,
                           .on_print = print_line,
                           .on_fault = report_fault,
                           .on_warning = report_warning,
                           .stack_size = SCRIPT_STACK_SIZE};
}

static tk_world *create_world(run_state *run, tk_duration frame, tk_duration settle_every) {
    tk_world_def def = run_world_def(run);
    def.frame = frame;
    def.settle_every = settle_every;
    return tk_world_create(&def);
}

/* With --load, the globals' initializers are muted, since the saved run printed their output. */
static bool start_script(run_state *run, tk_bytecode bytecode) {
    run->is_muted = run->opts->load != NULL;
    dialogue_open(run);
    run->script_def = run_script_def();
    run->script_def.bytecode = bytecode.bytes;
    run->script_def.bytecode_size = bytecode.size;
    run->script_def.on_patch = report_patch;
    tk_script *script = run->script = tk_script_load(run->world, &run->script_def);
    run->is_muted = false;
    if (!script || !run->opts->load) {
        const char *first = run->opts->start ? run->opts->start : "Main";
        return script && !TK_IS_NONE(tk_script_spawn(script, first, NULL, 0));
    }
    run->is_loading = true;
    bool loaded = load_run(run);
    run->is_loading = false;
    dialogue_open(run); /* loading has overwritten the --skip setting */
    return loaded;
}

static void close_run(run_state *run) {
    run->is_closing = true;
    tk_world_destroy(run->world);
}

static bool same_duration(tk_duration a, tk_duration b) {
    return a.num == b.num && a.den == b.den;
}

/* A save's rates are known only once it is loaded. If one differs, and its option was not given,
 * the world is created again with the save's. */
static bool open_run(run_state *run, tk_bytecode bytecode) {
    const options *opts = run->opts;
    run->world = create_world(run, opts->frame, opts->settle_every);
    if (!run->world || !start_script(run, bytecode)) {
        return false;
    }
    tk_duration frame = opts->frame.num ? tk_frame_length(run->world) : run->saved_frame;
    tk_duration settle_every =
        opts->settle_every.num ? tk_settle_period(run->world) : run->saved_settle_every;
    if (!opts->load || (same_duration(frame, tk_frame_length(run->world)) &&
                        same_duration(settle_every, tk_settle_period(run->world)))) {
        return true;
    }
    close_run(run);
    run->is_closing = false;
    run->world = create_world(run, frame, settle_every);
    return run->world && start_script(run, bytecode);
}

static void step_to_the_end(run_state *run) {
    const options *opts = run->opts;
    for (uint32_t frame = 0; !opts->has_frames || frame < opts->frames; frame++) {
        if (step_with_dialogue(run) != TK_OK || ferror(stdout) ||
            (opts->save && tk_save_requested(run->world, NULL) && !save_run(run))) {
            run->failed = true;
            return;
        }
        if (run_is_idle(run)) {
            report_deadlock(run);
            break;
        }
        if (run->watch.watcher) {
            pace_and_reload(run);
        }
    }
    if (opts->save && (opts->has_frames || !run->has_saved)) {
        run->failed |= !save_run(run);
    }
}

static void step_with_optional_trace(run_state *run) {
    const char *path = run->opts->trace;
    tk_trace *trace = path ? tk_trace_start(run->world, path) : NULL;
    if (trace || !path) {
        step_to_the_end(run);
    }
    if (tk_trace_finish(trace) != TK_OK) {
        (void)fprintf(stderr, "%s: error: cannot write the whole trace\n", path);
        run->failed = true;
    }
}

int run_bytecode(const options *opts, tk_bytecode bytecode, tk_watcher *watcher) {
    run_state run = {.opts = opts, .path = opts->files[0], .watch.watcher = watcher};
    if (bytecode.bytes && open_language(opts->language, &run.language) &&
        open_run(&run, bytecode)) {
        step_with_optional_trace(&run);
    } else {
        run.failed = true;
    }
    int status = run.failed ? EXIT_ERROR : EXIT_OK;
    close_run(&run);
    close_language(&run.language);
    tk_bytecode_free(bytecode);
    return status;
}

int run_command(const options *opts) {
    return opts->watch ? watch_command(opts)
                       : run_bytecode(opts, read_program(opts->files[0], !opts->start), NULL);
}
