/* Firing bullets, their motion against calculus, the calls that change them, and their refusals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "save/container.h"
#include "unit/entity/rig.h"

#define TURN 6.283185307179586
#define FIRE(...) assert_int_equal(tk_bullets_fire(world, &(tk_volley_def){__VA_ARGS__}), TK_OK)
#define DEFINE(...) tk_bullet_type_define(world, &(tk_bullet_type_def){__VA_ARGS__})
#define CREATE(...) tk_entity_create(world, &(tk_entity_def){__VA_ARGS__})

static tk_bullet_sprite drawn[64];

static size_t draw(const tk_world *world) {
    return tk_bullet_draw_list(world, NULL, drawn, COUNT_OF(drawn));
}

static void check_place(size_t index, double x, double y, double tolerance) {
    assert_near(real(drawn[index].position.x), x, tolerance);
    assert_near(real(drawn[index].position.y), y, tolerance);
}

/* Fires along x, and checks the place after three seconds. It must be the same at every rate. */
static void check_course(int speed, tk_bullet_motion motion, double x, double y, double tolerance) {
    tk_vec first = {0, 0};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        tk_world *world = open_at(rates[i]);
        FIRE(.type = DEFINE(.name = "a", .motion = motion), .speed = TK_FIXED(speed));
        run_until(world, 900);
        assert_int_equal(draw(world), 1);
        check_place(0, x, y, tolerance);
        first = i ? first : drawn[0].position;
        assert_vec(drawn[0].position, first);
        close_world(world);
    }
}

TEST(courses_are_those_of_calculus) {
    typedef tk_bullet_motion motion;
    check_course(100, (motion){0}, 300, 0, 0.01);
    check_course(100, (motion){.delay = TK_SEC(1)}, 200, 0, 0.01);
    check_course(10, (motion){.acceleration = TK_FIXED(60)}, 300, 0, 0.05);
    check_course(0, (motion){.acceleration = TK_FIXED(4000)}, 10000, 0, 0.2);
    check_course(0, (motion){.acceleration = TK_FIXED(100), .speed_limit = TK_FIXED(50)}, 137.5, 0,
                 0.05);
    check_course(200, (motion){.acceleration = TK_FIXED(-400)}, 50, 0, 0.05);
    check_course(200, (motion){.acceleration = TK_FIXED(-100), .speed_limit = TK_FIXED(100)}, 350,
                 0, 0.05);
    check_course(500, (motion){.speed_limit = TK_FIXED(100)}, 300, 0, 0.01);
    check_course(50, (motion){.gravity = TK_VEC(-20, 80)}, 60, 360, 0.05);
    check_course(0, (motion){.gravity = TK_VEC(0, 100), .speed_limit = TK_FIXED(100)}, 0, 250, 0.2);
    check_course(100, (motion){.turn = TK_DEGREES(60)}, 0, 200 / (TURN / 6), 0.5);
    check_course(100, (motion){.turn = -65536}, 0, 0, 0.5);
    double rate = TURN / 6; /* a spiral: the integral of 40t e^(i rate t) */
    check_course(0, (motion){.turn = TK_DEGREES(60), .acceleration = TK_FIXED(40)},
                 -80 / (rate * rate), 120 / rate, 0.5);
}

TEST(a_circle_keeps_its_speed_for_a_minute) {
    FIRE(.type = DEFINE(.name = "a", .motion.turn = 30000), .speed = TK_FIXED(120));
    run_until(world, 18000);
    tk_bullets_change_type(world, NULL, 1, &(tk_bullet_motion){0});
    draw(world);
    assert_near(real(tk_vec_distance(drawn[0].previous, drawn[0].position)), 2, 0.002);
}

