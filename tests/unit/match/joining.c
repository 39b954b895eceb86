/* The handshake: what is agreed, what is refused, and spectators. */
#include "network.h"
#include "support/script.h"

#define FAIR_NETWORK .dice = 3, .loss = 20, .duplicates = 20, .delay_ms = 50, .jitter_ms = 40

static void assert_refused_as(int index, tk_match_ending ending, const char *reason) {
    PASS_UNTIL(info_of(index).state == TK_MATCH_OVER);
    pass_frames(2);
    assert_non_null(strstr(info_of(index).message, reason));
    assert_non_null(strstr(info_of(0).message, reason));
    assert_int_equal(info_of(index).ending, ending);
    assert_int_equal(net.machines[index].status,
                     ending >= TK_ENDING_WRONG_GAME ? TK_ERR_FORMAT : TK_ERR_NETWORK);
    net.machines[index].stopped = true;
}

TEST(the_hosts_choices_reach_everyone) {
    uint8_t setup[TK_MAX_MATCH_SETUP];
    memset(setup, 0xA5, sizeof setup);
    OPEN_NETWORK(FAIR_NETWORK, .last_frame = 30);
    HOST(.players = 3, .seed = 0xFEEDF00D, .setup = setup, .setup_size = sizeof setup);
    PLAYER(.players = 9, .seed = 1);
    assert_true(info_of(1).state == TK_MATCH_CONNECTING && info_of(1).local_player == -1);
    PASS_UNTIL(info_of(1).local_player == 1);
    SPECTATOR();
    pass_frames(10 * SECOND);
    for (int i = 0; i < 3; i++) {
        tk_match_info info = info_of(i);
        assert_true(info.state == TK_MATCH_WAITING && info.present == 2 && info.spectators == 1);
        assert_true(info.players == 3 && info.seed == 0xFEEDF00D &&
                    info.setup_size == sizeof setup);
        assert_memory_equal(info.setup, setup, sizeof setup);
        assert_true(frame_of(i) == 0 && info.local_player == (i < 2 ? i : -1));
    }
    PLAYER();
    assert_all_finish_alike();
    close_network();
}

TEST(another_game_is_refused_and_takes_no_place) {
    OPEN_NETWORK(FAIR_NETWORK, .last_frame = 30);
    HOST();
    PLAYER(.game = "Arena 1.1");
    assert_refused_as(1, TK_ENDING_WRONG_GAME,
                      "the game is \"Arena 1.1\", and the host's is \"Arena 1.0\"");
    PLAYER();
    assert_all_finish_alike();
    close_network();
}

static tk_bytecode scripts[2];

static void load_script(tk_world *world, tk_bytecode bytecode) {
    tk_script_def def = def_with_modules(NULL);
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    def.stack_size = 512;
    assert_non_null(tk_script_load(world, &def));
}

static void load_first_script(tk_world *world) {
    load_script(world, scripts[0]);
}

static void load_second_script(tk_world *world) {
    load_script(world, scripts[1]);
}

static void draw_a_number(tk_world *world) {
    load_first_script(world);
    (void)tk_random(world);
}

TEST(other_scripts_and_other_worlds_are_refused_by_name) {
    scripts[0] = compile_source("sub Main()\n    print 1\nend sub\n", NULL);
    scripts[1] = compile_source("sub Main()\n    print 2\nend sub\n", NULL);
    OPEN_NETWORK(FAIR_NETWORK);
    HOST(.seed = 5)->prepare = load_first_script;
    PLAYER()->prepare = load_second_script;
    assert_refused_as(1, TK_ENDING_WRONG_SCRIPTS, "the scripts are not the host's");
    assert_string_equal(net.machines[1].arena.message,
                        "match: refused: the scripts are not the host's");
    SPECTATOR();
    assert_refused_as(2, TK_ENDING_WRONG_SCRIPTS, "the scripts are not the host's");
    PLAYER()->prepare = load_first_script;
    net.machines[3].seed_error = 1;
    assert_refused_as(3, TK_ENDING_WRONG_WORLD, "the world's seed is 6, and the host's is 5");
    PLAYER()->prepare = load_first_script;
    net.machines[4].input_words = 3;
    assert_refused_as(4, TK_ENDING_WRONG_WORLD,
                      "the world's input_words is 3, and the host's is 2");
    PLAYER()->prepare = draw_a_number;
    assert_refused_as(5, TK_ENDING_WRONG_WORLD, "the world's tk_hash before the first frame is");
    PLAYER()->prepare = load_first_script;
    PASS_UNTIL(frame_of(6) > 10);
    close_network();
    tk_bytecode_free(scripts[0]);
    tk_bytecode_free(scripts[1]);
}

