/* A scenario of circles, capsules and queries, whose 64-bit products a small CPU builds by hand. */
#include "scenarios.h"

enum { KIND_TARGET = 1 };

static bool trace_round_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    tk_contact_info where = tk_contact_get(world);
    trace(world, "%u met %u at %x %x, normal %x %x", (unsigned)hitter.slot, (unsigned)target.slot,
          (unsigned)where.point.x, (unsigned)where.point.y, (unsigned)where.normal.x,
          (unsigned)where.normal.y);
    return true;
}

void entities_that_are_round(void) {
    static const tk_entity_def cast[] = {
        {.shape = {TK_FIXED(2), 150, false}, .hits = KIND_TARGET},
        {.shape.radius = TK_FIXED_RATIO(7, 2),
         .position = TK_VEC_INIT(60, 40),
         .kind = KIND_TARGET},
        {.size = {12, 20}, .position = TK_VEC_INIT(-10, 90), .kind = KIND_TARGET},
        {.shape = {TK_FIXED(3), 40, true},
         .position = TK_VEC_INIT(160, 55),
         .acceleration = TK_VEC_INIT(-2000, 70),
         .facing = TK_DEGREES(70),
         .kind = KIND_TARGET,
         .hits = KIND_TARGET}};
    tk_world *world = open_world((tk_world_def){.max_entities = 8});
    tk_entity entities[COUNT_OF(cast)];
    CHECK(tk_enable_shapes(world) == TK_OK);
    for (size_t i = 0; i < COUNT_OF(cast); i++) {
        entities[i] = tk_entity_create(world, &cast[i]);
    }
    tk_set_contact_handler(world, trace_round_contact);
    tk_entity_set_tint(world, entities[1], 0x123456);
    tk_entity_set_data(world, entities[2], "bytes", 5);
    tk_tween_start(world, entities[0],
                   &(tk_tween_def){.property = TK_PROPERTY_FACING,
                                   .value = TK_DEGREES(170),
                                   .duration = TK_MS(400)});
    run_steps(world, 30);
    tk_ray_hit hit;
    CHECK(tk_cast_ray(world, TK_VEC(300, -7), TK_VEC(0, 52), KIND_TARGET, &hit));
    trace(world, "ray met %u after %x, and %u are near", (unsigned)hit.entity.slot,
          (unsigned)hit.distance,
          (unsigned)tk_entities_in_circle(world, TK_VEC(20, 60), TK_FIXED(45), 0, entities,
                                          COUNT_OF(entities)));
    close_world(world);
}
