/* Walkboxes, and routes against a brute force that shares no method with the library: doubles,
 * every corner and crossing as a node, sight by cutting a line at every edge, and Floyd-Warshall.
 */
#include <stdlib.h>

#include "support/fixture.h"

enum { MOST_BOXES = 9, MOST_NODES = 400, CELL = 16, CELLS = 20 };
#define FAR 1e18

typedef struct point {
    double x, y;
} point;

typedef struct shape {
    point corners[4];
    size_t count;
} shape;

static shape shapes[MOST_BOXES];
static size_t shape_count;

static double cross(point a, point b, point c, point d) {
    return (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
}

static double distance(point a, point b) {
    double square = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
    double root = 256;
    for (int i = 0; i < 24 && square > 0; i++) {
        root = (root + square / root) / 2;
    }
    return square > 0 ? root : 0;
}

static point along(point a, point b, double t) {
    return (point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static bool on_floor(point p, double slack) {
    for (const shape *s = shapes; s < shapes + shape_count; s++) {
        bool left = false;
        bool right = false;
        for (size_t i = 0; i < s->count; i++) {
            double side = cross(s->corners[i], s->corners[(i + 1) % s->count], s->corners[i], p);
            left |= side < -slack;
            right |= side > slack;
        }
        if (!left || !right) {
            return true;
        }
    }
    return false;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Where, from 0 to 1, the line meets an edge. */
static size_t cuts_of(point a, point b, double *cuts) {
    size_t count = 0;
    for (const shape *s = shapes; s < shapes + shape_count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            point c = s->corners[i];
            point d = s->corners[(i + 1) % s->count];
            double whole = cross(a, b, c, d);
            double t = whole != 0 ? cross(a, c, c, d) / whole : -1;
            double u = whole != 0 ? cross(a, c, a, b) / whole : -1;
            if (t >= 0 && t <= 1 && u >= -1e-9 && u <= 1 + 1e-9) {
                cuts[count++] = t;
            }
        }
    }
    return count;
}

static bool in_sight(point a, point b) {
    double cuts[MOST_BOXES * 4 + 2] = {0, 1};
    size_t count = 2 + cuts_of(a, b, cuts + 2);
    qsort(cuts, count, sizeof *cuts, by_value);
    for (size_t i = 0; i + 1 < count; i++) {
        if (!on_floor(along(a, b, (cuts[i] + cuts[i + 1]) / 2), 1e-6)) {
            return false;
        }
    }
    return true;
}

static double brute_force(point from, point to) {
    static point nodes[MOST_NODES];
    static double way[MOST_NODES][MOST_NODES];
    size_t count = 2;
    nodes[0] = from;
    nodes[1] = to;
    for (const shape *s = shapes; s < shapes + shape_count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            point a = s->corners[i];
            point b = s->corners[(i + 1) % s->count];
            double cuts[MOST_BOXES * 4];
            for (size_t left = cuts_of(a, b, cuts); left; left--) {
                point node = along(a, b, cuts[left - 1]);
                bool known = false;
                for (size_t k = 2; k < count; k++) {
                    known |=
                        (float)nodes[k].x == (float)node.x && (float)nodes[k].y == (float)node.y;
                }
                assert_true(count < MOST_NODES);
                nodes[count] = node;
                count += !known;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++) {
            way[i][j] = way[j][i] =
                in_sight(nodes[i], nodes[j]) ? distance(nodes[i], nodes[j]) : FAR;
        }
    }
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < count; j++) {
                way[i][j] = way[i][k] + way[k][j] < way[i][j] ? way[i][k] + way[k][j] : way[i][j];
            }
        }
    }
    return way[0][1];
}

static int32_t any_cell(tk_world *world, int32_t low, int32_t high) {
    return tk_random_between(world, low, high) * CELL;
}

