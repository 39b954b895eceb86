/* Contacts that depend on what happens inside one frame. Each case runs at every rate, with its
 * event at every jiffy of the frame. */
#include "rig.h"

static const tk_entity_def dart = {
    .size = {2, 2}, .hits = ENEMY, .damage = 1, .flags = TK_FLAG_SHOT};
static const tk_entity_def post = {.size = {4, 4}, .kind = ENEMY, .power = 9, .score = 10};

/* Runs `event` at some jiffy, with a post at (100, 0), and checks the power that it loses. */
static void check_damage(tk_handler *event, int damage) {
    static const int hertz[] = {30, 50, 60, 144, 300, 2};
    for (size_t i = 0; i < COUNT_OF(hertz); i++) {
        for (uint32_t jiffy = 1; jiffy <= 10; jiffy++) {
            tk_world *world =
                open_world(&(tk_world_def){.frame = TK_HZ(hertz[i]), .max_entities = 64});
            tk_entity target = tk_entity_launch(world, &post, TK_VEC(100, 0), TK_VEC(0, 0));
            START(.delay = TK_JIFFIES(jiffy), .handler = event);
            run_until(world, 150);
            assert_int_equal(post.power - tk_entity_power(world, target), damage);
            close_world(world);
        }
    }
}

TASK(thrown) {
    tk_move_to(self, tk_appear(self, &dart), TK_VEC(100, 0), TK_JIFFIES(13), TK_EASE_IN_QUAD);
}

HANDLER(throw_and_end) {
    SPAWN(.fn = thrown);
}

TEST(a_shot_that_ends_on_its_target_has_hit) {
    check_damage(throw_and_end, 1);
}

static void fire_for(tk_world *world, uint32_t jiffies) {
    tk_entity_def def = dart;
    def.lifetime = TK_JIFFIES(jiffies);
    tk_entity_launch(world, &def, TK_VEC(77, 0), TK_VEC(3000, 0));
}

HANDLER(fire_far_enough) {
    fire_for(world, 3);
}

HANDLER(fire_short) {
    fire_for(world, 2); /* their edges only touch */
}

TEST(a_shot_hits_for_as_long_as_it_lives) {
    check_damage(fire_far_enough, 1);
    check_damage(fire_short, 0);
}

HANDLER(fire_behind) {
    tk_entity_launch(world, &dart, TK_VEC(104, 0), TK_VEC(9000, 0));
}

TEST(a_shot_hits_nothing_before_it_is_born) {
    check_damage(fire_behind, 0);
}

static void go_by(tk_world *world, tk_vec from, tk_vec corner, tk_vec to) {
    const tk_vec points[] = {corner, to};
    tk_path_start(world, tk_entity_launch(world, &dart, from, TK_VEC(0, 0)),
                  &(tk_path){.points = points, .count = 2, .speed = TK_FIXED(6000)});
}

HANDLER(turn_round_it) {
    go_by(world, TK_VEC(80, 20), TK_VEC(120, 20), TK_VEC(120, -20));
}

HANDLER(turn_on_it) {
    go_by(world, TK_VEC(60, 0), TK_VEC(100, 0), TK_VEC(100, 40));
}

TEST(a_corner_is_not_cut) {
    check_damage(turn_round_it, 0);
    check_damage(turn_on_it, 1);
}

TASK(blinker) {
    tk_entity me = tk_appear_at(self, &dart, TK_VEC(80, 0));
    tk_entity_set_velocity(world, me, (tk_vec){*(const tk_fixed *)args, 0});
    tk_wait(self, TK_JIFFIES(2));
    tk_entity_teleport(world, me, TK_VEC(140, 0));
    tk_linger(self);
}

HANDLER(blink_over) {
    SPAWN(.fn = blinker, .args = &(tk_fixed){TK_FIXED(300)}, .args_size = sizeof(tk_fixed));
}

