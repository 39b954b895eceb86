/* The running game: its steps and input, its history, and edits to its script. */
#include "engine.h"

/* A task that has not waited after a small fraction of a second never will. */
enum { MAX_INSTRUCTIONS = 20000000, MAX_RUNS_PER_JIFFY = 200000, POOL_SIZE = 4096 };
enum { HEAP_SIZE = 16 << 20, HISTORY_SIZE = 48 << 20, SCRIPT_STACK_SIZE = 256 << 10 };

/* A script finds the pointer's place in the input of these players. */
enum { PLAYER_OF_X = 1, PLAYER_OF_Y = 2 };

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(void, page_message, (const char *kind, uint32_t frame, const char *text, const char *file,
                           uint32_t line, uint32_t revision), {
    Module['sink'].message({kind: UTF8ToString(kind), frame, text: UTF8ToString(text, 1000),
                            file: UTF8ToString(file), line, revision});
})

EM_JS(void, page_timeline, (uint32_t oldest, uint32_t frame, uint32_t newest, bool has_ended), {
    Module['sink'].timeline({oldest, frame, newest, hasEnded: !!has_ended});
})
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

static struct {
    adventure play; /* holds the world and the script, whether or not it is the adventure's */
    bool is_adventure, is_touch;
    tk_history *history;
    tk_pacer pacer;
    host_input input;       /* since the last step */
    bool is_muted;          /* what happens in a seek or at the end is not news */
    bool has_failed;        /* in this step */
    uint32_t stopped_frame; /* where an error last stopped this code. It stops there only once */
} game;

static void report(const char *kind, const char *text, const tk_source_place *place) {
    if (!game.is_muted) {
        const char *file = place && place->routine ? place->file : NULL;
        page_message(kind, game.play.world ? tk_frame(game.play.world) : 0, text, file,
                     file ? place->line : 0, project_revision_of(file));
    }
}

static void on_print(tk_world *world, const char *line, size_t length) {
    (void)world, (void)length;
    report("print", line, NULL);
}

static void on_error(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status;
    game.has_failed = true;
    report("error", message, NULL);
}

static void on_fault(tk_world *world, const tk_fault *fault) {
    (void)world;
    game.has_failed = true;
    report("error", fault->message, fault->places);
}

static void on_warning(tk_world *world, const tk_fault *warning) {
    (void)world;
    report("note", warning->message, warning->places);
}

static void on_patch(tk_world *world, const tk_patch_note *note) {
    (void)world;
    report("note", note->message, &note->place);
}

static void on_release(tk_world *world, const void *bytecode, size_t size) {
    (void)world, (void)size;
    project_free_bytecode(bytecode);
}

static void close_game(void) {
    game.is_muted = true;
    tk_history_destroy(game.history);
    tk_world_destroy(game.play.world);
    game.is_muted = false;
    game.history = NULL;
    game.play = (adventure){.pointer_x = -1};
    game.input = (host_input){0};
}

void game_reset(bool is_adventure, bool is_touch) {
    close_game();
    game.is_adventure = is_adventure;
    game.is_touch = is_touch;
}

static bool start_game(const tk_script_def *def) {
    close_game();
    report("start", "", NULL);
    tk_world *world = game.play.world =
        tk_world_create(&(tk_world_def){.max_tasks = POOL_SIZE,
                                        .max_timers = POOL_SIZE,
                                        .max_signals = POOL_SIZE,
                                        .max_entities = MAX_ENTITIES,
                                        .max_bullets = MAX_BULLETS,
                                        .max_groups = 256,
                                        .max_scenes = 64,
                                        .max_runs = MAX_RUNS_PER_JIFFY,
                                        .heap_size = HEAP_SIZE,
                                        .stack_memory = SCRIPT_STACK_SIZE,
                                        .input_words = TK_MAX_INPUT_WORDS,
                                        .on_error = on_error});
    game.play.script = world ? tk_script_load(world, def) : NULL;
    if (!game.play.script) {
        close_game();
        return false;
    }
    (void)tk_script_spawn(game.play.script, "Main", NULL, 0);
    (void)tk_pacer_init(&game.pacer, NULL);
    game.history = tk_history_create(world, &(tk_history_def){.budget = HISTORY_SIZE});
    return true;
}