TEST_IN(rings_fans_and_streams, .frame = TK_HZ(60)) {
    tk_bullet_type type = DEFINE(.name = "a", .sprite = 7);
    tk_entity prey = CREATE(.position = TK_VEC(10, 500));
    FIRE(type, TK_VEC(10, 0), .count = 4, .speed = TK_FIXED(75), .distance = TK_FIXED(5));
    FIRE(type, TK_VEC(10, 0), .aim = prey, .count = 3, .spread = TK_DEGREES(180),
         .speed = TK_FIXED(75));
    FIRE(type, .speed = TK_FIXED(75), .rows = 3, .row_delay = TK_MS(600),
         .row_speed = TK_FIXED(75));
    run_until(world, 300);
    static const double places[][2] = {{90, 0},  {10, 80}, {-70, 0}, {10, -80}, {85, 0},
                                       {10, 75}, {-65, 0}, {75, 0},  {60, 0},   {0, 0}};
    assert_int_equal(draw(world), COUNT_OF(places));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        check_place(i, places[i][0], places[i][1], 0);
        assert_int_equal(drawn[i].sprite, 7);
        assert_int_equal(drawn[i].flags, i == 9 ? TK_BULLET_DELAYED : 0);
    }
    assert_int_equal(drawn[1].facing, TK_DEGREES(90));
    assert_near(real(drawn[0].previous.x), 88.75, 0);
    assert_int_equal(tk_bullet_draw_list(world, NULL, drawn, 2), 2);
    tk_bullet_filter near = {.center = TK_VEC(80, 0), .radius = TK_FIXED(10)};
    assert_int_equal(tk_bullet_draw_list(world, &near, drawn, 64), 3);
    assert_int_equal(tk_bullets_count(world, &near), 3);
}

TEST_IN(orders_act_on_what_the_filter_picks, .frame = TK_HZ(60)) {
    tk_bullet_type red = DEFINE(.name = "red", .kind = 1);
    tk_bullet_type spark = DEFINE(.name = "spark", .kind = 2, .motion.lifetime = TK_SEC(1));
    FIRE(red, .count = 2, .speed = TK_FIXED(75));
    run_until(world, 300);
    tk_bullet_filter right = {.center = TK_VEC(75, 0), .radius = 1};
    assert_int_equal(tk_bullets_freeze(world, &right, TK_SEC(1)), 1);
    tk_redirect_def down = {TK_BEARING_POINT, .point = TK_VEC(75, 9), .speed = TK_FIXED(150)};
    assert_int_equal(tk_bullets_redirect(world, &right, &down), 1);
    draw(world);
    assert_int_equal(drawn[0].flags, TK_BULLET_FROZEN);
    run_until(world, 900);
    draw(world);
    check_place(0, 75, 150, 0);
    check_place(1, -225, 0, 0);
    assert_int_equal(
        tk_bullets_redirect(world, NULL,
                            &(tk_redirect_def){TK_BEARING_HEADING, .angle = TK_DEGREES(180)}),
        2);
    assert_int_equal(tk_bullets_change_type(world, &(tk_bullet_filter){.type = red}, spark, NULL),
                     2);
    assert_int_equal(tk_bullets_cancel(world, &(tk_bullet_filter){.kinds = 1}), 0);
    run_until(world, 1195);
    assert_int_equal(draw(world), 2);
    check_place(0, 75, 2.5, 0);
    run_steps(world, 1);
    assert_int_equal(draw(world), 0);
}

TASK(log_hits) {
    tk_hit hit;
    while (tk_await_hit(self, *(tk_entity *)args, 0, &hit)) {
        log_word("hit:%u:%d:%u:%u", hit.count, (int)hit.damage, hit.kind, hit.tag);
        assert_true(TK_IS_NONE(hit.other));
    }
}

TASK(log_grazes) {
    tk_hit graze;
    while (tk_await_graze(self, *(tk_entity *)args, &graze)) {
        log_word("graze:%u", graze.count);
    }
}

