/* The game for two, played through its pads. */
#include "support/fixture.h"

#include <string.h>

#include "skyraid/finale/parts.h"
#include "skyraid/soft/playthrough.h"

#define SECOND 60 /* frames */
#define LONGEST_GAME (15 * 60 * TK_JIFFIES_PER_SECOND)

/* In place of a pad's buttons. */
#define AUTOPILOT UINT32_MAX

static sky_playthrough game;
static sky_finale finale;

static void open_game(uint32_t seed, int stage) {
    tk_world_def def = sky_finale_world_def(&finale);
    def.seed = seed;
    sky_make_room_for_two(&def);
    game = (sky_playthrough){.world = open_world(&def), .shares_keyboard = true};
    assert_true(sky_finale_load(game.world));
    sky_add_second_player(game.world);
    sky_start_at_stage(game.world, stage);
}

static uint32_t pad_of(int player, uint32_t pad) {
    return pad == AUTOPILOT ? sky_finale_autopilot(game.world, &game.frame, player) : pad;
}

static void fly(uint32_t first, uint32_t second, int frames) {
    while (frames-- > 0) {
        game.second_pad = pad_of(1, second);
        assert_int_equal(sky_playthrough_step(&game, pad_of(0, first)), TK_OK);
        assert_true(tk_now(game.world) < LONGEST_GAME);
    }
}

static void fly_to_result(uint32_t first, uint32_t second, const char *words) {
    while (strcmp(tk_scene_name(game.world), "result") != 0) {
        fly(first, second, 1);
    }
    fly(0, 0, 2);
    assert_string_equal(game.frame.video.texts[0].characters, words);
}

static const player_state *player(int number) {
    return &game_of(game.world)->players[number];
}

/* A pool that ran out would be a refusal, which fails the test. */
static void two_autopilots_win_the_whole_game(void **state) {
    (void)state;
    open_game(1, 1);
    fly_to_result(AUTOPILOT, AUTOPILOT, "THE SKY IS YOURS");
    assert_true(finale_of(game.world)->grazes > 0 && finale_of(game.world)->wing_grazes > 0);
    close_world(game.world);
}

static void the_game_is_over_only_when_both_are_out(void **state) {
    (void)state;
    open_game(1, 1);
    while (player(0)->lives > 0) {
        fly(SKY_UP, AUTOPILOT, 1);
    }
    fly(0, AUTOPILOT, 5 * SECOND);
    assert_string_equal(tk_scene_name(game.world), "play");
    assert_true(player(1)->lives > 0);
    fly_to_result(0, SKY_UP, "GAME  OVER");
    close_world(game.world);
}

/* Had the script still waited on the ship that left, it would clear the sky five times a second. */
static void either_fights_the_moth_alone_when_the_other_leaves(void **state) {
    (void)state;
    for (int gone = 0; gone < 2; gone++) {
        uint32_t first = gone == 0 ? SKY_GONE : AUTOPILOT;
        uint32_t second = gone == 1 ? SKY_GONE : AUTOPILOT;
        open_game(1, SKY_FINALE_STAGE);
        fly(AUTOPILOT, AUTOPILOT, 2 * SECOND);
        fly(first, second, 13 * SECOND);
        assert_int_equal(player(gone)->lives, 0);
        assert_false(tk_entity_alive(game.world, player(gone)->ship));
        assert_true(tk_entity_alive(game.world, player(!gone)->ship));
        assert_true(tk_bullets_count(game.world, NULL) > 2000);
        assert_true(finale_of(game.world)->grazes > 0);
        close_world(game.world);
    }
}

static void it_passes_the_sync_test(void **state) {
    (void)state;
    for (int stage = SKY_STAGES; stage <= SKY_FINALE_STAGE; stage++) {
        open_game(2, stage);
        tk_sync_test *test = tk_sync_test_create(game.world, NULL);
        fly(AUTOPILOT, AUTOPILOT, 8 * SECOND);
        fly(SKY_GONE, AUTOPILOT, 2 * SECOND);
        tk_sync_test_destroy(test);
        close_world(game.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_autopilots_win_the_whole_game),
        cmocka_unit_test(the_game_is_over_only_when_both_are_out),
        cmocka_unit_test(either_fights_the_moth_alone_when_the_other_leaves),
        cmocka_unit_test(it_passes_the_sync_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
