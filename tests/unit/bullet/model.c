/* Bullets against brute force. Seeded scenes fire, change and cancel bullets among entities that
 * move, jump and die, all in mid-frame. The model looks at every pair in every jiffy, in floating
 * point. It shares only the arcs with the library, which volleys.c checks against calculus. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bullet/bullet_flight.h"
#include "unit/entity/rig.h"

enum { SCENES = 24, JIFFIES = 600, TARGETS = 14, TYPES = 4, GROUPS = 3, MOST_SHOTS = 4000 };
enum { FIELD_WIDTH = 320, FIELD_HEIGHT = 240, IMMORTAL = 30000 };

typedef enum deed {
    NOTHING,
    FIRE,
    CANCEL,
    FREEZE,
    REDIRECT,
    CHANGE_TYPE,
    STEER,
    TWEEN,
    TELEPORT,
    FADE,
    SET_SPEED,
    PAUSE,
    DEEDS
} deed;

typedef struct event {
    deed deed;
    int target, group;
    tk_volley_def volley;
    tk_bullet_motion motion;
    tk_bullet_filter filter;
    tk_redirect_def redirect;
    tk_vec vec;
    uint32_t number;
} event;

typedef struct outcome {
    int32_t power[TARGETS], grazes[TARGETS], scores[2];
    size_t count;
    tk_bullet_sprite sprites[MOST_SHOTS];
} outcome;

static struct scene {
    int targets, groups;
    tk_entity_def defs[TARGETS];
    tk_bullet_type_def types[TYPES];
    event events[JIFFIES + 1];
} scene;

static struct play {
    bool has_bullets;
    tk_entity targets[TARGETS];
    tk_group groups[GROUPS];
    outcome outcome;
} play;

static uint32_t dice;
static long hits_seen, grazes_seen, kills_seen;

static int32_t between(int32_t low, int32_t high) {
    dice = tk_hash_mix(dice, 1);
    return low + (int32_t)(dice % (uint32_t)(high - low + 1));
}

static tk_fixed roll_fixed(int32_t low, int32_t high) {
    return between(TK_FIXED(low), TK_FIXED(high));
}

static tk_vec roll_vec(int32_t most) {
    tk_fixed x = roll_fixed(-most, most);
    return (tk_vec){x, roll_fixed(-most, most)};
}

static tk_vec roll_place(void) {
    tk_fixed x = roll_fixed(-20, FIELD_WIDTH + 20);
    return (tk_vec){x, roll_fixed(-20, FIELD_HEIGHT + 20)};
}

static tk_bullet_motion roll_motion(void) {
    tk_bullet_motion motion = {.turn = between(0, 2) ? 0 : between(-130000, 130000)};
    motion.acceleration = between(0, 1) ? 0 : roll_fixed(-900, 900);
    motion.gravity = between(0, 3) ? (tk_vec){0, 0} : roll_vec(1500);
    motion.speed_limit = between(0, 2) ? 0 : roll_fixed(20, 400);
    motion.delay.num = (uint32_t)(between(0, 3) ? 0 : between(1, 40));
    motion.lifetime.num = (uint32_t)(between(0, 3) ? 0 : between(1, 200));
    motion.delay.den = motion.lifetime.den = 1;
    return motion;
}

static void roll_event(event *e) {
    int choice = between(0, 59);
    e->deed = choice < DEEDS ? (deed)choice : choice < 30 ? FIRE : NOTHING;
    e->target = between(0, scene.targets - 1);
    e->group = between(0, scene.groups - 1);
    e->volley.type = (tk_bullet_type)between(1, TYPES);
    e->volley.position = roll_place();
    e->volley.angle = (tk_angle)between(0, 65535);
    e->volley.speed = between(0, 19) ? roll_fixed(0, 300) : roll_fixed(0, 4000);
    e->volley.count = 1U << between(0, 4);
    e->motion = roll_motion();
    e->filter.type = (tk_bullet_type)between(0, TYPES);
    e->filter.center = roll_place();
    e->filter.radius = e->deed != CANCEL && between(0, 1) ? 0 : roll_fixed(1, 120);
    e->redirect.from = (tk_bearing)between(0, 2);
    e->redirect.angle = (tk_angle)between(0, 65535);
    e->redirect.point = roll_place();
    e->redirect.speed = between(0, 1) ? 0 : roll_fixed(1, 500);
    e->vec = e->deed == STEER ? roll_vec(400) : roll_place();
    e->number = (uint32_t)between(1, 40);
}

static void roll_target(tk_entity_def *def, int index) {
    def->position = roll_place();
    def->velocity = roll_vec(60);
    def->acceleration = between(0, 2) ? (tk_vec){0, 0} : roll_vec(80);
    def->size.width = (int16_t)between(1, 30);
    def->size.height = (int16_t)between(1, 30);
    def->kind = (uint16_t)(1 << (between(0, 1) + 8 * between(0, 1)));
    def->power = (int16_t)(index % 2 ? between(2, 25) : IMMORTAL);
    def->score = 1 << index;
    def->flags = TK_FLAG_ROAMING;
    if (def->size.width % 2) { /* a circle or a capsule */
        def->shape.radius = TK_FIXED(def->size.width) / 4;
        def->shape.length = (int16_t)(def->size.height % 2 * def->size.height);
        def->facing = (tk_angle)def->position.x;
    }
}

