/* Tests of input words beyond the buttons, through everything that carries input. */
#include <stdlib.h>

#include "files.h"
#include "support/cases.h"
#include "support/script.h"

enum { WORDS = 3, PLAYERS = 2, FRAMES = 200 };

/* Every word of every frame stays in the hash. */
HANDLER(note_input) {
    for (int player = 0; player < PLAYERS; player++) {
        for (size_t word = 0; word < tk_input_word_count(world); word++) {
            uint32_t value = tk_input_word(world, player, word);
            if (value) {
                tk_hash_note(world, value + (uint32_t)word + 8 * (uint32_t)player);
            }
        }
    }
}

static const tk_save_name names[] = {TK_SAVE_HANDLER(note_input)};
static const tk_save_def saving = {.names = names, .name_count = 1};

static tk_world *start_game(tk_world *world) {
    START(.period = TK_NTSC, .handler = note_input);
    return world;
}

static tk_world *open_game(uint32_t input_words) {
    return start_game(open_world(&(tk_world_def){.input_words = input_words}));
}

/* The buttons never change, so only the later words can tell one frame's input from another's. */
static const uint32_t *words_for(int player, uint32_t frame) {
    static uint32_t words[WORDS] = {1};
    words[1] = tk_hash_mix((uint32_t)player, frame / 3);
    words[2] = frame / 7 % 2 ? tk_hash_mix((uint32_t)player + 2, frame / 7) : 0;
    return words;
}

static void play(tk_world *world, uint32_t frames, size_t count) {
    while (frames--) {
        for (int player = 0; player < PLAYERS; player++) {
            const uint32_t *words = words_for(player, tk_frame(world) + 1);
            assert_int_equal(tk_set_input_words(world, player, words, count), TK_OK);
        }
        run_steps(world, 1);
    }
}

static uint32_t hash_after(uint32_t frames, uint32_t input_words, size_t count) {
    tk_world *world = open_game(input_words);
    play(world, frames, count);
    uint32_t hash = tk_hash(world);
    close_world(world);
    return hash;
}

static tk_replay *record(uint32_t input_words, file_image *file) {
    tk_world *world = open_game(input_words);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    size_t size = 0;
    play(world, FRAMES, input_words);
    const void *bytes = tk_recorder_bytes(recorder, &size);
    copy_image(file, bytes, size);
    tk_recorder_destroy(recorder);
    close_world(world);
    return tk_replay_open(&(tk_replay_def){.bytes = file->bytes, .size = size});
}

TEST_IN(each_player_has_words_of_their_own, .input_words = TK_MAX_INPUT_WORDS) {
    uint32_t words[TK_MAX_INPUT_WORDS];
    for (int player = 0; player < TK_PLAYER_COUNT; player++) {
        for (uint32_t word = 0; word < TK_MAX_INPUT_WORDS; word++) {
            words[word] = 100 * (uint32_t)player + word + 1;
        }
        assert_int_equal(tk_set_input_words(world, player, words, COUNT_OF(words)), TK_OK);
    }
    run_steps(world, 2);
    for (int player = 0; player < TK_PLAYER_COUNT; player++) {
        for (uint32_t word = 0; word < TK_MAX_INPUT_WORDS; word++) {
            assert_int_equal(tk_input_word(world, player, word), 100 * (uint32_t)player + word + 1);
        }
    }
    tk_set_input(world, 1, 9);
    assert_int_equal(tk_input_word(world, 1, 0), 9);
    assert_int_equal(tk_input_word(world, 1, 7), 108);
    tk_set_input_words(world, 1, words, 2);
    assert_int_equal(tk_input(world, 1), 701);
    assert_int_equal(tk_input_word(world, 1, 2), 0);
}

TEST_IN(an_axis_keeps_its_ends_and_its_middle, .input_words = 3) {
    static const tk_fixed cases[][2] = {{0, 0},
                                        {TK_FIXED_ONE, TK_FIXED_ONE},
                                        {TK_FIXED_MAX, TK_FIXED_ONE},
                                        {-TK_FIXED_ONE, -TK_FIXED_ONE},
                                        {TK_FIXED_MIN, -TK_FIXED_ONE},
                                        {32767 * 2, TK_FIXED_ONE},
                                        {12345, 12344},
                                        {-12345, -12344}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t words[] = {0, tk_axes_pack(cases[i][0], 2), tk_axes_pack(-2, cases[i][0])};
        tk_set_input_words(world, 5, words, 3);
        assert_int_equal(tk_input_axis(world, 5, 0), cases[i][1]);
        assert_int_equal(tk_input_axis(world, 5, 1), 2);
        assert_int_equal(tk_input_axis(world, 5, 2), -2);
        assert_int_equal(tk_input_axis(world, 5, 3), cases[i][1]);
    }
}

