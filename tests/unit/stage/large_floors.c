/* The search among the corners of walls: its routes against those of the first rules, which try
 * every junction, and its work on floors of the greatest size. */
#include "core/state/heap.h"
#include "core/state/rules.h"
#include "stage/stage_state.h"
#include "support/cases.h"

#ifndef SEEDS
#define SEEDS 300
#endif

typedef struct found_route {
    uint32_t length, work;
    tk_subpixel end;
} found_route;

static found_route find_route(tk_world *world, tk_spot from, tk_spot to, bool nearest) {
    tk_route_plan plan = {.walkboxes = tk_top_walkboxes(world),
                          .from = tk_subpixel_of(from.x, from.y),
                          .to = tk_subpixel_of(to.x, to.y),
                          .nearest = nearest};
    tk_plan_route(world, &plan);
    assert_false(plan.too_many_junctions || plan.missing_bytes);
    found_route found = {UINT32_MAX, plan.work, {0, 0}};
    if (plan.route) {
        found.length = tk_route_end(plan.route).distance;
        found.end = tk_route_end(plan.route).point;
        tk_heap_give(world, plan.route);
    }
    return found;
}

/* Rectangles, tightropes, points, triangles and slivers, on a grid of this size. */
static void lay_any_box(tk_world *world, uint32_t *dice, int32_t number, int32_t grid) {
    uint32_t cells = grid == 1 ? 60 : 6;
    int32_t x = (int32_t)roll(dice, 2 * cells) * grid;
    int32_t y = (int32_t)roll(dice, 2 * cells) * grid;
    tk_spot corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i].x = x + (int32_t)roll(dice, cells) * grid;
        corners[i].y = y + (int32_t)roll(dice, cells) * grid;
    }
    if (roll(dice, 2) && tk_convex_winding(corners, 3)) {
        tk_walkbox_set_polygon(world, number, corners, 3);
    } else {
        tk_walkbox_set(world, number, x, y, corners[0].x, corners[0].y);
    }
}

static tk_spot any_corner(tk_world *world, uint32_t *dice, uint32_t boxes) {
    tk_spot corners[TK_MAX_WALKBOX_CORNERS];
    size_t count = tk_walkbox_corners(world, 1 + (int32_t)roll(dice, boxes), corners);
    return corners[roll(dice, (uint32_t)count)];
}

TEST(routes_are_as_short_as_with_every_junction) {
    static const int32_t grids[] = {1, 1, 3, 16, 900};
    unsigned bent = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        uint32_t dice = seed;
        uint32_t boxes = 8 + roll(&dice, 28);
        tk_walkboxes_clear(world);
        for (uint32_t i = 1; i <= boxes; i++) {
            lay_any_box(world, &dice, (int32_t)i, grids[seed % COUNT_OF(grids)]);
        }
        for (int walk = 0; walk < 4; walk++) {
            tk_spot from = any_corner(world, &dice, boxes);
            tk_spot to = any_corner(world, &dice, boxes);
            world->rules_behind = TK_RULES_VERSION - 1;
            found_route best = find_route(world, from, to, false);
            world->rules_behind = 0;
            found_route found = find_route(world, from, to, false);
            if (found.length > (uint64_t)best.length + 8 || found.length < best.length) {
                fail_msg("seed %u: %u long, for %u", (unsigned)seed, (unsigned)found.length,
                         (unsigned)best.length);
            }
            bent += found.work && found.length != UINT32_MAX;
        }
    }
    assert_true(bent > SEEDS);
}

enum { TILES, CHEQUERS, STRIPS, PINCHED_STRIPS, STREETS, SHINGLES, FAN, PILE, LAYOUTS };

static void lay_box(tk_world *world, int layout, int32_t i, int32_t side) {
    static const tk_spot round[] = {
        {90, 0},  {83, 34},   {64, 64},   {34, 83},   {0, 90},  {-34, 83}, {-64, 64}, {-83, 34},
        {-90, 0}, {-83, -34}, {-64, -64}, {-34, -83}, {0, -90}, {34, -83}, {64, -64}, {83, -34}};
    int32_t x = i % side * 16;
    int32_t y = i / side * 16;
    tk_spot corners[16] = {{0, 0}, {1000, i * 9}, {1000, i * 9 + 9}};
    if (layout == TILES && (i % side != side / 2 || i / side == side - 1)) {
        tk_walkbox_set(world, i + 1, x, y, x + 16, y + 16);
    } else if (layout == CHEQUERS) {
        tk_walkbox_set(world, i + 1, 2 * x + y % 32, y, 2 * x + y % 32 + 16, y + 16);
    } else if (layout == STRIPS || layout == PINCHED_STRIPS) {
        int32_t pinch = layout == PINCHED_STRIPS && i == side * side / 2 ? 45 : 0;
        tk_walkbox_set(world, i + 1, i * 10, i % 2 * 3 + pinch, i * 10 + 10,
                       i % 2 * 3 + 100 - pinch);
    } else if (layout == STREETS && i < side) {
        tk_walkbox_set(world, i + 1, i * 40, 0, i * 40 + 15, side * 40);
        tk_walkbox_set(world, i + 101, 0, i * 40, side * 40, i * 40 + 15);
    } else if (layout == SHINGLES) {
        tk_walkbox_set(world, i + 1, i, 0, i + 300, 50 + i % 2);
    } else if (layout == FAN) {
        tk_walkbox_set_polygon(world, i + 1, corners, 3);
    } else if (layout == PILE) {
        for (size_t j = 0; j < 16; j++) {
            corners[j] = (tk_spot){round[j].x + x / 4, round[j].y + y / 4};
        }
        tk_walkbox_set_polygon(world, i + 1, corners, 16);
    }
}