/* Corners lie on a grid, so boxes often share an edge or just one point. */
static void lay_random_floor(tk_world *world) {
    size_t wanted = (size_t)tk_random_between(world, 3, MOST_BOXES);
    for (shape_count = 0; shape_count < wanted;) {
        shape *s = &shapes[shape_count];
        int32_t number = (int32_t)shape_count + 1;
        int32_t x = any_cell(world, -CELLS / 2, 2);
        int32_t y = any_cell(world, -CELLS / 2, 2);
        bool wide = tk_random_between(world, 0, 1) != 0;
        int32_t right = x + any_cell(world, 1, wide ? 14 : 3);
        int32_t bottom = y + any_cell(world, 1, wide ? 3 : 14);
        tk_spot corners[4] = {{x, y}, {right, y}, {right, bottom}, {x, bottom}};
        s->count = tk_random_between(world, 0, 1) ? 4 : 3;
        for (size_t i = 0; i < s->count; i++) {
            if (s->count == 3) {
                corners[i] = (tk_spot){x + any_cell(world, 0, 10), y + any_cell(world, 0, 10)};
            }
            s->corners[i] = (point){corners[i].x, corners[i].y};
        }
        if (cross(s->corners[0], s->corners[1], s->corners[0], s->corners[2]) != 0) {
            assert_int_equal(tk_walkbox_set_polygon(world, number, corners, s->count), TK_OK);
            shape_count++;
        }
    }
}

static tk_spot any_floor_spot(tk_world *world) {
    for (;;) {
        tk_spot spot = {tk_random_between(world, -160, 260), tk_random_between(world, -160, 260)};
        bool inside = on_floor((point){spot.x, spot.y}, 0);
        assert_int_equal(tk_walkbox_at(world, spot) != 0, inside);
        if (inside) {
            return spot;
        }
    }
}

static point place_of(const tk_world *world, tk_actor actor) {
    tk_actor_info info = tk_actor_get(world, actor);
    return (point){info.x / 65536.0, info.y / 65536.0};
}

static void routes_are_the_shortest(void **state) {
    (void)state;
    unsigned bent = 0;
    unsigned blocked = 0;
    for (uint32_t seed = 1; seed <= 600; seed++) {
        tk_world *world = open_world(&(tk_world_def){.seed = seed, .frame = TK_JIFFIES(1)});
        lay_random_floor(world);
        tk_spot from = any_floor_spot(world);
        tk_spot to = any_floor_spot(world);
        for (int i = 0; i < 4 && in_sight((point){from.x, from.y}, (point){to.x, to.y}); i++) {
            to = any_floor_spot(world);
        }
        double best = brute_force((point){from.x, from.y}, (point){to.x, to.y});
        tk_actor actor =
            tk_actor_create(world, &(tk_actor_def){.spot = from, .speed = TK_FIXED(30)});
        assert_int_equal(tk_actor_start_walk(world, actor, (tk_goal){.spot = to}), best < FAR);
        blocked += best >= FAR;
        bent += tk_actor_route(world, actor, NULL, 0) > 1;
        while (tk_actor_get(world, actor).walking) {
            point before = place_of(world, actor);
            run_steps(world, 1);
            assert_true(on_floor(place_of(world, actor), 8));
            assert_true(distance(before, place_of(world, actor)) < 0.12);
        }
        if (best < FAR) {
            double walked = tk_now(world) / 10.0;
            if (walked < best - 0.03 || walked > best + 0.15) {
                fail_msg("seed %u: walked %f, but the best is %f", (unsigned)seed, walked, best);
            }
            assert_true(distance(place_of(world, actor), (point){to.x, to.y}) == 0);
        }
        close_world(world);
    }
    assert_true(bent > 150 && blocked > 50);
}

/* Wherever a click cuts in, even on a slanted edge, the actor can go on from there. */
static void a_walk_can_be_replaced_anywhere(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 100; seed++) {
        tk_world *world = open_world(&(tk_world_def){.seed = seed});
        lay_random_floor(world);
        tk_spot home = any_floor_spot(world);
        tk_actor actor = tk_actor_create(world, &(tk_actor_def){.spot = home});
        for (int click = 0; click < 20; click++) {
            tk_spot spot = {tk_random_between(world, -300, 300),
                            tk_random_between(world, -300, 300)};
            assert_true(
                tk_actor_start_walk(world, actor, (tk_goal){.spot = spot, .nearest = true}));
            run_steps(world, (uint32_t)tk_random_between(world, 1, 200));
            assert_true(on_floor(place_of(world, actor), 8));
        }
        assert_true(tk_actor_start_walk(world, actor, (tk_goal){.spot = home}));
        close_world(world);
    }
}

