/* Circles and capsules, where contacts happen, the wait for power, and tint, scale and data. */
#include "rig.h"

static const tk_entity_def ship = {.shape.radius = TK_FIXED(2), .kind = PLAYER, .power = 100};
static const tk_entity_def laser = {
    .shape = {TK_FIXED(1), 400, false}, .hits = PLAYER, .damage = 1};

static tk_entity ship_at(tk_world *world, int x, int y) {
    return tk_entity_launch(world, &ship, TK_VEC(x, y), TK_VEC(0, 0));
}

static void check_save(tk_world *world, const tk_world_def *def) {
    static char bytes[20000];
    size_t size = 0;
    tk_world *other = open_world(def);
    assert_int_equal(tk_save(world, &(tk_save_def){0}, bytes, sizeof bytes, &size), TK_OK);
    assert_int_equal(tk_load(other, &(tk_save_def){0}, bytes, size), TK_OK);
    for (int step = 0; step < 30; step++) {
        assert_int_equal(tk_hash(other), tk_hash(world));
        run_steps(world, 1);
        run_steps(other, 1);
    }
    close_world(other);
}

TEST(circles_miss_where_their_boxes_would_meet_and_touching_is_no_overlap) {
    tk_entity a = ship_at(world, 0, 0);
    assert_false(tk_entities_overlap(world, a, ship_at(world, 3, 3)));
    assert_false(tk_entities_overlap(world, a, ship_at(world, 4, 0)));
    assert_true(tk_entities_overlap(world, a, ship_at(world, 3, 2)));
    assert_int_equal(tk_entity_flags(world, a), 0);
    assert_int_equal(tk_entity_shape(world, a).radius, TK_FIXED(2));
    assert_true(TK_IS_SAME(tk_entity_at_point(world, TK_VEC(-1, -1), 0), a));
    assert_true(TK_IS_NONE(tk_entity_at_point(world, TK_VEC(-2, -2), 0)));
    tk_entity_set_box(world, a, (tk_box){-2, -2, 4, 4});
    assert_int_equal(tk_entity_shape(world, a).radius, 0);
    assert_true(tk_entities_overlap(world, a, ship_at(world, 3, 3)));
}

TASK(report_hits) {
    tk_hit hit;
    while (tk_await_hit(self, *(tk_entity *)args, TK_ANY_KIND, &hit)) {
        log_at(world, "%.1f,%.1f/%.1f,%.1f", real(hit.point.x), real(hit.point.y),
               real(hit.normal.x), real(hit.normal.y));
    }
}

TEST(each_side_of_a_hit_gets_a_normal_that_points_its_own_way) {
    static tk_entity both[2];
    both[0] = ship_at(world, 100, 50);
    both[1] = tk_entity_launch(world, &(tk_entity_def){.shape.radius = TK_FIXED(3), .hits = PLAYER},
                               TK_VEC(0, 47), TK_VEC(12000, 0));
    SPAWN(.fn = report_hits, .pointer = &both[0]);
    SPAWN(.fn = report_hits, .pointer = &both[1]);
    run_steps(world, 1);
    assert_log("98.4,48.8/0.8,0.6@5 98.4,48.8/-0.8,-0.6@5");
    assert_int_equal(tk_contact_get(world).normal.x, 0);
}

TASK(aim_a_new_laser) {
    tk_entity beam = tk_entity_create(world, &laser);
    tk_entity_set_facing(world, beam, TK_DEGREES(90));
    while (tk_next(self) && tk_now(world) < 50) {
    }
    tk_entity_set_facing(world, beam, 0);
}

HANDLER(spawn_aimer) {
    SPAWN(.fn = aim_a_new_laser);
}

TEST(aiming_a_new_laser_sweeps_nothing_but_turning_it_later_does) {
    for (int delay = 0; delay < 8; delay++) {
        world = open_at(TK_HZ(60));
        tk_entity target = ship_at(world, 250, 250);
        if (delay) {
            START(.delay = TK_JIFFIES(delay), .handler = spawn_aimer);
        } else {
            spawn_aimer(world, 0);
        }
        run_until(world, 40);
        assert_int_equal(tk_entity_power(world, target), 100);
        run_until(world, 80);
        assert_int_equal(tk_entity_power(world, target), 99);
        close_world(world);
    }
}

