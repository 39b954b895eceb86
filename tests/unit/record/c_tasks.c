/* C tasks that are saved in each wait, and what they find when they restart. */
#include "files.h"
#include "support/cases.h"

static file_image image;

enum {
    MOVE,
    FOLLOW,
    HIT,
    ANIMATION,
    SAY_LINE,
    WALK,
    CHOOSE,
    CALL,
    ALL,
    RACE,
    WAVE,
    VALUE,
    WAIT_COUNT
};

typedef struct {
    int32_t wait, number;
} enemy_args;

static void archive_enemy(tk_archive *archive, void *data) {
    enemy_args *args = data;
    tk_archive_i32(archive, &args->wait);
    tk_archive_i32(archive, &args->number);
}

TASK(part) {
    if (!tk_restarted(self)) {
        tk_appear(self, &(tk_entity_def){.name = "part"});
    }
    if (!tk_dismissed(self)) {
        tk_linger(self);
    }
}

static void wait_in(tk_self *self, tk_entity me, enemy_args *args) {
    static const tk_vec points[] = {{0, TK_FIXED_ONE * 30}, {0, 0}};
    static const tk_task_def parts[] = {{.fn = part, .time_limit = {90, 1}},
                                        {.fn = part, .time_limit = {150, 1}}};
    tk_world *world = tk_world_of(self);
    tk_actor actor = tk_actor_next(world, (tk_actor){0});
    int32_t side = ++args->number % 2 * 30;
    switch (args->wait) {
    case MOVE:
        tk_move_to(self, me, TK_VEC(side, 0), TK_JIFFIES(100), TK_EASE_LINEAR);
        break;
    case FOLLOW:
        tk_follow(self, me, &(tk_path){.points = points, .count = 2, .speed = TK_FIXED(120)});
        break;
    case HIT:
        tk_await_hit(tk_within(self, TK_JIFFIES(100)), me, 0, NULL);
        break;
    case ANIMATION:
        tk_animate(world, me, &(tk_animation){.count = 4, .rate = TK_HZ(10), .play = TK_PLAY_ONCE});
        tk_await_animation(self, me);
        break;
    case SAY_LINE:
        tk_say(self, actor, "Halt");
        break;
    case WALK:
        tk_walk_to(self, actor, (tk_spot){side, 0});
        break;
    case CHOOSE:
        tk_choose(tk_within(self, TK_JIFFIES(100)), (const char *[]){"Yes", "No"}, 2, NULL);
        break;
    case CALL:
        tk_call(self, parts);
        break;
    case ALL:
        tk_all(self, parts, 2);
        break;
    case RACE:
        tk_race_dismissing(self, parts, 2, NULL);
        break;
    case WAVE:
        tk_wave(self, &(tk_wave_def){parts[0], 3, TK_MS(70)}, NULL);
        break;
    default:
        tk_tween_value(self, &side, 99, TK_JIFFIES(100), TK_EASE_LINEAR);
    }
}

static bool is_loop;

TASK(enemy) {
    tk_entity me = is_loop && tk_restarted(self)
                       ? tk_task_entity(world, tk_task_of(self))
                       : tk_appear(self, &(tk_entity_def){.name = "enemy", .size = {8, 8}});
    log_word("%s%u", tk_restarted(self) ? "again" : "new", (unsigned)me.slot);
    for (;;) {
        wait_in(self, me, args);
    }
}

static const tk_save_name loops[] = {TK_SAVE_LOOP(enemy, sizeof(enemy_args), archive_enemy),
                                     TK_SAVE_LOOP(part, 0, NULL)};
static const tk_save_name tasks[] = {TK_SAVE_TASK(enemy, sizeof(enemy_args), archive_enemy),
                                     TK_SAVE_TASK(part, 0, NULL)};

static tk_world *start_enemy(int32_t wait, uint32_t steps) {
    tk_world *world = open_world(NULL);
    tk_walkbox_set(world, 1, 0, 0, 50, 50);
    tk_actor_create(world, &(tk_actor_def){.name = "Bo"});
    SPAWN(.fn = enemy, .args = &(enemy_args){wait, 0}, .args_size = sizeof(enemy_args));
    run_steps(world, steps);
    return world;
}

static void save_to_image(tk_world *world, const tk_save_def *def) {
    is_loop = def->names == loops;
    assert_int_equal(tk_save(world, def, image.bytes, sizeof image.bytes, &image.size), TK_OK);
}

static void save_and_load(tk_world *world, const tk_save_def *def) {
    save_to_image(world, def);
    assert_int_equal(tk_load(world, def, image.bytes, image.size), TK_OK);
}

TEST(a_task_restarts_from_any_wait_with_nothing_doubled) {
    for (int32_t wait = 0; wait < WAIT_COUNT; wait++) {
        for (size_t named = 1; named <= 2; named++) {
            tk_world *game = start_enemy(wait, 10);
            tk_usage before = tk_world_usage(game);
            assert_log("new0");
            for (int load = 0; load < 3; load++) {
                save_and_load(game, &(tk_save_def){.names = tasks, .name_count = named});
                assert_int_equal(tk_world_usage(game).tasks, 1);
                assert_int_equal(tk_choice_count(game), 0);
                run_steps(game, 10);
                assert_log("again0");
                assert_int_equal(tk_world_usage(game).tasks, before.tasks);
                assert_int_equal(tk_world_usage(game).entities, before.entities);
            }
            close_world(game);
        }
    }
}

