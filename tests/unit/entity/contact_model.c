/* Compares contacts with a naive model, on seeded scenes in which entities are born, removed, run
 * out of time, turn, teleport, follow tweens and paths, change shape and are attached.
 *
 * The model plays the same scene with entities that cannot collide. It reads every position at
 * every jiffy, and sweeps every pair in floating point. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

enum { CAST = 64, JIFFIES = 300, SCENES = 100, MOST_CONTACTS = 8000, PARENTS = 8 };

/* Contacts that are closer than this, in jiffies, may come in either order. */
#define BLUR 0.002

typedef struct player {
    tk_entity entity;
    tk_entity_def def; /* with its present box, kind and flags */
    int parent;        /* or -1 */
    tk_time expires;   /* or 0 */
    bool present, fresh;
    double x, y; /* where the model last saw it */
} player;

typedef struct contact {
    double time;
    int low, high;                /* the two players */
    bool graze;                   /* too slight for the library's precision to decide */
    bool spends_low, spends_high; /* whether each is a shot that the contact destroys */
    bool taken;                   /* the library has found it */
} contact;

static struct {
    player players[CAST];
    int count;
    uint32_t dice;
    bool is_model, deadly;
    tk_group slow;
} scene;

typedef struct contact_list {
    contact items[MOST_CONTACTS];
    int count;
} contact_list;

static contact_list expected, found;

static int pick(int low, int high) {
    return low + (int)roll(&scene.dice, (uint32_t)(high - low + 1));
}

static tk_vec pick_vec(int most) {
    tk_fixed x = pick(-most * 997, most * 997) * 65;
    return (tk_vec){x, pick(-most * 997, most * 997) * 65};
}

static tk_box pick_box(void) {
    tk_box box = {(int16_t)pick(-12, 0), 0, 0, 0};
    box.y = (int16_t)pick(-12, 0);
    box.width = (int16_t)pick(1, 24);
    box.height = (int16_t)pick(1, 24);
    return box;
}

static void pick_kind(tk_entity_def *def) {
    def->kind = (uint16_t)(1 << pick(0, 2));
    def->hits = (uint16_t)pick(0, 7);
}

/* The first few players never end by themselves or by a hit, so they can be parents. */
static void add_player(tk_world *world) {
    player *added = &scene.players[scene.count];
    tk_entity_def def = {.tag = (uint16_t)scene.count, .size = {8, 8}, .flags = TK_FLAG_ROAMING};
    def.position = pick_vec(80);
    def.velocity = pick_vec(pick(0, 2) ? 300 : 2500);
    def.box = pick_box();
    pick_kind(&def);
    def.flags |= pick(0, 4) ? 0 : TK_FLAG_CONFINED;
    *added = (player){.parent = -1, .present = true, .fresh = true};
    if (!pick(0, 3)) {
        def.group = scene.slow;
    } else if (scene.count >= PARENTS && pick(0, 1)) {
        def.lifetime = TK_JIFFIES(2 * pick(0, 30) + 1); /* odd, so that it meets no other event */
        added->expires = tk_now(world) + def.lifetime.num;
    }
    def.flags |= scene.count >= PARENTS && pick(0, 1) && scene.deadly ? TK_FLAG_SHOT : 0;
    added->def = def;
    if (scene.is_model) {
        def.kind = def.hits = 0;
        def.lifetime = (tk_duration){0};
    }
    added->entity = tk_entity_create(world, &def);
    scene.count++;
}

static bool descends_from(int index, int ancestor) {
    while (index > ancestor) {
        index = scene.players[index].parent;
    }
    return index == ancestor;
}

static void mark_tree(int root, bool present) {
    for (int i = root; i < scene.count; i++) {
        scene.players[i].fresh |= descends_from(i, root);
        scene.players[i].present &= present || !descends_from(i, root);
    }
}