TEST(a_dead_zone_is_round_and_rescales_the_rest) {
    const tk_fixed radius = TK_FIXED_ONE / 4;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        tk_angle angle = TK_DEGREES(degrees);
        tk_vec rest = tk_axes_dead_zone(tk_vec_polar(angle, radius - 20), radius);
        tk_vec half = tk_axes_dead_zone(tk_vec_polar(angle, TK_FIXED_RATIO(5, 8)), radius);
        tk_vec corner = tk_axes_dead_zone(tk_vec_polar(angle, TK_FIXED_RATIO(7, 5)), radius);
        assert_true(rest.x == 0 && rest.y == 0);
        assert_true(tk_vec_distance(half, tk_vec_polar(angle, TK_FIXED_ONE / 2)) < 24);
        assert_true(tk_vec_distance(corner, tk_vec_polar(angle, TK_FIXED_ONE)) < 24);
    }
    assert_int_equal(tk_axes_dead_zone(TK_VEC(-1, 0), radius).x, -TK_FIXED_ONE);
    assert_int_equal(tk_axes_dead_zone(TK_VEC(0, 0), -1).x, 0);
    assert_int_equal(tk_axes_dead_zone(TK_VEC(2, 0), TK_FIXED_ONE).x, 0);
}

TEST_IN(what_a_world_does_not_have_is_refused, .input_words = 2) {
    const uint32_t words[] = {1, 2, 3};
    assert_harmless_refusal(tk_set_input_words(world, 0, words, 3), TK_ERR_ARGUMENT,
                            "input_words is 2");
    assert_harmless_refusal(tk_set_input_words(world, 8, words, 2), TK_ERR_ARGUMENT, "player 8");
    assert_harmless_refusal(tk_set_input_words(world, 0, NULL, 2), TK_ERR_ARGUMENT, "is null");
    assert_harmless_refusal(!tk_input_axis(world, 0, 2), TK_ERR_ARGUMENT, "no word 2");
    assert_harmless_refusal(!tk_input_word(world, -1, 1), TK_ERR_ARGUMENT, "player -1");
    assert_null(tk_world_create(&(tk_world_def){.input_words = 9, .on_error = record_refusal}));
    assert_refused(TK_ERR_ARGUMENT, "input_words is 9");

    tk_rollback *rollback = tk_rollback_create(world, &(tk_rollback_def){.stage_input = true});
    tk_rollback_set_input_words(rollback, 0, 1, words, 3);
    assert_refused(TK_ERR_ARGUMENT, "input_words is 2");
    tk_rollback_set_input_words(rollback, TK_ROLLBACK_STAGE, 1, words, 2);
    assert_refused(TK_ERR_ARGUMENT, "stage");
    assert_int_equal(tk_rollback_set_input_words(rollback, 0, 1, words, 2), TK_OK);
    tk_rollback_set_input(rollback, 0, 1, 1);
    assert_refused(TK_ERR_ARGUMENT, "other input");
    tk_rollback_destroy(rollback);
}

TEST(only_words_that_are_used_are_in_the_hash) {
    assert_int_equal(hash_after(20, 0, 1), hash_after(20, TK_MAX_INPUT_WORDS, 1));
    assert_int_equal(hash_after(20, WORDS, WORDS), hash_after(20, TK_MAX_INPUT_WORDS, WORDS));
}

TEST_IN(a_word_is_hashed_and_rewinds, .input_words = WORDS) {
    saved_world saved = save_world(world);
    uint32_t before = tk_hash(world);
    tk_set_input_words(world, 7, (const uint32_t[]){0, 0, 5}, WORDS);
    assert_int_not_equal(tk_hash(world), before);
    restore_world(world, saved);
    assert_int_equal(tk_input_word(world, 7, 2), 0);
    free(saved.bytes);
}

TEST_IN(a_history_and_the_sync_test_repeat_every_word, .input_words = WORDS) {
    uint32_t hashes[FRAMES + 1];
    tk_history *history = tk_history_create(start_game(world), NULL);
    tk_sync_test *test = tk_sync_test_create(world, &(tk_sync_test_def){.depth = 4});
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        play(world, 1, WORDS);
        hashes[frame] = tk_hash(world);
    }
    for (uint32_t frame = FRAMES; frame > 0; frame--) {
        assert_int_equal(tk_history_seek(history, frame), TK_OK);
        assert_int_equal(tk_hash(world), hashes[frame]);
    }
    tk_sync_test_destroy(test);
    tk_history_destroy(history);
}

TEST_IN(rollback_corrects_a_wrong_axis, .input_words = WORDS) {
    enum { LAG = 5 };
    tk_rollback *rollback = tk_rollback_create(start_game(world), NULL);
    for (uint32_t frame = 1; frame <= FRAMES + LAG; frame++) {
        if (frame > LAG) {
            tk_rollback_set_input_words(rollback, 1, frame - LAG, words_for(1, frame - LAG), WORDS);
        }
        if (frame <= FRAMES) {
            tk_rollback_set_input_words(rollback, 0, frame, words_for(0, frame), WORDS);
            assert_int_equal(tk_rollback_step(rollback), TK_OK);
        }
    }
    assert_int_equal(tk_rollback_settle(rollback), TK_OK);
    assert_in_range(tk_rollback_get(rollback).rollbacks, FRAMES / 4, FRAMES / 2);
    assert_int_equal(tk_hash(world), hash_after(FRAMES, WORDS, WORDS));
    tk_rollback_destroy(rollback);
}