TEST(a_turn_between_steps_is_swept) {
    tk_entity target = ship_at(world, 250, 250);
    tk_entity beam = tk_entity_create(world, &laser);
    run_steps(world, 3);
    tk_entity_set_facing(world, beam, TK_DEGREES(90));
    check_save(world, &(tk_world_def){0});
    assert_int_equal(tk_entity_power(world, target), 99);
}

TEST_IN(a_save_between_settlings_keeps_a_turn_and_a_removed_shots_data, .settle_every = TK_HZ(4)) {
    tk_entity target = ship_at(world, 250, 250);
    tk_entity beam = tk_entity_create(world, &laser);
    tk_entity_set_data(world, beam, "hot", 4);
    tk_tween_start(world, beam,
                   &(tk_tween_def){.property = TK_PROPERTY_FACING,
                                   .value = TK_DEGREES(90),
                                   .duration = TK_JIFFIES(20)});
    run_steps(world, 5);
    tk_entity_remove(world, beam);
    check_save(world, &(tk_world_def){.settle_every = TK_HZ(4)});
    assert_int_equal(tk_entity_power(world, target), 99);
}

TEST(bad_shapes_and_queries_are_refused) {
    tk_entity entity = ship_at(world, 0, 0);
    tk_entity_def both = {.box = {0, 0, 4, 4}, .shape.radius = TK_FIXED(1)};
    assert_harmless_refusal(TK_IS_NONE(tk_entity_create(world, &both)), TK_ERR_ARGUMENT, "both");
    assert_harmless_refusal(
        TK_IS_NONE(tk_entity_create(world, &(tk_entity_def){.shape.length = 9})), TK_ERR_ARGUMENT,
        "radius");
    assert_harmless_refusal(
        tk_entity_set_shape(world, entity, (tk_hit_shape){TK_FIXED(1), -1, false}), TK_ERR_ARGUMENT,
        "length");
    assert_harmless_refusal(
        tk_entity_set_shape(world, entity, (tk_hit_shape){.radius = TK_FIXED(1001)}),
        TK_ERR_ARGUMENT, "radius");
    assert_harmless_refusal(!tk_entities_in_circle(world, TK_VEC(0, 0), -1, 0, &entity, 1),
                            TK_ERR_ARGUMENT, "radius");
    assert_harmless_refusal(!tk_entities_in_box(world, (tk_box){0, 0, 9, 9}, 0, NULL, 1),
                            TK_ERR_ARGUMENT, "found");
    assert_harmless_refusal(!tk_cast_ray(world, TK_VEC(-20000, 0), TK_VEC(20000, 0), 0, NULL),
                            TK_ERR_ARGUMENT, "spans");
    assert_harmless_refusal(tk_entity_set_tint(world, entity, 0x1000000), TK_ERR_ARGUMENT, "tint");
    assert_harmless_refusal(tk_entity_set_data(world, entity, "", 257), TK_ERR_ARGUMENT, "256");
}

TEST(the_largest_shapes_and_areas_work_at_the_edge_of_the_world) {
    tk_entity_def def = {.position = TK_VEC(-15000, 15000), .facing = TK_DEGREES(270)};
    def.shape = (tk_hit_shape){TK_FIXED(TK_MAX_HIT_RADIUS), TK_MAX_CAPSULE_LENGTH, false};
    tk_entity giant = tk_entity_create(world, &def);
    tk_entity found = {0};
    tk_ray_hit hit;
    assert_int_equal(
        tk_entities_in_box(world, (tk_box){-16000, -16000, 32000, 32000}, 0, &found, 1), 1);
    assert_true(TK_IS_SAME(found, giant));
    assert_int_equal(tk_entities_in_circle(world, TK_VEC(0, 12000), TK_FIXED(14001), 0, &found, 1),
                     1);
    assert_int_equal(tk_entities_in_circle(world, TK_VEC(0, 12000), TK_FIXED(14000), 0, &found, 1),
                     0);
    assert_true(tk_cast_ray(world, TK_VEC(-15000, -15000), TK_VEC(-15000, 15000), 0, &hit));
    assert_near(real(hit.distance), 25000, 0.01);
    assert_vec(hit.normal, TK_VEC(0, -1));
}

HANDLER(chip_boss) {
    tk_entity_damage(world, tk_entity_tagged(world, 7), 10, 0);
}

TASK(fight_in_phases) {
    tk_entity boss = tk_appear(self, &(tk_entity_def){.tag = 7, .power = 100});
    START(.delay = TK_JIFFIES(100), .period = TK_JIFFIES(100), .handler = chip_boss);
    log_wait(self, "already", tk_await_power_below(self, boss, 101));
    log_wait(self, "one", tk_await_power_below(self, boss, 80));
    log_wait(self, "two", tk_await_power_below(tk_within(self, TK_JIFFIES(150)), boss, 20));
    log_wait(self, "last", tk_await_power_below(self, boss, 1));
}

