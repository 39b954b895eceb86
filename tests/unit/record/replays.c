/* Tests of recording replays, playing them back and finding where they differ. */
#include "duel.h"
#include "files.h"

static file_image recording, changed;

static tk_world *open_duel(uint32_t seed) {
    tk_world_def def = duel_def(seed);
    return start_duel(open_world(&def));
}

static void keep_recording(tk_recorder *recorder) {
    size_t size = 0;
    const void *bytes = tk_recorder_bytes(recorder, &size);
    copy_image(&recording, bytes, size);
    tk_recorder_destroy(recorder);
}

/* Gives the last hash. */
static uint32_t record_duel(const tk_recorder_def *def, uint32_t frames) {
    tk_world *world = open_duel(11);
    tk_recorder *recorder = tk_recorder_create(world, def);
    while (tk_frame(world) < frames) {
        assert_int_equal(step_duel(world), TK_OK);
    }
    uint32_t hash = tk_hash(world);
    keep_recording(recorder);
    close_world(world);
    return hash;
}

static tk_replay *open_image(const file_image *file) {
    return tk_replay_open(
        &(tk_replay_def){.bytes = file->bytes, .size = file->size, .on_error = record_refusal});
}

static void play_until(tk_replay *replay, tk_world *world, uint32_t frame) {
    while (!tk_replay_over(replay, world) && tk_frame(world) < frame) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
}

static void assert_plays_to(uint32_t hash) {
    tk_replay *replay = open_image(&recording);
    assert_non_null(replay);
    tk_world *world = open_duel(tk_replay_get(replay).seed);
    play_until(replay, world, UINT32_MAX);
    assert_int_equal(tk_hash(world), hash);
    assert_null(tk_replay_difference(replay));
    assert_int_equal(tk_replay_step(replay, world), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, "the replay runs from 0 to");
    tk_replay_close(replay);
    close_world(world);
}

static void it_plays_back_with_every_kind_of_check(void **state) {
    (void)state;
    const tk_recorder_def defs[] = {
        {0}, {.check_every = 50}, {.hashes_only = true}, {.check_every = TK_OFF}};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        assert_plays_to(record_duel(&defs[i], 700));
    }
    assert_plays_to(record_duel(NULL, 0));
}

static void it_tells_how_to_build_the_world(void **state) {
    (void)state;
    record_duel(&(tk_recorder_def){.game = "duel 1", .setup = "a\0b", .setup_size = 3}, 9);
    tk_replay_def def = {.bytes = recording.bytes,
                         .size = recording.size,
                         .game = "duel 1",
                         .on_error = record_refusal};
    tk_replay *replay = tk_replay_open(&def);
    tk_replay_info info = tk_replay_get(replay);
    assert_int_equal(info.setup_size, 3);
    assert_memory_equal(info.setup, "a\0b", 3);
    assert_true(info.seed == 11 && info.frame.num == 5 && info.frame.den == 1 && info.checked);
    assert_int_equal(info.last_frame, 9);
    def.game = "duel 2";
    assert_null(tk_replay_open(&def));
    assert_refused(TK_ERR_FORMAT, "the replay is of \"duel 1\", not \"duel 2\"");

    tk_world *world = open_duel(12);
    assert_int_equal(tk_replay_step(replay, world), TK_ERR_DESYNC);
    assert_refused(TK_ERR_DESYNC, "frame 0 differs: the world: random state is");
    tk_replay_close(replay);
    close_world(world);
}

static void meddle_at(uint32_t frame, uint32_t found_at, const char *message) {
    tk_replay *replay = open_image(&recording);
    tk_world *world = open_duel(11);
    play_until(replay, world, frame);
    tk_entity_set_power(world, (tk_entity){1, 1}, 5);
    play_until(replay, world, found_at - 1);
    assert_int_equal(tk_replay_step(replay, world), TK_ERR_DESYNC);
    assert_refused(TK_ERR_DESYNC, message);
    play_until(replay, world, UINT32_MAX);
    assert_int_equal(tk_replay_difference(replay)->frame, found_at);
    tk_replay_close(replay);
    close_world(world);
}

