/* Motion, groups, attachment, the field and the draw list. */
#include <math.h>

#include "rig.h"

static tk_vec position_after(const tk_entity_def *def, tk_duration frame, tk_time time) {
    tk_world *world = open_at(frame);
    tk_entity entity = tk_entity_create(world, def);
    run_until(world, time);
    tk_vec position = tk_entity_position(world, entity);
    close_world(world);
    return position;
}

static tk_vec position_at_every_rate(const tk_entity_def *def, tk_time time) {
    tk_vec first = position_after(def, rates[0], time);
    for (size_t i = 1; i < COUNT_OF(rates); i++) {
        tk_vec other = position_after(def, rates[i], time);
        assert_vec(other, first);
    }
    return first;
}

TEST(a_steady_speed_never_drifts) {
    tk_vec end = position_at_every_rate(&(tk_entity_def){.velocity = {TK_FIXED(7), -1}}, 1080000);
    assert_vec(end, tk_vec_of(TK_FIXED(7 * 3600), -3600));
}

TEST(acceleration_and_drag_follow_calculus) {
    tk_entity_def thrown = {.velocity = TK_VEC(0, -200), .acceleration = TK_VEC(-7, 100)};
    tk_vec end = position_at_every_rate(&thrown, 3000);
    assert_near(real(end.x), -350, 0.25);
    assert_near(real(end.y), 3000, 0.25);
    const double drags[] = {0.25, 1, 4, 20};
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        tk_entity_def slid = {.velocity = TK_VEC(500, -500), .drag = (tk_fixed)(drags[i] * 65536)};
        double expected = 500 * (1 - exp(-2 * drags[i])) / drags[i];
        end = position_at_every_rate(&slid, 600);
        assert_near(real(end.x), expected, expected / 100);
        assert_near(real(end.y), -real(end.x), 0.0001);
    }
}

TEST(drag_comes_to_a_stop) {
    tk_entity puck = tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(90, -90)});
    tk_entity_set_drag(world, puck, TK_FIXED(2));
    run_until(world, 3000);
    assert_vec(tk_entity_velocity(world, puck), TK_VEC(0, 0));
}

TASK(zigzag) {
    tk_wait(self, TK_JIFFIES(7));
    tk_entity me = tk_appear(self, &(tk_entity_def){.velocity = TK_VEC(300, 0)});
    tk_wait(self, TK_JIFFIES(11));
    tk_entity_set_velocity(world, me, TK_VEC(-600, 0));
    tk_wait(self, TK_JIFFIES(13));
    log_word("%g", real(tk_entity_position(world, me).x));
    tk_entity_set_climb(world, me, TK_FIXED(300), TK_FIXED(600));
    tk_wait(self, TK_MS(500));
    log_word("%.1f", real(tk_entity_height(world, me)));
    tk_wait(self, TK_SEC(1));
    log_word("%g %g", real(tk_entity_height(world, me)), real(tk_entity_climb(world, me)));
}

TEST(changes_count_from_their_own_jiffy) {
    assert_story(zigzag, "-15 75.0 0 0");
}

TASK(steer) {
    tk_entity me = tk_appear(self, &(tk_entity_def){.name = "ship"});
    while (tk_next(self)) {
        tk_entity_set_velocity(world, me, TK_VEC(tk_input(world, 0) ? 60 : 0, 0));
    }
}

TEST(input_shows_in_the_same_frame) {
    TK_SPAWN(world, steer);
    run_steps(world, 3);
    tk_set_input(world, 0, 1);
    run_steps(world, 1);
    assert_vec(tk_entity_position(world, tk_entity_named(world, "ship")), TK_VEC(1, 0));
}