static bool has_code_to_run(const tk_world *world) {
    return world && (tk_tasks_visit(world, NULL, NULL) > 0 || !tk_world_at_rest(world));
}

/* Entities and bullets fly on after the last task. */
static bool has_ended(const tk_world *world) {
    return !has_code_to_run(world) && tk_world_usage(world).entities == 0 &&
           tk_bullets_count(world, NULL) == 0;
}

bool game_edit(uint32_t revision, bool restarts) {
    tk_bytecode code = project_compile(revision);
    if (!code.bytes) {
        return false;
    }
    const tk_script_def def = {.bytecode = code.bytes,
                               .bytecode_size = code.size,
                               .modules = cli_modules,
                               .module_count = cli_module_count,
                               .stack_size = SCRIPT_STACK_SIZE,
                               .max_instructions = MAX_INSTRUCTIONS,
                               .lost_tasks = TK_LOST_RESTART,
                               .on_print = on_print,
                               .on_fault = on_fault,
                               .on_warning = on_warning,
                               .on_patch = on_patch,
                               .on_release = on_release};
    bool goes_on = !restarts && has_code_to_run(game.play.world);
    if (goes_on ? tk_script_reload(game.play.script, &def) != TK_OK : !start_game(&def)) {
        project_free_bytecode(code.bytes);
        return false;
    }
    game.stopped_frame = 0;
    return true;
}

static void step_plain_game(tk_world *world, const host_input *input) {
    if (input->pressed & HOST_CLICK) {
        (void)tk_input_next_line(world);
    }
    (void)tk_set_input(world, 0, input->held);
    (void)tk_set_input(world, PLAYER_OF_X, (uint32_t)input->pointer_x);
    (void)tk_set_input(world, PLAYER_OF_Y, (uint32_t)input->pointer_y);
    (void)tk_step_skipping(world, ADVENTURE_SKIP_BUDGET);
}

void game_press_key(uint32_t key) {
    if (key < HOST_KEY_COUNT) {
        game.input.key_pressed[key] = true;
    }
}

bool game_advance(double ms, uint32_t held, uint32_t pressed, int x, int y) {
    tk_world *world = game.play.world;
    game.input.pressed |= pressed;
    uint32_t steps = world ? tk_pacer_advance(&game.pacer, (uint64_t)(ms * 1e6)) : 0;
    for (; steps > 0 && !has_ended(world); steps--) {
        uint32_t before = tk_frame(world);
        game.input.held = held | game.input.pressed;
        game.input.pointer_x = x;
        game.input.pointer_y = y;
        game.input.is_touch = game.is_touch;
        game.has_failed = false;
        if (game.is_adventure) {
            adventure_step(&game.play, &game.input, ADVENTURE_SKIP_BUDGET);
        } else {
            step_plain_game(world, &game.input);
        }
        game.input = (host_input){0};
        /* The error has ended its task. Going back revives it, for the edit that mends it. */
        if (game.has_failed && game.stopped_frame != tk_frame(world)) {
            game.stopped_frame = tk_frame(world);
            game_seek(before);
            return false;
        }
    }
    return true;
}

void game_seek(uint32_t frame) {
    if (game.history) {
        tk_history_info held = tk_history_get(game.history);
        game.is_muted = true;
        (void)tk_history_seek(game.history, frame < held.oldest   ? held.oldest
                                            : frame > held.newest ? held.newest
                                                                  : frame);
        game.is_muted = false;
    }
}

void game_pick(size_t option) {
    if (game.play.world && tk_choice_option(game.play.world, option)) {
        (void)tk_input_pick(game.play.world, option);
    }
}

void game_skip(void) {
    if (game.play.world) {
        (void)tk_input_skip(game.play.world);
    }
}

void game_describe(void) {
    if (game.history) {
        tk_history_info held = tk_history_get(game.history);
        page_timeline(held.oldest, tk_frame(game.play.world), held.newest,
                      has_ended(game.play.world));
        view_describe(game.play.world, game.is_adventure ? &game.play : NULL);
    }
}
