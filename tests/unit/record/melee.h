/* A seeded game of contacts, edges and scenes, for the tests of settling and for a fixture that
 * release 1.0 recorded. So it uses only that release's calls, and must not change. */
#ifndef TESTS_RECORD_MELEE_H
#define TESTS_RECORD_MELEE_H

#include <ticklet/ticklet.h>

#define MELEE_JIFFIES 1500

typedef struct melee {
    uint32_t trace; /* a hash of what happened, and when */
    uint32_t contacts, scenes;
} melee;

static inline void melee_note(tk_world *world, uint32_t value) {
    melee *game = tk_state(world);
    if (tk_now(world) <= MELEE_JIFFIES) {
        game->trace = ((game->trace ^ value) * 16777619U ^ tk_now(world)) * 16777619U;
    }
}

static inline void melee_note_entity(tk_world *world, tk_entity entity) {
    tk_vec at = tk_entity_position(world, entity);
    melee_note(world, entity.slot << 16 ^ entity.generation);
    melee_note(world, (uint32_t)at.x * 31 + (uint32_t)at.y);
    melee_note(world, (uint32_t)tk_entity_power(world, entity));
}

static inline tk_vec melee_vec(tk_world *world, int most) {
    tk_fixed x = tk_random_between(world, -most * TK_FIXED_ONE, most * TK_FIXED_ONE);
    return (tk_vec){x, tk_random_between(world, -most * TK_FIXED_ONE, most * TK_FIXED_ONE)};
}

static inline void melee_steer(tk_world *world, tk_entity entity) {
    tk_vec points[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        points[i] = melee_vec(world, 70);
    }
    tk_tween_def tween = {.position = points[0], .duration = TK_JIFFIES(17), .bounce = true};
    tk_path path = {.points = points, .count = 3, .speed = TK_FIXED(900)};
    switch (tk_random_between(world, 0, 7)) {
    case 0:
        tk_tween_start(world, entity, &tween);
        break;
    case 1:
        tk_path_start(world, entity, &path);
        break;
    case 2:
        tk_entity_teleport(world, entity, points[0]);
        break;
    case 3:
        tk_entity_set_position(world, entity, points[0]);
        break;
    case 4:
        tk_entity_set_drag(world, entity, TK_FIXED(3));
        break;
    case 5:
        tk_entity_set_acceleration(world, entity, melee_vec(world, 3000));
        break;
    default:
        tk_entity_set_velocity(world, entity, melee_vec(world, 700));
    }
}

static inline tk_entity melee_anyone(tk_world *world) {
    tk_entity found = {0};
    for (int skip = tk_random_between(world, 0, 12); skip >= 0; skip--) {
        found = tk_entity_next(world, found, TK_ANY_KIND);
    }
    return found;
}

static inline void melee_spawn(tk_world *world, intptr_t data) {
    (void)data;
    tk_entity_def def = {
        .size = {14, 14}, .kind = 1, .hits = 1, .damage = 1, .power = 3, .score = 7};
    if (tk_random_between(world, 0, 1)) {
        def = (tk_entity_def){.size = {2, 2}, .hits = 1, .damage = 1, .flags = TK_FLAG_SHOT};
        def.player = (uint8_t)tk_random_between(world, 0, 1);
        def.lifetime = TK_JIFFIES(tk_random_between(world, 1, 60));
    }
    def.flags |= tk_random_between(world, 0, 3) ? 0 : TK_FLAG_CONFINED;
    def.parent = tk_random_between(world, 0, 5) ? (tk_entity){0} : melee_anyone(world);
    def.group = tk_random_between(world, 0, 2) ? (tk_group){0}
                                               : tk_entity_group(world, melee_anyone(world));
    def.position = melee_vec(world, 60);
    def.velocity = melee_vec(world, def.power ? 200 : 900);
    melee_note_entity(world, tk_entity_create(world, &def));
    tk_entity other = melee_anyone(world);
    melee_steer(world, other);
    melee_note_entity(world, other);
    melee_note(world, (uint32_t)(tk_score(world, 0) * 1000 + tk_score(world, 1)));
}

static inline bool melee_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    ((melee *)tk_state(world))->contacts += tk_now(world) <= MELEE_JIFFIES;
    melee_note_entity(world, hitter);
    melee_note_entity(world, target);
    if (!tk_random_between(world, 0, 4)) {
        melee_steer(world, target);
    }
    return tk_random_between(world, 0, 9) != 0;
}

static inline void melee_change_speed(tk_world *world, intptr_t data) {
    (void)data;
    tk_group group =
        tk_entity_group(world, tk_entity_tagged(world, (uint16_t)tk_scene_depth(world)));
    tk_group_set_speed(world, group, (uint32_t)tk_random_between(world, 1, 7), 3);
}

static inline void melee_enter(tk_world *world, intptr_t data);

static inline void melee_leave(tk_world *world, intptr_t data) {
    (void)data;
    tk_scene_def next = {.name = "arena", .enter = melee_enter};
    if (tk_scene_depth(world) > 1) {
        tk_scene_pop(world);
    } else if (tk_random_between(world, 0, 1)) {
        tk_scene_push(world, &next);
    } else {
        tk_scene_change(world, &next);
    }
}

static inline void melee_enter(tk_world *world, intptr_t data) {
    (void)data;
    ((melee *)tk_state(world))->scenes += tk_now(world) <= MELEE_JIFFIES;
    melee_note(world, tk_scene_depth(world));
    tk_entity_create(world, &(tk_entity_def){.tag = (uint16_t)tk_scene_depth(world),
                                             .size = {20, 20},
                                             .kind = 1,
                                             .flags = TK_FLAG_CONFINED,
                                             .group = tk_group_create(world, NULL)});
    tk_timer_start(world, &(tk_timer_def){.period = TK_MS(11), .handler = melee_spawn});
    tk_timer_start(world, &(tk_timer_def){.period = TK_MS(130), .handler = melee_change_speed});
    tk_timer_start(
        world, &(tk_timer_def){.delay = TK_MS(710), .period = TK_MS(310), .handler = melee_leave});
}

static inline tk_world_def melee_def(uint32_t seed, tk_duration frame) {
    return (tk_world_def){
        .seed = seed, .frame = frame, .max_entities = 256, .state_size = sizeof(melee)};
}

static inline tk_world *start_melee(tk_world *world) {
    tk_set_field(world, (tk_box){-80, -80, 160, 160});
    tk_set_contact_handler(world, melee_contact);
    tk_scene_change(world, &(tk_scene_def){.name = "arena", .enter = melee_enter});
    return world;
}

#endif
