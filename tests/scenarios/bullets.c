/* Bullets, which every port must move, sweep, hash and rewind alike, whatever its kernel. */
#include "scenarios.h"

enum { SHIP = 1, MOST = 24 };

static void count_grazes(tk_self *self, void *args) {
    tk_hit graze;
    (void)args;
    while (tk_await_graze(self, tk_entity_tagged(tk_world_of(self), SHIP), &graze)) {
        trace(tk_world_of(self), "%u grazed", (unsigned)graze.count);
    }
}

static void fire_and_aim(tk_world *world, intptr_t data) {
    static const tk_bullet_motion falling = {.gravity = TK_VEC_INIT(20, 90),
                                             .speed_limit = TK_FIXED(80)};
    tk_volley_def volley = {
        .type = 1, .position = TK_VEC(40, 20), .speed = TK_FIXED(50), .count = 5};
    (void)data;
    volley.angle = (tk_angle)tk_random_between(world, 0, 30000);
    volley.motion = volley.angle & 1 ? &falling : NULL;
    tk_bullets_redirect(world,
                        &(tk_bullet_filter){.center = TK_VEC(60, 30), .radius = TK_FIXED(20)},
                        &(tk_redirect_def){.from = TK_BEARING_POINT, .point = TK_VEC(40, 60)});
    tk_bullets_fire(world, &volley);
}

static void trace_bullets(const tk_world *world) {
    tk_bullet_sprite first[2];
    size_t count = tk_bullet_draw_list(world, NULL, first, COUNT_OF(first));
    for (size_t i = 0; i < count; i++) {
        trace(world, "at %x %x, facing %x", (unsigned)first[i].position.x,
              (unsigned)first[i].position.y, (unsigned)first[i].facing);
    }
    trace(world, "%u bullets, power %d", (unsigned)tk_bullets_count(world, NULL),
          (int)tk_entity_power(world, tk_entity_tagged(world, SHIP)));
    trace_hash(world);
}

void bullets_in_a_storm(void) {
    static const tk_bullet_type_def petal = {.name = "petal",
                                             .radius = TK_FIXED(3),
                                             .hits = SHIP,
                                             .damage = 1,
                                             .graze_distance = TK_FIXED(6),
                                             .margin = 4,
                                             .motion = {.acceleration = TK_FIXED(40),
                                                        .turn = TK_DEGREES(100),
                                                        .lifetime = TK_SEC_INIT(1)}};
    static const tk_entity_def ship = {.tag = SHIP,
                                       .position = TK_VEC_INIT(30, 60),
                                       .velocity = TK_VEC_INIT(9, 0),
                                       .size = {8, 8},
                                       .kind = SHIP,
                                       .power = 99};
    tk_world *world =
        open_world((tk_world_def){.max_bullets = MOST, .max_entities = 2, .heap_size = 4096});
    tk_set_field(world, (tk_box){0, 0, 80, 80});
    tk_bullet_type_define(world, &petal);
    tk_entity_create(world, &ship);
    tk_spawn(world, &(tk_task_def){.fn = count_grazes});
    tk_timer_start(world, &(tk_timer_def){.period = TK_JIFFIES(73), .handler = fire_and_aim});
    run_steps(world, 50);
    CHECK(tk_snapshot(world, scratch, sizeof scratch) == TK_OK);
    for (int pass = 0; pass < 2; pass++) {
        CHECK(tk_restore(world, scratch, sizeof scratch) == TK_OK);
        run_steps(world, 60);
        trace_bullets(world);
    }
    CHECK(tk_bullets_fire(world, &(tk_volley_def){.type = 1, .count = MOST}) == TK_ERR_CAPACITY);
    close_world(world);
}
