/* Whole matches over bad networks. Each must end with the hash of the same game played in one
 * world, and keep its players' frames together. */
#include <stdio.h>

#include "network.h"

#define BAD_NETWORK .loss = 30, .duplicates = 10, .delay_ms = 200, .jitter_ms = 40, .drift = 50

static void print_figures(const char *title) {
    tk_match_info last = info_of(info_of(0).players - 1);
    uint64_t seconds = net.now_us / 1000000;
    printf("%s: widest gap %u; the last player had ping %u ms, %u stalls, %u waits, %u rollbacks "
           "of %u frames, and sent %u bytes a second; the host sent %u\n",
           title, net.widest_gap, last.ping_ms[0], last.stalls, last.sync_skips, last.rollbacks,
           last.frames_run_again, (unsigned)(net.machines[last.local_player].bytes_sent / seconds),
           (unsigned)(net.machines[0].bytes_sent / seconds));
}

static void play_long_match(int players, bool mesh, const char *title) {
    OPEN_NETWORK(BAD_NETWORK, .dice = (uint32_t)players, .mesh = mesh, .last_frame = 10000);
    HOST(.players = players, .seed = 77, .input_delay = 2);
    gather_players(2);
    PASS_UNTIL(frame_of(0) >= 6000);
    SPECTATOR();
    PASS_UNTIL(frame_of(0) >= 9000);
    assert_in_range(frame_of(0) - frame_of(players), 1, 2 * SECOND);
    assert_all_finish_alike();
    print_figures(title);
    assert_in_range(net.widest_gap, 0, 2);

    /* Keeping together must not cost speed: the slowest clock would take 168 seconds. */
    assert_in_range(net.now_us / 1000000, 168, 180);
    for (int i = 0; i < players; i++) {
        tk_match_info info = info_of(i);
        assert_true(info.rollbacks > 1000 && info.packets_stale > 500);
        assert_true(info.packets_garbled == 0 && info.present == players);
    }
    close_network();
}

TEST(two_players_and_a_late_spectator_play_10000_frames) {
    play_long_match(2, false, "2 players");
}

TEST(three_players_and_a_late_spectator_play_10000_frames_over_direct_links) {
    play_long_match(3, true, "3 players, linked directly");
}

TEST(four_players_and_a_late_spectator_play_10000_frames_through_the_host) {
    play_long_match(4, false, "4 players, through the host");
}

TEST(any_options_give_the_same_game_on_any_network) {
    static const uint32_t hash_periods[] = {1, 1, 7, 60, TK_OFF};
    for (uint32_t seed = 1; seed <= 40; seed++) {
        uint32_t dice = seed;
        uint32_t delay = roll(&dice, 200);
        OPEN_NETWORK(.dice = seed, .loss = roll(&dice, 31), .duplicates = roll(&dice, 30),
                     .delay_ms = delay, .jitter_ms = roll(&dice, delay + 1),
                     .drift = roll(&dice, 200), .input_words = 1 + roll(&dice, TK_MAX_INPUT_WORDS),
                     .mesh = roll(&dice, 2), .last_frame = roll(&dice, 200) + 1);
        HOST(.players = 2 + (int)roll(&dice, 3), .seed = seed, .max_frames = 1 + roll(&dice, 40),
             .input_delay = roll(&dice, TK_MAX_INPUT_DELAY + 1), .confirmed_effects = seed % 2,
             .hash_every = hash_periods[roll(&dice, COUNT_OF(hash_periods))]);
        gather_players(roll(&dice, TK_MAX_INPUT_DELAY + 1));
        assert_all_finish_alike();
    }
    close_network();
}

TEST(the_widest_input_keeps_full_speed_on_a_bad_network) {
    OPEN_NETWORK(BAD_NETWORK, .dice = 5, .input_words = TK_MAX_INPUT_WORDS, .last_frame = 900);
    HOST(.players = 4);
    gather_players(0);
    PASS_UNTIL(frame_of(0) >= 200);
    SPECTATOR();
    assert_all_finish_alike();
    print_figures("4 players, 8 words");
    assert_in_range(info_of(3).stalls, 0, 20);
    assert_in_range(net.widest_gap, 0, 2);
    close_network();
}

TEST(players_keep_together_under_wild_jitter_and_drift) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        OPEN_NETWORK(.dice = seed, .loss = 30, .delay_ms = 200, .jitter_ms = seed % 2 ? 100 : 10,
                     .drift = seed % 2 ? 50 : 100, .input_words = 1, .last_frame = 2000);
        HOST(.players = 4, .hash_every = TK_OFF);
        gather_players(TK_MAX_INPUT_DELAY);
        assert_all_finish_alike();
        assert_in_range(net.widest_gap, 0, 2);
    }
    close_network();
}

TEST(too_few_max_frames_slow_a_match_down_but_do_not_break_it) {
    for (int players = 2; players <= 4; players++) {
        OPEN_NETWORK(BAD_NETWORK, .dice = 9, .last_frame = 600);
        HOST(.players = players, .max_frames = 8);
        gather_players(0);
        assert_all_finish_alike();
        assert_true(info_of(1).stalls > 100);
    }
    close_network();
}

TEST(a_good_network_needs_no_waiting_and_gives_true_figures) {
    OPEN_NETWORK(.dice = 1, .delay_ms = 30, .input_words = 1, .last_frame = 1800);
    HOST(.players = 3);
    gather_players(0);
    PASS_UNTIL(frame_of(0) >= 1700);
    for (int i = 0; i < 3; i++) {
        tk_match_info info = info_of(i);
        assert_true(info.stalls == 0 && info.sync_skips <= 2 && abs(info.advantage) <= 1);
        assert_true(info.ping_ms[i] == 0 && info.state == TK_MATCH_PLAYING);
    }
    assert_in_range(info_of(0).ping_ms[2], 60, 60 + 34); /* each end looks once a frame */
    assert_in_range(info_of(1).ping_ms[2], 120, 120 + 68);
    assert_true(info_of(0).peer[2] == 2 && info_of(1).peer[2] == 0);
    assert_all_finish_alike();
    print_figures("3 players, good network");
    close_network();
}

TEST(input_delay_that_covers_the_network_leaves_nothing_to_roll_back) {
    OPEN_NETWORK(.dice = 1, .delay_ms = 30, .last_frame = 300);
    HOST(.input_delay = 4);
    gather_players(4);
    assert_all_finish_alike();
    assert_true(info_of(0).rollbacks <= 1 && info_of(1).rollbacks <= 1);
    close_network();
}

TEST(the_others_wait_for_a_machine_that_has_hung) {
    OPEN_NETWORK(.dice = 3, .delay_ms = 40, .jitter_ms = 10, .loss = 5, .last_frame = 500);
    HOST(.players = 3, .max_frames = 16);
    gather_players(0);
    PASS_UNTIL(frame_of(0) >= 100);
    net.machines[2].stopped = true;
    pass_frames(SECOND);
    net.machines[2].stopped = false;
    assert_in_range(frame_of(0) - frame_of(2), 12, 16);
    pass_frames(SECOND);
    net.widest_gap = 0;
    assert_all_finish_alike();
    assert_in_range(net.widest_gap, 0, 2);
    assert_true(info_of(0).stalls > 30 && info_of(0).sync_skips > 5 && info_of(1).sync_skips > 5);
    close_network();
}
