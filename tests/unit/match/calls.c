/* A match's calls one by one: their refusals, the stage's input, and recording. */
#include "network.h"

#define SLOW_NETWORK .dice = 8, .loss = 20, .delay_ms = 120, .jitter_ms = 30

#define assert_def_refused(text, ...)                                                              \
    assert_null(tk_match_create(&(tk_match_def){.on_error = record_refusal, __VA_ARGS__}));        \
    assert_refused(TK_ERR_ARGUMENT, text)

TEST(a_bad_def_is_refused) {
    char name[TK_MAX_GAME_NAME + 2] = "";
    memset(name, 'x', sizeof name - 1);
    assert_def_refused("the length of game", .game = name);
    assert_def_refused("players is 1", .players = 1);
    assert_def_refused("players is 5", .players = 5);
    assert_def_refused("role is 3", .role = (tk_match_role)3);
    assert_def_refused("host_peer is set", .host_peer = 7);
    assert_def_refused("input_delay", .input_delay = TK_MAX_INPUT_DELAY + 1);
    assert_def_refused("max_frames", .max_frames = TK_MAX_ROLLBACK_FRAMES + 1);
    assert_def_refused("max_spectators", .max_spectators = TK_MAX_SPECTATORS + 1);
    assert_def_refused("spectator_frames", .spectator_frames = TK_MAX_SPECTATOR_FRAMES + 1);
    assert_def_refused("setup_size", .setup = name, .setup_size = TK_MAX_MATCH_SETUP + 1);
    assert_def_refused("setup", .setup_size = 1);
    assert_def_refused("timeout_ms", .timeout_ms = TK_MAX_MATCH_TIMEOUT + 1);
    tk_match_destroy(NULL);
}

TEST(calls_at_the_wrong_moment_are_refused) {
    const uint32_t words[2] = {0};
    tk_match *guest = tk_match_create(&(tk_match_def){TK_ROLE_GUEST, .on_error = record_refusal});
    assert_int_equal(tk_match_set_world(guest, world), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, "TK_MATCH_NEEDS_WORLD");
    assert_int_equal(tk_match_end(guest, 1), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, "no world yet");
    uint64_t peer = 1;
    while (tk_match_add_peer(guest, peer) == TK_OK) {
        peer++;
    }
    assert_refused(TK_ERR_CAPACITY, "the limit is 34 peers");
    tk_match_destroy(guest);

    tk_match *host = tk_match_create(NULL);
    assert_int_equal(tk_match_set_world(host, world), TK_OK);
    assert_int_equal(tk_match_set_world(host, NULL), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "world");
    assert_int_equal(tk_match_step(host, words, 2, 0), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "input_words");
    assert_int_equal(tk_match_step(host, NULL, 1, 0), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "input");
    assert_false(tk_match_receive(host, 1, NULL, 9, 0));
    assert_refused(TK_ERR_ARGUMENT, "bytes");
    assert_false(tk_match_next_packet(host, NULL));
    assert_refused(TK_ERR_ARGUMENT, "packet");
    assert_int_equal(tk_match_add_peer(host, 1), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, "TK_ROLE_GUEST");
    assert_int_equal(tk_match_step(host, NULL, 0, 0), TK_OK);
    tk_match_destroy(host);
}

TEST(a_world_that_something_else_has_stepped_is_refused) {
    OPEN_NETWORK(SLOW_NETWORK, .last_frame = 60);
    HOST();
    gather_players(0);
    PASS_UNTIL(frame_of(1) >= 59);
    tk_step(net.machines[1].world);
    pass_frames(10 * SECOND);
    assert_int_equal(net.machines[1].status, TK_ERR_STATE);
    assert_non_null(
        strstr(net.machines[1].arena.message, "tk_match_step: something else has stepped"));
    close_network();
}

static void step_ten_times(tk_world *world) {
    run_steps(world, 10);
}

TEST(a_match_can_begin_at_a_later_frame) {
    OPEN_NETWORK(SLOW_NETWORK, .last_frame = 100);
    HOST(.hash_every = 4)->prepare = step_ten_times;
    PLAYER(.input_delay = 2)->prepare = step_ten_times;
    SPECTATOR()->prepare = step_ten_times;
    PASS_UNTIL(all_over());
    for (int i = 0; i < 3; i++) {
        assert_true(info_of(i).ending == TK_ENDING_FINISHED && frame_of(i) == 100);
        assert_int_equal(tk_hash(net.machines[i].world), tk_hash(net.machines[0].world));
    }
    close_network();
}

TASK(asker) {
    static const char *const options[] = {"left", "right", "back"};
    arena *own = tk_user(world);
    for (size_t picked = 0; tk_choose(self, options, COUNT_OF(options), &picked);) {
        own->weights[1] = own->weights[1] * 10 + (uint32_t)picked;
    }
}

