/* Compares boxes, circles and capsules with brute force, on seeded scenes: their contacts at four
 * frame rates, the point and normal of each, and the queries.
 *
 * The model plays the same scene with entities that cannot collide. It reads every position and
 * facing at every jiffy, and measures every pair in floating point, in small steps in between. */
#include <math.h>
#include <string.h>

#include "rig.h"

enum { CAST = 28, JIFFIES = 300, SCENES = 40, MOST_CONTACTS = 4000 };

#define PI 3.14159265358979323846
#define BLUR 0.04  /* pixels, within which the library may decide either way */
#define STRIDE 0.2 /* the most pixels that a pair moves in one of the model's steps */

typedef struct point {
    double x, y;
} point;

typedef struct pose {
    point at;
    double angle;
    tk_box box;
    tk_hit_shape shape;
} pose;

/* Corners in order: one for a circle, two for a capsule and four for a box. */
static int core_of(const pose *one, point corners[4]) {
    point at = one->at;
    if (!one->shape.radius) {
        for (int i = 0; i < 4; i++) {
            corners[i] = (point){at.x + one->box.x + (i == 1 || i == 2 ? one->box.width : 0),
                                 at.y + one->box.y + (i >= 2 ? one->box.height : 0)};
        }
        return 4;
    }
    for (int i = 0; i < 2; i++) {
        double along = (i - (one->shape.centered ? 0.5 : 0)) * one->shape.length;
        corners[i] = (point){at.x + along * cos(one->angle), at.y + along * sin(one->angle)};
    }
    return one->shape.length ? 2 : 1;
}

static double to_line(point p, point a, point b) {
    point d = {b.x - a.x, b.y - a.y};
    double squared = d.x * d.x + d.y * d.y;
    double t = squared ? fmax(0, fmin(1, ((p.x - a.x) * d.x + (p.y - a.y) * d.y) / squared)) : 0;
    point gap = {a.x + t * d.x - p.x, a.y + t * d.y - p.y};
    return sqrt(gap.x * gap.x + gap.y * gap.y);
}

static double side_of(point p, point a, point b) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static double between_lines(point a, point b, point c, point d) {
    if (side_of(a, c, d) * side_of(b, c, d) < 0 && side_of(c, a, b) * side_of(d, a, b) < 0) {
        return 0;
    }
    return fmin(fmin(to_line(a, c, d), to_line(b, c, d)), fmin(to_line(c, a, b), to_line(d, a, b)));
}

static bool is_in_box(point p, const point *box, int count) {
    return count == 4 && p.x > box[0].x && p.x < box[2].x && p.y > box[0].y && p.y < box[2].y;
}

/* Between their outlines. It is negative if they overlap. */
static double distance(const pose *a, const pose *b) {
    point p[4];
    point q[4];
    int n = core_of(a, p);
    int m = core_of(b, q);
    double depth = fmax(fmax(p[0].x - q[m / 2].x, q[0].x - p[n / 2].x),
                        fmax(p[0].y - q[m / 2].y, q[0].y - p[n / 2].y));
    if (n + m == 8 && depth < 0) {
        return depth;
    }
    double least = is_in_box(p[0], q, m) || is_in_box(q[0], p, n) ? 0 : 1e9;
    for (int i = 0; i < (n == 4 ? 4 : 1); i++) {
        for (int j = 0; j < (m == 4 ? 4 : 1); j++) {
            least = fmin(least, between_lines(p[i], p[(i + 1) % n], q[j], q[(j + 1) % m]));
        }
    }
    return least - real(a->shape.radius) - real(b->shape.radius);
}

/* A dot as small as a shape can be. */
static pose dot_at(tk_vec at) {
    return (pose){.at = {real(at.x), real(at.y)}, .shape.radius = 1};
}

typedef struct player {
    tk_entity entity;
    pose pose; /* as the model last saw it */
    bool fresh;
} player;

static struct {
    player players[CAST];
    int count;
    uint32_t dice;
    bool is_model;
} scene;

static int pick(int low, int high) {
    return low + (int)roll(&scene.dice, (uint32_t)(high - low + 1));
}

static tk_vec pick_vec(int most) {
    tk_fixed x = pick(-most * 997, most * 997) * 65;
    return (tk_vec){x, pick(-most * 997, most * 997) * 65};
}

