/* Time-outs, leaving, and agreement on the frame of a drop. The tests look inside a match only to
 * be sure that they have brought about the case that they name. */
#include "match/match_state.h"
#include "network.h"

enum { TIMEOUT = 5 * SECOND };

static uint32_t input_held(int index, int player) {
    return net.machines[index].match->inputs[player].have;
}

static bool is_agreeing(int index, int player) {
    const tk_match *match = net.machines[index].match;
    return tk_has_gone(match, (uint32_t)player) && !match->dropped_at[player];
}

static void begin_match(int players, bool mesh) {
    OPEN_NETWORK(.dice = 7, .loss = 10, .duplicates = 5, .delay_ms = 40, .jitter_ms = 15,
                 .mesh = mesh, .last_frame = 300);
    HOST(.players = players, .max_frames = 24);
    gather_players(1);
    PASS_UNTIL(frame_of(0) >= 100);
}

static void cut_both_ways(int one, int other) {
    net.cut[one][other] = net.cut[other][one] = true;
}

/* The player's last frames reach only one other machine. Returns how many that one has. */
static uint32_t die_heard_only_by(int player, int hearer) {
    for (int i = 0; i < net.count; i++) {
        net.cut[player][i] = i != hearer;
    }
    pass_frames(10);
    net.machines[player].stopped = true;
    pass_frames(10);
    return input_held(hearer, player);
}

static void assert_dropped_at(int player, uint32_t frame) {
    for (int i = 0; i < net.count; i++) {
        assert_true(net.machines[i].stopped || info_of(i).dropped_at[player] == frame);
    }
}

TEST(either_of_two_plays_on_when_the_other_is_killed) {
    for (int victim = 0; victim < 2; victim++) {
        begin_match(2, false);
        uint32_t last = die_heard_only_by(victim, 1 - victim);
        pass_frames(TIMEOUT - 20);
        assert_true(info_of(1 - victim).present == 2 && frame_of(1 - victim) == last + 24);
        pass_frames(40);
        assert_true(info_of(1 - victim).present == 1 && frame_of(1 - victim) > last + 24);
        assert_all_finish_alike();
        assert_dropped_at(victim, last + 1);
    }
    close_network();
}

TEST(the_host_passes_on_what_the_others_lack_of_a_dropped_player) {
    for (int players = 3; players <= 4; players++) {
        begin_match(players, false);
        SPECTATOR();
        net.cut[0][1] = true;
        uint32_t last = die_heard_only_by(2, 0);
        assert_true(input_held(1, 2) + 5 < last);
        tk_match_drop_peer(net.machines[0].match, 2);
        pass_frames(30);
        assert_true(is_agreeing(0, 2));
        net.cut[0][1] = false;
        assert_all_finish_alike();
        assert_dropped_at(2, last + 1);
        assert_true(info_of(1).present == players - 1 && info_of(players).present == players - 1);
    }
    close_network();
}

TEST(a_drop_comes_after_the_most_input_that_anyone_has_confirmed) {
    for (int players = 3; players <= 4; players++) {
        begin_match(players, true);
        SPECTATOR();
        uint32_t last = die_heard_only_by(2, 1);
        assert_true(input_held(0, 2) + 5 < info_of(1).confirmed);
        assert_all_finish_alike();
        assert_dropped_at(2, last + 1);
    }
    close_network();
}

TEST(the_others_stay_together_when_the_host_is_killed) {
    for (int players = 3; players <= 4; players++) {
        begin_match(players, true);
        uint32_t last = die_heard_only_by(0, players - 1);
        assert_true(input_held(1, 0) + 5 < last);
        assert_all_finish_alike();
        assert_dropped_at(0, last + 1);
        assert_int_equal(info_of(1).present, players - 1);
    }
    close_network();
}

TEST(with_no_other_links_each_plays_on_alone_when_the_host_is_killed) {
    begin_match(3, false);
    SPECTATOR();
    pass_frames(SECOND);
    net.machines[0].stopped = true;
    assert_ended(3, TK_ENDING_NO_HOST, "the host has gone");
    assert_int_equal(net.machines[3].status, TK_ERR_NETWORK);
    assert_in_range(frame_of(3), 140, info_of(0).confirmed);
    PASS_UNTIL(all_over());
    for (int i = 1; i < 3; i++) {
        assert_finished(i);
        assert_int_equal(info_of(i).present, 1);
    }
    close_network();
}

TEST(input_is_given_up_if_the_only_one_who_has_it_dies_during_the_agreement) {
    begin_match(4, true);
    uint32_t most = die_heard_only_by(3, 2);
    uint32_t shared = input_held(0, 3);
    assert_true(shared + 5 < most);
    net.cut[2][0] = net.cut[2][1] = true;
    tk_match_drop_peer(net.machines[0].match, 3);
    PASS_UNTIL(is_agreeing(2, 3));
    net.machines[2].stopped = true;
    pass_frames(SECOND);
    assert_true(is_agreeing(0, 3) && is_agreeing(1, 3));
    shared = tk_later(shared, input_held(1, 3));
    assert_all_finish_alike();
    assert_dropped_at(3, shared + 1);
    assert_true(shared < most && info_of(1).present == 2);
    close_network();
}

TEST(input_is_kept_if_it_was_passed_on_before_a_second_drop) {
    begin_match(4, true);
    uint32_t most = die_heard_only_by(3, 2);
    net.cut[2][0] = net.cut[1][0] = true;
    tk_match_drop_peer(net.machines[0].match, 3);
    PASS_UNTIL(input_held(1, 3) == most);
    assert_true(is_agreeing(0, 3) && input_held(0, 3) < most);
    net.machines[2].stopped = true;
    net.cut[1][0] = false;
    assert_all_finish_alike();
    assert_dropped_at(3, most + 1);
    close_network();
}

