/* Recordings across restores, effects across rollbacks, and files that are written over. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#include <stdlib.h>

#include "support/cases.h"

HANDLER(note_input) {
    tk_hash_note(world, tk_input(world, 0));
}

static tk_world *open_game(void) {
    tk_world *world = open_world(&(tk_world_def){.heap_size = 4096});
    tk_set_speech_pace(world, TK_SEC(1), TK_MS(1)); /* so that the stage exists from the start */
    START(.delay = TK_NTSC, .period = TK_NTSC, .handler = note_input);
    return world;
}

static void assert_plays_to(const void *bytes, size_t size, uint32_t hash) {
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    tk_world *world = open_game();
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
    assert_int_equal(tk_hash(world), hash);
    tk_replay_close(replay);
    close_world(world);
}

static void play_with_slots(tk_world *world, uint32_t *dice) {
    saved_world slots[3] = {save_world(world), save_world(world), save_world(world)};
    for (int move = 0; move < 24; move++) {
        saved_world *slot = &slots[roll(dice, COUNT_OF(slots))];
        uint32_t choice = roll(dice, 8);
        if (choice == 0) {
            assert_int_equal(tk_restore(world, slot->bytes, slot->size), TK_OK);
        } else if (choice < 3) {
            free(slot->bytes);
            *slot = save_world(world);
        } else {
            tk_set_input(world, 0, roll(dice, 2));
            tk_set_stage_input(world, roll(dice, 8) == 0 ? 2 : 0);
            run_steps(world, 1);
        }
    }
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        free(slots[i].bytes);
    }
}

TEST(any_order_of_restores_gives_a_right_replay_or_an_error) {
    unsigned refused = 0;
    uint32_t dice = 1;
    for (int round = 0; round < 300; round++) {
        tk_world *game = open_game();
        tk_recorder *recorder = tk_recorder_create(game, NULL);
        play_with_slots(game, &dice);
        size_t size = 0;
        const void *bytes = tk_recorder_bytes(recorder, &size);
        if (bytes) {
            assert_plays_to(bytes, size, tk_hash(game));
        } else {
            assert_refused(TK_ERR_STATE, "the recording is broken: the world was restored to a");
            refused++;
        }
        tk_recorder_destroy(recorder);
        close_world(game);
    }
    assert_in_range(refused, 20, 200);
}

/* At frame 5 it makes a sound whose value follows player 1, after another if that player presses.
 */
TASK(shooter) {
    for (int32_t pan = 100; tk_next(self);) {
        pan += (int32_t)tk_input(world, 1);
        if (tk_frame(world) == 5) {
            if (tk_input(world, 1) == 5) {
                tk_effect_emit(world, 2, 7);
            }
            tk_effect_emit(world, 2, 8);
            tk_effect_emit(world, 1, pan);
        }
    }
}

TEST(an_effect_whose_value_is_corrected_is_given_once) {
    SPAWN(.fn = shooter);
    tk_rollback *rollback = tk_rollback_create(world, NULL);
    for (uint32_t frame = 1; frame <= 20; frame++) {
        tk_rollback_set_input(rollback, 0, frame, 0);
        tk_rollback_set_input(rollback, 1, frame > 6 ? frame - 6 : 0, frame - 6);
        assert_int_equal(tk_rollback_step(rollback), TK_OK);
        size_t count = 0;
        const tk_effect *effects = tk_rollback_effects(rollback, &count);
        for (size_t i = 0; i < count; i++) {
            log_word("%d", (int)effects[i].value);
        }
    }
    assert_log("8 100 7");
    tk_rollback_destroy(rollback);
}

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#include <sys/stat.h>
#include <unistd.h>

TEST(a_file_keeps_its_links_and_its_mode) {
    char folder[] = "links-XXXXXX";
    struct stat facts;
    assert_true(mkdtemp(folder) && chdir(folder) == 0 && mkdir("in", 0700) == 0);
    assert_true(symlink("in/link", "first") == 0 && symlink("../real", "in/link") == 0);
    assert_int_equal(tk_save_file(world, NULL, "first"), TK_OK);
    assert_int_equal(tk_load_file(world, NULL, "real"), TK_OK);
    assert_int_equal(chmod("real", 0640), 0);
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    assert_int_equal(tk_recorder_write(recorder, "first"), TK_OK);
    tk_recorder_destroy(recorder);
    assert_true(lstat("first", &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(lstat("real", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_int_equal(tk_load_file(world, NULL, "real"), TK_ERR_FORMAT);
    assert_refused(TK_ERR_FORMAT, "this is not a save");

    assert_true(unlink("real") == 0 && symlink("first", "real") == 0);
    assert_int_equal(tk_save_file(world, NULL, "first"), TK_ERR_FILE);
    assert_refused(TK_ERR_FILE, "cannot write first");
    assert_true(unlink("first") == 0 && unlink("real") == 0 && unlink("in/link") == 0);
    assert_true(rmdir("in") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
}
#endif