static pose pick_shape(void) {
    pose one = {0};
    int sort = pick(0, 3);
    if (!sort) {
        one.box.x = (int16_t)pick(-12, 0);
        one.box.y = (int16_t)pick(-12, 0);
        one.box.width = (int16_t)pick(1, 24);
        one.box.height = (int16_t)pick(1, 24);
        return one;
    }
    one.shape.radius = pick(8, 250) * (TK_FIXED_ONE / 32);
    one.shape.length = (int16_t)(sort > 1 ? pick(1, 90) : 0);
    one.shape.centered = sort == 3;
    return one;
}

static void add_player(tk_world *world) {
    player *added = &scene.players[scene.count];
    *added = (player){.pose = pick_shape(), .fresh = true};
    tk_entity_def def = {.tag = (uint16_t)scene.count++, .flags = TK_FLAG_ROAMING};
    def.kind = def.hits = !scene.is_model;
    def.box = added->pose.box;
    def.shape = added->pose.shape;
    def.position = pick_vec(120);
    def.velocity = pick_vec(pick(0, 3) ? 200 : 2000);
    def.parent = scene.count > 4 && !pick(0, 5) ? scene.players[0].entity : (tk_entity){0};
    added->entity = tk_entity_create(world, &def);
    tk_entity_set_facing(world, added->entity, (tk_angle)pick(0, 0xFFFF));
}

static void start_turning(tk_world *world, tk_entity entity) {
    tk_tween_def def = {.property = TK_PROPERTY_FACING, .relative = true};
    def.value = pick(-60000, 60000);
    def.duration = TK_JIFFIES(pick(20, 200));
    def.ease = (tk_ease)pick(TK_EASE_LINEAR, TK_EASE_IN_OUT_SINE);
    def.bounce = pick(0, 1);
    tk_tween_start(world, entity, &def);
}

static void change_shape(tk_world *world, player *one) {
    pose picked = pick_shape();
    one->pose.box = picked.box;
    one->pose.shape = picked.shape;
    one->fresh = true;
    if (picked.shape.radius) {
        tk_entity_set_shape(world, one->entity, picked.shape);
    } else {
        tk_entity_set_box(world, one->entity, picked.box);
    }
}

/* The first player may be a parent, so it never jumps. */
static void play_event(tk_world *world) {
    player *one = &scene.players[pick(0, scene.count - 1)];
    int event = pick(0, 11);
    if (event == 0 && scene.count < CAST) {
        add_player(world);
    } else if (event == 1 && one != scene.players) {
        tk_entity_teleport(world, one->entity, pick_vec(120));
        one->fresh = true;
    } else if (event == 2) {
        tk_entity_set_position(world, one->entity, pick_vec(120));
    } else if (event == 3) {
        change_shape(world, one);
    } else if (event == 4 || event == 5) {
        tk_tween_stop(world, one->entity, TK_PROPERTY_FACING);
        tk_entity_set_facing(world, one->entity, (tk_angle)pick(0, 0xFFFF));
    } else if (event == 6) {
        tk_entity_set_acceleration(world, one->entity, pick_vec(2000));
    } else if (event == 7) {
        tk_entity_set_velocity(world, one->entity, pick_vec(600));
    } else if (event == 8) {
        tk_entity_set_drag(world, one->entity, TK_FIXED(1) * pick(0, 20));
    } else {
        start_turning(world, one->entity);
    }
}

static bool has_event(const tk_world *world) {
    return tk_now(world) % 2 == 0 && tk_now(world) < JIFFIES;
}

HANDLER(direct) {
    if (has_event(world)) {
        play_event(world);
    }
}

static tk_world *open_scene(uint32_t seed, tk_duration frame, bool is_model) {
    tk_world *world = open_world(&(tk_world_def){.frame = frame, .max_entities = 8 * CAST});
    memset(&scene, 0, sizeof scene);
    scene.dice = seed * 2654435761U + 1;
    scene.is_model = is_model;
    while (scene.count < CAST * 2 / 3) {
        add_player(world);
    }
    return world;
}

static pose read_pose(const tk_world *world, const player *one) {
    pose now = one->pose;
    tk_vec at = tk_entity_position(world, one->entity);
    now.at = (point){real(at.x), real(at.y)};
    now.angle = tk_entity_facing(world, one->entity) * PI / 32768;
    return now;
}

typedef struct contact {
    int low, high;
    double time;
    bool doubtful, taken;
    bool deep;     /* they overlapped from the start */
    pose poses[2]; /* at the impact */
    tk_contact_info where;
} contact;

static struct contact_list {
    contact items[MOST_CONTACTS];
    int count;
} expected, found;