TEST(a_hit_wakes_its_wait_and_a_graze_counts_once) {
    tk_bullet_type type = DEFINE(.name = "a", .radius = TK_FIXED(2), .kind = BULLET, .hits = PLAYER,
                                 .damage = 3, .graze_distance = TK_FIXED(4));
    tk_entity ship = CREATE(.size = {2, 2}, .kind = PLAYER, .power = 99);
    SPAWN(.fn = log_hits, .pointer = &ship);
    SPAWN(.fn = log_grazes, .pointer = &ship);
    FIRE(type, TK_VEC(-30, 5), .speed = TK_FIXED(60), .rows = 2);
    run_until(world, 300);
    tk_bullets_redirect(world, NULL, &(tk_redirect_def){TK_BEARING_POINT, .speed = TK_FIXED(4000)});
    run_until(world, 600);
    assert_log("graze:2 hit:2:6:4:1");
    assert_int_equal(draw(world), 0);
}

TASK(dash) {
    tk_next(self);
    tk_entity_set_position(world, *(tk_entity *)args, TK_VEC(200, 0));
}

/* The order comes earlier in the frame than the task that moves the ship through the bullet. */
HANDLER(freeze_all) {
    tk_bullets_freeze(world, NULL, TK_SEC(1));
}

TEST_IN(a_ship_that_is_moved_each_frame_cannot_jump_a_bullet, .frame = TK_HZ(60)) {
    tk_entity ship = CREATE(.size = {2, 2}, .kind = PLAYER, .power = 9);
    FIRE(DEFINE(.name = "a", .hits = PLAYER, .damage = 1), .position = TK_VEC(30, 0));
    SPAWN(.fn = dash, .pointer = &ship);
    START(.delay = TK_JIFFIES(8), .handler = freeze_all);
    run_steps(world, 2);
    assert_int_equal(tk_entity_power(world, ship), 8);
}

TEST(flags_protect_as_they_do_from_shots) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = PLAYER, .damage = 1);
    static const uint32_t flags[] = {TK_FLAG_UNSHOOTABLE, TK_FLAG_INTANGIBLE, TK_FLAG_INVULNERABLE,
                                     0};
    tk_entity ships[4];
    for (int i = 0; i < 4; i++) {
        ships[i] = CREATE(.position = TK_VEC(10 + 10 * i, 0), .size = {2, 2}, .kind = PLAYER,
                          .power = 9, .flags = flags[i]);
    }
    FIRE(type, .speed = TK_FIXED(4000));
    run_steps(world, 1);
    assert_int_equal(draw(world), 0);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(tk_entity_power(world, ships[i]), 9);
    }
}

/* In one long frame, whichever arrives first takes the kill, and the other flies on. */
TEST_IN(bullets_and_entities_hit_in_order, .frame = TK_SEC(1)) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = ENEMY, .damage = 1, .player = 1);
    for (int round = 0; round < 2; round++) {
        tk_fixed y = TK_FIXED(100 * round);
        CREATE(.position = {0, y}, .size = {2, 2}, .kind = ENEMY, .power = 1, .score = 1 + round);
        CREATE(.position = {TK_FIXED(-50), y}, .velocity = TK_VEC(100, 0), .size = {2, 2},
               .hits = ENEMY, .damage = 1, .flags = TK_FLAG_SHOT);
        FIRE(type, {TK_FIXED(round ? -40 : -60), y}, .speed = TK_FIXED(100));
    }
    run_steps(world, 1);
    assert_int_equal(tk_score(world, 0), 1);
    assert_int_equal(tk_score(world, 1), 2);
    assert_int_equal(draw(world), 1);
    assert_int_equal(tk_world_usage(world).entities, 1);
}

static tk_group doomed;

static bool meddle(tk_world *world, UNUSED tk_entity hitter, UNUSED tk_entity target) {
    log_word("%u", tk_bullets_cancel(world, NULL));
    tk_group_destroy(world, doomed);
    tk_bullets_fire(world, &(tk_volley_def){1, TK_VEC(0, 900), .count = 5, .speed = TK_FIXED(75)});
    return false;
}

