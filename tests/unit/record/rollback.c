/* Tests of rollback, with peers whose input arrives late. */
#include <stdlib.h>

#include "duel.h"
#include "support/fixture.h"

#define FRAMES 10000
#define MOST_DELAY 8

typedef struct effect_list {
    tk_effect effects[4 * FRAMES];
    size_t count;
} effect_list;

typedef struct peer {
    tk_world *world;
    tk_rollback *rollback;
    effect_list played;
    uint32_t arrival[FRAMES + 1]; /* the tick at which the other gets its input for that frame */
    uint32_t stalls;
} peer;

static uint32_t true_hashes[FRAMES + 1];
static effect_list true_effects;

static tk_world *open_duel(void) {
    tk_world_def def = duel_def(3);
    return start_duel(open_world(&def));
}

static void append_effects(effect_list *list, const tk_effect *effects, size_t count) {
    assert_true(list->count + count <= COUNT_OF(list->effects));
    for (size_t i = 0; i < count; i++) {
        list->effects[list->count++] = effects[i];
    }
}

static int play_with_no_delay(void **state) {
    (void)state;
    tk_world *world = open_duel();
    while (tk_frame(world) < FRAMES) {
        size_t count = 0;
        assert_int_equal(step_duel(world), TK_OK);
        const tk_effect *effects = tk_effects(world, &count);
        append_effects(&true_effects, effects, count);
        true_hashes[tk_frame(world)] = tk_hash(world);
    }
    close_world(world);
    return 0;
}

/* Packets come newest first, and some come twice. */
static void deliver(peer *to, const peer *from, int sender, uint32_t tick) {
    uint32_t sent = tk_frame(from->world);
    for (uint32_t frame = sent; frame > 0 && frame + 4 * MOST_DELAY > sent; frame--) {
        if (from->arrival[frame] == tick || (from->arrival[frame] + 3 == tick && frame % 5 == 0)) {
            assert_int_equal(
                tk_rollback_set_input(to->rollback, sender, frame, duel_buttons(sender, frame)),
                TK_OK);
        }
    }
}

static void run_tick(peer *me, int player, uint32_t tick) {
    uint32_t frame = tk_frame(me->world) + 1;
    if (frame <= FRAMES && tk_rollback_ready(me->rollback)) {
        tk_rollback_set_input(me->rollback, player, frame, duel_buttons(player, frame));
        me->arrival[frame] = tick + 1 + tk_hash_mix((uint32_t)player + 9, tick) % MOST_DELAY;
        assert_int_equal(tk_rollback_step(me->rollback), TK_OK);
    } else {
        me->stalls += frame <= FRAMES;
        assert_int_equal(tk_rollback_settle(me->rollback), TK_OK);
    }
    size_t count = 0;
    const tk_effect *effects = tk_rollback_effects(me->rollback, &count);
    append_effects(&me->played, effects, count);
    tk_rollback_info info = tk_rollback_get(me->rollback);
    assert_int_equal(info.hash, true_hashes[info.checkpoint]);
}

static int compare_effects(const void *left, const void *right) {
    const tk_effect *a = left;
    const tk_effect *b = right;
    if (a->at != b->at || a->kind != b->kind) {
        return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : a->kind - b->kind;
    }
    return (a->value > b->value) - (a->value < b->value);
}

/* A wrong guess can add effects, but no true one is lost or doubled. */
static void assert_each_true_effect_played_once(effect_list *played) {
    static effect_list wanted;
    wanted = true_effects;
    qsort(wanted.effects, wanted.count, sizeof(tk_effect), compare_effects);
    qsort(played->effects, played->count, sizeof(tk_effect), compare_effects);
    size_t matched = 0;
    for (size_t i = 0; i < played->count; i++) {
        const tk_effect *effect = &played->effects[i];
        if (matched < wanted.count && compare_effects(effect, &wanted.effects[matched]) == 0) {
            matched++;
        } else if (matched && effect->kind != DUEL_BURST) { /* two shells can burst as one */
            assert_int_not_equal(compare_effects(effect, &wanted.effects[matched - 1]), 0);
        }
    }
    assert_int_equal(matched, wanted.count);
}

