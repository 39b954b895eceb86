/* A world with settle_every plays one game at every frame rate, and its snapshots, saves and
 * replays hold what lies between two settlings. */
#include "files.h"
#include "melee.h"
#include "support/cases.h"

static const tk_duration frames[] = {TK_HZ_INIT(30), TK_HZ_INIT(50), TK_HZ_INIT(60),
                                     TK_HZ_INIT(144)};
static const tk_duration periods[] = {TK_HZ_INIT(60), TK_HZ_INIT(25), TK_HZ_INIT(144),
                                      TK_JIFFIES_INIT(7), TK_KHZ_INIT(1)};

static tk_world *open_melee(uint32_t seed, tk_duration frame, tk_duration period) {
    tk_world_def def = melee_def(seed, frame);
    def.settle_every = period;
    def.coarse_sweeps = seed % 7 == 6;
    return open_world(&def);
}

static melee finish(tk_world *world) {
    while (tk_now(world) <= MELEE_JIFFIES) {
        run_steps(world, 1);
    }
    melee game = *(melee *)tk_state(world);
    close_world(world);
    return game;
}

static melee play(uint32_t seed, tk_duration frame, tk_duration period) {
    return finish(start_melee(open_melee(seed, frame, period)));
}

TEST(one_trace_at_every_frame_rate) {
    for (uint32_t seed = 0; seed < 20; seed++) {
        tk_duration period = periods[seed % COUNT_OF(periods)];
        melee first = play(seed, frames[0], period);
        assert_true(first.contacts > 100 && first.scenes > 3);
        for (size_t i = 1; i < COUNT_OF(frames); i++) {
            assert_int_equal(play(seed, frames[i], period).trace, first.trace);
        }
    }
}

TASK(greeter) {
    log_at(world, "entered");
}

HANDLER(ask_for_scene) {
    tk_scene_change(world, &(tk_scene_def){.main = greeter});
}

TEST(a_scene_changes_on_the_period_or_else_at_the_steps_end) {
    for (size_t i = 0; i < 2 * COUNT_OF(frames); i++) {
        static const char *const at_steps_end[] = {"entered@20", "entered@12", "entered@15",
                                                   "entered@12"};
        tk_world *game = open_melee(0, frames[i / 2], i % 2 ? TK_JIFFIES(7) : (tk_duration){0});
        tk_timer_start(game, &(tk_timer_def){.delay = TK_JIFFIES(11), .handler = ask_for_scene});
        run_steps(game, 9);
        assert_log(i % 2 ? "entered@14" : at_steps_end[i / 2]);
        assert_int_equal(tk_settle_period(game).num, i % 2 ? 7 : 0);
        close_world(game);
    }
}

static void archive_melee(tk_archive *archive, void *state) {
    melee *game = state;
    tk_archive_u32(archive, &game->trace);
    tk_archive_u32(archive, &game->contacts);
    tk_archive_u32(archive, &game->scenes);
}

static const tk_save_name names[] = {
    TK_SAVE_HANDLER(melee_spawn),   TK_SAVE_HANDLER(melee_change_speed),
    TK_SAVE_HANDLER(melee_leave),   TK_SAVE_HANDLER(melee_enter),
    TK_SAVE_TASK(greeter, 0, NULL), TK_SAVE_CONTACT_HANDLER(melee_contact)};
static const tk_save_def save_def = {
    .names = names, .name_count = COUNT_OF(names), .state = archive_melee};

static tk_world *move_to(tk_world *from, tk_world *to) {
    static file_image save;
    assert_int_equal(tk_save(from, &save_def, save.bytes, sizeof save.bytes, &save.size), TK_OK);
    assert_int_equal(tk_load(to, &save_def, save.bytes, save.size), TK_OK);
    return to;
}