static double turn_between(const pose *from, const pose *to) {
    return to->shape.length ? remainder(to->angle - from->angle, 2 * PI) : 0;
}

static pose pose_between(const pose *from, const pose *to, double share) {
    pose between = *to;
    between.at.x = from->at.x + (to->at.x - from->at.x) * share;
    between.at.y = from->at.y + (to->at.y - from->at.y) * share;
    between.angle = from->angle + turn_between(from, to) * share;
    return between;
}

static double way_between(const pose *from, const pose *to) {
    return hypot(to->at.x - from->at.x, to->at.y - from->at.y) +
           fabs(turn_between(from, to)) * to->shape.length;
}

static double distance_at(const pose *before, contact *pair, double share) {
    pair->poses[0] = pose_between(&before[pair->low], &scene.players[pair->low].pose, share);
    pair->poses[1] = pose_between(&before[pair->high], &scene.players[pair->high].pose, share);
    return distance(&pair->poses[0], &pair->poses[1]);
}

static void sweep_pair(const pose *before, contact pair, bool fresh) {
    double way = way_between(&before[pair.low], &scene.players[pair.low].pose) +
                 way_between(&before[pair.high], &scene.players[pair.high].pose);
    double start = distance_at(before, &pair, 0);
    if (start > way + BLUR || (start < -BLUR && !fresh)) {
        return;
    }
    int steps = (int)(way / STRIDE) + 1;
    int entry = 0;
    double least = start;
    for (int step = 1; step <= steps && least > -BLUR; step++) {
        entry = least > 0 ? step : entry;
        least = fmin(least, distance_at(before, &pair, (double)step / steps));
    }
    if (least > STRIDE) {
        return;
    }
    pair.doubtful = least > -BLUR || (start < BLUR && !fresh);
    pair.deep = start < BLUR;
    double outside = fmax(entry - 1, 0) / steps;
    for (double half = 0.5 / steps; entry && half > 1e-7; half /= 2) {
        outside += distance_at(before, &pair, outside + half) > 0 ? half : 0;
    }
    (void)distance_at(before, &pair, outside);
    assert_true(expected.count < MOST_CONTACTS);
    expected.items[expected.count++] = pair;
}

/* Finds the contacts since the last look. Whatever is fresh got there without a sweep. */
static void look(const tk_world *world) {
    pose before[CAST];
    for (int i = 0; i < scene.count; i++) {
        player *one = &scene.players[i];
        pose now = read_pose(world, one);
        before[i] = one->fresh ? now : one->pose;
        one->pose = now;
    }
    for (int high = 0; high < scene.count; high++) {
        for (int low = 0; low < high; low++) {
            sweep_pair(before, (contact){.low = low, .high = high, .time = tk_now(world)},
                       scene.players[low].fresh || scene.players[high].fresh);
        }
    }
    for (int i = 0; i < scene.count; i++) {
        scene.players[i].fresh = false;
    }
}

static void run_model(uint32_t seed) {
    tk_world *world = open_scene(seed, TK_JIFFIES(1), true);
    expected.count = 0;
    look(world);
    while (tk_now(world) < JIFFIES) {
        run_steps(world, 1);
        look(world);
        if (has_event(world)) {
            play_event(world);
            look(world);
        }
    }
    close_world(world);
}

static bool note_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    int a = tk_entity_tag(world, hitter);
    int b = tk_entity_tag(world, target);
    if (found.count < MOST_CONTACTS) {
        found.items[found.count++] =
            (contact){.low = a, .high = b, .time = tk_now(world), .where = tk_contact_get(world)};
    }
    return true;
}

/* The point is on both shapes, and the normal leads straight away from the other. */
static void check_place(const contact *model, const tk_contact_info *where) {
    pose dot = dot_at(where->point);
    pose moved = model->poses[0];
    point normal = {real(where->normal.x), real(where->normal.y)};
    assert_near(hypot(normal.x, normal.y), 1, 0.001);
    assert_near(fmax(distance(&dot, &model->poses[0]), 0), 0, 0.15);
    assert_near(fmax(distance(&dot, &model->poses[1]), 0), 0, 0.15);
    moved.at = (point){moved.at.x + normal.x, moved.at.y + normal.y};
    if (!model->deep) {
        assert_near(distance(&moved, &model->poses[1]), 1, 0.05);
    }
}

