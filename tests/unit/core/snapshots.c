/* Tests of snapshots and restores, including those of a game that acts at random. */
#include <stdlib.h>

#include "support/cases.h"

enum { CAST = 24, BLOCKS = 8, SIGNALS = 3, GROUPS = 3 };

/* A game that does all it can at random, and keeps everything in the world. */
typedef struct game {
    tk_task tasks[CAST];
    tk_timer timers[CAST];
    tk_signal signals[SIGNALS];
    tk_group groups[GROUPS];
    uint32_t *blocks[BLOCKS];
} game;

static uint32_t below(tk_world *world, uint32_t limit) {
    return tk_random(world) % limit;
}

static void actor(tk_self *self, void *args);
static void act(tk_world *world);

HANDLER(act_once) {
    tk_hash_note(world, tk_now(world) + (uint32_t)data + tk_input(world, 0));
    act(world);
}

static tk_task_def random_actor(tk_world *world) {
    tk_task_def def = {.fn = actor, .stack_size = (size_t)16384 << below(world, 3)};
    def.priority = (int)below(world, 3);
    def.joinable = below(world, 16) == 0;
    def.persistent = below(world, 8) == 0;
    def.time_limit = TK_MS(below(world, 2) * 900);
    return def;
}

static void act_on_scenes(tk_world *world, uint32_t choice) {
    if (choice == 0) {
        tk_scene_change(world, &(tk_scene_def){.enter = act_once, .exit = act_once});
    } else if (choice == 1) {
        tk_scene_push(world, &(tk_scene_def){.pause = act_once, .resume = act_once});
    } else if (choice < 8) {
        tk_scene_pop(world);
    }
}

static void act(tk_world *world) {
    game *all = tk_state(world);
    tk_task *task = &all->tasks[below(world, CAST)];
    tk_timer *timer = &all->timers[below(world, CAST)];
    tk_signal *signal = &all->signals[below(world, SIGNALS)];
    tk_group *group = &all->groups[below(world, GROUPS)];
    uint32_t **block = &all->blocks[below(world, BLOCKS)];
    uint32_t amount = 1 + below(world, 40);
    tk_task_def def = random_actor(world);
    switch (below(world, 16)) {
    case 0:
        tk_kill(world, *task);
        break;
    case 1:
        tk_dismiss(world, *task);
        break;
    case 2:
        tk_send(world, *task, amount);
        break;
    case 3:
        tk_timer_cancel(world, *timer);
        *timer = START(.delay = TK_MS(amount), .period = TK_HZ(amount), .handler = act_once,
                       .once_per_step = amount % 2);
        break;
    case 4:
        tk_signal_emit(world, *signal, amount);
        *signal = tk_signal_alive(world, *signal) ? *signal : tk_signal_create_owned(world, *task);
        break;
    case 5:
        *group = tk_group_alive(world, *group) ? *group : tk_group_create(world, NULL);
        tk_group_set_speed(world, *group, 1 + amount % 5, 2);
        (amount == 1  ? tk_group_destroy
         : amount < 9 ? tk_group_pause
                      : tk_group_resume)(world, *group);
        break;
    case 6:
        tk_hash_note(world, *block ? **block : 0);
        tk_free(world, *block);
        *block = tk_alloc(world, amount * sizeof **block);
        **block = amount;
        break;
    case 7:
        act_on_scenes(world, below(world, 400));
        break;
    case 8:
        tk_post(world, def.priority, act_once, amount);
        break;
    case 9:
        TK_SET_DELAY_EVENT(world, (int)amount % TK_TIMER_COUNT, amount, mSec, act_once, 0);
        break;
    default:
        if (!tk_task_alive(world, *task)) {
            def.group = amount % 2 ? *group : (tk_group){0};
            def.parent = amount % 3 ? (tk_task){0} : all->tasks[amount % CAST];
            *task = tk_spawn(world, &def);
        }
    }
}

static bool is_lucky(tk_world *world, UNUSED void *data) {
    act(world);
    return below(world, 3) == 0;
}