TEST(a_group_slows_and_pauses_only_its_own) {
    tk_group slow = tk_group_create(world, NULL);
    tk_group_set_speed(world, slow, 1, 2);
    tk_entity a = tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(70, 0)});
    tk_entity b =
        tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(70, 0), .group = slow});
    run_steps(world, 60);
    assert_vec(tk_entity_position(world, a), TK_VEC(70, 0));
    assert_vec(tk_entity_position(world, b), TK_VEC(35, 0));
    tk_group_pause(world, slow);
    run_steps(world, 60);
    assert_vec(tk_entity_position(world, b), TK_VEC(35, 0));
    tk_group_resume(world, slow);
    tk_group_set_speed(world, slow, 10, 1);
    run_steps(world, 60);
    assert_vec(tk_entity_position(world, a), TK_VEC(210, 0));
    assert_vec(tk_entity_position(world, b), TK_VEC(735, 0));
    tk_group_destroy(world, slow);
    assert_false(tk_entity_alive(world, b));
    assert_true(tk_entity_alive(world, a));
}

TEST(entities_pause_and_end_with_their_scene) {
    tk_entity local = tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(60, 0)});
    tk_entity lasting =
        tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(60, 0), .persistent = true});
    run_steps(world, 1);
    tk_scene_push(world, &(tk_scene_def){0});
    run_steps(world, 9);
    tk_sprite sprite;
    tk_draw_list(world, &sprite, 1);
    assert_vec(sprite.corner, TK_VEC(1, 0));
    assert_vec(sprite.previous, TK_VEC(1, 0));
    tk_scene_pop(world);
    tk_scene_change(world, &(tk_scene_def){0});
    assert_false(tk_entity_alive(world, local));
    assert_vec(tk_entity_position(world, lasting), TK_VEC(10, 0));
}

TEST(attachments_have_no_lag_in_any_order) {
    tk_entity barrel = tk_entity_create(world, NULL);
    tk_entity turret = tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(0, 60)});
    tk_entity boss = tk_entity_create(world, &(tk_entity_def){.velocity = TK_VEC(120, 0)});
    tk_entity_attach(world, barrel, turret, TK_VEC(1, 0));
    tk_entity_attach(world, turret, boss, TK_VEC(10, 0));
    run_steps(world, 2);
    tk_sprite sprites[3];
    assert_int_equal(tk_draw_list(world, sprites, 3), 3);
    assert_vec(sprites[0].corner, TK_VEC(15, 2));
    assert_vec(sprites[0].previous, TK_VEC(13, 1));
    tk_entity_teleport(world, boss, TK_VEC(100, 0));
    tk_draw_list(world, sprites, 3);
    assert_vec(sprites[0].previous, TK_VEC(111, 2));
    assert_int_equal(tk_entity_attach(world, boss, barrel, TK_VEC(0, 0)), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "cannot carry itself");
    tk_entity_set_flags(world, turret, TK_FLAG_HIDDEN, true);
    assert_int_equal(tk_draw_list(world, sprites, 3), 1);
    tk_entity_detach(world, turret);
    assert_vec(tk_entity_offset(world, turret), TK_VEC(110, 2));
    tk_entity_attach(world, turret, boss, TK_VEC(0, 0));
    tk_entity_kill(world, boss);
    assert_int_equal(tk_world_usage(world).entities, 0);
}

TASK(fly_past) {
    tk_entity me =
        tk_appear(self, &(tk_entity_def){.position = TK_VEC(-50, 9), .velocity = TK_VEC(-60, 0)});
    tk_wait(self, TK_SEC(1));
    tk_entity_set_velocity(world, me, TK_VEC(60, 0));
    bool left = tk_linger(self) == TK_CAUSE_LEFT_FIELD;
    log_word("%d %g", left, real(tk_entity_position(world, me).x));
}