TEST_IN(a_contact_handler_may_do_anything, .frame = TK_SEC(1)) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = ENEMY, .damage = 1);
    tk_entity enemy = CREATE(.size = {2, 2}, .kind = ENEMY, .power = 9);
    CREATE(.size = {2, 2}, .hits = ENEMY);
    doomed = tk_group_create(world, NULL);
    tk_set_contact_handler(world, meddle);
    FIRE(type, TK_VEC(-50, 0), .speed = TK_FIXED(100), .count = 2);
    FIRE(type, TK_VEC(-50, 0), .speed = TK_FIXED(100), .group = doomed);
    run_steps(world, 1);
    assert_log("3");
    assert_int_equal(tk_entity_power(world, enemy), 8);
    assert_int_equal(draw(world), 5);
    check_place(0, 0, 900, 0);
}

static bool open_fire(tk_world *world, UNUSED tk_entity hitter, UNUSED tk_entity target) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = PLAYER, .damage = 1);
    return tk_bullets_fire(world, &(tk_volley_def){type, .speed = TK_FIXED(100)}) == TK_OK;
}

TEST_IN(a_contact_handler_may_fire_the_first_bullet, .frame = TK_SEC(1)) {
    tk_entity ship = CREATE(.position = TK_VEC(50, 0), .size = {2, 2}, .kind = PLAYER, .power = 9);
    CREATE(.size = {2, 2}, .kind = ENEMY);
    CREATE(.size = {2, 2}, .hits = ENEMY);
    tk_set_contact_handler(world, open_fire);
    run_steps(world, 2);
    assert_int_equal(tk_entity_power(world, ship), 8);
}

TEST_IN(a_full_pool_can_hit_at_once, .max_bullets = 20000) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = PLAYER, .damage = 1);
    tk_entity ship = CREATE(.size = {8, 8}, .kind = PLAYER, .power = 30000);
    FIRE(type, .count = 20000, .distance = TK_FIXED(-20), .speed = TK_FIXED(3000));
    saved_world before = save_world(world);
    run_steps(world, 1);
    restore_world(world, before);
    free(before.bytes);
    run_steps(world, 1);
    assert_int_equal(tk_entity_power(world, ship), 10000);
    assert_int_equal(draw(world), 0);
}

TEST_IN(bullets_go_at_the_edge_unless_they_head_in, .frame = TK_HZ(60)) {
    tk_set_field(world, (tk_box){0, 0, 100, 100});
    tk_bullet_type type = DEFINE(.name = "a", .margin = 10);
    FIRE(type, TK_VEC(-200, 50), .count = 4, .speed = TK_FIXED(75));
    run_steps(world, 1);
    assert_int_equal(draw(world), 1);
    run_until(world, 1235);
    assert_int_equal(draw(world), 1);
    run_steps(world, 1);
    assert_int_equal(draw(world), 0);
}

TEST_IN(bullets_follow_their_group_and_scene, .frame = TK_HZ(60)) {
    tk_bullet_type type = DEFINE(.name = "a", .hits = PLAYER);
    tk_group slow = tk_group_create(world, NULL);
    tk_group lasting = tk_group_create(world, &(tk_group_def){.persistent = true});
    tk_group_set_speed(world, slow, 1, 3);
    FIRE(type, .speed = TK_FIXED(75), .group = slow);
    FIRE(type, .speed = TK_FIXED(75), .group = lasting);
    run_until(world, 300);
    tk_scene_push(world, &(tk_scene_def){0});
    CREATE(.position = TK_VEC(25, 0), .size = {8, 8}, .kind = PLAYER);
    run_until(world, 600);
    assert_int_equal(draw(world), 2);
    check_place(0, 25, 0, 0);
    check_place(1, 150, 0, 0);
    assert_int_equal(tk_bullets_count(world, NULL), 1);
    tk_scene_pop(world);
    tk_scene_change(world, &(tk_scene_def){0});
    assert_int_equal(draw(world), 1);
    tk_group_destroy(world, lasting);
    assert_int_equal(draw(world), 0);
    assert_int_equal(tk_bullet_type_named(world, "a"), type);
}