static void start_tween(tk_world *world, tk_entity entity) {
    tk_tween_def def = {.property = (tk_property)pick(TK_PROPERTY_POSITION, TK_PROPERTY_Y)};
    def.position = pick_vec(90);
    def.value = def.position.x;
    def.duration = TK_JIFFIES(pick(1, 40));
    def.ease = (tk_ease)pick(TK_EASE_LINEAR, TK_EASE_IN_OUT_BOUNCE);
    def.bounce = !pick(0, 2);
    tk_tween_start(world, entity, &def);
}

/* Each leg takes more than a jiffy, or the model would not see its corner. */
static void start_path(tk_world *world, tk_entity entity) {
    tk_vec points[4];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = pick_vec(40);
        points[i].x += i % 2 ? TK_FIXED(60) : TK_FIXED(-60);
    }
    tk_path path = {.points = points, .count = COUNT_OF(points), .smooth = pick(0, 1)};
    path.speed = TK_FIXED(1) * pick(300, 4000);
    path.loop = pick(0, 1);
    path.relative = true;
    tk_path_start(world, entity, &path);
}

static void change_motion(tk_world *world, tk_entity entity) {
    switch (pick(0, 6)) {
    case 0:
        tk_entity_set_acceleration(world, entity, pick_vec(20000));
        break;
    case 1:
        tk_entity_set_drag(world, entity, TK_FIXED(1) * pick(0, 20));
        break;
    case 2:
    case 3:
        start_tween(world, entity);
        break;
    case 4:
        start_path(world, entity);
        break;
    default:
        tk_entity_set_velocity(world, entity, pick_vec(2000));
    }
}

static void change_shape(tk_world *world, player *one) {
    tk_entity_def before = one->def;
    switch (pick(0, 2)) {
    case 0:
        one->def.box = pick_box();
        tk_entity_set_box(world, one->entity, one->def.box);
        one->fresh = memcmp(&before.box, &one->def.box, sizeof before.box) != 0;
        break;
    case 1:
        pick_kind(&one->def);
        tk_entity_set_kind(world, one->entity, scene.is_model ? 0 : one->def.kind,
                           scene.is_model ? 0 : one->def.hits);
        one->fresh = before.kind != one->def.kind || before.hits != one->def.hits;
        break;
    default:
        one->def.flags ^= TK_FLAG_INTANGIBLE;
        tk_entity_set_flags(world, one->entity, TK_FLAG_INTANGIBLE,
                            (one->def.flags & TK_FLAG_INTANGIBLE) != 0);
        one->fresh = true;
    }
}

static void change_parent(tk_world *world, int index) {
    player *one = &scene.players[index];
    int parent = pick(0, PARENTS - 1);
    tk_vec offset = pick_vec(30);
    if (one->parent >= 0 && !(one->def.flags & TK_FLAG_CONFINED)) {
        tk_entity_detach(world, one->entity);
        one->parent = -1;
    } else if (parent < index && scene.players[parent].present) {
        tk_entity_attach(world, one->entity, scene.players[parent].entity, offset);
        one->parent = parent;
        mark_tree(index, true);
    }
}

static void change_clock(tk_world *world) {
    int choice = pick(0, 5);
    if (choice == 0) {
        tk_group_pause(world, scene.slow);
    } else if (choice < 3) {
        tk_group_resume(world, scene.slow);
    } else {
        tk_group_set_speed(world, scene.slow, 1, (uint32_t)choice - 2);
    }
}

/* Returns whether the event moved something in a line, and so must be swept. */
static bool play_event(tk_world *world) {
    int index = pick(0, scene.count - 1);
    player *one = &scene.players[index];
    int event = one->present ? pick(0, 15) : 0;
    if (event < 2 && scene.count < CAST) {
        add_player(world);
    } else if (event == 2 && !pick(0, 1)) {
        tk_entity_remove(world, one->entity);
        mark_tree(index, false);
    } else if (event == 3) {
        tk_tween_stop(world, one->entity, TK_PROPERTY_POSITION); /* or it would undo the move */
        tk_entity_teleport(world, one->entity, pick_vec(80));
        mark_tree(index, true);
    } else if (event == 4) {
        tk_tween_stop(world, one->entity, TK_PROPERTY_POSITION);
        tk_entity_set_position(world, one->entity, pick_vec(80));
    } else if (event == 5) {
        change_shape(world, one);
    } else if (event == 6 || event == 7) {
        change_parent(world, index);
    } else if (event == 8) {
        change_clock(world);
    } else if (event > 8) {
        change_motion(world, one->entity);
    }
    return event == 4 || event > 8;
}