static intptr_t wait_somehow(tk_self *self, uint32_t depth) {
    tk_world *world = tk_world_of(self);
    const game *all = tk_state(world);
    volatile uint32_t local = tk_random(world);
    tk_task_def defs[2];
    defs[0] = random_actor(world);
    defs[1] = random_actor(world);
    intptr_t value = 0;
    if (depth) {
        value = wait_somehow(self, depth - 1);
        return value ^ (intptr_t)local;
    }
    if (below(world, 2)) {
        tk_within(self, TK_MS(below(world, 99)));
    }
    switch (below(world, 24)) {
    case 0:
        tk_all(self, defs, 2);
        break;
    case 1:
        (local % 2 ? tk_race : tk_race_dismissing)(self, defs, 2, NULL);
        break;
    case 2:
        tk_join(self, all->tasks[local % CAST]);
        break;
    case 3:
        tk_await(self, all->signals[local % SIGNALS], &value);
        break;
    case 4:
        tk_receive(self, &value);
        break;
    case 5:
        tk_wait_until(self, is_lucky, NULL);
        break;
    default:
        (void)(local % 2 ? tk_next(self) : tk_wait(self, TK_MS(local % 50)));
    }
    return value + (intptr_t)tk_why(self);
}

static void actor(tk_self *self, UNUSED void *args) {
    tk_world *world = tk_world_of(self);
    uint32_t memory = 0;
    tk_defer(self, act_once, 1);
    while (below(world, tk_dismissed(self) ? 2 : 12)) {
        memory = memory * 31 + (uint32_t)wait_somehow(self, below(world, 4));
        tk_hash_note(world, memory);
        act(world);
    }
}

static uint32_t play_step(tk_world *world) {
    tk_set_input(world, 0, tk_frame(world) / 3);
    for (int i = 0; i < 3; i++) {
        act(world);
    }
    run_steps(world, 1);
    return fingerprint(world);
}

