/* Layers in order of baseline, what is in front at a point, and the entities of actors. */
#include "support/cases.h"
#include "support/script.h"

enum { CROWD = 200 };

static int bottom_of(const tk_sprite *sprite) {
    return tk_fixed_floor(sprite->corner.y) + sprite->size.height;
}

/* Each entity's sprite number is the order in which it was made. */
TEST_IN(sorts_only_the_chosen_layers, .max_entities = CROWD) {
    uint32_t seed = 1;
    assert_int_equal(tk_set_baseline_order(world, 1, true), TK_OK);
    assert_int_equal(tk_set_baseline_order(world, 2, true), TK_OK);
    assert_int_equal(tk_set_baseline_order(world, 2, false), TK_OK);
    assert_true(tk_baseline_order(world, 1) && !tk_baseline_order(world, 2));
    for (int i = 0; i < CROWD; i++) {
        tk_entity_def def = {.sprite = (uint16_t)i, .layer = (uint8_t)next_number(&seed, 3)};
        def.size = (tk_size){8, (int16_t)(2 + next_number(&seed, 20))};
        def.position.y = TK_FIXED((int)next_number(&seed, 30) - 15);
        def.height = TK_FIXED(next_number(&seed, 30));
        tk_entity_create(world, &def);
    }
    uint32_t hash = tk_hash(world);
    tk_sprite sprites[CROWD];
    tk_pixel_sprite pixels[CROWD];
    assert_int_equal(tk_draw_list(world, sprites, CROWD), CROWD);
    assert_int_equal(tk_pixel_draw_list(world, pixels, CROWD), CROWD);
    assert_int_equal(tk_hash(world), hash);
    for (size_t i = 0; i < CROWD; i++) {
        const tk_sprite *s = &sprites[i];
        assert_true(TK_IS_SAME(s->entity, pixels[i].entity) && s->sprite == pixels[i].sprite);
        assert_int_equal(tk_entity_sprite(world, s->entity), s->sprite);
        if (i && s[-1].layer == s->layer) {
            int lower = s->layer == 1 ? bottom_of(s) - bottom_of(s - 1) : 0;
            assert_true(lower > 0 || (lower == 0 && s->sprite > s[-1].sprite));
        }
        assert_true(!i || s[-1].layer <= s->layer);
    }
    for (int y = -30; y < 30; y++) {
        tk_entity front = {0};
        for (size_t i = 0; i < CROWD; i++) {
            bool covers = y >= tk_fixed_floor(sprites[i].corner.y) && y < bottom_of(&sprites[i]);
            front = covers ? sprites[i].entity : front;
        }
        assert_true(TK_IS_SAME(tk_entity_at_point(world, TK_VEC(0, y), TK_ANY_KIND), front));
    }
    assert_int_equal(tk_set_baseline_order(world, TK_DRAW_LAYER_COUNT, true), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "layer");
}

static void log_draw_order(const tk_world *world) {
    tk_sprite sprites[4];
    char order[5] = "";
    for (size_t i = 0, count = tk_draw_list(world, sprites, 4); i < count; i++) {
        order[i] = (char)sprites[i].sprite;
    }
    log_word("%s", order);
}

/* The actor is 'a', with a hat 'h', and walks past a table 't'. */
static void pass_the_table(tk_world *world) {
    tk_set_baseline_order(world, 0, true);
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){.name = "Ada"});
    tk_entity body =
        tk_actor_create_entity(world, actor, &(tk_entity_def){.sprite = 'a', .size = {8, 20}});
    tk_entity_create(world,
                     &(tk_entity_def){.sprite = 't', .position = TK_VEC(0, 50), .size = {40, 10}});
    tk_entity_create(
        world, &(tk_entity_def){
                   .sprite = 'h', .position = TK_VEC(0, -12), .size = {4, 4}, .parent = body});
    log_draw_order(world);
    tk_actor_start_walk(world, actor, (tk_goal){.spot = {45, 60}});
    while (tk_actor_get(world, actor).walking) {
        run_steps(world, 1);
        tk_actor_info info = tk_actor_get(world, actor);
        tk_vec foot = tk_vec_add(tk_entity_position(world, body), TK_VEC(0, 10));
        assert_in_range(tk_vec_distance(foot, (tk_vec){info.x, info.y}), 0, TK_FIXED_ONE / 64);
    }
    log_draw_order(world);
    assert_log("aht tah");
    assert_true(TK_IS_SAME(tk_actor_at(world, (tk_spot){45, 37}), actor));
    tk_actor_remove(world, actor);
    assert_true(TK_IS_NONE(tk_actor_create_entity(world, actor, NULL)));
    assert_refused(TK_ERR_ARGUMENT, "has been removed");
}

TEST(an_actor_passes_behind_and_in_front) {
    pass_the_table(world);
}

TEST_IN(its_entity_keeps_up_at_another_rate, .frame = TK_HZ(144)) {
    pass_the_table(world);
}

TEST_IN(its_entity_keeps_up_between_settlings, .frame = TK_HZ(144), .settle_every = TK_HZ(20)) {
    pass_the_table(world);
}

TEST(c_sets_what_scripts_can) {
    tk_entity shot = tk_entity_create(world, &(tk_entity_def){.size = {4, 4}, .hits = 1});
    tk_entity duck =
        tk_entity_create(world, &(tk_entity_def){.size = {4, 4}, .kind = 1, .power = 5});
    tk_entity_set_tag(world, duck, 9);
    tk_entity_set_score(world, duck, 70);
    tk_entity_set_hit_damage(world, shot, 5);
    tk_entity_set_player(world, shot, 2);
    assert_int_equal(tk_entity_set_hit_damage(world, shot, -1), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "damage");
    assert_int_equal(tk_entity_set_player(world, shot, TK_PLAYER_COUNT), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "player");
    log_word("%d,%d,%d,%d,%d", tk_entity_tag(world, duck), (int)tk_entity_score(world, duck),
             (int)tk_entity_hit_damage(world, shot), tk_entity_player(world, shot),
             (int)tk_entity_hits(world, shot));
    assert_log("9,70,5,2,1");
    run_steps(world, 1);
    assert_int_equal(tk_score(world, 2), 70);
}
