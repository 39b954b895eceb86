/* Finds the walls round a junction, and from them the directions that a route can take there. */
#include "bend.h"

#include "core/base/assertion.h"

/* A direction is a pseudo-angle: the distance round a diamond. That keeps the order of angles, and
 * opposites are exactly half a turn apart. */
#define TURN_BITS 30
#define FULL_TURN ((uint32_t)1 << TURN_BITS)
#define HALF_TURN (FULL_TURN / 2)
#define SECTOR_WIDTH (FULL_TURN / TK_SECTORS)

/* Points are rounded, so directions get some slack, and a short line's is not trusted at all. */
#define DIRECTION_SLACK (SECTOR_WIDTH / 4)
#define SHORT_LINE (6 * TK_SUBPIXELS)

#define MAX_WALLS 8

/* Turns a vector by quarter turns until x > 0 and y >= 0, and returns how many that took. */
static uint32_t into_first_quadrant(int32_t *x, int32_t *y) {
    TK_ASSERT(*x || *y);
    uint32_t quadrant = (uint32_t)(*y < 0 || (*y == 0 && *x < 0)) * 2;
    int32_t across = quadrant ? -*x : *x;
    int32_t down = quadrant ? -*y : *y;
    *x = across > 0 ? across : down;
    *y = across > 0 ? down : -across;
    return quadrant + (across <= 0);
}

static uint32_t direction_of(int32_t x, int32_t y) {
    uint32_t quadrant = into_first_quadrant(&x, &y);
    uint32_t within = x && y ? (uint32_t)((int64_t)y * (FULL_TURN / 4) / (x + y)) : 0;
    return quadrant * (FULL_TURN / 4) + within;
}

/* TK_SECTORS for a short line. */
static uint32_t sector_toward(tk_subpixel from, tk_subpixel to) {
    int32_t x = to.x - from.x;
    int32_t y = to.y - from.y;
    if (tk_abs(x) + tk_abs(y) < SHORT_LINE) {
        return TK_SECTORS;
    }
    uint32_t quadrant = into_first_quadrant(&x, &y);
    return quadrant * (TK_SECTORS / 4) + (uint32_t)(y * (TK_SECTORS / 4) / (x + y));
}

typedef struct arc {
    uint32_t start, width;
} arc;

/* The arcs of directions from a point that no box covers. */
typedef struct wall_set {
    arc walls[MAX_WALLS];
    size_t count;
    bool begun, overflowed;
} wall_set;

static void keep_wall(wall_set *set, arc old, uint32_t from, uint32_t to) {
    if (from < to && set->count == MAX_WALLS) {
        set->overflowed = true;
    } else if (from < to) {
        set->walls[set->count++] = (arc){old.start + from, to - from};
    }
}

static void cover_arc(wall_set *set, arc covered) {
    if (!set->begun) {
        *set = (wall_set){.walls = {{covered.start, FULL_TURN}}, .count = 1, .begun = true};
    }
    for (size_t i = set->count; i-- > 0;) {
        arc wall = set->walls[i];
        uint32_t from = (covered.start - wall.start) % FULL_TURN;
        uint32_t to = from + covered.width;
        set->walls[i] = set->walls[--set->count];
        keep_wall(set, wall, to > FULL_TURN ? to - FULL_TURN : 0,
                  from < wall.width ? from : wall.width);
        keep_wall(set, wall, to, wall.width);
    }
}

/* Covers what lies inside all the box's edges that pass through the point, and those edges too,
 * which are all there is to a thin box. False if the point is on no edge. */