/* The future comes from a second world, so it also shows that no address reaches the hash. */
static void rewind_at_random(tk_world_def def) {
    enum { STEPS = 600, GAP = 25 };
    uint32_t future[STEPS];
    saved_world saves[STEPS / GAP] = {0};
    def.state_size = sizeof(game);
    def.on_error = ignore_refusal;
    def.max_tasks = 200;
    def.stack_size = 65536;
    def.stack_memory = (size_t)48 << 20;
    tk_world *first = open_world(&def);
    for (int i = 0; i < STEPS; i++) {
        future[i] = play_step(first);
    }
    def.packed_stacks = def.seed % 2;
    tk_world *world = open_world(&def);
    for (uint32_t dice = def.seed; tk_restore_count(world) < 60;) {
        uint32_t frame = tk_frame(world);
        saved_world *chosen = &saves[roll(&dice, COUNT_OF(saves))];
        if (frame < STEPS && frame % GAP == 0 && !saves[frame / GAP].bytes) {
            saves[frame / GAP] = save_world(world);
        } else if (chosen->bytes && (frame == STEPS || roll(&dice, 30) == 0)) {
            restore_world(world, *chosen);
        } else if (frame < STEPS) {
            assert_int_equal(play_step(world), future[frame]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        free(saves[i].bytes);
    }
    close_world(first);
    close_world(world);
}

TEST(restores_in_any_order_give_the_same_future) {
    for (uint32_t seed = 1; seed <= 12; seed++) {
        rewind_at_random((tk_world_def){.seed = seed});
    }
}

TEST(a_restore_runs_no_clean_up_and_voids_later_handles) {
    tk_task old = TK_SPAWN(world, sleeper, "old", 7, 0);
    run_steps(world, 1);
    saved_world saved = save_world(world);
    tk_task later = TK_SPAWN(world, sleeper, "later", 99, 0);
    run_steps(world, 1);
    tk_kill(world, old);
    restore_world(world, saved);
    assert_int_equal(tk_restore_count(world), 1);
    assert_true(tk_task_alive(world, old) && !tk_task_alive(world, later));
    run_steps(world, 1);
    assert_log("old:done@7 ~old@7 old:done@7 ~old@7");
    free(saved.bytes);
}

TEST(an_effect_that_awaits_its_step_rewinds_with_the_world) {
    tk_effect_emit(world, 1, 1);
    run_steps(world, 1);
    tk_effect_emit(world, 2, 2);
    saved_world saved = save_world(world);
    run_steps(world, 2);
    tk_effect_emit(world, 3, 3);
    restore_world(world, saved);
    size_t count = 9;
    tk_effects(world, &count);
    assert_int_equal(count, 0);
    run_steps(world, 1);
    assert_int_equal(tk_effects(world, &count)[0].kind, 2);
    assert_int_equal(count, 1);
    free(saved.bytes);
}

TEST_IN(a_snapshot_holds_only_what_is_in_use, .max_tasks = 10000) {
    size_t empty = tk_snapshot_size(world);
    for (int i = 0; i < 100; i++) {
        TK_SPAWN(world, ticker, "");
    }
    run_steps(world, 1);
    assert_in_range(empty, 1, 8192);
    assert_in_range(tk_snapshot_size(world) - empty, 100, 100 * 1024);
}

TEST(a_cut_or_damaged_snapshot_is_refused) {
    TK_SPAWN(world, ticker, "tick");
    size_t size = tk_snapshot_size(world);
    char *room = malloc(size + 9);
    char *bytes = room + 1;
    assert_harmless_refusal(tk_snapshot(world, bytes, size - 1) == TK_ERR_CAPACITY, TK_ERR_CAPACITY,
                            "bytes, but needs");
    assert_int_equal(tk_snapshot(world, bytes, size), TK_OK);
    run_steps(world, 1);
    for (size_t i = 0; i < size; i++) {
        assert_harmless_refusal(tk_restore(world, bytes, i) == TK_ERR_FORMAT, TK_ERR_FORMAT,
                                "tk_restore: the snapshot is cut short");
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
        assert_harmless_refusal(tk_restore(world, bytes, size) == TK_ERR_FORMAT, TK_ERR_FORMAT,
                                i < 4    ? "this is not a snapshot"
                                : i > 40 ? "is damaged"
                                         : "");
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
    }
    assert_int_equal(tk_restore(world, bytes, size + 8), TK_OK);
    free(room);
}

TEST(a_new_world_at_the_same_address_refuses_an_old_snapshot) {
    tk_world_def def = {.max_tasks = 1};
    def.memory_size = tk_world_memory_size(&def);
    def.memory = malloc(def.memory_size);
    world = open_world(&def);
    saved_world saved = save_world(world);
    close_world(world);
    assert_ptr_equal(open_world(&def), world);
    assert_harmless_refusal(tk_restore(world, saved.bytes, saved.size) == TK_ERR_FORMAT,
                            TK_ERR_FORMAT, "the snapshot is from another world");
    close_world(world);
    free(saved.bytes);
    free(def.memory);
}

static uint32_t hash_counter(const void *state, uint32_t hash) {
    return tk_hash_mix(hash, *(const uint32_t *)state);
}

TEST_IN(the_hash_sees_each_kind_of_change, .state_size = 4, .hash_state = hash_counter) {
    uint32_t hash = tk_hash(world);
#define assert_hash_sees(change)                                                                   \
    do {                                                                                           \
        (void)(change);                                                                            \
        assert_int_not_equal(tk_hash(world), hash);                                                \
        hash = tk_hash(world);                                                                     \
    } while (0)
    tk_task task;
    tk_timer timer;
    tk_group group;
    assert_hash_sees(++*(uint32_t *)tk_state(world));
    assert_hash_sees(task = TK_SPAWN(world, ticker, ""));
    assert_hash_sees(timer = START(.delay = TK_SEC(1), SAYING("")));
    assert_hash_sees(group = tk_group_create(world, NULL));
    assert_hash_sees(tk_step(world));
    assert_hash_sees(tk_random(world));
    assert_hash_sees(tk_hash_note(world, 0));
    assert_hash_sees(tk_set_input(world, 3, 1));
    assert_hash_sees(tk_post(world, 0, SAY("")));
    assert_hash_sees(tk_signal_create(world));
    assert_hash_sees(tk_send(world, task, 1));
    assert_hash_sees(tk_dismiss(world, task));
    assert_hash_sees(tk_timer_pause(world, timer));
    assert_hash_sees(tk_group_pause(world, group));
    assert_hash_sees(tk_group_set_speed(world, group, 1, 2));
    assert_hash_sees(tk_scene_push(world, &(tk_scene_def){0}));
}