TEST(the_next_player_finishes_an_agreement_in_which_the_host_dies) {
    for (int players = 3; players <= 4; players++) {
        for (uint32_t frames = 1; frames <= 16; frames += 3) {
            begin_match(players, true);
            uint32_t most = die_heard_only_by(1, players - 1);
            tk_match_drop_peer(net.machines[0].match, 1);
            pass_frames(frames);
            assert_true(frames > 4 || is_agreeing(0, 1));
            die_heard_only_by(0, players - 1);
            assert_all_finish_alike();
            assert_dropped_at(1, most + 1);
            assert_int_equal(info_of(2).present, players - 2);
        }
    }
    close_network();
}

TEST(survivors_agree_whoever_dies_whenever) {
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint32_t dice = seed;
        int players = 3 + (int)roll(&dice, 2);
        OPEN_NETWORK(.dice = seed, .loss = 30, .duplicates = 10, .delay_ms = 60, .jitter_ms = 60,
                     .mesh = seed % 4 != 0, .input_words = 1, .last_frame = 90);
        HOST(.players = players, .max_frames = 12, .max_spectators = TK_OFF);
        gather_players(roll(&dice, 4));
        uint32_t frame = 1 + roll(&dice, 90);
        PASS_UNTIL(frame_of(1) >= frame);
        for (int deaths = 0; deaths < 2; deaths++) {
            int victim = net.mesh ? (int)roll(&dice, (uint32_t)players) : 1 + deaths;
            for (int i = 0; i < players; i++) {
                net.cut[victim][i] = roll(&dice, 2);
            }
            pass_frames(roll(&dice, 10));
            if (roll(&dice, 3) == 0) {
                tk_match_leave(net.machines[victim].match);
                pass_frames(2);
            }
            net.machines[victim].stopped = true;
            pass_frames((roll(&dice, 2) ? TIMEOUT - 10 : 0) + roll(&dice, 30));
        }
        assert_all_finish_alike();
    }
    close_network();
}

TEST(a_player_who_has_finished_stays_for_one_who_lacks_the_dead_hosts_last_input) {
    OPEN_NETWORK(.dice = 7, .delay_ms = 40, .mesh = true, .last_frame = 300);
    HOST(.players = 3, .hash_every = TK_OFF); /* or the host would wait for the last hash anyway */
    gather_players(1);
    PASS_UNTIL(frame_of(0) >= 290);
    net.cut[0][2] = true;
    pass_frames(SECOND);
    assert_true(net.machines[1].match->done && input_held(2, 0) < 300);
    net.machines[0].stopped = true;
    assert_all_finish_alike();
    assert_dropped_at(0, 0);
    close_network();
}

TEST(a_player_who_loses_only_the_host_is_dropped_by_all) {
    for (int loser = 1; loser <= 3; loser++) {
        begin_match(4, true);
        cut_both_ways(0, loser);
        PASS_UNTIL(all_over());
        assert_int_equal(info_of(loser).dropped_at[loser], 0);
        net.machines[loser].stopped = true;
        assert_all_finish_alike();
        assert_true(info_of(0).present == 3 && info_of(0).dropped_at[loser] > 100);
    }
    close_network();
}

TEST(a_broken_direct_link_drops_nobody) {
    begin_match(3, true);
    cut_both_ways(1, 2);
    tk_match_drop_peer(net.machines[1].match, 2);
    assert_all_finish_alike();
    assert_int_equal(info_of(2).present, 3);
    close_network();
}

TEST(nobody_waits_for_a_player_who_has_left) {
    for (int leaver = 0; leaver < 3; leaver++) {
        begin_match(3, true);
        tk_match_leave(net.machines[leaver].match);
        uint32_t last = input_held(leaver, leaver);
        pass_frames(SECOND);
        assert_true(info_of(leaver).ending == TK_ENDING_LEFT &&
                    net.machines[leaver].status == TK_OK);
        net.machines[leaver].stopped = true;
        assert_dropped_at(leaver, last + 1);
        assert_all_finish_alike();
    }
    close_network();
}

TEST(a_dropped_player_is_told_even_long_after) {
    begin_match(3, false);
    net.cut[0][2] = net.machines[2].stopped = true;
    tk_match_drop_peer(net.machines[0].match, 2);
    tk_match_drop_peer(net.machines[0].match, 99);
    pass_frames(SECOND);
    net.cut[0][2] = net.machines[2].stopped = false;
    assert_ended(2, TK_ENDING_DROPPED, "dropped: the other side has closed the link");
    pass_frames(5);
    assert_true(net.machines[2].arena.errors == 1 && net.machines[2].status == TK_ERR_NETWORK);
    net.machines[2].stopped = true;
    assert_all_finish_alike();
    close_network();
}

TEST(the_earliest_end_holds_and_worlds_that_ran_past_it_go_back) {
    OPEN_NETWORK(.dice = 2, .loss = 20, .delay_ms = 100, .jitter_ms = 20);
    HOST(.players = 3, .max_frames = 24);
    gather_players(3);
    SPECTATOR();
    PASS_UNTIL(frame_of(2) >= 100);
    net.last_frame = frame_of(2) + 3;
    assert_int_equal(tk_match_end(net.machines[1].match, 500), TK_OK);
    assert_int_equal(tk_match_end(net.machines[2].match, 0), TK_OK);
    PASS_UNTIL(frame_of(1) > net.last_frame);
    assert_all_finish_alike();
    close_network();
}
