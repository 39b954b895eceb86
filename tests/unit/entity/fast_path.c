/* The step's short cuts, and the draw list in pixels, must give what the long ways give. */
#include "rig.h"

enum { MOST = 48, STEPS = 1500 };

typedef struct twin {
    tk_world *world;
    tk_entity entities[MOST]; /* the first is the player */
    tk_group group;
    bool restless, bullets_hunted;
    uint32_t contacts, contact_order;
} twin;

static bool note_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    twin *side = tk_user(world);
    side->contacts++;
    side->contact_order = tk_hash_mix(side->contact_order, hitter.slot << 8 | target.slot);
    return true;
}

/* An entity whose flags have been set takes the long way through the next step. */
static void run_twin(const twin *side, int steps) {
    for (; steps; steps--) {
        for (size_t i = 0; i < MOST && side->restless; i++) {
            tk_entity_set_flags(side->world, side->entities[i], 0, true);
        }
        run_steps(side->world, 1);
    }
}

static int32_t pick(const twin *side, int32_t most) {
    return tk_random_between(side->world, 0, most);
}

static tk_vec pick_vec(const twin *side, int32_t most) {
    tk_fixed x = tk_random_between(side->world, -TK_FIXED(most), TK_FIXED(most));
    return (tk_vec){x, tk_random_between(side->world, -TK_FIXED(most), TK_FIXED(most))};
}

static tk_entity launch(const twin *side, bool player) {
    static const tk_animation glow = {.count = 3, .rate = TK_FPS_INIT(10)};
    static const tk_entity_def defs[] = {
        {.size = {1, 1}, .kind = PLAYER, .power = 9999, .flags = TK_FLAG_CONFINED},
        {.size = {16, 16}, .kind = BULLET, .hits = PLAYER, .damage = 1, .animation = &glow},
        {.size = {3, 3}, .kind = BULLET, .hits = PLAYER, .flags = TK_FLAG_SHOT},
        {.size = {4, 4}, .hits = ENEMY, .damage = 1, .layer = 3},
        {.size = {60, 40}, .kind = ENEMY, .hits = PLAYER, .power = 5, .layer = 15},
        {.box = {5, -7, 2, 2}, .hits = PLAYER},
        {.shape.radius = TK_FIXED(7), .acceleration = TK_VEC_INIT(-300, 170), .hits = PLAYER},
        {.shape.radius = TK_FIXED(5), .hits = PLAYER}};
    tk_entity_def def = defs[player ? 0 : 1 + pick(side, COUNT_OF(defs) - 2)];
    def.group = pick(side, 1) ? side->group : (tk_group){0};
    tk_vec at = pick_vec(side, 90);
    return tk_entity_launch(side->world, &def, at, pick_vec(side, pick(side, 3) ? 150 : 1500));
}

static void meddle_with_entity(twin *side, tk_entity entity) {
    static const tk_animation flap = {
        .count = 3, .rate = TK_FPS_INIT(20), .play = TK_PLAY_BOUNCE, .flip_on_back = true};
    static const tk_tween_def slide = {.property = TK_PROPERTY_X, .duration = TK_MS_INIT(200)};
    static const uint32_t flags[] = {TK_FLAG_HIDDEN,     TK_FLAG_FLIP_X,  TK_FLAG_FLIP_Y,
                                     TK_FLAG_INTANGIBLE, TK_FLAG_ROAMING, TK_FLAG_CONFINED};
    tk_world *world = side->world;
    tk_vec vec = pick_vec(side, 90);
    bool on = pick(side, 1);
    switch (pick(side, 13)) {
    case 0:
        tk_entity_set_position(world, entity, vec);
        break;
    case 1:
        tk_entity_teleport(world, entity, vec);
        break;
    case 2:
        tk_entity_set_velocity(world, entity, on ? vec : TK_VEC(0, 0));
        break;
    case 3:
        tk_entity_set_acceleration(world, entity, on ? vec : TK_VEC(0, 0));
        break;
    case 4:
        tk_entity_set_height(world, entity, on ? vec.x : 0);
        break;
    case 5:
        tk_entity_set_flags(world, entity, flags[pick(side, COUNT_OF(flags) - 1)], on);
        break;
    case 6:
        tk_entity_damage(world, entity, 1, 0);
        break;
    case 7:
        tk_animate(world, entity, on ? &flap : NULL);
        break;
    case 8:
        tk_tween_start(world, entity, &slide);
        break;
    case 9:
        tk_entity_set_box(world, entity, (tk_box){-12, -2, 24, 4});
        break;
    case 10:
        if (on && tk_entity_alive(world, side->entities[0]) &&
            !TK_IS_SAME(entity, side->entities[0])) {
            tk_entity_attach(world, entity, side->entities[0], vec);
        } else {
            tk_entity_detach(world, entity);
        }
        break;
    case 11: /* late in the game, the player has doubles */
        tk_entity_set_kind(world, entity, on && side->bullets_hunted ? PLAYER : WALL, ENEMY);
        break;
    default:
        tk_entity_remove(world, entity);
    }
}