TEST(the_field_lets_go_and_confines) {
    tk_set_field(world, (tk_box){0, 0, 100, 100});
    TK_SPAWN(world, fly_past);
    tk_entity_def def = {.size = {8, 8}};
    tk_entity stray = tk_entity_launch(world, &def, TK_VEC(-20, 0), TK_VEC(-1, 0));
    tk_entity coming = tk_entity_launch(world, &def, TK_VEC(-20, 0), TK_VEC(60, 0));
    def.flags = TK_FLAG_ROAMING;
    tk_entity roamer = tk_entity_launch(world, &def, TK_VEC(5, 5), TK_VEC(500, 0));
    def.flags = TK_FLAG_CONFINED;
    tk_entity ship = tk_entity_launch(world, &def, TK_VEC(50, 50), TK_VEC(500, -500));
    run_steps(world, 123);
    assert_false(tk_entity_alive(world, stray));
    assert_true(tk_entity_alive(world, coming));
    run_steps(world, 1);
    assert_false(tk_entity_alive(world, coming));
    run_steps(world, 200);
    assert_true(tk_entity_alive(world, roamer));
    assert_vec(tk_entity_position(world, ship), TK_VEC(96, 4));
    assert_log("1 100");
}

TEST(the_draw_list_is_in_order_of_layer_then_arrival) {
    tk_entity gone = tk_entity_create(world, NULL);
    tk_entity top = tk_entity_create(world, &(tk_entity_def){.sprite = 3, .layer = 15});
    tk_entity_create(world, &(tk_entity_def){.sprite = 1, .layer = 2, .size = {16, 8}});
    tk_entity_remove(world, gone);
    tk_entity_create(world, &(tk_entity_def){.sprite = 2,
                                             .layer = 2,
                                             .size = {16, 8},
                                             .flags = TK_FLAG_CORNER | TK_FLAG_FLIP_X,
                                             .velocity = TK_VEC(120, 0)});
    run_steps(world, 1);
    tk_sprite sprites[4];
    assert_int_equal(tk_draw_list(world, sprites, 2), 2);
    assert_int_equal(tk_draw_list(world, sprites, 4), 3);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(sprites[i].sprite, i + 1);
        assert_int_equal(sprites[i].flip_x, i == 1);
    }
    assert_vec(sprites[0].corner, TK_VEC(-8, -4));
    assert_vec(tk_sprite_interpolate(&sprites[1], 32768), TK_VEC(1, 0));
    tk_entity_set_layer(world, top, 0);
    tk_draw_list(world, sprites, 4);
    assert_int_equal(sprites[0].sprite, 3);
}

TEST(damage_wiggles_only_the_picture) {
    tk_entity loose = tk_entity_create(world, &(tk_entity_def){.power = 9});
    tk_entity firm =
        tk_entity_create(world, &(tk_entity_def){.power = 9, .flags = TK_FLAG_NO_WIGGLE});
    tk_entity_damage(world, loose, 1, 0);
    tk_entity_damage(world, firm, 1, 0);
    for (int i = 0; i < 7; i++) {
        tk_sprite sprites[2];
        tk_draw_list(world, sprites, 2);
        log_word("%g%s", real(sprites[0].corner.x), sprites[1].hurt ? "!" : "");
        assert_int_equal(sprites[1].corner.x, 0);
        assert_int_equal(tk_entity_position(world, loose).x, 0);
        run_steps(world, 1);
    }
    assert_log("1! 1! -1! -1! 1! -1! 0");
}

TEST(acceleration_over_one_long_step_is_that_of_many_short_ones) {
    static const tk_duration frames[] = {TK_JIFFIES_INIT(1), TK_JIFFIES_INIT(6000)};
    tk_vec ends[2][2];
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        world = open_at(frames[i]);
        tk_entity entity =
            tk_entity_create(world, &(tk_entity_def){.velocity = {299, -7654321},
                                                     .acceleration = {179400, -987654}});
        run_until(world, 6000);
        ends[i][0] = tk_entity_position(world, entity);
        ends[i][1] = tk_entity_velocity(world, entity);
        close_world(world);
    }
    assert_memory_equal(ends[0], ends[1], sizeof ends[0]);
    assert_near(real(ends[1][0].x), 20 * real(299) + 200 * real(179400), 0.001);
}