static void a_mismatch_names_the_first_frame_and_field(void **state) {
    (void)state;
    record_duel(NULL, 700);
    meddle_at(332, 333, "replay: frame 333 differs: entity 1 (tank): power is 5, and was 0");
    meddle_at(650, 651, "frame 651 differs: entity 1 (tank): power is 5, and was 0");
    record_duel(&(tk_recorder_def){.check_every = 60}, 400);
    meddle_at(332, 360, "frame 360 differs: entity 1 (tank): power is 5, and was 0");
    record_duel(&(tk_recorder_def){.hashes_only = true}, 400);
    meddle_at(332, 333, "frame 333 differs: the hash is");
}

static tk_world *open_crowd(void) {
    tk_world *world = open_world(&(tk_world_def){.max_entities = 70});
    for (int i = 0; i < 70; i++) {
        tk_entity_create(world, &(tk_entity_def){.name = "ant", .velocity = TK_VEC(i, 1)});
    }
    return world;
}

/* Plays the recording in a crowd that goes wrong in frame 44. */
static void play_with_a_fault(const char *message) {
    tk_replay *replay = open_image(&recording);
    tk_world *world = open_crowd();
    play_until(replay, world, 43);
    tk_entity_set_power(world, (tk_entity){50, 1}, 5);
    while (!tk_replay_over(replay, world) && tk_replay_step(replay, world) == TK_OK) {
    }
    assert_refused(TK_ERR_DESYNC, message);
    tk_replay_close(replay);
    close_world(world);
}

static void a_large_world_is_hashed_and_a_focus_finds_the_field(void **state) {
    (void)state;
    tk_world *world = open_crowd();
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    run_steps(world, 130);
    keep_recording(recorder);
    close_world(world);
    assert_in_range(recording.size, 1, 200);
    play_with_a_fault("record a good playback with focus_frame 120");

    tk_replay *replay = open_image(&recording);
    world = open_crowd();
    recorder = tk_recorder_create(world, &(tk_recorder_def){.focus_frame = 120});
    play_until(replay, world, UINT32_MAX);
    tk_replay_close(replay);
    keep_recording(recorder);
    close_world(world);
    play_with_a_fault("frame 44 differs: entity 50 (ant): power is 5, and was 0");
}

/* Few entities, but none of their values can be guessed. */
static void scatter(tk_world *world, intptr_t data) {
    (void)data;
    for (uint32_t slot = 0; slot < 40; slot++) {
        tk_vec place = {tk_random_between(world, 0, 1 << 28), tk_random_between(world, 0, 1 << 28)};
        tk_entity_set_position(world, (tk_entity){slot, 1}, place);
    }
}

static tk_world *open_restless(void) {
    tk_world *world = open_world(NULL);
    for (int i = 0; i < 40; i++) {
        tk_entity_create(world, &(tk_entity_def){0});
    }
    tk_timer_start(world, &(tk_timer_def){.period = TK_JIFFIES(5), .handler = scatter});
    return world;
}

static void a_restless_small_world_stays_under_a_megabyte_a_minute(void **state) {
    (void)state;
    tk_world *world = open_restless();
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    run_steps(world, 3600);
    tk_replay_def def = {.on_error = record_refusal};
    def.bytes = tk_recorder_bytes(recorder, &def.size);
    assert_in_range(def.size, 500000, 1000000);
    tk_replay *replay = tk_replay_open(&def);
    tk_recorder_destroy(recorder);
    close_world(world);
    world = open_restless();
    play_until(replay, world, UINT32_MAX);
    tk_replay_close(replay);
    close_world(world);
}

static void the_recording_goes_back_with_the_world(void **state) {
    (void)state;
    tk_world *world = open_duel(11);
    tk_history *history = tk_history_create(world, NULL);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    for (uint32_t i = 0; i < 600; i++) {
        tk_set_input(world, 0, tk_hash_mix(5, i / 2) & 7);
        run_steps(world, 1);
        tk_history_rewind(history, i == 20 ? 100 : i % 50 == 49 ? 17 : 0);
    }
    uint32_t hash = tk_hash(world);
    keep_recording(recorder);
    tk_history_destroy(history);
    close_world(world);
    assert_plays_to(hash);
}