static void log_route(tk_world *world, tk_spot from, tk_goal goal) {
    tk_spot spots[8];
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){.spot = from});
    bool begun = tk_actor_start_walk(world, actor, goal);
    size_t count = tk_actor_route(world, actor, spots, COUNT_OF(spots));
    log_word("%s", begun ? "via" : "none");
    for (size_t i = 0; i < count && i < COUNT_OF(spots); i++) {
        log_word("%d,%d", (int)spots[i].x, (int)spots[i].y);
    }
    tk_actor_remove(world, actor);
}

static void boxes_connect_only_where_they_touch(void **state) {
    (void)state;
    tk_world *world = open_world(NULL);
    log_route(world, (tk_spot){0, 0}, (tk_goal){.spot = {500, -7}});
    assert_log("via 500,-7");
    tk_walkbox_set(world, 1, 0, 0, 100, 40);
    tk_walkbox_set(world, 2, 100, 40, 200, 80); /* at one corner */
    tk_walkbox_set(world, 3, 201, 40, 300, 80); /* a pixel away */
    tk_walkbox_set(world, 4, 50, 40, 50, 140);  /* a tightrope */
    log_route(world, (tk_spot){0, 0}, (tk_goal){.box = 2});
    log_route(world, (tk_spot){0, 0}, (tk_goal){.spot = {100, 80}});
    log_route(world, (tk_spot){0, 0}, (tk_goal){.box = 4});
    assert_log("via 150,60 via 100,40 100,80 via 50,40 50,90");
    log_route(world, (tk_spot){0, 0}, (tk_goal){.box = 3});
    log_route(world, (tk_spot){0, 0}, (tk_goal){.box = 9});
    log_route(world, (tk_spot){0, 0}, (tk_goal){.spot = {10, 41}});
    assert_log("none none none");
    log_route(world, (tk_spot){0, 40}, (tk_goal){.box = 3, .nearest = true});
    log_route(world, (tk_spot){0, 0}, (tk_goal){.spot = {10, 41}, .nearest = true});
    log_route(world, (tk_spot){-30, 20}, (tk_goal){.box = 1});
    assert_log("via 100,40 200,60 via 10,40 via 0,20 50,20");
    close_world(world);
}

static void the_whole_range_works(void **state) {
    (void)state;
    enum { M = TK_MAX_SPOT };
    tk_world *world = open_world(NULL);
    tk_walkbox_set_polygon(world, 1, (tk_spot[]){{-M, -M}, {M, M}, {M, M - 2}}, 3);
    tk_walkbox_set_polygon(world, 2, (tk_spot[]){{M, -M}, {-M, M}, {-M, M - 2}}, 3);
    log_route(world, (tk_spot){-M, -M}, (tk_goal){.spot = {M, -M}});
    assert_log("via 0,-1 16383,-16383");
    assert_int_equal(tk_walkbox_at(world, (tk_spot){INT32_MAX, INT32_MIN}), 0);
    assert_int_equal(tk_walkbox_set(world, 3, 0, 0, M + 1, 0), TK_ERR_ARGUMENT);
    assert_refused(TK_ERR_ARGUMENT, "16384, 0 is off the stage");
    log_route(world, (tk_spot){0, 0}, (tk_goal){.spot = {0, -M - 1}, .nearest = true});
    assert_refused(TK_ERR_ARGUMENT, "0, -16384 is off the stage");
    close_world(world);
}

