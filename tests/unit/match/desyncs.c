/* Planted desyncs. Every machine must name the first frame, object and field that differ. */
#include <stdio.h>

#include "network.h"

#define BAD_NETWORK .loss = 30, .duplicates = 10, .delay_ms = 200, .jitter_ms = 40, .drift = 50

static void plant(int index, int fault, uint32_t frame) {
    net.machines[index].arena.fault = fault;
    net.machines[index].arena.fault_frame = frame;
    net.machines[index].arena.fault_crate = net.machines[index].arena.crates - 2;
}

static void assert_all_report(const char *text) {
    char message[256];
    (void)snprintf(message, sizeof message, "match: %s", text);
    PASS_UNTIL(all_over());
    pass_frames(3);
    for (int i = 0; i < net.count; i++) {
        const machine *own = &net.machines[i];
        if (!own->stopped) {
            assert_ended(i, TK_ENDING_DESYNC, text);
            assert_true(own->status == TK_ERR_DESYNC && own->arena.status == TK_ERR_DESYNC);
            assert_string_equal(own->arena.message, message);
            assert_int_equal(own->arena.errors, 1);
        }
    }
}

static void begin_pair(uint32_t hash_every) {
    OPEN_NETWORK(BAD_NETWORK, .dice = 4, .last_frame = 300);
    HOST(.max_frames = 24, .hash_every = hash_every);
    gather_players(0);
}

TEST(both_sides_name_a_field_of_an_entity) {
    begin_pair(1);
    plant(1, FAULT_IN_ENTITY, 123);
    assert_null(tk_match_difference(net.machines[0].match));
    assert_all_report(
        "frame 123 differs: entity 0 (ship): power is 7 for player 1, and 9 for player 0");
    for (int i = 0; i < 2; i++) {
        const tk_difference *found = tk_match_difference(net.machines[i].match);
        assert_true(found->frame == 123 && found->slot == 0 && frame_of(i) == 123);
        assert_true(found->expected == 9 && found->actual == 7);
        assert_string_equal(found->kind, "entity");
        assert_string_equal(found->name, "ship");
        assert_string_equal(found->field, "power");
    }
    close_network();
}

TEST(both_sides_name_a_field_of_outside_state_at_any_frame) {
    static const uint32_t frames[] = {1, 2, 150, 299, 300};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        char text[128];
        begin_pair(1);
        plant(0, FAULT_IN_CRATE, frames[i]);
        (void)snprintf(
            text, sizeof text,
            "frame %u differs: crate 1 (yard): weight is 1001 for player 1, and 1006 for player 0",
            frames[i]);
        assert_all_report(text);
    }
    close_network();
}

TEST(an_object_that_only_one_side_has_is_named) {
    static const struct {
        int machine, fault;
        const char *text;
    } cases[] = {
        {0, EXTRA_TIMER,
         "frame 40 differs: timer 0: it is missing for player 1, but not for player 0"},
        {1, EXTRA_TIMER, "frame 40 differs: timer 0: it exists for player 1, but not for player 0"},
        {0, EXTRA_CRATE,
         "frame 40 differs: crate 3 (yard): it is missing for player 1, but not for player 0"},
        {1, EXTRA_CRATE,
         "frame 40 differs: crate 3: it exists for player 1, but not for player 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_pair(1);
        plant(cases[i].machine, cases[i].fault, 40);
        assert_all_report(cases[i].text);
    }
    close_network();
}

TEST(a_change_between_steps_is_named_at_the_next_frame) {
    OPEN_NETWORK(.dice = 1, .delay_ms = 20);
    HOST(.input_delay = 4);
    gather_players(4);
    PASS_UNTIL(frame_of(1) == 70);
    net.machines[1].arena.weights[2] = 5;
    assert_all_report(
        "frame 71 differs: crate 2 (yard): weight is 5 for player 1, and 1002 for player 0");
    close_network();
}

TEST(with_fewer_hashes_the_next_checkpoint_is_named) {
    begin_pair(50);
    plant(1, FAULT_IN_CRATE, 101);
    assert_all_report(
        "frame 150 differs: crate 1 (yard): weight is 1006 for player 1, and 1001 for player 0");
    close_network();
}

TEST(all_learn_the_earliest_of_two_desyncs) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        OPEN_NETWORK(BAD_NETWORK, .dice = seed, .mesh = seed % 2);
        HOST(.players = 4, .max_frames = seed < 4 ? 40 : 4);
        gather_players(seed % 3);
        SPECTATOR();
        plant(1, FAULT_IN_ENTITY, 81);
        plant(3, FAULT_IN_CRATE, 80);
        assert_all_report(
            "frame 80 differs: crate 1 (yard): weight is 1006 for player 3, and 1001 for player 0");
    }
    close_network();
}

TEST(one_field_is_found_in_a_large_world_without_sending_it) {
    static const uint32_t sizes[] = {100, 127, 128, 1000, 60000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char text[128];
        OPEN_NETWORK(BAD_NETWORK, .dice = 6);
        arena_resize(&HOST(.max_frames = 2)->arena, sizes[i]);
        arena_resize(&PLAYER()->arena, sizes[i]);
        plant(1, FAULT_IN_CRATE, 3);
        (void)snprintf(
            text, sizeof text,
            "frame 3 differs: crate %u (yard): weight is %u for player 1, and %u for player 0",
            sizes[i] - 2, sizes[i] + 1003, sizes[i] + 998);
        assert_all_report(text);
        assert_in_range(net.machines[1].bytes_sent, 1, 100000);
    }
    close_network();
}

static void stop_once_host_has_gone_back(int victim) {
    PASS_UNTIL(frame_of(0) > 60);
    PASS_UNTIL(frame_of(0) == 50);
    net.machines[victim].stopped = true;
}

TEST(the_frame_is_still_named_if_the_other_side_dies) {
    for (int victim = 0; victim < 2; victim++) {
        begin_pair(1);
        plant(1, FAULT_IN_ENTITY, 50);
        stop_once_host_has_gone_back(victim);
        PASS_UNTIL(all_over());
        const tk_difference *found = tk_match_difference(net.machines[1 - victim].match);
        assert_non_null(found);
        assert_true(found->frame == 50 && !found->kind[0] && found->expected != found->actual);
        assert_string_equal(found->field, "tk_hash");
    }
    close_network();
}

TEST(a_spectator_that_differs_names_the_frame_and_disturbs_nobody) {
    begin_pair(1);
    PASS_UNTIL(frame_of(0) > 200);
    SPECTATOR();
    PASS_UNTIL(net.machines[2].world);
    plant(2, FAULT_IN_ENTITY, 30);
    PASS_UNTIL(info_of(2).state == TK_MATCH_OVER);
    assert_non_null(strstr(info_of(2).message, "for this spectator"));
    assert_int_equal(tk_match_difference(net.machines[2].match)->frame, 30);
    net.machines[2].stopped = true;
    assert_all_finish_alike();
    close_network();
}