static void roll_scene(uint32_t seed) {
    static const int target_counts[] = {1, 3, TARGETS};
    static const char *const names[TYPES] = {"a", "b", "c", "d"};
    memset(&scene, 0, sizeof scene);
    dice = seed;
    scene.targets = target_counts[seed % 3];
    scene.groups = seed % 2 ? GROUPS : 1;
    for (int i = 0; i < scene.targets; i++) {
        roll_target(&scene.defs[i], i);
    }
    for (int i = 0; i < TYPES; i++) {
        tk_bullet_type_def *type = &scene.types[i];
        *type = (tk_bullet_type_def){.name = names[i], .damage = (int16_t)(i + 1), .player = i & 1};
        type->radius = roll_fixed(0, 9);
        type->hits = (uint16_t)(i ? between(0, 0x303) : 0x303);
        type->graze_distance = i < 2 ? roll_fixed(1, 12) : 0;
        type->margin = (uint32_t)between(1, 24);
    }
    for (int jiffy = 1; jiffy < JIFFIES; jiffy++) {
        roll_event(&scene.events[jiffy]);
    }
}

static void act_on_bullets(tk_world *world, const event *e) {
    tk_volley_def volley = e->volley;
    volley.motion = &e->motion;
    volley.group = play.groups[e->group];
    if (e->deed == FIRE) {
        tk_bullets_fire(world, &volley);
    } else if (e->deed == CANCEL) {
        tk_bullets_cancel(world, &e->filter);
    } else if (e->deed == FREEZE) {
        tk_bullets_freeze(world, &e->filter, TK_JIFFIES(e->number - 1));
    } else if (e->deed == REDIRECT) {
        tk_bullets_redirect(world, &e->filter, &e->redirect);
    } else if (e->deed == CHANGE_TYPE) {
        tk_bullets_change_type(world, &e->filter, volley.type, &e->motion);
    }
}

static void act(tk_world *world, UNUSED intptr_t data) {
    const event *e = &scene.events[tk_now(world)];
    tk_entity target = play.targets[e->target];
    tk_group group = play.groups[e->group];
    if (e->deed == STEER) {
        tk_entity_set_velocity(world, target, e->vec);
    } else if (e->deed == TWEEN && tk_entity_alive(world, target)) {
        tk_tween_start(world, target,
                       &(tk_tween_def){.position = e->vec, .duration = TK_JIFFIES(e->number)});
    } else if (e->deed == TELEPORT) {
        tk_entity_teleport(world, target, e->vec);
    } else if (e->deed == FADE) {
        tk_entity_set_flags(world, target, TK_FLAG_INTANGIBLE, e->number < 12);
    } else if (e->deed == SET_SPEED) {
        tk_group_set_speed(world, group, e->number, 11);
    } else if (e->deed == PAUSE) {
        (e->number < 10 ? tk_group_pause : tk_group_resume)(world, group);
    } else if (play.has_bullets) {
        act_on_bullets(world, e);
    }
}