static contact *match_for(const contact *actual, int hertz) {
    contact *match = NULL;
    for (contact *one = expected.items; one < expected.items + expected.count; one++) {
        if (!one->taken && one->low == actual->low && one->high == actual->high &&
            one->time <= actual->time && one->time >= actual->time - ceil(300.0 / hertz) &&
            (!match || (match->doubtful && !one->doubtful))) {
            match = one;
        }
    }
    return match;
}

static bool is_only_contact_near(const contact *match) {
    for (const contact *one = expected.items; one < expected.items + expected.count; one++) {
        if (one != match && one->low == match->low && one->high == match->high &&
            fabs(one->time - match->time) <= 20) {
            return false;
        }
    }
    return true;
}

static void compare(uint32_t seed, int hertz) {
    for (const contact *actual = found.items; actual < found.items + found.count; actual++) {
        contact *match = match_for(actual, hertz);
        if (!match) {
            fail_msg("scene %u, %d Hz: %d met %d by %g, but not in the model", (unsigned)seed,
                     hertz, actual->low, actual->high, actual->time);
            return;
        }
        match->taken = true;
        if (!match->doubtful && is_only_contact_near(match)) {
            check_place(match, &actual->where);
        }
    }
    for (contact *one = expected.items; one < expected.items + expected.count; one++) {
        if (!one->taken && !one->doubtful) {
            fail_msg("scene %u, %d Hz: %d did not meet %d at %g", (unsigned)seed, hertz, one->low,
                     one->high, one->time);
        }
        one->taken = false;
    }
}

static uint32_t sum_of_contacts(void) {
    uint32_t sum = 0;
    for (const contact *one = found.items; one < found.items + found.count; one++) {
        sum = sum * 31 + (uint32_t)(one->low * CAST + one->high) + (uint32_t)one->where.point.x +
              (uint32_t)one->where.normal.y;
    }
    return sum;
}

TEST(contacts_agree_with_brute_force_and_are_the_same_at_each_rate) {
    static const int hertz[] = {30, 50, 60, 144};
    int sure = 0;
    for (uint32_t seed = 0; seed < SCENES; seed++) {
        uint32_t first = 0;
        run_model(seed);
        for (size_t i = 0; i < COUNT_OF(hertz); i++) {
            world = open_scene(seed, TK_HZ(hertz[i]), false);
            found.count = 0;
            tk_set_contact_handler(world, note_contact);
            START(.period = TK_JIFFIES(1), .delay = TK_JIFFIES(1), .handler = direct);
            run_until(world, JIFFIES);
            close_world(world);
            compare(seed, hertz[i]);
            first = i ? first : sum_of_contacts();
            assert_int_equal(sum_of_contacts(), first);
        }
        for (int i = 0; i < expected.count; i++) {
            sure += !expected.items[i].doubtful;
        }
    }
    assert_true(sure > 50 * SCENES);
}

/* A crowd that is large enough for the index, and is changed between queries. */
enum { CROWD = 300 };

static player crowd[CROWD];
static int results_checked;

static void renew(tk_world *world, player *one) {
    tk_entity_remove(world, one->entity);
    one->pose = pick_shape();
    tk_entity_def def = {.box = one->pose.box, .shape = one->pose.shape};
    def.position = pick_vec(400);
    def.velocity = pick_vec(3000);
    def.facing = (tk_angle)pick(0, 0xFFFF);
    def.kind = (uint16_t)(1 << pick(0, 2) >> 1);
    def.group = pick(0, 1) ? tk_entity_group(world, crowd[0].entity) : (tk_group){0};
    def.parent = one != crowd && !pick(0, 20) ? crowd[0].entity : (tk_entity){0};
    one->entity = tk_entity_create(world, &def);
}

static void disturb(tk_world *world) {
    player *one = &crowd[pick(1, CROWD - 1)];
    int event = pick(0, 5);
    if (event == 0) {
        renew(world, one);
    } else if (event == 1) {
        change_shape(world, one);
    } else if (event == 2) {
        tk_entity_set_kind(world, one->entity, 1U << pick(0, 2) >> 1, 0);
    } else if (event == 3) {
        tk_entity_set_position(world, crowd[0].entity, pick_vec(100));
    } else {
        tk_vec nudge = pick_vec(event == 4 ? 6 : 200);
        tk_entity_set_position(world, one->entity,
                               tk_vec_add(tk_entity_offset(world, one->entity), nudge));
    }
}

static bool has_kind(const tk_world *world, const player *one, uint32_t kinds) {
    return !kinds || (tk_entity_kind(world, one->entity) & kinds);
}

