/* Tests of the rules that a world follows before, during and after an old replay. */
#include "core/state/rules.h"
#include "unit/record/files.h"

static file_image recording;

/* A game whose hash depends on the rules of every frame. */
static void note_rules(tk_world *world, intptr_t data) {
    (void)data;
    tk_hash_note(world, tk_has_rule(world, 2));
}

static tk_world *open_game(void) {
    tk_world *world = open_world(NULL);
    tk_timer_start(world, &(tk_timer_def){.period = TK_JIFFIES(5), .handler = note_rules});
    return world;
}

static void keep_recording(tk_recorder *recorder) {
    size_t size = 0;
    const void *bytes = tk_recorder_bytes(recorder, &size);
    copy_image(&recording, bytes, size);
    tk_recorder_destroy(recorder);
}

/* Writes what release 1.0 would, from frame `first` to 20. Gives the last hash. */
static uint32_t record_version_1(uint32_t first) {
    tk_world *world = open_game();
    world->rules_behind = TK_RULES_VERSION - 1;
    run_steps(world, first);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    run_steps(world, 20 - first);
    uint32_t hash = tk_hash(world);
    keep_recording(recorder);
    close_world(world);
    recording.bytes[4] = 1;
    return hash;
}

static tk_replay *open_recording(void) {
    return tk_replay_open(&(tk_replay_def){
        .bytes = recording.bytes, .size = recording.size, .on_error = record_refusal});
}

static void play_to_the_end(tk_world *world) {
    tk_replay *replay = open_recording();
    assert_non_null(replay);
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
    tk_replay_close(replay);
}

static void old_rules_last_until_the_game_takes_over(void **state) {
    (void)state;
    uint32_t hash = record_version_1(0);
    tk_world *world = open_game();
    tk_sync_test *test = tk_sync_test_create(world, &(tk_sync_test_def){.depth = 3});
    play_to_the_end(world);
    assert_int_equal(tk_hash(world), hash);
    assert_false(tk_has_rule(world, 2));
    for (int i = 0; i < 5; i++) {
        run_steps(world, 1);
        assert_true(tk_has_rule(world, 2));
    }
    tk_sync_test_destroy(test);
    close_world(world);
}

static void a_load_or_a_restore_ends_the_old_rules(void **state) {
    (void)state;
    static file_image before;
    static const tk_save_name names[] = {TK_SAVE_HANDLER(note_rules)};
    const tk_save_def def = {.names = names, .name_count = 1};
    record_version_1(0);
    tk_world *world = open_game();
    assert_int_equal(tk_snapshot(world, before.bytes, sizeof before.bytes), TK_OK);
    play_to_the_end(world);
    assert_int_equal(tk_restore(world, before.bytes, sizeof before.bytes), TK_OK);
    assert_true(tk_has_rule(world, 2));
    assert_int_equal(tk_save(world, &def, before.bytes, sizeof before.bytes, &before.size), TK_OK);
    play_to_the_end(world);
    assert_int_equal(tk_load(world, &def, before.bytes, before.size), TK_OK);
    assert_true(tk_has_rule(world, 2));
    close_world(world);
}

static void a_history_and_a_recorder_keep_each_frames_rules(void **state) {
    (void)state;
    uint32_t old_hash = record_version_1(0);
    tk_world *world = open_game();
    tk_history *history = tk_history_create(world, NULL);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    play_to_the_end(world);
    run_steps(world, 20);
    uint32_t hash = tk_hash(world);
    assert_int_equal(tk_history_seek(history, 20), TK_OK);
    assert_int_equal(tk_hash(world), old_hash);
    run_steps(world, 20);
    assert_int_equal(tk_hash(world), hash);
    assert_int_equal(tk_history_seek(history, 25), TK_OK);
    run_steps(world, 15);
    assert_int_equal(tk_hash(world), hash);
    keep_recording(recorder);
    tk_history_destroy(history);
    close_world(world);

    world = open_game();
    play_to_the_end(world);
    assert_int_equal(tk_hash(world), hash);
    close_world(world);
}

static void a_prepared_world_is_built_under_the_old_rules(void **state) {
    (void)state;
    uint32_t hash = record_version_1(5);
    tk_replay *replay = open_recording();
    tk_world *world = open_game();
    run_steps(world, 5);
    assert_int_equal(tk_replay_step(replay, world), TK_ERR_DESYNC);
    assert_refused(TK_ERR_DESYNC, "after tk_replay_prepare");
    close_world(world);

    world = open_game();
    assert_int_equal(tk_replay_prepare(replay, world), TK_OK);
    tk_replay_close(replay);
    run_steps(world, 5);
    play_to_the_end(world);
    assert_int_equal(tk_hash(world), hash);
    close_world(world);
}

static void newer_rules_are_refused(void **state) {
    (void)state;
    tk_world *world = open_game();
    tk_recorder *recorder = tk_recorder_create(world, &(tk_recorder_def){.check_every = TK_OFF});
    run_steps(world, 1);
    keep_recording(recorder);
    close_world(world);
    uint8_t *change = recording.bytes + recording.size - 12; /* before an empty chck */
    assert_memory_equal(change, ((uint8_t[]){1, 9, TK_RULES_VERSION - 1}), 3);
    change[2] = TK_RULES_VERSION;
    reseal(&recording);
    assert_null(open_recording());
    assert_refused(TK_ERR_FORMAT, "the rules of a newer release");
    recording.bytes[4] = 1;
    assert_null(open_recording());
    assert_refused(TK_ERR_FORMAT, "a value is out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_rules_last_until_the_game_takes_over),
        cmocka_unit_test(a_load_or_a_restore_ends_the_old_rules),
        cmocka_unit_test(a_history_and_a_recorder_keep_each_frames_rules),
        cmocka_unit_test(a_prepared_world_is_built_under_the_old_rules),
        cmocka_unit_test(newer_rules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
