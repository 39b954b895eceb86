/* Saves the adventure at every frame of its walkthrough, and loads that into a game that has never
 * run. A replay then gives the rest of the input, and checks each frame's hash. */
#include "adventure/clicks.h"
#include "unit/record/files.h"

#define SHORT_RUN 12
#define WHOLE_RUNS 40

static file_image saved;
static uint32_t said; /* a sum, so that the parts of a run add up */
static const tk_world *speaking;

static void transcribe(const char *name, const char *text) {
    uint32_t hash = tk_hash_mix(tk_now(speaking), name ? (unsigned char)*name : 0);
    for (; *text; text++) {
        hash = tk_hash_mix(hash, (unsigned char)*text);
    }
    said += hash;
}

static tk_status save_to_memory(tk_world *world, const tk_save_def *def, const char *path) {
    (void)path;
    return tk_save(world, def, saved.bytes, sizeof saved.bytes, &saved.size);
}

static tk_status load_from_memory(tk_world *world, const tk_save_def *def, const char *path) {
    (void)path;
    return tk_load(world, def, saved.bytes, saved.size);
}

static void open_game(adventure *game) {
    assert_true(adventure_open(game, transcribe));
    game->save = save_to_memory;
    game->load = load_from_memory;
    speaking = game->world;
}

static void play_on(tk_replay *replay, tk_world *world, uint32_t frames) {
    speaking = world;
    for (; frames && !tk_replay_over(replay, world); frames--) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
}

static void it_goes_on_from_a_save_at_any_frame(void **state) {
    (void)state;
    static adventure game, loaded;
    size_t size = 0;
    open_game(&game);
    tk_recorder *recorder = tk_recorder_create(game.world, &(tk_recorder_def){.hashes_only = true});
    assert_true(play_clicks(&game, WALKTHROUGH));
    const void *bytes = tk_recorder_bytes(recorder, &size);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    tk_recorder_destroy(recorder);
    adventure_close(&game);
    uint32_t all_said = said;
    uint32_t last = tk_replay_get(replay).last_frame;
    size_t in_cutscenes = 0, announced = 0;

    open_game(&game);
    for (said = 0; !tk_replay_over(replay, game.world); play_on(replay, game.world, 1)) {
        uint32_t said_so_far = said;
        bool whole = tk_hash_mix(2, tk_frame(game.world)) % last < WHOLE_RUNS;
        in_cutscenes += whole && tk_in_cutscene(game.world);
        open_game(&loaded);
        assert_true(adventure_save(&game) && adventure_load(&loaded));
        assert_int_equal(tk_hash(loaded.world), tk_hash(game.world));
        announced += said != said_so_far; /* a load announces the line that is being spoken */
        said = said_so_far;
        play_on(replay, loaded.world, whole ? last : SHORT_RUN);
        assert_true(!whole || said == all_said);
        adventure_close(&loaded);
        said = said_so_far;
    }
    print_message("%u frames; %zu whole runs from a cutscene\n", (unsigned)last, in_cutscenes);
    assert_true(in_cutscenes > 3 && announced > 100);
    tk_replay_close(replay);
    adventure_close(&game);
}

static void f5_saves_and_f9_loads(void **state) {
    (void)state;
    static adventure game;
    open_game(&game);
    adventure_step(&game, &(host_input){0}, 1);
    adventure_step(&game, &(host_input){.key_pressed[HOST_KEY_F(5)] = true}, 1);
    uint32_t hash = tk_hash(game.world);
    for (int i = 0; i < 100; i++) {
        adventure_step(&game, &(host_input){0}, 1);
    }
    adventure_step(&game, &(host_input){.key_pressed[HOST_KEY_F(9)] = true}, 1);
    assert_int_equal(tk_hash(game.world), hash);
    assert_string_equal(game.notice, "Loaded");
    adventure_close(&game);
}

static void l_switches_the_language_in_mid_line(void **state) {
    (void)state;
    static adventure game;
    if (!adventure_has_german()) {
        skip();
    }
    open_game(&game);
    adventure_step(&game, &(host_input){0}, 1);
    adventure_step(&game, &(host_input){0}, 1);
    adventure_step(&game, &(host_input){.pressed = HOST_CLICK, .pointer_x = 60, .pointer_y = 149},
                   1);
    tk_actor pip = tk_actor_next(game.world, (tk_actor){0});
    for (int i = 0; i < 4; i++) {
        adventure_step(&game, &(host_input){.key_pressed['l'] = true}, 1);
        translation line = adventure_translate(&game, tk_actor_line(game.world, pip).message);
        assert_string_equal(line.text, i % 2 ? "The \"Unsinkable II\"." : "Die \"Unsinkbar II\".");
    }
    adventure_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_goes_on_from_a_save_at_any_frame),
                                       cmocka_unit_test(f5_saves_and_f9_loads),
                                       cmocka_unit_test(l_switches_the_language_in_mid_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