static void offer_choices(tk_world *world) {
    SPAWN(.fn = asker);
}

TEST(any_players_pick_reaches_every_world_once_even_from_a_stalled_step) {
    OPEN_NETWORK(SLOW_NETWORK, .last_frame = 200);
    HOST()->prepare = offer_choices;
    PLAYER(.input_delay = 2)->prepare = offer_choices;
    SPECTATOR()->prepare = offer_choices;
    PASS_UNTIL(frame_of(1) >= 20);
    assert_int_equal(tk_input_pick(net.machines[1].world, 2), TK_OK);
    assert_int_equal(tk_input_pick(net.machines[2].world, 0), TK_OK); /* which counts for nothing */
    PASS_UNTIL(frame_of(0) >= 80);
    net.machines[1].stopped = true;
    pass_frames(SECOND);
    assert_int_equal(tk_input_pick(net.machines[0].world, 1), TK_OK);
    pass_frames(SECOND);
    net.machines[1].stopped = false;
    PASS_UNTIL(all_over());
    for (int i = 0; i < 3; i++) {
        assert_int_equal(info_of(i).ending, TK_ENDING_FINISHED);
        assert_int_equal(net.machines[i].arena.weights[1], 100121);
    }
    close_network();
}

static void *snapshot_places[100];
static size_t snapshot_place_count;

static size_t note_snapshot_place(void *buffer, UNUSED size_t capacity, UNUSED void *user) {
    size_t i = 0;
    while (i < snapshot_place_count && snapshot_places[i] != buffer) {
        i++;
    }
    if (buffer && i == snapshot_place_count && i < COUNT_OF(snapshot_places)) {
        snapshot_places[snapshot_place_count++] = buffer;
    }
    return 0;
}

static void restore_nothing(UNUSED const void *bytes, UNUSED size_t size, UNUSED void *user) {
}

static void watch_snapshots(tk_world *world) {
    tk_outside_attach(
        world, &(tk_outside_def){"spy", .save = note_snapshot_place, .restore = restore_nothing});
}

TEST(only_a_round_trip_of_snapshots_is_kept) {
    OPEN_NETWORK(.dice = 1, .delay_ms = 30, .last_frame = 400);
    HOST(.max_frames = 40);
    PLAYER()->prepare = watch_snapshots;
    PASS_UNTIL(frame_of(1) >= 100);
    snapshot_place_count = 0;
    assert_all_finish_alike();
    assert_in_range(snapshot_place_count, 4, 8);
    close_network();
}

/* The recording must play, end at that frame, and be the game that was really played. */
static void assert_recording_ends_at(int index, const tk_match_info *info, uint32_t frame) {
    arena own = {0};
    size_t size = 0;
    const void *bytes = tk_recorder_bytes(net.machines[index].recorder, &size);
    assert_non_null(bytes);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    assert_non_null(replay);
    tk_replay_info facts = tk_replay_get(replay);
    tk_world *world = arena_open(&own, facts.seed, facts.input_words);
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
    assert_int_equal(tk_frame(world), frame);
    assert_int_equal(tk_hash(world), play_without_network(info, frame).hash);
    tk_replay_close(replay);
    tk_world_destroy(world);
    free(own.weights);
}

TEST(a_recording_holds_only_confirmed_frames) {
    int guesses = 0;
    OPEN_NETWORK(SLOW_NETWORK, .last_frame = 200);
    HOST(.seed = 3)->records = true;
    PLAYER()->records = true;
    SPECTATOR()->records = true;
    PASS_UNTIL(frame_of(0) > 0 && frame_of(1) > 0);
    while (!all_over()) {
        for (int i = 0; i < 3; i++) {
            tk_match_info info = info_of(i);
            guesses += frame_of(i) > info.confirmed;
            assert_recording_ends_at(i, &info, info.confirmed);
        }
        pass_frames(11);
    }
    tk_match_info info = info_of(1);
    assert_recording_ends_at(1, &info, 200);
    assert_true(guesses > 30);
    close_network();
}

TEST(a_recording_leaves_out_guesses_after_the_match_has_been_left) {
    OPEN_NETWORK(SLOW_NETWORK);
    machine *host = HOST();
    host->records = true;
    gather_players(0);
    PASS_UNTIL(frame_of(0) >= 50);
    tk_match_info info = info_of(0);
    tk_match_leave(host->match);
    tk_match_destroy(host->match);
    host->match = NULL;
    assert_true(info.confirmed < frame_of(0));
    assert_recording_ends_at(0, &info, info.confirmed);

    /* A game that plays on by itself has made the guesses its own. */
    size_t size = 0;
    tk_step(host->world);
    const void *bytes = tk_recorder_bytes(host->recorder, &size);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    assert_int_equal(tk_replay_get(replay).last_frame, frame_of(0));
    tk_replay_close(replay);
    close_network();
}