static void count_grazes(tk_self *self, void *index) {
    tk_hit graze;
    while (tk_await_graze(self, play.targets[(intptr_t)index], &graze)) {
        play.outcome.grazes[(intptr_t)index] += (int32_t)graze.count;
    }
}

static tk_world *open_scene(tk_duration frame, tk_duration settle_every, bool has_bullets) {
    tk_world *world = open_world(&(tk_world_def){.frame = frame, .settle_every = settle_every});
    memset(&play, 0, sizeof play);
    play.has_bullets = has_bullets;
    tk_set_field(world, (tk_box){0, 0, FIELD_WIDTH, FIELD_HEIGHT});
    for (int i = 0; i < TYPES; i++) {
        tk_bullet_type_define(world, &scene.types[i]);
    }
    for (int i = 0; i < scene.groups; i++) {
        play.groups[i] = tk_group_create(world, NULL);
    }
    for (intptr_t i = 0; i < scene.targets; i++) {
        play.targets[i] = tk_entity_create(world, &scene.defs[i]);
        if (scene.defs[i].power == IMMORTAL) {
            tk_spawn(world, &(tk_task_def){.fn = count_grazes, .pointer = (void *)i});
        }
    }
    tk_timer_start(
        world, &(tk_timer_def){.delay = TK_JIFFIES(1), .period = TK_JIFFIES(1), .handler = act});
    return world;
}

typedef struct point {
    double x, y;
} point;

typedef struct model_shot {
    tk_bullet bullet;
    int group;
    point from, to;
    int type; /* in this jiffy, or zero if it cannot hit */
} model_shot;

typedef struct model_target {
    point from, to;
    bool solid;
} model_target;

static model_shot shots[MOST_SHOTS];
static model_target targets[TARGETS];
static size_t shot_count;
static outcome expected;

static point point_of(tk_vec vec) {
    return (point){real(vec.x), real(vec.y)};
}

static double distance_at(const model_shot *shot, int target, double share) {
    const model_target *t = &targets[target];
    tk_size size = scene.defs[target].size;
    double x = (shot->from.x - t->from.x) * (1 - share) + (shot->to.x - t->to.x) * share;
    double y = (shot->from.y - t->from.y) * (1 - share) + (shot->to.y - t->to.y) * share;
    tk_hit_shape shape = scene.defs[target].shape;
    if (shape.radius) {
        point axis = point_of(tk_vec_polar(scene.defs[target].facing, TK_FIXED_ONE));
        double along = x * axis.x + y * axis.y;
        return hypot(fmax(fmax(-along, along - shape.length), 0), y * axis.x - x * axis.y) -
               real(shape.radius);
    }
    int left = -(size.width / 2);
    int top = -(size.height / 2);
    return hypot(fmax(fmax(left - x, x - left - size.width), 0),
                 fmax(fmax(top - y, y - top - size.height), 0));
}

/* The first share of the jiffy at which they are nearer than the radius, or 2. */
static double first_touch(const model_shot *shot, int target, double radius) {
    const model_target *t = &targets[target];
    double moved = fabs(shot->to.x - shot->from.x - t->to.x + t->from.x) +
                   fabs(shot->to.y - shot->from.y - t->to.y + t->from.y);
    for (double share = 0; share <= 1;) {
        double room = distance_at(shot, target, share) - radius;
        if (room < 0) {
            return share;
        }
        share += moved > 0 ? fmax(room / moved, 1e-5) : 2;
    }
    return 2;
}

typedef struct touch {
    double share;
    size_t shot;
    int is_hit, target;
} touch;

static int compare_touches(const void *first, const void *second) {
    const touch *a = first;
    const touch *b = second;
    return a->share != b->share     ? (a->share < b->share ? -1 : 1)
           : a->shot != b->shot     ? (a->shot < b->shot ? -1 : 1)
           : a->is_hit != b->is_hit ? a->is_hit - b->is_hit
                                    : a->target - b->target;
}

