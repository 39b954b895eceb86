/* Lists a floor's junctions. Boxes are convex, so each corner of a wall is a point where the edges
 * of two boxes meet. */
#include "junctions.h"

#include "core/state/heap.h"
#include "core/state/rules.h"

/* Here a box's note has a bit for each edge that may touch a wall, and above those a bit for each
 * corner that has been considered. */
#define ALL_EDGES (((uint32_t)1 << TK_MAX_WALKBOX_CORNERS) - 1)
_Static_assert(2 * TK_MAX_WALKBOX_CORNERS <= 32, "a note has two bits for each corner");

void *tk_take_for_plan(tk_route_search *search, size_t size) {
    void *block = tk_heap_take(search->world, size);
    search->plan->missing_bytes = block ? 0 : size;
    return block;
}

bool tk_add_junction(tk_route_search *search, tk_subpixel point) {
    if (search->count == TK_FIRST_CORNER_JUNCTION + TK_MAX_JUNCTIONS) {
        search->plan->too_many_junctions = true;
        return false;
    }
    if (search->count == search->capacity) {
        uint16_t capacity = (uint16_t)(search->capacity + search->capacity / 2 + 8);
        tk_junction *grown = tk_take_for_plan(search, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        if (search->junctions) {
            tk_copy(grown, search->junctions, search->count * sizeof *grown);
            tk_heap_give(search->world, search->junctions);
        }
        search->junctions = grown;
        search->capacity = capacity;
    }
    search->junctions[search->count++] = (tk_junction){.point = point, .cost = TK_UNREACHED};
    return true;
}

static bool box_holds_box(const tk_walkbox *outer, const tk_walkbox *inner) {
    bool holds = outer->low.x <= inner->low.x && outer->low.y <= inner->low.y &&
                 outer->high.x >= inner->high.x && outer->high.y >= inner->high.y;
    for (size_t i = 0; holds && i < inner->count; i++) {
        holds = tk_walkbox_contains(outer, tk_corner_point(inner->corners[i]));
    }
    return holds;
}

/* Leaves out each edge that lies inside another box, and all of a box that another holds. */
static uint32_t exposed_edges(tk_walkbox_index *index, size_t which) {
    const tk_walkbox *box = tk_indexed_box(index, which);
    uint32_t exposed = ALL_EDGES;
    for (size_t i = 0; i < box->count; i++) {
        tk_subpixel from = tk_corner_point(box->corners[i]);
        tk_subpixel to = tk_corner_point(tk_corner_after(box, i));
        tk_box_cursor cursor = tk_boxes_near(index, from);
        for (const tk_walkbox *other; (other = tk_next_box(index, &cursor)) != NULL;) {
            if (i == 0 && cursor.at != which && index->notes[cursor.at] &&
                box_holds_box(other, box)) {
                return 0;
            }
            if (tk_walkbox_strictly_contains(other, from) &&
                tk_walkbox_strictly_contains(other, to)) {
                exposed &= ~((uint32_t)1 << i);
                break;
            }
        }
    }
    return exposed;
}

/* Whether the point is an end of this edge that has been considered. It then counts as considered.
 */
static bool is_known_corner(tk_walkbox_index *index, size_t which, size_t edge, tk_subpixel point) {
    const tk_walkbox *box = tk_indexed_box(index, which);
    size_t next = edge + 1 == box->count ? 0 : edge + 1;
    size_t corner = tk_same_subpixel(point, tk_corner_point(box->corners[edge])) ? edge : next;
    if (!tk_same_subpixel(point, tk_corner_point(box->corners[corner]))) {
        return false;
    }
    uint32_t bit = (uint32_t)1 << (TK_MAX_WALKBOX_CORNERS + corner);
    bool known = (index->notes[which] & bit) != 0;
    index->notes[which] |= bit;
    return known;
}

/* Many edges can cross at one point, so the latest points are kept in a small cache. */
static bool is_recent_point(const tk_walkbox_index *index, tk_subpixel *recent, tk_subpixel point) {
    uint32_t hash = ((uint32_t)point.x * 0x9E3779B1U + (uint32_t)point.y * 0x85EBCA77U) >> 16;
    tk_subpixel *place = &recent[hash * index->count >> 16];
    bool same = tk_same_subpixel(*place, point);
    *place = point;
    return same;
}

static bool may_bend_at(tk_walkbox_index *index, tk_subpixel point, tk_bend *bend) {
    tk_box_cursor cursor = tk_boxes_near(index, point);
    for (const tk_walkbox *box; (box = tk_next_box(index, &cursor)) != NULL;) {
        if (tk_walkbox_strictly_contains(box, point)) {
            return false;
        }
    }
    return !tk_has_rule(index->world, TK_RULE_TAUT_ROUTES) || tk_find_bend(index, point, bend);
}

static bool consider_junction(tk_route_search *search, tk_subpixel point) {
    tk_bend bend = {.wall = 0};
    if (!may_bend_at(&search->index, point, &bend)) {
        return true;
    }
    for (size_t i = search->count; i > TK_FIRST_CORNER_JUNCTION; i--) {
        if (tk_same_subpixel(search->junctions[i - 1].point, point)) {
            return true;
        }
    }
    if (!tk_add_junction(search, point)) {
        return false;
    }
    search->junctions[search->count - 1].bend = bend;
    return true;
}

/* The exposed edges of a box that reach another's bounds. */
static uint32_t edges_near(const tk_walkbox *box, uint32_t exposed, const tk_walkbox *other) {
    uint32_t edges = 0;
    for (size_t i = 0; i < box->count; i++) {
        tk_corner a = box->corners[i];
        tk_corner b = tk_corner_after(box, i);
        bool apart = !(exposed >> i & 1) || (a.x < other->low.x && b.x < other->low.x) ||
                     (a.x > other->high.x && b.x > other->high.x) ||
                     (a.y < other->low.y && b.y < other->low.y) ||
                     (a.y > other->high.y && b.y > other->high.y);
        edges |= (uint32_t)!apart << i;
    }
    return edges;
}

static bool add_junctions_of(tk_route_search *search, size_t first, size_t second,
                             tk_subpixel *recent) {
    tk_walkbox_index *index = &search->index;
    const tk_walkbox *a = tk_indexed_box(index, first);
    const tk_walkbox *b = tk_indexed_box(index, second);
    if (!index->notes[second] || a->low.x > b->high.x || b->low.x > a->high.x ||
        a->low.y > b->high.y || b->low.y > a->high.y) {
        return true;
    }
    uint32_t of_b = edges_near(b, index->notes[second], a);
    for (uint32_t of_a = edges_near(a, index->notes[first], b); of_a; of_a &= of_a - 1) {
        for (uint32_t left = of_b; left; left &= left - 1) {
            size_t i = tk_lowest_bit(of_a);
            size_t j = tk_lowest_bit(left);
            tk_subpixel point;
            index->work++;
            if (tk_edges_meet(a, i, b, j, &point) && !is_known_corner(index, first, i, point) &&
                !is_known_corner(index, second, j, point) &&
                !is_recent_point(index, recent, point) && !consider_junction(search, point)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_junctions_of_pairs(tk_route_search *search, tk_subpixel *recent) {
    tk_walkbox_index *index = &search->index;
    for (size_t i = 0; i < index->count; i++) {
        index->notes[i] = ALL_EDGES;
        recent[i] = (tk_subpixel){INT32_MAX, INT32_MAX};
    }
    for (size_t i = 0; i < index->count && tk_has_rule(search->world, TK_RULE_TAUT_ROUTES); i++) {
        index->notes[i] = exposed_edges(index, i);
    }
    for (size_t first = 0; first < index->count; first++) {
        for (size_t second = first + 1; second < index->count && index->notes[first]; second++) {
            if (!add_junctions_of(search, first, second, recent)) {
                return false;
            }
        }
    }
    return true;
}

bool tk_add_corner_junctions(tk_route_search *search) {
    tk_list walkboxes = search->plan->walkboxes;
    uint32_t *memory = tk_take_for_plan(search, tk_walkbox_index_size(search->world, walkboxes));
    if (!memory) {
        return false;
    }
    tk_walkbox_index_build(&search->index, search->world, walkboxes, memory);
    tk_subpixel *recent = tk_take_for_plan(search, search->index.count * sizeof *recent);
    if (!recent) {
        return false;
    }
    bool added = add_junctions_of_pairs(search, recent);
    tk_heap_give(search->world, recent);
    return added;
}