TEST(a_save_between_settlings_goes_on_at_any_frame_rate) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        tk_world *worlds[COUNT_OF(frames)];
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            worlds[i] = open_melee(seed, frames[i], periods[seed]);
        }
        tk_world *twin = open_melee(seed, frames[0], periods[seed]);
        tk_world *game = start_melee(worlds[0]);
        for (size_t i = 1; tk_now(game) <= MELEE_JIFFIES; i++) {
            run_steps(game, 1);
            if (game == worlds[0]) {
                assert_int_equal(tk_hash(move_to(game, twin)), tk_hash(game));
            }
            game = move_to(game, worlds[i % COUNT_OF(frames)]);
        }
        uint32_t trace = ((melee *)tk_state(game))->trace;
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            close_world(worlds[i]);
        }
        close_world(twin);
        assert_int_equal(trace, play(seed, frames[0], periods[seed]).trace);
    }
}

TEST(a_save_loads_under_another_period) {
    tk_world *game = start_melee(open_melee(4, TK_HZ(144), TK_HZ(25)));
    run_steps(game, 100);
    assert_true(finish(move_to(game, open_melee(4, TK_HZ(60), (tk_duration){0}))).contacts > 100);
    assert_true(finish(move_to(game, open_melee(4, TK_HZ(60), TK_HZ(144)))).contacts > 100);
    close_world(game);
}

TEST(a_save_keeps_a_change_of_scene_that_is_waiting) {
    tk_world *game = open_melee(0, TK_HZ(60), TK_HZ(10));
    tk_world *loaded = open_melee(0, TK_HZ(50), TK_HZ(10));
    tk_timer_start(game, &(tk_timer_def){.delay = TK_JIFFIES(2), .handler = ask_for_scene});
    run_steps(game, 1);
    run_steps(move_to(game, loaded), 9);
    assert_log("entered@30");
    close_world(loaded);
    close_world(game);
}

TEST(snapshots_and_replays_hold_the_period) {
    static file_image recording;
    tk_world *game = start_melee(open_melee(2, TK_HZ(144), TK_HZ(25)));
    tk_recorder *recorder = tk_recorder_create(game, &(tk_recorder_def){.check_every = 30});
    tk_sync_test *test = tk_sync_test_create(game, &(tk_sync_test_def){.depth = 2});
    run_steps(game, 300);
    uint32_t hash = tk_hash(game);
    size_t size = 0;
    const void *bytes = tk_recorder_bytes(recorder, &size);
    copy_image(&recording, bytes, size);
    tk_sync_test_destroy(test);
    tk_recorder_destroy(recorder);
    close_world(game);

    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = recording.bytes, .size = size});
    tk_replay_info info = tk_replay_get(replay);
    game = start_melee(open_melee(info.seed, info.frame, info.settle_every));
    while (!tk_replay_over(replay, game)) {
        assert_int_equal(tk_replay_step(replay, game), TK_OK);
    }
    assert_int_equal(tk_hash(game), hash);
    close_world(game);

    game = start_melee(open_melee(info.seed, info.frame, (tk_duration){0}));
    assert_int_equal(tk_replay_step(replay, game), TK_ERR_DESYNC);
    assert_refused(TK_ERR_DESYNC, "frame 0");
    close_world(game);
    tk_replay_close(replay);
}

TEST_IN(entities_are_drawn_where_each_step_leaves_them, .settle_every = TK_HZ(10)) {
    tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(300, 0)});
    for (int frame = 1; frame < 15; frame++) {
        tk_sprite sprite;
        run_steps(world, 1);
        assert_int_equal(tk_draw_list(world, &sprite, 1), 1);
        assert_int_equal(sprite.previous.x, (frame - 1) * TK_FIXED(5));
        assert_int_equal(sprite.corner.x, frame * TK_FIXED(5));
    }
}

TEST(a_bad_period_is_refused) {
    assert_null(
        tk_world_create(&(tk_world_def){.settle_every = {30, 0}, .on_error = record_refusal}));
    assert_refused(TK_ERR_ARGUMENT, "settle_every");
}