static void settle_touch(const touch *t) {
    model_shot *shot = &shots[t->shot];
    int32_t *power = &expected.power[t->target];
    if (!shot->type || !*power) {
        return;
    }
    const tk_bullet_type_def *type = &scene.types[shot->type - 1];
    if (!t->is_hit) {
        bool counts = !(shot->bullet.state & TK_SHOT_HAS_GRAZED);
        expected.grazes[t->target] += counts && scene.defs[t->target].power == IMMORTAL;
        grazes_seen += counts;
        shot->bullet.state |= TK_SHOT_HAS_GRAZED;
        return;
    }
    *power -= type->damage < *power ? type->damage : *power;
    expected.scores[type->player] += *power ? 0 : scene.defs[t->target].score;
    shot->type = shot->bullet.type = 0;
    hits_seen++;
    kills_seen += !*power;
}

static void collide_all_pairs(void) {
    static touch touches[MOST_SHOTS];
    size_t count = 0;
    for (size_t i = 0; i < shot_count; i++) {
        for (int target = 0; shots[i].type && target < scene.targets; target++) {
            const tk_bullet_type_def *type = &scene.types[shots[i].type - 1];
            bool can_hit = targets[target].solid && (type->hits & scene.defs[target].kind);
            for (int is_hit = !type->graze_distance; can_hit && is_hit < 2; is_hit++) {
                double radius = real(type->radius + (is_hit ? 0 : type->graze_distance));
                touches[count] = (touch){first_touch(&shots[i], target, radius), i, is_hit, target};
                count += touches[count].share <= 1;
            }
        }
    }
    qsort(touches, count, sizeof *touches, compare_touches);
    for (size_t i = 0; i < count; i++) {
        settle_touch(&touches[i]);
    }
}

static bool heads_out(tk_fixed at, int32_t velocity, int32_t bend, int size, int margin) {
    int32_t way = velocity ? velocity : bend;
    return (real(at) < -margin && way <= 0) || (real(at) >= size + margin && way >= 0);
}

static void move_shot(model_shot *shot, int32_t ticks) {
    tk_bullet *b = &shot->bullet;
    shot->type = tk_bullet_is_harmless(b) ? 0 : b->type;
    shot->from = point_of(tk_bullet_place(b));
    for (int32_t tick = 0; tick < ticks && b->type; tick++) {
        tk_bullet_run(b, 1, NULL);
    }
    tk_vec at = tk_bullet_place(b);
    shot->to = point_of(at);
    if (ticks && b->type && b->age >= 0) {
        tk_vec velocity = tk_velocity_on_arc(b, b->age);
        int margin = (int)scene.types[b->type - 1].margin;
        if (heads_out(at.x, velocity.x, b->bend.x, FIELD_WIDTH, margin) ||
            heads_out(at.y, velocity.y, b->bend.y, FIELD_HEIGHT, margin)) {
            b->type = 0;
        }
    }
}

static void fire_in_model(const event *e) {
    for (uint32_t i = 0; i < e->volley.count; i++) {
        assert_true(shot_count < MOST_SHOTS);
        model_shot *shot = &shots[shot_count++];
        *shot = (model_shot){.group = e->group,
                             .bullet = {.origin = e->volley.position,
                                        .age = -(int32_t)e->motion.delay.num,
                                        .forces = tk_forces_of(&e->motion),
                                        .type = (uint8_t)e->volley.type,
                                        .state = TK_SHOT_IS_DELAYED}};
        tk_bullet_launch(&shot->bullet, (tk_angle)(e->volley.angle + i * 65536 / e->volley.count),
                         tk_per_tick(e->volley.speed));
    }
}

static void order_in_model(const event *e) {
    tk_bullet_order order = {
        .verb = (uint8_t)(TK_ORDER_CANCEL + e->deed - CANCEL),
        .from = (uint8_t)e->redirect.from,
        .point = e->redirect.point,
        .speed = e->redirect.speed,
        .angle = e->redirect.angle,
        .wait = (uint16_t)(e->deed == FREEZE ? e->number - 1 : e->motion.delay.num),
        .forces = tk_forces_of(&e->motion),
        .type = (uint8_t)e->volley.type};
    for (size_t i = 0; i < shot_count; i++) {
        tk_bullet *b = &shots[i].bullet;
        point gap = point_of(tk_vec_sub(tk_bullet_place(b), e->filter.center));
        if (b->type && (!e->filter.type || e->filter.type == b->type) &&
            (!e->filter.radius || hypot(gap.x, gap.y) <= real(e->filter.radius))) {
            tk_obey_order(b, &order);
        }
    }
}