TEST(defining_a_name_again_changes_its_type) {
    tk_bullet_type type = DEFINE(.name = "a");
    FIRE(type, TK_VEC(-9, 0), .speed = TK_FIXED(75));
    tk_entity ship = CREATE(.size = {2, 2}, .kind = PLAYER, .power = 9);
    assert_int_equal(DEFINE(.name = "b"), type + 1);
    assert_int_equal(DEFINE(.name = "a", .hits = PLAYER, .damage = 4), type);
    run_until(world, 300);
    assert_int_equal(tk_entity_power(world, ship), 5);
    assert_string_equal(tk_bullet_type_definition(world, type).name, "a");
    assert_null(tk_bullet_type_definition(world, 3).name);
}

#define assert_bad_volley(status, text, ...)                                                       \
    assert_harmless_refusal(tk_bullets_fire(world, &(tk_volley_def){__VA_ARGS__}) == (status),     \
                            status, text)
#define assert_bad_argument(call, text) assert_harmless_refusal(!(call), TK_ERR_ARGUMENT, text)

TEST_IN(a_full_pool_refuses_a_volley_whole, .max_bullets = 100) {
    tk_bullet_type type = DEFINE(.name = "a");
    FIRE(type, .count = 90);
    assert_bad_volley(
        TK_ERR_CAPACITY,
        "no room for a volley of 11, as 90 of 100 bullets are in use; raise max_bullets", type,
        .count = 11);
    assert_bad_volley(TK_ERR_CAPACITY, "max_bullets", type, .count = 1U << 31, .rows = 2);
    FIRE(type, .count = 9);
    for (int i = 0; i < 300; i++) { /* the slots that this empties are found again */
        FIRE(type, .position = TK_VEC(50, 50));
        assert_int_equal(
            tk_bullets_cancel(world, &(tk_bullet_filter){.center = TK_VEC(50, 50), .radius = 1}),
            1);
    }
}

TEST_IN(bad_values_are_refused, .max_groups = 99) {
    assert_bad_volley(TK_ERR_ARGUMENT, "no bullet type 1", .type = 1);
    assert_bad_argument(DEFINE(.name = NULL), "name");
    assert_bad_argument(DEFINE(.name = "a name of twenty-four by"), "name");
    assert_bad_argument(DEFINE(.name = "a", .radius = -1), "radius");
    assert_bad_argument(DEFINE(.name = "a", .kind = 3), "single bit");
    assert_bad_argument(DEFINE(.name = "a", .motion.turn = 140000), "720");
    assert_bad_argument(DEFINE(.name = "a", .motion.lifetime = TK_SEC(101)), "100 seconds");
    tk_bullet_type type = DEFINE(.name = "a");
    assert_bad_volley(TK_ERR_ARGUMENT, "speed", type, .speed = -1);
    assert_bad_volley(TK_ERR_ARGUMENT, "speed", type, .rows = 3, .row_speed = TK_FIXED(2001));
    assert_bad_volley(TK_ERR_ARGUMENT, "last row", type, .rows = 102, .row_delay = TK_SEC(1));
    assert_bad_argument(tk_bullets_cancel(world, &(tk_bullet_filter){.radius = -1}), "radius");
    assert_bad_argument(tk_bullets_count(world, &(tk_bullet_filter){.type = 2}), "type 2");
    assert_bad_argument(tk_bullets_change_type(world, NULL, 0, NULL), "type 0");
    assert_bad_argument(tk_bullets_redirect(world, NULL, NULL), "null");
    for (int i = 0; i < TK_MAX_BULLET_GROUPS; i++) {
        FIRE(type, .group = tk_group_create(world, NULL));
    }
    assert_bad_volley(TK_ERR_CAPACITY, "64 groups", .type = type);
    for (int i = 1; i < TK_MAX_BULLET_TYPES; i++) {
        assert_int_equal(DEFINE(.name = (char[]){'b', (char)i, 0}), i + 1);
    }
    assert_harmless_refusal(!DEFINE(.name = "c"), TK_ERR_CAPACITY, "255 types");
}