HANDLER(blink_after) {
    SPAWN(.fn = blinker, .args = &(tk_fixed){TK_FIXED(6000)}, .args_size = sizeof(tk_fixed));
}

TEST(a_teleport_is_not_swept_but_the_way_to_it_is) {
    check_damage(blink_over, 0);
    check_damage(blink_after, 1);
}

HANDLER(fire_out_of_the_field) {
    tk_set_field(world, (tk_box){0, -50, 80, 100});
    tk_entity_set_flags(world, tk_entity_next(world, (tk_entity){0}, ENEMY), TK_FLAG_ROAMING, true);
    tk_entity_launch(world, &dart, TK_VEC(70, 0), TK_VEC(1500, 0));
}

TEST(a_shot_hits_nothing_after_it_has_left_the_field) {
    check_damage(fire_out_of_the_field, 0);
}

TEST(the_first_shot_to_arrive_takes_the_kill) {
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        tk_world *trial =
            open_world(&(tk_world_def){.frame = rates[i / 2], .coarse_sweeps = i % 2});
        tk_entity_def def = post;
        def.power = 1;
        tk_entity_create(trial, &def);
        tk_entity late = tk_entity_launch(trial, &dart, TK_VEC(0, 35), TK_VEC(0, -900));
        def = dart;
        def.player = 1;
        tk_entity_launch(trial, &def, TK_VEC(34, 0), TK_VEC(-900, 0));
        run_until(trial, 30);
        assert_int_equal(tk_score(trial, 0), 0);
        assert_int_equal(tk_score(trial, 1), post.score);
        assert_true(tk_entity_alive(trial, late));
        close_world(trial);
    }
}

TEST_IN(coarse_sweeps_see_only_the_ends_of_a_frame, .coarse_sweeps = true) {
    tk_entity target = tk_entity_launch(world, &post, TK_VEC(100, 0), TK_VEC(0, 0));
    START(.delay = TK_JIFFIES(1), .handler = fire_far_enough);
    run_steps(world, 1);
    assert_int_equal(tk_entity_power(world, target), post.power);
    tk_entity_launch(world, &dart, TK_VEC(0, 0), TK_VEC(30000, 0));
    run_steps(world, 1);
    assert_int_equal(tk_entity_power(world, target), post.power - 1);
}

static int last_tag, contacts_seen;

static bool check_order(tk_world *world, tk_entity hitter, tk_entity target) {
    (void)hitter;
    contacts_seen += tk_entity_tag(world, target) >= last_tag;
    last_tag = tk_entity_tag(world, target);
    return true;
}

TEST_IN(more_contacts_than_the_queue_holds_stay_in_order, .max_entities = 80) {
    tk_set_contact_handler(world, check_order);
    for (int i = 0; i < 40; i++) {
        tk_entity_def def = post;
        def.tag = (uint16_t)(i * 7 % 40);
        def.position.x = (10 + 5 * def.tag) * TK_FIXED_ONE;
        tk_entity_create(world, &def);
        tk_entity_create(
            world, &(tk_entity_def){.size = {1, 1}, .hits = ENEMY, .velocity = TK_VEC(18000, 0)});
    }
    run_steps(world, 1);
    assert_int_equal(contacts_seen, 40 * 40);
}

TEST_IN(a_full_pool_of_shots_can_end_in_one_frame, .frame = TK_HZ(30), .max_entities = 500) {
    tk_entity_def wall = post;
    wall.power = 1000;
    tk_entity target = tk_entity_launch(world, &wall, TK_VEC(100, 0), TK_VEC(0, 0));
    for (int i = 1; i < 500; i++) {
        tk_entity_def def = dart;
        def.lifetime = TK_JIFFIES(9);
        tk_entity_launch(world, &def, TK_VEC(80, 0), TK_VEC(600, 0));
    }
    run_steps(world, 1);
    assert_int_equal(tk_entity_power(world, target), 1000 - 499);
    assert_int_equal(tk_world_usage(world).entities, 1);
}