static void direct(tk_world *world, intptr_t data) {
    (void)data;
    if (tk_now(world) % 2 == 0 && tk_now(world) < JIFFIES) {
        (void)play_event(world);
    }
    for (int i = 0; i < scene.count; i++) {
        scene.players[i].present &= scene.players[i].expires != tk_now(world);
    }
}

static tk_world *open_scene(uint32_t seed, tk_duration frame, bool is_model) {
    tk_world *world = open_world(&(tk_world_def){.frame = frame, .max_entities = 4 * CAST});
    memset(&scene, 0, sizeof scene);
    scene.dice = seed * 2654435761U + 1;
    scene.is_model = is_model;
    scene.deadly = seed % 2;
    scene.slow = tk_group_create(world, NULL);
    tk_set_field(world, (tk_box){-100, -100, 200, 200});
    while (scene.count < 2 * PARENTS) {
        add_player(world);
    }
    return world;
}

/* Narrows the times at which a gap that goes from `from` to `to` is between the limits. */
static void clip(double from, double to, double low, double high, double times[2]) {
    if (from == to) {
        times[0] = from > low && from < high ? times[0] : 9;
        return;
    }
    double a = (low - from) / (to - from);
    double b = (high - from) / (to - from);
    times[0] = fmax(times[0], fmin(a, b));
    times[1] = fmin(times[1], fmax(a, b));
}

static bool can_meet(const player *a, const player *b) {
    return a->present && b->present && !((a->def.flags | b->def.flags) & TK_FLAG_INTANGIBLE) &&
           ((a->def.hits & b->def.kind) || (b->def.hits & a->def.kind));
}

static void sweep_pair(const player *before, int low, int high, double start, double length) {
    const player *a = &scene.players[low];
    const player *b = &scene.players[high];
    const tk_box *p = &a->def.box;
    const tk_box *q = &b->def.box;
    double times[2] = {-9, 9};
    clip(before[high].x - before[low].x, b->x - a->x, p->x - q->x - q->width,
         p->x + p->width - q->x, times);
    clip(before[high].y - before[low].y, b->y - a->y, p->y - q->y - q->height,
         p->y + p->height - q->y, times);
    bool graze = fabs(times[1] - times[0]) < 1 / 8192.0;
    if (times[0] < 1 && times[1] > 0 && (times[0] < times[1] || graze) &&
        (times[0] >= 0 || a->fresh || b->fresh)) {
        assert_true(expected.count < MOST_CONTACTS);
        expected.items[expected.count++] =
            (contact){start + length * fmax(times[0], 0),
                      low,
                      high,
                      graze,
                      (a->def.flags & TK_FLAG_SHOT) && (a->def.hits & b->def.kind),
                      (b->def.flags & TK_FLAG_SHOT) && (b->def.hits & a->def.kind),
                      false};
    }
}

/* Reads every position, and finds the contacts since the last look. A jump is not swept. */
static void look(const tk_world *world, double start, double length, bool jumped) {
    static player before[CAST];
    for (int i = 0; i < scene.count; i++) {
        player *one = &scene.players[i];
        tk_vec at = tk_entity_position(world, one->entity);
        before[i] = *one;
        one->x = real(at.x);
        one->y = real(at.y);
    }
    for (int high = 0; high < scene.count; high++) {
        for (int low = 0; low < high; low++) {
            if (can_meet(&scene.players[low], &scene.players[high])) {
                sweep_pair(jumped ? scene.players : before, low, high, start, length);
            }
        }
    }
    for (int i = 0; i < scene.count; i++) {
        scene.players[i].fresh = false;
    }
}