static void check_area(const tk_world *world, const pose *area, uint32_t kinds,
                       const tk_entity *results, size_t count) {
    bool listed[2 * CROWD] = {false};
    for (size_t i = 0; i < count; i++) {
        assert_true(!i || results[i].slot > results[i - 1].slot);
        listed[results[i].slot] = true;
    }
    for (const player *one = crowd; one < crowd + CROWD; one++) {
        pose now = read_pose(world, one);
        double gap = has_kind(world, one, kinds) ? distance(area, &now) : 1;
        assert_true(fabs(gap) < BLUR || listed[one->entity.slot] == (gap < 0));
    }
    results_checked += (int)count;
}

static void check_ray(const tk_world *world, tk_vec from, tk_vec to, uint32_t kinds) {
    tk_ray_hit hit = {.point = to};
    bool met = tk_cast_ray(world, from, to, kinds, &hit);
    pose start = dot_at(from);
    pose end = dot_at(hit.point);
    double length = hypot(end.at.x - start.at.x, end.at.y - start.at.y);
    pose clear = {start.at, atan2(real(to.y - from.y), real(to.x - from.x)),
                  .shape = {1, 0, false}};
    clear.shape.length = (int16_t)fmax(length - 0.1, 0);
    assert_true(!met || fabs(real(hit.distance) - length) < 0.2);
    for (const player *one = crowd; one < crowd + CROWD; one++) {
        pose now = read_pose(world, one);
        if (met && TK_IS_SAME(one->entity, hit.entity)) {
            pose outside = dot_at(tk_vec_add(hit.point, hit.normal));
            assert_near(distance(&end, &now), 0, BLUR);
            assert_near(distance(&outside, &now), 1, BLUR);
            assert_true(has_kind(world, one, kinds));
            results_checked++;
        } else if (has_kind(world, one, kinds) && distance(&start, &now) > BLUR) {
            assert_true(distance(&clear, &now) > (now.shape.radius ? -BLUR : 0));
        }
    }
}

static void check_touching(const tk_world *world, const player *one, uint32_t kinds) {
    tk_entity first = {UINT32_MAX, 0};
    for (const player *other = crowd; other < crowd + CROWD; other++) {
        if (other != one && other->entity.slot < first.slot && has_kind(world, other, kinds) &&
            tk_entities_overlap(world, one->entity, other->entity)) {
            first = other->entity;
        }
    }
    assert_int_equal(tk_entity_touching(world, one->entity, kinds).generation, first.generation);
}

HANDLER(query) {
    for (int round = 0; round < 6; round++) {
        tk_entity results[CROWD];
        uint32_t kinds = (uint32_t)pick(0, 3);
        tk_vec at = pick_vec(400);
        pose area = dot_at(at);
        area.shape.radius = TK_FIXED(1) * pick(1, 150);
        check_area(world, &area, kinds, results,
                   tk_entities_in_circle(world, at, area.shape.radius, kinds, results, CROWD));
        area =
            (pose){.box = {(int16_t)tk_fixed_floor(at.x), (int16_t)tk_fixed_floor(at.y), 70, 200}};
        check_area(world, &area, kinds, results,
                   tk_entities_in_box(world, area.box, kinds, results, CROWD));
        disturb(world);
        check_ray(world, at, pick_vec(600), kinds);
        check_touching(world, &crowd[pick(0, CROWD - 1)], kinds);
        disturb(world);
    }
}

TASK(query_each_frame) {
    while (tk_next(self)) {
        query(world, 0);
    }
}

TEST_IN(queries_agree_with_brute_force, .max_entities = 2 * CROWD) {
    tk_group fast = tk_group_create(world, NULL);
    tk_group_set_speed(world, fast, 3, 1);
    crowd[0].pose.shape.radius = TK_FIXED(5);
    crowd[0].entity =
        tk_entity_create(world, &(tk_entity_def){.shape = crowd[0].pose.shape, .group = fast});
    for (int i = 1; i < CROWD; i++) {
        renew(world, &crowd[i]);
    }
    START(.period = TK_JIFFIES(1), .handler = query, .group = fast);
    SPAWN(.fn = query_each_frame);
    for (int frame = 0; frame < 6; frame++) {
        static player kept[CROWD];
        saved_world saved = save_world(world);
        memcpy(kept, crowd, sizeof crowd);
        query(world, 0);
        restore_world(world, saved);
        memcpy(crowd, kept, sizeof crowd);
        query(world, 0);
        run_steps(world, 1);
    }
    assert_true(results_checked > 5000);
}