static bool cover_box(wall_set *set, const tk_walkbox *box, tk_subpixel point) {
    uint32_t directions[TK_MAX_WALKBOX_CORNERS];
    size_t count = 0;
    for (size_t i = 0; i < box->count; i++) {
        if (tk_edge_passes(box, i, point)) {
            tk_corner from = box->corners[i];
            tk_corner to = tk_corner_after(box, i);
            uint32_t direction = directions[count++] = direction_of(to.x - from.x, to.y - from.y);
            if (!tk_same_subpixel(point, tk_corner_point(to))) {
                cover_arc(set, (arc){direction, 0});
            }
            if (!tk_same_subpixel(point, tk_corner_point(from))) {
                cover_arc(set, (arc){direction + HALF_TURN, 0});
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t turned = 0;
        for (size_t j = 0; j < count; j++) {
            uint32_t past = (directions[i] - directions[j]) % FULL_TURN;
            turned = past > turned ? past : turned;
        }
        if (turned < HALF_TURN) {
            cover_arc(set, (arc){directions[i], HALF_TURN - turned});
        }
    }
    return count != 0;
}

/* Sets or clears `count` sectors, from `first` on. */
static void bar_sectors(tk_bend *bend, uint32_t first, uint32_t count, bool barred) {
    for (uint32_t sector = first; sector != first + count; sector++) {
        uint8_t *byte = &bend->barred[sector % TK_SECTORS / 8];
        unsigned bit = 1U << sector % 8;
        *byte = (uint8_t)(barred ? *byte | bit : *byte & ~bit);
    }
}

static void allow_arc(tk_bend *bend, arc open) {
    uint32_t start = open.start - DIRECTION_SLACK;
    uint32_t reach = start % SECTOR_WIDTH + open.width + 2 * DIRECTION_SLACK;
    bar_sectors(bend, start / SECTOR_WIDTH, reach / SECTOR_WIDTH + 1, false);
}

static void bar_inside_of(tk_bend *bend, arc wall) {
    uint32_t start = wall.start % FULL_TURN;
    uint32_t first = (start + DIRECTION_SLACK) / SECTOR_WIDTH + 1;
    uint32_t end = (start + wall.width + SECTOR_WIDTH - DIRECTION_SLACK) / SECTOR_WIDTH;
    bar_sectors(bend, first, end > first + 1 ? end - first - 1 : 0, true);
}

static bool bend_round_walls(const wall_set *set, tk_bend *bend) {
    size_t pointed = 0;
    for (const arc *wall = set->walls; wall != set->walls + set->count; wall++) {
        if (wall->width < HALF_TURN) {
            if (!pointed++) {
                bar_sectors(bend, 0, TK_SECTORS, true);
            }
            arc tangents = {wall->start + wall->width, HALF_TURN - wall->width};
            allow_arc(bend, tangents);
            allow_arc(bend, (arc){tangents.start + HALF_TURN, tangents.width});
            uint32_t middle = (wall->start + wall->width / 2) % FULL_TURN;
            bend->wall = (uint8_t)(pointed == 1 ? 1 + middle / SECTOR_WIDTH : 0);
        }
    }
    for (size_t i = 0; pointed && i < set->count; i++) {
        bar_inside_of(bend, set->walls[i]);
    }
    return pointed != 0;
}

bool tk_find_bend(tk_walkbox_index *index, tk_subpixel point, tk_bend *bend) {
    wall_set set = {.count = 0};
    tk_box_cursor cursor = tk_boxes_near(index, point);
    *bend = (tk_bend){.wall = 0};
    for (const tk_walkbox *box; (box = tk_next_box(index, &cursor)) != NULL;) {
        bool is_point = box->low.x == box->high.x && box->low.y == box->high.y;
        if (!is_point && tk_walkbox_contains(box, point) &&
            (!cover_box(&set, box, point) || (!set.count && !set.overflowed))) {
            return false;
        }
    }
    return set.overflowed || bend_round_walls(&set, bend);
}

void tk_bend_enter(tk_bend *bend, tk_subpixel point, tk_subpixel from) {
    uint32_t back = sector_toward(point, from);
    uint32_t wall = bend->wall - 1U;
    uint32_t side = (wall - back) % TK_SECTORS;
    if (!bend->wall || back == TK_SECTORS || (side + 1) % (TK_SECTORS / 2) <= 2) {
        return; /* which side the wall is on is not certain */
    }
    /* What stays open runs from the wall to straight ahead, with a sector to spare at each end. */
    if (side < TK_SECTORS / 2) {
        bar_sectors(bend, back + TK_SECTORS / 2 + 2, TK_SECTORS / 2 + side - 3, true);
    } else {
        bar_sectors(bend, wall + 2, TK_SECTORS * 3 / 2 - side - 3, true);
    }
}

static bool is_barred(const tk_bend *bend, uint32_t sector) {
    return (bend->barred[sector / 8] >> sector % 8 & 1) != 0;
}

bool tk_bends_allow(const tk_bend *at_a, tk_subpixel a, const tk_bend *at_b, tk_subpixel b) {
    uint32_t sector = sector_toward(a, b);
    return sector == TK_SECTORS ||
           (!is_barred(at_a, sector) && !is_barred(at_b, sector ^ (TK_SECTORS / 2)));
}