HANDLER(stir) {
    tk_bullet_motion motion = {.turn = tk_random_between(world, -50000, 50000),
                               .lifetime = TK_SEC(2)};
    tk_bullet_filter filter = {.center = TK_VEC(30, 0), .radius = TK_FIXED(15)};
    tk_bullets_fire(world,
                    &(tk_volley_def){1, .count = 7, .speed = TK_FIXED(90), .motion = &motion});
    tk_bullets_redirect(world, &filter, &(tk_redirect_def){TK_BEARING_HEADING, .angle = 999});
}

/* The world settles every seventh of a second, so most saves hold newborns and orders. */
TEST_IN(snapshots_and_saves_have_the_same_future, .settle_every = TK_HZ(7)) {
    static char file[1 << 16];
    static const tk_save_name names[] = {TK_SAVE_HANDLER(stir)};
    const tk_save_def def = {.names = names, .name_count = 1};
    tk_world *other =
        tk_world_create(&(tk_world_def){.settle_every = TK_HZ(7), .max_bullets = 999});
    DEFINE(.name = "a", .hits = PLAYER, .damage = 1, .graze_distance = TK_FIXED(9));
    CREATE(.position = TK_VEC(0, 40), .size = {9, 9}, .kind = PLAYER, .power = 9999);
    START(.delay = TK_JIFFIES(11), .period = TK_JIFFIES(11), .handler = stir);
    for (int round = 0; round < 12; round++) {
        size_t size = 0;
        saved_world before = save_world(world);
        assert_int_equal(tk_save(world, &def, file, sizeof file, &size), TK_OK);
        assert_int_equal(tk_load(other, &def, file, size), TK_OK);
        assert_int_equal(tk_hash(other), tk_hash(world));
        run_steps(world, 19);
        run_steps(other, 19);
        restore_world(world, before);
        run_steps(world, 19);
        assert_int_equal(tk_hash(other), tk_hash(world));
        free(before.bytes);
    }
    tk_world *small =
        tk_world_create(&(tk_world_def){.max_bullets = 9, .on_error = record_refusal});
    assert_int_equal(tk_load(small, &def, file, sizeof file), TK_ERR_CAPACITY);
    assert_refused(TK_ERR_CAPACITY, "raise max_bullets");
    tk_world_destroy(small);
    tk_world_destroy(other);
}

/* Each byte of a save's bullets is changed in turn. What still loads must run. */
TEST_IN(a_damaged_save_is_refused_or_runs, .settle_every = TK_HZ(20)) {
    static uint8_t file[4096];
    size_t size = 0;
    size_t bare = 0;
    unsigned loaded = 0;
    tk_world *other =
        tk_world_create(&(tk_world_def){.settle_every = TK_HZ(20), .on_error = ignore_refusal});
    CREATE(.position = TK_VEC(0, 9), .size = {9, 9}, .kind = PLAYER, .power = 9);
    assert_int_equal(tk_save(world, NULL, NULL, 0, &bare), TK_OK);
    DEFINE(.name = "a", .hits = PLAYER, .graze_distance = TK_FIXED(9),
           .motion = {.turn = 9999, .gravity = {0, 999999}});
    FIRE(1, .count = 2, .speed = TK_FIXED(90));
    run_steps(world, 1);
    FIRE(1, .count = 1, .motion = &(tk_bullet_motion){.acceleration = 999999});
    tk_bullets_redirect(world, NULL, &(tk_redirect_def){.angle = 9999});
    assert_int_equal(tk_save(world, NULL, file, sizeof file, &size), TK_OK);
    for (size_t at = bare - 32; at < size; at++) {
        static const uint8_t flips[] = {1, 6, 0x40, 0x7F, 0x80};
        for (size_t i = 0; i < COUNT_OF(flips); i++) {
            file[at] ^= flips[i];
            tk_end_file(&(tk_writer){file, size, size});
            if (tk_load(other, NULL, file, size) == TK_OK) {
                loaded++;
                assert_true(draw(other) <= 3);
                run_steps(other, 12);
            }
            file[at] ^= flips[i];
        }
    }
    assert_in_range(loaded, 100, 5 * (size - bare));
    tk_world_destroy(other);
}