/* A click on an island is the dearest order, since every junction has to be tried. */
static uint32_t work_for_island(tk_world *world, int layout, int32_t side) {
    tk_walkboxes_clear(world);
    for (int32_t i = 0; i < side * side - 1; i++) {
        lay_box(world, layout, i, side);
    }
    tk_walkbox_set(world, 999, 9000, 9000, 9001, 9001);
    found_route found = find_route(world, (tk_spot){8, 8}, (tk_spot){9000, 9000}, true);
    assert_true(found.length != UINT32_MAX && found.end.x > 80 * TK_SUBPIXELS);
    return found.work;
}

TEST(work_is_bounded_by_the_square_of_the_boxes) {
    for (int layout = 0; layout < LAYOUTS; layout++) {
        uint32_t small = work_for_island(world, layout, 8);
        uint32_t large = work_for_island(world, layout, 16);
        if (large > 24 * TK_MAX_WALKBOXES * TK_MAX_WALKBOXES || small > 24 * 64 * 64) {
            fail_msg("layout %d: %u, then %u", layout, (unsigned)small, (unsigned)large);
        }
    }
}

static void assert_on_floor(tk_world *world, tk_actor actor) {
    assert_int_not_equal(tk_walkbox_at(world, tk_actor_get(world, actor).spot), 0);
}

TEST(an_actor_by_a_slanted_wall_is_on_the_floor) {
    for (uint32_t seed = 1; seed <= 150; seed++) {
        uint32_t dice = seed;
        tk_spot corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i].x = (int32_t)roll(&dice, 200) - 100;
            corners[i].y = (int32_t)roll(&dice, seed % 3 ? 200 : 4) - 100;
        }
        if (!tk_convex_winding(corners, 3)) {
            continue;
        }
        tk_walkbox_set_polygon(world, 1, corners, 3);
        tk_actor actor =
            tk_actor_create(world, &(tk_actor_def){.spot = corners[0], .speed = TK_FIXED(2000)});
        for (int click = 0; click < 6; click++) {
            tk_goal goal = {.box = click == 5, .nearest = true};
            goal.spot.x = (int32_t)roll(&dice, 300) - 150;
            goal.spot.y = (int32_t)roll(&dice, 300) - 150;
            assert_true(tk_actor_start_walk(world, actor, goal));
            run_steps(world, 10);
            assert_on_floor(world, actor);
            tk_actor_info info = tk_actor_get(world, actor);
            assert_true(goal.box ||
                        (info.x == TK_FIXED(info.spot.x) && info.y == TK_FIXED(info.spot.y)));
        }
        tk_actor_remove(world, actor);
    }
    tk_walkbox_set_polygon(world, 1, (tk_spot[]){{0, 100}, {60, 23}, {200, 23}, {200, 100}}, 4);
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){.spot = {0, 100}});
    tk_actor_start_walk(world, actor, (tk_goal){.spot = {60, 23}});
    for (int step = 0; step < 100; step++) {
        run_steps(world, 1);
        assert_on_floor(world, actor);
    }
}

TEST_IN(ordering_a_walk_again_changes_nothing, .frame = TK_HZ(144)) {
    tk_walkbox_set_polygon(world, 1, (tk_spot[]){{0, 0}, {31, 7}, {3, 20}}, 3);
    tk_walkbox_set(world, 2, 25, 5, 31, 30);
    for (int32_t speed = 7; speed < 90; speed += 20) {
        tk_actor_def def = {.spot = {-4, 9}, .speed = TK_FIXED(speed)};
        tk_actor once = tk_actor_create(world, &def);
        tk_actor often = tk_actor_create(world, &def);
        tk_goal goal = {.spot = {27, 40}, .nearest = true};
        tk_actor_start_walk(world, once, goal);
        while (tk_actor_get(world, once).walking) {
            assert_true(tk_actor_start_walk(world, often, goal));
            run_steps(world, 1);
            tk_actor_info a = tk_actor_get(world, once);
            tk_actor_info b = tk_actor_get(world, often);
            assert_true(a.x == b.x && a.y == b.y && a.walking == b.walking && a.walked == b.walked);
        }
    }
}

static uint32_t depth_of_tickets(const tk_world *world, tk_ref ref) {
    if (!ref) {
        return 0;
    }
    const tk_stage_action *action = tk_at(world, ref);
    uint32_t left = depth_of_tickets(world, action->branches[0]);
    uint32_t right = depth_of_tickets(world, action->branches[1]);
    return 1 + (left > right ? left : right);
}

TEST_IN(a_crowd_needs_no_long_search, .heap_size = 1 << 20) {
    enum { CROWD = 1000 };
    static uint32_t tickets[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        tk_actor actor = tk_actor_create(world, &(tk_actor_def){0});
        assert_int_equal(tk_stage_of(world)->first_free_actor, i + 1);
        tk_start_line(world, (tk_stage_owner){.ticket = &tickets[i]}, actor, "hello", "test");
    }
    assert_true(depth_of_tickets(world, tk_stage_of(world)->ticket_tree) <= 11);
    for (uint32_t i = 0; i < CROWD; i++) {
        uint32_t slot = i * 387 % CROWD;
        tk_stage_action *action = tk_find_stage_action(world, tickets[slot]);
        assert_int_equal(action->actor, slot);
        tk_stage_action_close(world, action);
        assert_null(tk_find_stage_action(world, tickets[slot]));
    }
    tk_actor_remove(world, (tk_actor){7, 1});
    assert_int_equal(tk_actor_create(world, &(tk_actor_def){0}).slot, 7);
}
