/* `ticklet dap`: the debug adapter. A launched script gets the world that `ticklet run` gives it.
 */
#include "cli.h"

#ifdef TICKLET_HAS_DEBUGGER
#include "debugger/adapter.h"

typedef struct launched_run {
    options opts;
    run_state run;
    char fault[128];
} launched_run;

/* Each is read as the option of `run` would be, whether it is a JSON string or a number. */
static const char *read_launch_options(launched_run *launched, const json_t *arguments) {
    static const char *const names[][2] = {{"rate", "--rate"},
                                           {"settleEvery", "--settle-every"},
                                           {"frames", "--frames"},
                                           {"seed", "--seed"}};
    launched->opts = (options){.skip = json_is_true(json_object_get(arguments, "skip"))};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const json_t *value = json_object_get(arguments, names[i][0]);
        char number[32] = "";
        if (json_is_number(value)) {
            (void)snprintf(number, sizeof number, "%.12g", json_number_value(value));
        }
        const char *text = json_is_string(value) ? json_string_value(value) : number;
        const char *hint = value ? set_run_option(&launched->opts, names[i][1], text) : NULL;
        if (hint) {
            (void)snprintf(launched->fault, sizeof launched->fault, "\"%s\" must be %s",
                           names[i][0], hint);
            return launched->fault;
        }
    }
    return NULL;
}

static const char *prepare_launch(void *user, const json_t *arguments, tk_launch *launch) {
    launched_run *launched = user;
    const char *fault = read_launch_options(launched, arguments);
    launched->run = (run_state){.opts = &launched->opts};
    launch->world = run_world_def(&launched->run);
    launch->script = run_script_def();
    launch->skips_cutscenes = launched->opts.skip;
    return fault;
}

static bool launch_is_over(void *user, tk_world *world) {
    launched_run *launched = user;
    run_state *run = &launched->run;
    run->world = world;
    if (run->last_activity > tk_now(world)) { /* the debugger has gone back */
        run->last_activity = tk_now(world);
    }
    return (run->opts->has_frames && tk_frame(world) >= run->opts->frames) || run_is_idle(run);
}

int dap_command(const options *opts) {
    launched_run launched = {0};
    (void)opts;
    tk_run_debug_adapter(&(tk_launcher){prepare_launch, launch_is_over, &launched});
    return EXIT_OK;
}

#else

int dap_command(const options *opts) {
    (void)opts;
#ifdef TICKLET_HAS_JSON
    (void)fputs("ticklet: error: dap needs a static Ticklet; build without TICKLET_SHARED\n",
                stderr);
#else
    (void)fputs("ticklet: error: dap needs the Jansson library, and this build lacks it; install "
                "libjansson-dev, and build again\n",
                stderr);
#endif
    return EXIT_ERROR;
}

#endif