TEST(a_replay_plays_in_a_world_with_enough_words) {
    static file_image file;
    for (uint32_t recorded = 1; recorded <= WORDS; recorded++) {
        tk_replay *replay = record(recorded, &file);
        assert_int_equal(tk_replay_get(replay).input_words, recorded);
        assert_int_equal(tk_replay_get(replay).settle_every.num, 0);
        tk_world *player = open_game(2);
        if (recorded > 2) {
            assert_int_equal(tk_replay_step(replay, player), TK_ERR_ARGUMENT);
            assert_refused(TK_ERR_ARGUMENT, "needs 3 words");
        } else {
            while (!tk_replay_over(replay, player)) {
                assert_int_equal(tk_replay_step(replay, player), TK_OK);
            }
            assert_int_equal(tk_hash(player), hash_after(FRAMES, recorded, recorded));
        }
        close_world(player);
        tk_replay_close(replay);
    }
}

TEST(a_replay_with_a_false_count_of_words_is_refused) {
    static file_image file;
    tk_replay_close(record(WORDS, &file));
    uint8_t *count = &file.bytes[24 + file.bytes[20] - 1]; /* the last byte of HEAD */
    assert_int_equal(*count, WORDS);
    static const uint8_t false_counts[] = {0, 1, WORDS - 1, TK_MAX_INPUT_WORDS + 1};
    for (size_t i = 0; i < COUNT_OF(false_counts); i++) {
        *count = false_counts[i];
        reseal(&file);
        assert_null(tk_replay_open(
            &(tk_replay_def){.bytes = file.bytes, .size = file.size, .on_error = record_refusal}));
        assert_refused(TK_ERR_FORMAT, "damaged");
    }
}

TEST_IN(a_recorder_sees_a_snapshot_that_another_axis_led_to, .input_words = 2) {
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    saved_world start = save_world(world);
    saved_world ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        restore_world(world, start);
        tk_set_input_words(world, 0, (const uint32_t[]){0, 1}, 2);
        run_steps(world, 1 + i); /* the two differ only in how long the axis is held */
        tk_set_input_words(world, 0, NULL, 0);
        run_steps(world, 3 - i);
        ends[i] = save_world(world);
    }
    assert_non_null(tk_recorder_bytes(recorder, NULL));
    restore_world(world, ends[0]);
    assert_null(tk_recorder_bytes(recorder, NULL));
    assert_refused(TK_ERR_STATE, "other input");
    tk_recorder_destroy(recorder);
    free(start.bytes);
    free(ends[0].bytes);
    free(ends[1].bytes);
}

TEST_IN(a_save_holds_the_words, .input_words = WORDS) {
    static uint8_t early[4096];
    static uint8_t late[4096];
    assert_int_equal(tk_save(start_game(world), &saving, early, sizeof early, NULL), TK_OK);
    play(world, 10, WORDS);
    assert_int_equal(tk_save(world, &saving, late, sizeof late, NULL), TK_OK);

    tk_world *other = open_world(&(tk_world_def){.input_words = 5});
    assert_int_equal(tk_load(other, &saving, late, sizeof late), TK_OK);
    assert_int_equal(tk_input_word(other, 1, 2), words_for(1, 10)[2]);
    assert_int_equal(tk_hash(other), tk_hash(world));
    assert_int_equal(tk_load(other, &saving, early, sizeof early), TK_OK);
    assert_int_equal(tk_input_word(other, 1, 2), 0);
    close_world(other);

    other = open_game(2);
    play(other, 1, 2);
    assert_int_equal(tk_load(other, &saving, late, sizeof late), TK_ERR_CAPACITY);
    assert_refused(TK_ERR_CAPACITY, "input_words");
    assert_int_equal(tk_input_word(other, 1, 1), words_for(1, 1)[1]);
    close_world(other);
}

TEST(a_script_reads_axes_and_words) {
    tk_bytecode code = compile_source("sub Main\n"
                                      "    print Axis(0), Axis(1, 0), Axis(1, 3), InputWord(1, 3)\n"
                                      "    print Axis(2)\n"
                                      "end sub\n",
                                      NULL);
    tk_world *game = open_world(&(tk_world_def){.input_words = 2});
    tk_script_spawn(load_bytecode(game, code, NULL), "Main", NULL, 0);
    tk_set_input_words(game, 0, (const uint32_t[]){0, tk_axes_pack(-TK_FIXED_ONE, 32768)}, 2);
    tk_set_input_words(game, 3, (const uint32_t[]){0, 7}, 2);
    run_steps(game, 1);
    assert_log("-1 0.5 0 7");
    assert_refused(TK_ERR_SCRIPT, "input_words is 2");
    close_world(game);
    tk_bytecode_free(code);
}