static void meddle_with_world(twin *side) {
    static const tk_box fields[] = {{0}, {-100, -100, 200, 200}, {-50, -70, 32000, 120}};
    tk_world *world = side->world;
    switch (pick(side, 150)) {
    case 0:
        tk_set_field(world, fields[pick(side, COUNT_OF(fields) - 1)]);
        break;
    case 1:
        tk_group_set_speed(world, side->group, (uint32_t)(1 + pick(side, 5)), 3);
        break;
    case 2:
        tk_group_pause(world, side->group);
        run_twin(side, 3);
        tk_scene_push(world, &(tk_scene_def){0});
        tk_entity_create(world, &(tk_entity_def){.size = {200, 200}, .hits = PLAYER | ENEMY});
        run_twin(side, 2);
        tk_scene_pop(world);
        tk_group_resume(world, side->group);
        break;
    default:
        break;
    }
}

static void meddle(twin *side) {
    if (tk_frame(side->world) >= STEPS / 2 && !pick(side, 40)) {
        tk_entity_create(
            side->world,
            &(tk_entity_def){.size = {200, 200}, .hits = BULLET, .lifetime = TK_JIFFIES(9)});
        side->bullets_hunted = true;
    }
    meddle_with_world(side);
    meddle_with_entity(side, side->entities[pick(side, 7) ? pick(side, MOST - 1) : 0]);
    for (size_t i = 0; i < MOST; i++) {
        if (!tk_entity_alive(side->world, side->entities[i]) && !pick(side, 3)) {
            side->entities[i] = launch(side, i == 0);
        }
    }
}

static void assert_lists_agree(const tk_world *world) {
    tk_sprite full[2 * MOST];
    tk_pixel_sprite lean[2 * MOST];
    size_t count = tk_draw_list(world, full, COUNT_OF(full));
    assert_int_equal(tk_pixel_draw_list(world, lean, COUNT_OF(lean)), count);
    for (size_t i = 0; i < count; i++) {
        assert_true(TK_IS_SAME(lean[i].entity, full[i].entity));
        assert_int_equal(lean[i].x, tk_fixed_floor(full[i].corner.x));
        assert_int_equal(lean[i].y, (int16_t)(tk_fixed_floor(full[i].corner.y) -
                                              tk_fixed_floor(full[i].height)));
        assert_int_equal(lean[i].frame, full[i].frame);
        assert_int_equal(lean[i].layer, full[i].layer);
        assert_int_equal(lean[i].flags, full[i].flip_x * TK_SPRITE_FLIP_X +
                                            full[i].flip_y * TK_SPRITE_FLIP_Y +
                                            full[i].hurt * TK_SPRITE_HURT);
    }
}

TEST(short_cuts_change_nothing) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        twin sides[2] = {{.restless = false}, {.restless = true}};
        for (twin *side = sides; side < sides + 2; side++) {
            side->world = open_world(&(tk_world_def){
                .frame = rates[seed % 3], .seed = seed, .max_entities = 2 * MOST, .user = side});
            side->group = tk_group_create(side->world, NULL);
            side->entities[0] = launch(side, true);
            tk_set_contact_handler(side->world, note_contact);
        }
        for (int step = 0; step < STEPS; step++) {
            meddle(&sides[0]);
            meddle(&sides[1]);
            assert_lists_agree(sides[0].world);
            run_twin(&sides[0], 1);
            run_twin(&sides[1], 1);
            assert_int_equal(sides[0].contact_order, sides[1].contact_order);
            if (step % 8 == 0) {
                assert_int_equal(tk_hash(sides[0].world), tk_hash(sides[1].world));
            }
        }
        assert_true(sides[0].contacts > 100);
        close_world(sides[0].world);
        close_world(sides[1].world);
    }
}

TEST(the_list_in_pixels_stops_at_its_capacity) {
    tk_pixel_sprite sprites[2] = {0};
    assert_int_equal(tk_pixel_draw_list(world, sprites, 2), 0);
    tk_entity_create(world, &(tk_entity_def){.sprite = 1, .layer = 1});
    tk_entity_create(world, &(tk_entity_def){.position = {TK_FIXED_RATIO(-1, 2), TK_FIXED(20)},
                                             .height = TK_FIXED(3),
                                             .size = {8, 4},
                                             .sprite = 7,
                                             .facing = TK_DEGREES(90)});
    assert_int_equal(tk_pixel_draw_list(world, NULL, 0), 0);
    assert_int_equal(tk_pixel_draw_list(world, sprites, 1), 1);
    assert_int_equal(sprites[0].x, -5);
    assert_int_equal(sprites[0].y, 15);
    assert_int_equal(sprites[0].sprite, 7);
    assert_int_equal(sprites[0].facing, TK_DEGREES(90));
    assert_int_equal(sprites[1].sprite, 0);
    assert_int_equal(tk_pixel_draw_list(world, NULL, 1), 0);
    assert_refused(TK_ERR_ARGUMENT, "sprites");
}