static void two_worlds_over_a_slow_link_agree_with_one_that_had_none(void **state) {
    (void)state;
    static peer peers[2];
    const tk_rollback_def defs[] = {{.hash_every = 1},
                                    {.max_frames = 6, .confirmed_effects = true}};
    for (int i = 0; i < 2; i++) {
        peers[i].world = open_duel();
        peers[i].rollback = tk_rollback_create(peers[i].world, &defs[i]);
    }
    for (uint32_t tick = 1; tick < 2 * FRAMES; tick++) {
        for (int i = 0; i < 2; i++) {
            deliver(&peers[i], &peers[1 - i], 1 - i, tick);
            run_tick(&peers[i], i, tick);
        }
    }
    assert_each_true_effect_played_once(&peers[0].played);
    assert_true(peers[1].stalls > 0);
    assert_int_equal(peers[1].played.count, true_effects.count);
    assert_memory_equal(peers[1].played.effects, true_effects.effects,
                        true_effects.count * sizeof(tk_effect));
    for (int i = 0; i < 2; i++) {
        tk_rollback_info info = tk_rollback_get(peers[i].rollback);
        assert_int_equal(info.confirmed, FRAMES);
        assert_int_equal(info.checkpoint, i ? FRAMES / 60 * 60 : FRAMES);
        assert_true(info.rollbacks > 1000);
        assert_int_equal(tk_hash(peers[i].world), true_hashes[FRAMES]);
        tk_rollback_destroy(peers[i].rollback);
        close_world(peers[i].world);
    }
}

static uint32_t predict_perfectly(tk_world *world, int player, uint32_t earlier) {
    (void)earlier;
    return duel_buttons(player, tk_frame(world) + 1);
}

static void right_guesses_cost_no_rollback(void **state) {
    (void)state;
    tk_world *world = open_duel();
    tk_rollback *rollback =
        tk_rollback_create(world, &(tk_rollback_def){.predict = predict_perfectly});
    for (uint32_t frame = 1; frame <= 100; frame++) {
        assert_int_equal(tk_rollback_step(rollback), TK_OK);
        assert_int_equal(tk_hash(world), true_hashes[frame]);
        tk_rollback_set_input(rollback, 0, frame, duel_buttons(0, frame));
        tk_rollback_set_input(rollback, 1, frame, duel_buttons(1, frame));
    }
    assert_int_equal(tk_rollback_get(rollback).rollbacks, 0);
    tk_rollback_destroy(rollback);
    close_world(world);
}

static void ask(tk_self *self, void *args) {
    static const char *const options[] = {"yes", "no"};
    size_t picked = 0;
    (void)args;
    tk_choose(self, options, 2, &picked);
    log_at(tk_world_of(self), "%s", options[picked]);
}

static void a_late_pick_is_made_in_its_own_frame(void **state) {
    (void)state;
    tk_world *world = open_world(NULL);
    tk_spawn(world, &(tk_task_def){.fn = ask});
    run_steps(world, 1);
    tk_input_pick(world, 1);
    uint32_t pick = tk_stage_input(world);
    tk_set_stage_input(world, 0);
    tk_rollback *rollback =
        tk_rollback_create(world, &(tk_rollback_def){.players = 1, .stage_input = true});
    for (int i = 0; i < 5; i++) {
        tk_rollback_step(rollback);
    }
    tk_rollback_set_input(rollback, TK_ROLLBACK_STAGE, 3, pick);
    tk_rollback_settle(rollback);
    assert_log("no@10");
    tk_rollback_destroy(rollback);
    close_world(world);
}

static void bad_calls_are_refused(void **state) {
    (void)state;
    tk_world *world = open_duel();
    assert_null(tk_rollback_create(world, &(tk_rollback_def){.players = 9}));
    assert_refused(TK_ERR_ARGUMENT, "players is 9");
    assert_null(tk_rollback_create(world, &(tk_rollback_def){.max_frames = 129}));
    assert_refused(TK_ERR_ARGUMENT, "max_frames is 129");
    tk_rollback *rollback = tk_rollback_create(world, NULL);
    tk_rollback_set_input(rollback, 2, 1, 0);
    assert_refused(TK_ERR_ARGUMENT, "invalid player 2");
    assert_int_equal(tk_rollback_set_input(rollback, 0, TK_MAX_INPUT_LEAD, 5), TK_OK);
    tk_rollback_set_input(rollback, 0, TK_MAX_INPUT_LEAD + 1, 5);
    assert_refused(TK_ERR_ARGUMENT, "frame 257 is more than 256 ahead");
    tk_rollback_set_input(rollback, 0, TK_MAX_INPUT_LEAD, 6);
    assert_refused(TK_ERR_ARGUMENT, "already has other input");
    while (tk_rollback_ready(rollback)) {
        assert_int_equal(tk_rollback_step(rollback), TK_OK);
    }
    assert_int_equal(tk_rollback_step(rollback), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, "input for frame 1 is missing");
    assert_int_equal(tk_frame(world), 8);
    run_steps(world, 1);
    tk_rollback_settle(rollback);
    assert_refused(TK_ERR_STATE, "something else has stepped");
    tk_rollback_destroy(rollback);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_worlds_over_a_slow_link_agree_with_one_that_had_none),
        cmocka_unit_test(right_guesses_cost_no_rollback),
        cmocka_unit_test(a_late_pick_is_made_in_its_own_frame),
        cmocka_unit_test(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, play_with_no_delay, NULL);
}