static int by_time(const void *first, const void *second) {
    const contact *a = first;
    const contact *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static void run_model(uint32_t seed) {
    tk_world *world = open_scene(seed, TK_JIFFIES(1), true);
    expected.count = 0;
    look(world, 0, 0, true);
    while (tk_now(world) < JIFFIES) {
        run_steps(world, 1);
        look(world, tk_now(world) - 1, 1, false);
        if (tk_now(world) % 2 == 0 && tk_now(world) < JIFFIES) {
            look(world, tk_now(world), 0, !play_event(world));
        } else {
            direct(world, 0);
        }
    }
    qsort(expected.items, (size_t)expected.count, sizeof *expected.items, by_time);
    close_world(world);
}

static bool note_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    int a = tk_entity_tag(world, hitter);
    int b = tk_entity_tag(world, target);
    if (found.count < MOST_CONTACTS) {
        found.items[found.count++] =
            (contact){.time = tk_now(world), .low = a < b ? a : b, .high = a < b ? b : a};
    }
    return true;
}

static void run_library(uint32_t seed, tk_duration frame) {
    tk_world *world = open_scene(seed, frame, false);
    found.count = 0;
    tk_set_contact_handler(world, note_contact);
    START(.period = TK_JIFFIES(1), .delay = TK_JIFFIES(1), .handler = direct);
    run_until(world, JIFFIES);
    close_world(world);
}

static bool is_pending(const contact *one, const bool *spent) {
    return !one->taken && !spent[one->low] && !spent[one->high];
}

/* The earliest contact that the library still owes, or null. */
static const contact *next_owed(const bool *spent) {
    for (const contact *one = expected.items; one < expected.items + expected.count; one++) {
        if (is_pending(one, spent) && !one->graze) {
            return one;
        }
    }
    return NULL;
}

/* The model's contact for one that the library found: in the same frame, and not out of turn. */
static contact *match_for(const contact *actual, const bool *spent, int hertz) {
    const contact *owed = next_owed(spent);
    double latest = fmin(actual->time, owed ? owed->time + BLUR : JIFFIES);
    contact *match = NULL;
    for (contact *one = expected.items; one < expected.items + expected.count; one++) {
        if (is_pending(one, spent) && one->low == actual->low && one->high == actual->high &&
            one->time <= latest && one->time >= actual->time - ceil(300.0 / hertz) &&
            (!match || match->graze)) {
            match = one;
        }
    }
    return match;
}

static void compare(uint32_t seed, int hertz) {
    bool spent[CAST] = {false};
    for (int i = 0; i < expected.count; i++) {
        expected.items[i].taken = false;
    }
    for (const contact *actual = found.items; actual < found.items + found.count; actual++) {
        contact *match = match_for(actual, spent, hertz);
        if (!match) {
            const contact *next = next_owed(spent);
            fail_msg("scene %u, %d Hz: %d met %d by %g; the model has %d and %d at %g",
                     (unsigned)seed, hertz, actual->low, actual->high, actual->time,
                     next ? next->low : -1, next ? next->high : -1, next ? next->time : 0);
            return;
        }
        match->taken = true;
        spent[match->low] |= match->spends_low;
        spent[match->high] |= match->spends_high;
    }
    const contact *lost = next_owed(spent);
    if (lost) {
        fail_msg("scene %u, %d Hz: %d and %d did not meet at %g", (unsigned)seed, hertz, lost->low,
                 lost->high, lost->time);
    }
}

TEST(contacts_and_their_order_agree_with_a_model_of_every_jiffy) {
    static const int hertz[] = {30, 50, 60, 144};
    int total = 0;
    for (uint32_t seed = 0; seed < SCENES; seed++) {
        run_model(seed);
        for (size_t i = 0; i < COUNT_OF(hertz); i++) {
            run_library(seed, TK_HZ(hertz[i]));
            compare(seed, hertz[i]);
            total += found.count;
        }
    }
    assert_true(total > 200 * SCENES);
}
