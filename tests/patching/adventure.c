/* Saves the adventure at every frame of its walkthrough, loads each save into an edited copy, and
 * plays that to the end. The player goes by what the game shows, since the edits change its timing.
 */
#include <stdlib.h>

#include "adventure/clicks.h"
#include "support/edits.h"
#include "unit/record/files.h"

#define MOST_FRAMES 30000

/* The shipped game has no record, so it is given one here. */
#define LOG_TYPE(fields) "type Logbook\n" fields "end type\ndim log(1) as Logbook\ndim pip as actor"
#define NOTE_KEY "hasKey = true\n    log(1).finds = 1"

static text_edit shipped_edits[] = {{"dim pip as actor", LOG_TYPE("finds as long\n"), 0},
                                    {"hasKey = true", NOTE_KEY, 0}};

static text_edit patch_edits[] = {
    /* a record with a new field, and a renamed variable */
    {"dim pip as actor", LOG_TYPE("author as string\nfinds as long\n"), 0},
    {"dim hasKey as bool", "dim gotKey as bool was hasKey", 0},
    {"hasKey = true", "gotKey = true\n    log(1).finds = 1", 0},
    {"hasKey", "gotKey", 0},
    /* new and changed lines */
    {"pip: You took your time.", "pip: At last.\npip: You took your time.", 0},
    {"Pip! Thank goodness.", "Pip! Thank heavens.", 0},
    {"Back soon.", "I'll be back.", 0},
    /* a new option before one that is offered once, and a new item before the others */
    {"option once: Why", "option once: Nice hat.\nmaren: It's my hair.\noption once: Why", 0},
    {"NOTHING, MAGNET", "NOTHING, BISCUIT, MAGNET", 0},
    {"wait abort pip.WalkToXY 280, 148", "Effect SOUND_GULL, 0\nwait abort pip.WalkToXY 280, 148",
     0},
    /* a new puzzle: the lever is stuck until the cat has been greeted */
    {"dim lit as bool", "dim lit as bool\ndim catMoved as bool", 0},
    {"case SPRITE_CAT", "case SPRITE_CAT\ncatMoved = true", 0},
    {"wait abort pip.WalkToXY 224, 134",
     "if not catMoved then\npip: Stuck.\nreturn\nend if\n"
     "wait abort pip.WalkToXY 224, 134",
     0},
    {"print \"The End\"", "print \"The End\", log(1).finds, log(1).author = \"\"", 0}};

static file_image saved;
static bool has_ended;
static unsigned notes[TK_PATCH_LOST + 1];

static void listen(const char *name, const char *text) {
    has_ended |= !name && strcmp(text, "The End 1 true") == 0;
}

static void count_note(tk_world *world, const tk_patch_note *note) {
    (void)world;
    notes[note->kind]++;
}

static tk_status save_to_memory(tk_world *world, const tk_save_def *def, const char *path) {
    (void)path;
    return tk_save(world, def, saved.bytes, sizeof saved.bytes, &saved.size);
}

static tk_status load_from_memory(tk_world *world, const tk_save_def *def, const char *path) {
    (void)path;
    return tk_load(world, def, saved.bytes, saved.size);
}

static tk_bytecode compile_edited(text_edit *edits, size_t count) {
    static edited_files files;
    files = (edited_files){.edits = edits, .count = count};
    tk_script_def def = adventure_script_def();
    tk_bytecode code = tk_compile(&(tk_compile_def){.path = ADVENTURE "/script/adventure.tks",
                                                    .modules = def.modules,
                                                    .module_count = def.module_count,
                                                    .read_file = read_edited,
                                                    .user = &files});
    for (size_t i = 0; i < count; i++) {
        if (!edits[i].uses) {
            fail_msg("the adventure has no \"%s\"", edits[i].before);
        }
    }
    assert_non_null(code.bytes);
    return code;
}

static void open_version(adventure *game, tk_bytecode code) {
    tk_script_def def = adventure_script_def();
    def.bytecode = code.bytes;
    def.bytecode_size = code.size;
    def.on_patch = count_note;
    assert_true(adventure_open_script(game, &def, listen));
    game->save = save_to_memory;
    game->load = load_from_memory;
}

static size_t option_with(const tk_world *world, const char *text) {
    size_t last = 0;
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        const char *option = tk_choice_option(world, i);
        if (option && strstr(option, text)) {
            return i;
        }
        last = option ? i : last;
    }
    return last;
}

