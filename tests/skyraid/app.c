/* The game as a window runs it: the keys that are no part of its pad, and two at one keyboard. */
#include "support/fixture.h"

#include <string.h>

#include "skyraid/game/game.h"
#include "skyraid/soft/playthrough.h"

#define SECOND 60 /* frames */

static sky_playthrough game;
static host_app app;

/* False if the app quits. */
static bool hold(host_input input, int frames) {
    while (frames-- > 0) {
        if (!app.step(app.user, &input)) {
            return false;
        }
        input.pressed = 0;
        memset(input.key_pressed, 0, sizeof input.key_pressed);
    }
    return true;
}

static bool hold_key(int key, int frames) {
    host_input input = {0};
    input.key_held[key] = input.key_pressed[key] = true;
    return hold(input, frames);
}

static void hold_buttons(uint32_t buttons, int frames) {
    assert_true(hold((host_input){.held = buttons, .pressed = buttons}, frames));
}

static void open_game(bool for_two) {
    tk_world_def def = sky_world_def();
    if (for_two) {
        sky_make_room_for_two(&def);
    }
    game = (sky_playthrough){.world = open_world(&def), .shares_keyboard = for_two};
    if (for_two) {
        sky_add_second_player(game.world);
    }
    sky_start_at_stage(game.world, 1);
    game.history = tk_history_create(game.world, NULL);
    app = sky_playthrough_app(&game);
    hold_buttons(0, 2 * SECOND);
}

static void close_game(void) {
    tk_history_destroy(game.history);
    close_world(game.world);
}

static void escape_asks_before_it_quits(void **state) {
    (void)state;
    open_game(false);
    assert_true(hold_key('y', 1));
    uint32_t frame = tk_frame(game.world);
    assert_true(hold_key(HOST_KEY_ESCAPE, SECOND) && hold_key('r', SECOND));
    assert_int_equal(tk_frame(game.world), frame);
    assert_true(hold_key(HOST_KEY_ESCAPE, SECOND));
    assert_int_equal(tk_frame(game.world), frame + SECOND);

    assert_true(hold_key(HOST_KEY_ESCAPE, 1));
    hold_buttons(HOST_START, SECOND);
    assert_int_equal(tk_frame(game.world), frame + 2 * SECOND);
    assert_false(is_paused(game.world));

    assert_true(hold_key(HOST_KEY_ESCAPE, 1));
    assert_false(hold_key('y', 1));
    assert_false(game.failed);
    close_game();
}

static void a_rewind_undoes_play_and_not_a_pause(void **state) {
    (void)state;
    open_game(false);
    uint32_t hash = tk_hash(game.world);
    hold_buttons(HOST_A, 3 * SECOND);
    hold_buttons(HOST_START, 5);
    hold_buttons(0, 1);
    uint32_t frame = tk_frame(game.world);
    hold_buttons(0, 6 * SECOND);
    assert_true(game.frame.readout.paused);
    assert_int_equal(game.frame.video.fade, -1);
    assert_int_equal(tk_frame(game.world), frame);
    hold_buttons(HOST_START, 5);
    hold_buttons(0, SECOND - 5);

    assert_true(hold_key('r', 4 * SECOND));
    assert_false(game.frame.readout.paused);
    assert_int_equal(tk_hash(game.world), hash);
    close_game();
}

static tk_vec velocity_of(int player) {
    return tk_entity_velocity(game.world, game_of(game.world)->players[player].ship);
}

static void each_side_of_the_keyboard_flies_its_own_ship(void **state) {
    (void)state;
    open_game(true);
    hold((host_input){.held = HOST_LEFT | HOST_UP, .sides = {HOST_LEFT, HOST_UP}}, 5);
    assert_true(velocity_of(0).x < 0 && velocity_of(0).y == 0);
    assert_true(velocity_of(1).x == 0 && velocity_of(1).y < 0);

    for (int side = 0; side < 2; side++) {
        host_input start = {.held = HOST_START};
        start.sides[side] = HOST_START;
        hold(start, 5);
        hold_buttons(0, 5);
        assert_int_equal(is_paused(game.world), side == 0);
    }
    close_game();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escape_asks_before_it_quits),
        cmocka_unit_test(a_rewind_undoes_play_and_not_a_pause),
        cmocka_unit_test(each_side_of_the_keyboard_flies_its_own_ship),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
