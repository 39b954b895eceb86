/* Scenarios of entities that move and collide, and of an actor that walks. */
#include "scenarios.h"

enum { KIND_SHIP = 1, KIND_SHOT = 2 };

static void trace_sprites(const tk_world *world) {
    tk_sprite sprites[8];
    size_t count = tk_draw_list(world, sprites, COUNT_OF(sprites));
    for (const tk_sprite *s = sprites; s < sprites + count; s++) {
        trace(world, "sprite %u frame %u at %x %x height %x facing %u opacity %u", s->sprite,
              s->frame, (unsigned)s->corner.x, (unsigned)s->corner.y, (unsigned)s->height,
              s->facing, s->opacity);
    }
    trace_hash(world);
}

static void glider(tk_self *self, void *unused) {
    (void)unused;
    static const tk_vec points[] = {TK_VEC_INIT(30, -20), TK_VEC_INIT(-15, 40), TK_VEC_INIT(5, 5)};
    tk_world *world = tk_world_of(self);
    tk_animation flap = {.first = 2, .count = 3, .rate = TK_FPS(13), .play = TK_PLAY_BOUNCE};
    tk_entity body = tk_appear(self, &(tk_entity_def){.sprite = 3, .animation = &flap, .layer = 1});
    tk_entity_create(world,
                     &(tk_entity_def){.sprite = 4, .parent = body, .position = TK_VEC(-3, 7)});
    tk_move_to(self, body, TK_VEC(100, -50), TK_MS(170), TK_EASE_OUT_ELASTIC);
    trace(world, "moved");
    tk_follow(self, body,
              &(tk_path){points, COUNT_OF(points), TK_FIXED(400), .relative = true, .smooth = true,
                         .turn = true});
    trace(world, "followed");
    tk_fade_to(self, body, 10, TK_SEC(1), TK_EASE_IN_OUT_SINE);
}

void entities_in_motion(void) {
    const tk_duration frames[] = {TK_NTSC, TK_PAL};
    for (int pal = 0; pal < 2; pal++) {
        tk_world *world = open_world((tk_world_def){.frame = frames[pal], .max_entities = 8});
        tk_entity_create(world, &(tk_entity_def){.sprite = 1,
                                                 .velocity = {-1234567, 7654321},
                                                 .acceleration = TK_VEC(33, -700),
                                                 .drag = TK_FIXED_RATIO(3, 2)});
        tk_entity_create(world, &(tk_entity_def){.sprite = 2,
                                                 .velocity = TK_VEC(-7, 1000),
                                                 .climb = TK_FIXED(90),
                                                 .gravity = TK_FIXED(250)});
        TK_SPAWN(world, glider);
        for (int i = 0; i < 2; i++) {
            run_steps(world, pal ? 15 : 18);
            trace_sprites(world);
        }
        tk_world_destroy(world);
    }
}

static void ship(tk_self *self, void *unused) {
    (void)unused;
    tk_world *world = tk_world_of(self);
    int lane = (int)tk_wave_index(self);
    tk_entity body = tk_appear(self, &(tk_entity_def){.position = TK_VEC(100 + 6 * lane, 10),
                                                      .velocity = TK_VEC(0, 150),
                                                      .size = {10, 10},
                                                      .kind = KIND_SHIP,
                                                      .power = 2,
                                                      .score = 70000});
    tk_hit hit;
    while (tk_await_hit(self, body, KIND_SHOT, &hit)) {
        trace(world, "ship %d took %d", lane, (int)hit.damage);
    }
    trace(world, "ship %d leaves for cause %d", lane, (int)tk_linger(self));
}

static void send_wave(tk_self *self, void *unused) {
    (void)unused;
    uint32_t destroyed = 0;
    tk_wave(self, &(tk_wave_def){{TK_WITH(ship)}, .count = 3, .gap = TK_MS(205)}, &destroyed);
    trace(tk_world_of(self), "%u destroyed", (unsigned)destroyed);
}

static void fire(tk_world *world, intptr_t unused) {
    (void)unused;
    static const tk_entity_def shot = {
        .flags = TK_FLAG_SHOT, .size = {2, 2}, .kind = KIND_SHOT, .hits = KIND_SHIP, .damage = 1};
    tk_vec from = TK_VEC(101, 150);
    tk_vec target = TK_VEC(tk_random_between(world, 98, 104), 0);
    tk_entity_launch(world, &shot, from, tk_vec_aim(from, target, TK_FIXED(1500)));
}

void entities_that_collide(void) {
    tk_world *world = open_world((tk_world_def){.max_entities = 8});
    tk_set_field(world, (tk_box){0, 0, 200, 160});
    TK_SPAWN(world, send_wave);
    TK_START_REPEAT_EVENT(world, 0, 7, Hz, fire, 0);
    run_steps(world, 9);
    CHECK(tk_snapshot(world, scratch, sizeof scratch) == TK_OK);
    run_steps(world, 90);
    uint32_t future = tk_hash(world);
    trace(world, "score %d", (int)tk_score(world, 0));

    CHECK(tk_restore(world, scratch, sizeof scratch) == TK_OK);
    run_steps(world, 90);
    CHECK(tk_hash(world) == future);
    close_world(world);
}

static void cross_the_floor(tk_self *self, void *unused) {
    (void)unused;
    tk_world *world = tk_world_of(self);
    tk_actor cook = tk_actor_create(
        world, &(tk_actor_def){.name = "Cook", .spot = {-90, 5}, .speed = TK_FIXED(333)});
    for (int box = 3; box > 0; box -= 2) {
        bool arrived = tk_walk_to_box(tk_within(self, TK_MS(box * 250)), cook, box);
        tk_actor_info info = tk_actor_get(world, cook);
        trace(world, "%s %s at %x %x, facing %s", info.name, arrived ? "arrived" : "stopped",
              (unsigned)info.x, (unsigned)info.y, tk_facing_name(info.facing));
    }
}

void an_actor_walks(void) {
    static const tk_spot ramp[] = {{0, 0}, {40, 60}, {20, 70}, {0, 20}};
    tk_world *world = open_world((tk_world_def){0});
    tk_walkbox_set(world, 1, -100, 0, 0, 20);
    tk_walkbox_set_polygon(world, 2, ramp, COUNT_OF(ramp));
    tk_walkbox_set(world, 3, -60, 60, 40, 90);
    TK_SPAWN(world, cross_the_floor);
    run_steps(world, 20);
    trace_hash(world);
    run_steps(world, 40);
    close_world(world);
}