TEST(a_loop_goes_on_exactly_from_any_wait) {
    const tk_save_def def = {.names = loops, .name_count = 2};
    for (int32_t wait = 0; wait < VALUE; wait++) {
        for (uint32_t frame = 1; frame < 40; frame += 7) {
            tk_world *plain = start_enemy(wait, frame);
            tk_world *loaded = open_world(NULL);
            save_to_image(plain, &def);
            assert_int_equal(tk_load(loaded, &def, image.bytes, image.size), TK_OK);
            assert_int_equal(tk_hash(loaded), tk_hash(plain));
            run_steps(plain, 100);
            run_steps(loaded, 100);
            assert_int_equal(tk_hash(loaded), tk_hash(plain));
            close_world(loaded);
            close_world(plain);
        }
    }
}

TEST(a_loop_ends_a_wait_that_the_save_cannot_hold) {
    for (int32_t wait = CALL; wait < WAIT_COUNT; wait++) {
        tk_world *game = start_enemy(wait, 10);
        save_and_load(game, &(tk_save_def){.names = loops, .name_count = 1});
        assert_int_equal(tk_world_usage(game).tasks, 1);
        run_steps(game, 1);
        assert_log("new0 again0");
        close_world(game);
    }
}

TEST(a_task_that_had_not_begun_is_not_restarted) {
    tk_world *game = start_enemy(MOVE, 0);
    save_and_load(game, &(tk_save_def){.names = tasks, .name_count = 1});
    run_steps(game, 1);
    assert_log("new0");
    close_world(game);
}

TEST(any_byte_of_such_a_save_may_be_wrong) {
    static file_image changed;
    const tk_save_def def = {.names = loops, .name_count = 2};
    unsigned refused = 0;
    tk_world *loaded = open_world(&(tk_world_def){.max_runs = 200, .on_error = ignore_refusal});
    for (int32_t wait = 0; wait < WAIT_COUNT; wait++) {
        tk_world *game = start_enemy(wait, 10);
        save_to_image(game, &def);
        close_world(game);
        for (size_t at = 16; at < image.size; at++) {
            copy_image(&changed, image.bytes, image.size);
            changed.bytes[at] ^= (uint8_t)(1U << tk_hash_mix((uint32_t)wait, (uint32_t)at) % 3);
            reseal(&changed);
            refused += tk_load(loaded, &def, changed.bytes, changed.size) != TK_OK;
            (void)tk_step(loaded);
        }
        close_world(open_world(NULL)); /* empties the log */
    }
    assert_true(refused > 500);
    close_world(loaded);
}

TASK(dying) {
    tk_appear(self, &(tk_entity_def){.name = "hull"});
    tk_entity wing = tk_appear(self, &(tk_entity_def){.name = "wing"});
    log_word("wing%u", (unsigned)wing.slot);
    while (tk_wait(self, TK_SEC(9))) {
    }
    tk_accept_dismissal(self);
    tk_fade_to(self, wing, 0, TK_JIFFIES(50), TK_EASE_LINEAR);
}

TEST(a_dismissed_task_still_leaves) {
    static const tk_save_name names[] = {TK_SAVE_TASK(dying, 0, NULL)};
    tk_task task = SPAWN(.fn = dying);
    run_steps(world, 1);
    tk_dismiss(world, task);
    tk_entity_remove(world, tk_entity_named(world, "hull"));
    run_steps(world, 2);
    save_and_load(world, &(tk_save_def){.names = names, .name_count = 1});
    run_steps(world, 12);
    assert_log("wing1 wing1");
    assert_false(tk_task_alive(world, task));
}

TASK(deep) {
    volatile char grid[100000];
    for (size_t i = 0; i < sizeof grid; i += 512) {
        grid[i] = 1;
    }
    log_word("deep%d", grid[0]);
    tk_wait(self, TK_SEC(9));
}

TEST(a_task_keeps_its_large_stack) {
    static const tk_save_name names[] = {TK_SAVE_TASK(deep, 0, NULL)};
    SPAWN(.fn = deep, .stack_size = 256 << 10);
    for (int load = 0; load < 2; load++) {
        save_and_load(world, &(tk_save_def){.names = names, .name_count = 1});
        run_steps(world, 1);
        assert_log("deep1");
    }
}

TEST_IN(small_stacks_fit_again, .packed_stacks = true, .stack_size = 65536, .stack_memory = 70000) {
    for (int i = 0; i < 4; i++) {
        SPAWN(.fn = part, .stack_size = 16384);
    }
    save_and_load(world, &(tk_save_def){.names = tasks, .name_count = 2});
    assert_int_equal(tk_world_usage(world).tasks, 4);
}

static void log_line(UNUSED const tk_world *world, UNUSED tk_actor actor, const char *text,
                     UNUSED void *user) {
    log_word("%s", text);
}

TEST(a_line_is_announced_once_after_a_load) {
    for (int loop = 0; loop < 2; loop++) {
        tk_world *game = start_enemy(SAY_LINE, 10);
        tk_set_speech_listener(game, log_line, NULL);
        save_and_load(game, &(tk_save_def){.names = loop ? loops : tasks, .name_count = 1});
        run_steps(game, 10);
        assert_log(loop ? "new0 Halt" : "new0 again0 Halt");
        close_world(game);
    }
}