static void bad_boxes_change_nothing(void **state) {
    (void)state;
    static const tk_spot shapeless[][5] = {{{0, 0}, {9, 0}, {9, 9}, {5, 2}, {0, 9}},
                                           {{5, 0}, {8, 9}, {0, 3}, {10, 3}, {2, 9}},
                                           {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}}};
    tk_spot corners[TK_MAX_WALKBOX_CORNERS + 1];
    tk_world *world = open_world(NULL);
    for (int32_t i = 0; i <= TK_MAX_WALKBOX_CORNERS; i++) {
        corners[i] = (tk_spot){i, i * i};
    }
    assert_int_equal(tk_walkbox_set_polygon(world, 7, corners, TK_MAX_WALKBOX_CORNERS), TK_OK);
    uint32_t hash = tk_hash(world);
    for (size_t i = 0; i < COUNT_OF(shapeless); i++) {
        tk_walkbox_set_polygon(world, 7, shapeless[i], 5);
        assert_refused(TK_ERR_ARGUMENT, "invalid walkbox 7: it must be convex");
    }
    tk_walkbox_set_polygon(world, 7, corners, COUNT_OF(corners));
    assert_refused(TK_ERR_ARGUMENT, "has 17 corners; it must have 3 to 16");
    tk_walkbox_set_polygon(world, 7, NULL, 3);
    assert_refused(TK_ERR_ARGUMENT, "corners is null");
    tk_walkbox_set(world, 7, 5, 0, 4, 0);
    assert_refused(TK_ERR_ARGUMENT, "left is greater than right");
    tk_walkbox_set(world, 0, 0, 0, 1, 1);
    assert_refused(TK_ERR_ARGUMENT, "must be 1 or more");
    assert_int_equal(tk_hash(world), hash);

    tk_walkbox_set_polygon(world, 3, (tk_spot[]){{0, 9}, {9, 0}, {0, 0}}, 3);
    assert_int_equal(tk_walkbox_corners(world, 3, corners), 3);
    assert_memory_equal(corners, ((tk_spot[]){{0, 0}, {9, 0}, {0, 9}}), 3 * sizeof *corners);
    assert_int_equal(tk_walkbox_next(world, 0), 3);
    assert_int_equal(tk_walkbox_next(world, 3), 7);
    assert_int_equal(tk_walkbox_next(world, 7), 0);
    assert_true(tk_walkbox_remove(world, 3));
    assert_false(tk_walkbox_remove(world, 3));
    assert_int_equal(tk_hash(world), hash);
    close_world(world);
}

static void floors_have_limits(void **state) {
    (void)state;
    tk_world *world = open_world(NULL);
    for (int32_t i = 0; i < TK_MAX_WALKBOXES; i++) { /* a staircase */
        assert_int_equal(
            tk_walkbox_set(world, i + 1, i * 10, i * i / 9, i * 10 + 10, i * i / 9 + 60), TK_OK);
    }
    assert_int_equal(tk_walkbox_set(world, 999, 0, 0, 1, 1), TK_ERR_CAPACITY);
    assert_refused(TK_ERR_CAPACITY, "at most 256 walkboxes");
    assert_int_equal(tk_walkbox_set(world, 1, 0, 0, 10, 50), TK_OK);
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){0});
    assert_true(tk_actor_start_walk(world, actor, (tk_goal){.box = TK_MAX_WALKBOXES}));

    tk_walkboxes_clear(world);
    for (int32_t i = 0; i < 32; i++) { /* streets that cross in 1024 places */
        tk_walkbox_set(world, 1 + i, i * 10, 0, i * 10, 310);
        tk_walkbox_set(world, 101 + i, 0, i * 10, 400, i * 10);
    }
    assert_true(tk_actor_start_walk(world, actor, (tk_goal){.spot = {310, 310}}));
    tk_walkbox_set(world, 200, 400, 0, 400, 5);
    size_t heap = tk_world_usage(world).heap_bytes;
    assert_false(tk_actor_start_walk(world, actor, (tk_goal){.spot = {310, 310}}));
    assert_refused(TK_ERR_CAPACITY, "meet in more than 1024 places");
    assert_int_equal(tk_world_usage(world).heap_bytes, heap);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_are_the_shortest),
        cmocka_unit_test(a_walk_can_be_replaced_anywhere),
        cmocka_unit_test(boxes_connect_only_where_they_touch),
        cmocka_unit_test(the_whole_range_works),
        cmocka_unit_test(bad_boxes_change_nothing),
        cmocka_unit_test(floors_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