static uint32_t hash_of_volley(tk_volley_def volley, tk_bullet_motion motion) {
    tk_world *world = open_world(NULL);
    DEFINE(.name = "a");
    DEFINE(.name = "b");
    volley.motion = &motion;
    tk_bullets_fire(world, &volley);
    uint32_t hash = tk_hash(world);
    close_world(world);
    return hash;
}

TEST(the_hash_sees_all_that_a_bullet_holds) {
    const tk_volley_def volleys[] = {
        {.type = 2},     {1, .position = {1, 0}}, {1, .position = {0, 1}},
        {1, .angle = 1}, {1, .speed = 300},       {1, .count = 2}};
    const tk_bullet_motion motions[] = {
        {.acceleration = 8192}, {.gravity = {8192, 0}}, {.gravity = {0, 8192}}, {.speed_limit = 1},
        {.turn = 20},           {.delay = {1, 1}},      {.lifetime = {2000, 1}}};
    uint32_t plain = hash_of_volley((tk_volley_def){.type = 1}, (tk_bullet_motion){0});
    for (size_t i = 0; i < COUNT_OF(volleys); i++) {
        assert_int_not_equal(hash_of_volley(volleys[i], (tk_bullet_motion){0}), plain);
    }
    for (size_t i = 0; i < COUNT_OF(motions); i++) {
        assert_int_not_equal(hash_of_volley((tk_volley_def){.type = 1}, motions[i]), plain);
    }
}

TASK(log_where_hit) {
    tk_hit hit;
    while (tk_await_hit(self, *(tk_entity *)args, TK_ANY_KIND, &hit)) {
        log_at(world, "%.1f,%.1f/%.1f,%.1f", real(hit.point.x), real(hit.point.y),
               real(hit.normal.x), real(hit.normal.y));
    }
}

TEST(a_bullet_meets_a_circle_at_its_edge_and_passes_its_corner) {
    static tk_entity ball;
    ball =
        CREATE(.position = TK_VEC(100, 0), .shape.radius = TK_FIXED(8), .kind = PLAYER, .power = 9);
    tk_bullet_type shot = DEFINE(.name = "a", .radius = TK_FIXED(2), .hits = PLAYER, .damage = 1);
    SPAWN(.fn = log_where_hit, .pointer = &ball);
    FIRE(.type = shot, .position = TK_VEC(60, -6), .speed = TK_FIXED(3000));
    FIRE(.type = shot, .position = TK_VEC(108, 8));
    run_steps(world, 3);
    assert_log("93.6,-4.8/0.8,0.6@5");
    assert_int_equal(tk_entity_power(world, ball), 8);
}

TEST(a_turning_capsule_sweeps_up_the_bullets_within_its_reach) {
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        world = open_at(rates[i]);
        tk_entity blade = CREATE(.shape = {TK_FIXED(1), 200, false}, .kind = PLAYER, .power = 100);
        tk_bullet_type shot =
            DEFINE(.name = "a", .radius = TK_FIXED(1), .hits = PLAYER, .damage = 1);
        FIRE(.type = shot, .count = 36, .angle = TK_DEGREES(5), .distance = TK_FIXED(201));
        FIRE(.type = shot, .count = 36, .angle = TK_DEGREES(5), .distance = TK_FIXED(203));
        tk_tween_start(world, blade,
                       &(tk_tween_def){.property = TK_PROPERTY_FACING,
                                       .value = TK_DEGREES(120),
                                       .duration = TK_JIFFIES(7)});
        run_until(world, 300);
        assert_int_equal(tk_entity_power(world, blade), 100 - 12);
        close_world(world);
    }
}