static void a_replay_can_be_rewound_while_it_plays(void **state) {
    (void)state;
    uint32_t hash = record_duel(NULL, 300);
    tk_replay *replay = open_image(&recording);
    tk_world *world = open_duel(11);
    tk_history *history = tk_history_create(world, NULL);
    play_until(replay, world, 200);
    tk_history_rewind(history, 77);
    play_until(replay, world, 150);
    tk_history_seek(history, 0);
    play_until(replay, world, UINT32_MAX);
    assert_int_equal(tk_hash(world), hash);
    tk_history_destroy(history);
    tk_replay_close(replay);
    close_world(world);
}

static void a_rollback_playthrough_records_the_real_input(void **state) {
    (void)state;
    uint32_t hash = record_duel(NULL, 100);
    tk_world *world = open_duel(11);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    tk_rollback *rollback = tk_rollback_create(world, NULL);
    for (uint32_t tick = 1; tick <= 104; tick++) {
        tk_rollback_set_input(rollback, 0, tick, duel_buttons(0, tick));
        tk_rollback_set_input(rollback, 1, tick > 4 ? tick - 4 : 0, duel_buttons(1, tick - 4));
        assert_int_equal((tick <= 100 ? tk_rollback_step : tk_rollback_settle)(rollback), TK_OK);
    }
    keep_recording(recorder);
    tk_rollback_destroy(rollback);
    close_world(world);
    assert_plays_to(hash);
}

static void assert_image_refused(const char *cause) {
    assert_null(open_image(&changed));
    assert_refused(TK_ERR_FORMAT, cause);
    changed = recording;
}

static void bad_files_are_refused_with_their_cause(void **state) {
    (void)state;
    record_duel(NULL, 6);
    changed = recording;
    for (size_t size = 0; size < recording.size; size++) {
        changed.size = size;
        assert_image_refused("the replay is cut short");
    }
    for (size_t at = 12; at < recording.size; at++) {
        changed.bytes[at] ^= 0x10;
        assert_image_refused("its checksum is wrong");
    }
    changed.bytes[3] = 'S';
    assert_image_refused("this is not a replay");
    changed.bytes[4] = 3;
    assert_image_refused("the replay is of version 3, newer than this release's 2");
    add_empty_section(&changed, "NEXT");
    assert_image_refused("needs a newer release");
    add_empty_section(&changed, "INPT");
    assert_image_refused("a section comes twice");
    add_empty_section(&changed, "next");
    tk_replay *replay = open_image(&changed);
    assert_non_null(replay);
    tk_replay_close(replay);
    assert_null(
        tk_replay_open(&(tk_replay_def){.path = "no/such.tkr", .on_error = record_refusal}));
    assert_refused(TK_ERR_FILE, "cannot read no/such.tkr");
}

static void any_byte_may_be_wrong_under_a_right_checksum(void **state) {
    (void)state;
    size_t refused = 0;
    size_t differed = 0;
    record_duel(NULL, 8);
    for (size_t at = 16; at < recording.size; at++) {
        changed = recording;
        changed.bytes[at] ^= (uint8_t)(1U << tk_hash_mix(0, (uint32_t)at) % 8);
        reseal(&changed);
        tk_replay *replay = open_image(&changed);
        tk_world *world = replay ? open_duel(11) : NULL;
        for (int i = 0; replay && i < 8; i++) {
            differed += tk_replay_step(replay, world) == TK_ERR_DESYNC;
        }
        refused += !replay;
        tk_world_destroy(world);
        tk_replay_close(replay);
    }
    assert_true(refused > 20 && differed > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_back_with_every_kind_of_check),
        cmocka_unit_test(it_tells_how_to_build_the_world),
        cmocka_unit_test(a_mismatch_names_the_first_frame_and_field),
        cmocka_unit_test(a_large_world_is_hashed_and_a_focus_finds_the_field),
        cmocka_unit_test(a_restless_small_world_stays_under_a_megabyte_a_minute),
        cmocka_unit_test(the_recording_goes_back_with_the_world),
        cmocka_unit_test(a_replay_can_be_rewound_while_it_plays),
        cmocka_unit_test(a_rollback_playthrough_records_the_real_input),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
        cmocka_unit_test(any_byte_may_be_wrong_under_a_right_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