TEST(latecomers_are_told_why_there_is_no_place) {
    OPEN_NETWORK(FAIR_NETWORK);
    HOST(.max_spectators = 1, .spectator_frames = 600);
    gather_players(0);
    PLAYER();
    assert_refused_as(2, TK_ENDING_FULL, "the match has no place for another player");
    SPECTATOR();
    PASS_UNTIL(frame_of(3) > 0);
    SPECTATOR();
    assert_refused_as(4, TK_ENDING_FULL, "the match has no place for another spectator");
    tk_match_leave(net.machines[1].match);
    PASS_UNTIL(info_of(0).present == 1);
    PLAYER();
    assert_refused_as(5, TK_ENDING_TOO_LATE, "play has begun");

    /* One who is watching already may stay, however old the match grows. */
    PASS_UNTIL(frame_of(3) > 2500);
    tk_match_leave(net.machines[3].match);
    PASS_UNTIL(info_of(0).spectators == 0);
    SPECTATOR();
    assert_refused_as(6, TK_ENDING_TOO_LATE, "frames old, and the host's spectator_frames is 600");
    close_network();
}

TEST(a_place_is_free_again_when_its_player_goes_before_the_start) {
    OPEN_NETWORK(FAIR_NETWORK, .last_frame = 30);
    HOST(.players = 3);
    PLAYER();
    PASS_UNTIL(info_of(0).present == 2);
    switch_off(&net.machines[1]); /* and starts again at once, as the same peer */
    switch_on(1, (tk_match_def){.role = TK_ROLE_GUEST});
    PASS_UNTIL(info_of(1).local_player == 1);
    assert_true(info_of(0).present == 2 && net.now_us > 5000000);
    tk_match_leave(net.machines[1].match);
    pass_frames(SECOND);
    assert_int_equal(info_of(0).present, 1);
    net.machines[1].stopped = true;
    PLAYER();
    PLAYER();
    assert_all_finish_alike();
    close_network();
}

TEST(a_host_that_is_not_there_is_given_up) {
    OPEN_NETWORK(FAIR_NETWORK);
    HOST(.players = 3);
    PLAYER();
    PASS_UNTIL(info_of(1).local_player == 1);
    net.machines[0].stopped = true;
    PLAYER(.timeout_ms = 1000);
    pass_frames(SECOND - 3);
    assert_int_equal(info_of(2).state, TK_MATCH_CONNECTING);
    pass_frames(6);
    assert_int_equal(net.machines[2].status, TK_ERR_NETWORK);
    assert_ended(2, TK_ENDING_NO_HOST, "the host did not answer");
    assert_ended(1, TK_ENDING_NO_HOST, "the host has gone");
    close_network();
}

TEST(a_slow_load_meets_no_time_out) {
    OPEN_NETWORK(FAIR_NETWORK, .last_frame = 30);
    HOST()->load_frames = 20 * SECOND;
    PLAYER()->load_frames = 10 * SECOND;
    assert_all_finish_alike();
    close_network();
}

TEST(a_spectator_only_ever_runs_confirmed_frames) {
    OPEN_NETWORK(FAIR_NETWORK, .last_frame = 400);
    HOST(.input_delay = 5);
    gather_players(5);
    SPECTATOR();
    SPECTATOR();
    PASS_UNTIL(net.machines[3].world);
    assert_int_equal(tk_match_end(net.machines[3].match, 200), TK_OK);
    while (!all_over()) {
        pass_frames(1);
        assert_true(frame_of(2) <= info_of(0).confirmed && info_of(2).advantage <= 0);
    }
    assert_true(tk_restore_count(net.machines[2].world) == 0 && frame_of(3) == 200);
    assert_finished(2);
    net.last_frame = 200;
    assert_finished(3);
    close_network();
}

TEST(a_spectator_that_falls_too_far_behind_is_dropped) {
    OPEN_NETWORK(FAIR_NETWORK);
    HOST(.spectator_frames = 100, .timeout_ms = 60000);
    gather_players(0);
    SPECTATOR(.timeout_ms = 60000);
    PASS_UNTIL(frame_of(2) > 50);
    net.cut[0][2] = true;
    PASS_UNTIL(info_of(0).spectators == 0);
    net.cut[0][2] = false;
    assert_ended(2, TK_ENDING_DROPPED,
                 "dropped: this spectator is more than spectator_frames behind");
    close_network();
}