static tk_spot where_maren_is(const tk_world *world) {
    tk_actor actor = {0};
    do {
        actor = tk_actor_next(world, actor);
        assert_false(TK_IS_NONE(actor));
    } while (strcmp(tk_actor_get(world, actor).name, "Maren") != 0);
    tk_spot feet = tk_actor_get(world, actor).spot;
    return (tk_spot){feet.x, (int16_t)(feet.y - 10)};
}

/* Tries each thing of the room and the pocket in turn, and always offers the key. */
static void play_to_the_end(adventure *game) {
    static const tk_spot quay[] = {{188, 120}, {110, 126}, {297, 180}, {267, 180},
                                   {297, 180}, {295, 145}, {-1, -1},   {264, 88}};
    static const tk_spot lamp_room[] = {{242, 120}, {203, 86}};
    tk_world *world = game->world;
    assert_int_equal(tk_input_skip_all(world, true), TK_OK);
    for (uint32_t turn = 0, start = tk_frame(world); !has_ended; turn++) {
        assert_in_range(tk_frame(world) - start, 0, MOST_FRAMES);
        for (int quiet = 0; quiet < 2 && !has_ended;) {
            host_input input = {.pressed = HOST_RIGHT_CLICK};
            if (tk_choice_count(world)) {
                tk_input_pick(world, option_with(world, "your key"));
                input.pressed = 0;
            }
            bool is_busy = tk_choice_count(world) || tk_in_cutscene(world);
            for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
                is_busy |= tk_actor_get(world, actor).walking || tk_actor_get(world, actor).line;
            }
            adventure_step(game, &input, ADVENTURE_SKIP_BUDGET);
            quiet = is_busy ? 0 : quiet + 1;
        }
        tk_spot spot = strcmp(tk_scene_name(world), "Quay") ? lamp_room[turn % 2]
                                                            : quay[turn % COUNT_OF(quay)];
        spot = spot.x < 0 ? where_maren_is(world) : spot;
        adventure_step(
            game, &(host_input){.pressed = HOST_CLICK, .pointer_x = spot.x, .pointer_y = spot.y},
            1);
    }
}

static void hear_old_ending(const char *name, const char *text) {
    (void)text;
    has_ended |= !name;
}

static void every_save_loads_in_an_edited_copy_and_can_be_finished(void **state) {
    (void)state;
    static adventure game, patched;
    tk_bytecode old = compile_edited(shipped_edits, COUNT_OF(shipped_edits));
    tk_bytecode new = compile_edited(patch_edits, COUNT_OF(patch_edits));
    assert_true(tk_script_diff(
        &(tk_script_diff_def){old.bytes, old.size, new.bytes, new.size, .user = NULL}));

    size_t size = 0;
    open_version(&game, old);
    tk_recorder *recorder = tk_recorder_create(game.world, &(tk_recorder_def){.hashes_only = true});
    assert_true(play_clicks(&game, ADVENTURE "/walkthrough.clicks"));
    const void *bytes = tk_recorder_bytes(recorder, &size);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    tk_recorder_destroy(recorder);
    adventure_close(&game);

    open_version(&game, old);
    open_version(&patched, new);
    game.transcribe = hear_old_ending;
    bool old_has_ended = false;
    while (!tk_replay_over(replay, game.world)) {
        assert_true(adventure_save(&game) && adventure_load(&patched));
        has_ended = old_has_ended;
        play_to_the_end(&patched);
        has_ended = old_has_ended;
        assert_int_equal(tk_replay_step(replay, game.world), TK_OK);
        old_has_ended = has_ended;
    }
    print_message("%u saves; %u ran a statement again\n", (unsigned)tk_frame(game.world),
                  notes[TK_PATCH_RERUN]);
    assert_true(old_has_ended && notes[TK_PATCH_RERUN] > 0);
    assert_int_equal(notes[TK_PATCH_DROPPED] + notes[TK_PATCH_SKIPPED] + notes[TK_PATCH_GUESSED],
                     0);
    tk_replay_close(replay);
    adventure_close(&game);
    adventure_close(&patched);
    tk_bytecode_free(old);
    tk_bytecode_free(new);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_save_loads_in_an_edited_copy_and_can_be_finished)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