static void look_at_targets(const tk_world *world, bool after_event) {
    for (int i = 0; i < scene.targets; i++) {
        targets[i].to = point_of(tk_entity_position(world, play.targets[i]));
        if (after_event) {
            targets[i].from = targets[i].to;
            targets[i].solid = !(tk_entity_flags(world, play.targets[i]) & TK_FLAG_INTANGIBLE);
        }
    }
}

static void run_model_jiffy(tk_world *world, UNUSED intptr_t data) {
    static tk_time clocks[GROUPS];
    const event *e = &scene.events[tk_now(world)];
    for (size_t i = 0; i < shot_count; i++) {
        int group = shots[i].group;
        move_shot(&shots[i], (int32_t)(tk_group_now(world, play.groups[group]) - clocks[group]));
    }
    for (int i = 0; i < scene.groups; i++) {
        clocks[i] = tk_group_now(world, play.groups[i]);
    }
    look_at_targets(world, false);
    collide_all_pairs();
    if (e->deed == FIRE) {
        fire_in_model(e);
    } else if (e->deed >= CANCEL && e->deed <= CHANGE_TYPE) {
        order_in_model(e);
    }
}

/* A world with no bullets tells where the entities are, and how the clocks run. */
static void run_model(void) {
    tk_world *world = open_scene(TK_JIFFIES(1), (tk_duration){0, 0}, false);
    tk_timer_start(world, &(tk_timer_def){.delay = TK_JIFFIES(1),
                                          .period = TK_JIFFIES(1),
                                          .handler = run_model_jiffy,
                                          .priority = 1});
    memset(&expected, 0, sizeof expected);
    shot_count = 0;
    for (int i = 0; i < scene.targets; i++) {
        expected.power[i] = scene.defs[i].power;
    }
    while (tk_now(world) < JIFFIES) {
        look_at_targets(world, true);
        run_steps(world, 1);
    }
    close_world(world);
}

static void compare_with_model(tk_duration frame, tk_duration settle_every) {
    tk_world *world = open_scene(frame, settle_every, true);
    run_until(world, JIFFIES);
    assert_int_equal(tk_now(world), JIFFIES);
    outcome *got = &play.outcome;
    for (int i = 0; i < scene.targets; i++) {
        assert_int_equal(tk_entity_power(world, play.targets[i]), expected.power[i]);
        assert_int_equal(got->grazes[i], expected.grazes[i]);
    }
    assert_int_equal(tk_score(world, 0), expected.scores[0]);
    assert_int_equal(tk_score(world, 1), expected.scores[1]);
    got->count = tk_bullet_draw_list(world, NULL, got->sprites, MOST_SHOTS);
    size_t count = 0;
    for (size_t i = 0; i < shot_count; i++) {
        if (shots[i].bullet.type) {
            const tk_bullet_sprite *sprite = &got->sprites[count++];
            assert_vec(sprite->position, tk_bullet_place(&shots[i].bullet));
            assert_int_equal(sprite->type, shots[i].bullet.type);
        }
    }
    assert_int_equal(got->count, count);
    close_world(world);
}

static void bullets_agree_with_brute_force_at_every_rate(UNUSED void **state) {
    static const tk_duration frames[] = {TK_HZ_INIT(30), TK_HZ_INIT(50), TK_HZ_INIT(60),
                                         TK_HZ_INIT(144)};
    const char *wanted = getenv("BULLET_SCENES");
    for (uint32_t seed = 1; seed <= (wanted ? strtoul(wanted, NULL, 10) : SCENES); seed++) {
        roll_scene(seed);
        run_model();
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            compare_with_model(frames[i], (tk_duration){0, 0});
        }
        compare_with_model(frames[seed % 4], TK_HZ(20));
    }
    print_message("%ld hits, %ld grazes, %ld kills\n", hits_seen, grazes_seen, kills_seen);
    assert_true(hits_seen > 1000 && grazes_seen > 1000 && kills_seen > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bullets_agree_with_brute_force_at_every_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