TEST(a_boss_goes_through_its_phases) {
    assert_story(fight_in_phases,
                 "already:done@0 one:done@300 two:timed_out@450 last:dismissed@1000");
}

TASK(watch_power) {
    log_wait(self, "watch", tk_await_power_below(self, *(tk_entity *)args, 50));
}

TEST(setting_power_and_a_killing_blow_end_the_wait_and_removal_fails_it) {
    static tk_entity ships[3];
    for (size_t i = 0; i < COUNT_OF(ships); i++) {
        ships[i] = ship_at(world, 0, 0);
        SPAWN(.fn = watch_power, .pointer = &ships[i]);
    }
    run_steps(world, 1);
    tk_entity_set_power(world, ships[0], 50);
    run_steps(world, 1);
    assert_log("");
    tk_entity_set_power(world, ships[0], 49);
    tk_entity_damage(world, ships[1], 500, 0);
    tk_entity_remove(world, ships[2]);
    run_steps(world, 1);
    assert_log("watch:done@10 watch:done@10 watch:gone@10");
}

TEST(tint_and_scale_reach_the_draw_list_and_cost_nothing_once_undone) {
    tk_entity entity = tk_entity_create(world, &laser);
    uint32_t plain = fingerprint(world);
    tk_sprite sprite;
    tk_entity_set_tint(world, entity, 0xFF8000);
    tk_entity_set_scale(world, entity, TK_VEC(2, -3));
    assert_int_not_equal(fingerprint(world), plain);
    assert_int_equal(tk_draw_list(world, &sprite, 1), 1);
    assert_int_equal(sprite.tint, 0xFF8000);
    assert_vec(sprite.scale, TK_VEC(2, -3));
    assert_int_equal(sprite.shape.length, 400);
    tk_entity_set_tint(world, entity, TK_NO_TINT);
    tk_entity_set_scale(world, entity, TK_VEC(1, 1));
    assert_int_equal(fingerprint(world), plain);
    assert_int_equal(tk_draw_list(world, &sprite, 1), 1);
    assert_int_equal(sprite.tint, TK_NO_TINT);
    assert_vec(sprite.scale, TK_VEC(1, 1));
}

TEST(data_rewinds_is_hashed_and_saved_and_can_change_size) {
    tk_entity entity = ship_at(world, 0, 0);
    size_t heap_bytes = tk_world_usage(world).heap_bytes;
    assert_null(tk_entity_data(world, entity));
    tk_entity_set_data(world, entity, "abcde", 6);
    saved_world saved = save_world(world);
    uint32_t hash = tk_hash(world);
    ((char *)tk_entity_data(world, entity))[4] = 'x';
    assert_int_not_equal(tk_hash(world), hash);
    restore_world(world, saved);
    tk_entity_set_tint(world, entity, 1);
    check_save(world, &(tk_world_def){0});
    tk_entity_set_tint(world, entity, TK_NO_TINT);
    tk_entity_set_data(world, entity, (char *)tk_entity_data(world, entity) + 2, 4);
    assert_string_equal(tk_entity_data(world, entity), "cde");
    assert_int_equal(tk_entity_data_size(world, entity), 4);
    tk_entity_set_data(world, entity, NULL, 0);
    assert_int_equal(tk_world_usage(world).heap_bytes, heap_bytes);
}

static bool log_hitters_data(tk_world *world, tk_entity hitter, tk_entity target) {
    (void)target;
    log_at(world, "%s", (const char *)tk_entity_data(world, hitter));
    return true;
}

TEST(a_handler_reads_the_data_of_a_shot_that_has_expired) {
    tk_entity_def def = {.shape.radius = TK_FIXED(1), .hits = PLAYER, .lifetime = TK_JIFFIES(3)};
    ship_at(world, 10, 0);
    tk_set_contact_handler(world, log_hitters_data);
    size_t heap_bytes = tk_world_usage(world).heap_bytes;
    tk_entity_set_data(world, tk_entity_launch(world, &def, TK_VEC(0, 0), TK_VEC(3000, 0)), "ice",
                       4);
    run_steps(world, 1);
    assert_log("ice@5");
    assert_int_equal(tk_world_usage(world).heap_bytes, heap_bytes);
}
