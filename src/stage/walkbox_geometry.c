/* The geometry of convex walkboxes and straight lines. TK_MAX_SPOT is chosen so that a cross
 * product of whole pixels fits 32 bits, and nothing here needs more than 64. */
#include "walkbox_geometry.h"

#include "core/base/assertion.h"

#define EDGE_TOLERANCE 4 /* in subpixels */

typedef struct box_edge {
    tk_corner from;
    int32_t dx, dy;
} box_edge;

static box_edge edge_of_box(const tk_walkbox *box, size_t i) {
    tk_corner from = box->corners[i];
    tk_corner to = tk_corner_after(box, i);
    return (box_edge){from, to.x - from.x, to.y - from.y};
}

/* A test of the bounds covers horizontal and vertical edges, so a rectangle needs no multiplies. */
static bool edge_slants(box_edge edge) {
    return edge.dx != 0 && edge.dy != 0;
}

/* How far inside the edge a point is, times the edge's length. */
static int64_t depth_inside(box_edge edge, tk_subpixel point) {
    tk_subpixel from = tk_subpixel_of(edge.from.x, edge.from.y);
    return (int64_t)edge.dx * (point.y - from.y) - (int64_t)edge.dy * (point.x - from.x);
}

/* Never less than the edge's length, and at most 1.42 times it. */
static int32_t edge_span(box_edge edge) {
    return tk_abs(edge.dx) + tk_abs(edge.dy);
}

static int32_t rounded_quotient(int64_t dividend, int64_t divisor) {
    TK_ASSERT(divisor > 0);
    return (int32_t)((dividend < 0 ? dividend - divisor / 2 : dividend + divisor / 2) / divisor);
}

static int32_t nearest_pixel(int32_t subpixels) {
    return (subpixels < 0 ? subpixels - TK_SUBPIXELS / 2 : subpixels + TK_SUBPIXELS / 2) /
           TK_SUBPIXELS;
}

tk_spot tk_spot_of(tk_subpixel point) {
    return (tk_spot){nearest_pixel(point.x), nearest_pixel(point.y)};
}

uint32_t tk_subpixel_distance(tk_subpixel a, tk_subpixel b) {
    uint32_t dx = (uint32_t)(a.x < b.x ? b.x - a.x : a.x - b.x);
    uint32_t dy = (uint32_t)(a.y < b.y ? b.y - a.y : a.y - b.y);
    if (!dx || !dy) {
        return dx + dy;
    }
    uint64_t rest = (uint64_t)dx * dx + (uint64_t)dy * dy;
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 46; bit; bit >>= 2) {
        bool fits = rest >= root + bit;
        rest -= fits ? root + bit : 0;
        root = (root >> 1) + (fits ? bit : 0);
    }
    return (uint32_t)root + (rest != 0);
}

bool tk_subpixels_within(tk_subpixel a, tk_subpixel b, uint32_t most) {
    int64_t dx = b.x - a.x;
    int64_t dy = b.y - a.y;
    return (uint64_t)(dx * dx + dy * dy) <= (uint64_t)most * most;
}

tk_subpixel tk_subpixel_between(tk_subpixel a, tk_subpixel b, uint32_t part, uint32_t whole) {
    return (tk_subpixel){a.x + rounded_quotient((int64_t)(b.x - a.x) * part, whole),
                         a.y + rounded_quotient((int64_t)(b.y - a.y) * part, whole)};
}

static bool inside_by(const tk_walkbox *box, tk_subpixel point, int32_t margin) {
    tk_subpixel low = tk_subpixel_of(box->low.x, box->low.y);
    tk_subpixel high = tk_subpixel_of(box->high.x, box->high.y);
    if (point.x < low.x + margin || point.x > high.x - margin || point.y < low.y + margin ||
        point.y > high.y - margin) {
        return false;
    }
    for (size_t i = 0; i < box->count; i++) {
        box_edge edge = edge_of_box(box, i);
        if (edge_slants(edge) && depth_inside(edge, point) < (int64_t)margin * edge_span(edge)) {
            return false;
        }
    }
    return true;
}

bool tk_walkbox_contains(const tk_walkbox *box, tk_subpixel point) {
    return inside_by(box, point, -EDGE_TOLERANCE);
}

bool tk_walkbox_strictly_contains(const tk_walkbox *box, tk_subpixel point) {
    return inside_by(box, point, EDGE_TOLERANCE);
}

/* Clips an interval at one edge, given how far inside that edge the line's start and end are. */
static void clip_interval(tk_interval *interval, int64_t start, int64_t end) {
    if (start < 0 && end < 0) {
        interval->to = -1;
    } else if (start < 0) {
        int32_t enters = (int32_t)(-start * TK_WHOLE_LINE / (end - start));
        interval->from = enters > interval->from ? enters : interval->from;
    } else if (end < 0) {
        int32_t leaves = (int32_t)(start * TK_WHOLE_LINE / (start - end));
        interval->to = leaves < interval->to ? leaves : interval->to;
    }
}

tk_interval tk_walkbox_clip(const tk_walkbox *box, tk_subpixel a, tk_subpixel b) {
    tk_subpixel low = tk_subpixel_of(box->low.x, box->low.y);
    tk_subpixel high = tk_subpixel_of(box->high.x, box->high.y);
    tk_interval interval = {0, TK_WHOLE_LINE};
    clip_interval(&interval, a.x - low.x + EDGE_TOLERANCE, b.x - low.x + EDGE_TOLERANCE);
    clip_interval(&interval, a.y - low.y + EDGE_TOLERANCE, b.y - low.y + EDGE_TOLERANCE);
    clip_interval(&interval, high.x - a.x + EDGE_TOLERANCE, high.x - b.x + EDGE_TOLERANCE);
    clip_interval(&interval, high.y - a.y + EDGE_TOLERANCE, high.y - b.y + EDGE_TOLERANCE);
    for (size_t i = 0; i < box->count && interval.from <= interval.to; i++) {
        box_edge edge = edge_of_box(box, i);
        if (edge_slants(edge)) {
            int64_t tolerance = (int64_t)EDGE_TOLERANCE * edge_span(edge);
            clip_interval(&interval, depth_inside(edge, a) + tolerance,
                          depth_inside(edge, b) + tolerance);
        }
    }
    return interval;
}

static tk_subpixel nearest_on_edge(box_edge edge, tk_subpixel point) {
    tk_subpixel from = tk_subpixel_of(edge.from.x, edge.from.y);
    int64_t square = (int64_t)edge.dx * edge.dx + (int64_t)edge.dy * edge.dy;
    int64_t along = (int64_t)edge.dx * (point.x - from.x) + (int64_t)edge.dy * (point.y - from.y);
    if (along <= 0 || square == 0) {
        return from;
    }
    along = along < square * TK_SUBPIXELS ? along : square * TK_SUBPIXELS;
    return (tk_subpixel){from.x + rounded_quotient(edge.dx * along, square),
                         from.y + rounded_quotient(edge.dy * along, square)};
}

tk_subpixel tk_walkbox_nearest(const tk_walkbox *box, tk_subpixel point) {
    tk_subpixel best = point;
    uint32_t least = tk_walkbox_contains(box, point) ? 0 : UINT32_MAX;
    for (size_t i = 0; i < box->count && least; i++) {
        tk_subpixel candidate = nearest_on_edge(edge_of_box(box, i), point);
        uint32_t distance = tk_subpixel_distance(candidate, point);
        if (distance < least) {
            least = distance;
            best = candidate;
        }
    }
    return best;
}

typedef struct pixel_search {
    const tk_walkbox *box;
    tk_subpixel point, best;
    uint32_t least;
} pixel_search;

static void try_pixel(pixel_search *search, tk_subpixel pixel) {
    if (tk_subpixels_within(pixel, search->point, search->least - 1) &&
        tk_walkbox_contains(search->box, pixel)) {
        search->best = pixel;
        search->least = tk_subpixel_distance(pixel, search->point);
    }
}

static void try_row(pixel_search *search, int32_t y) {
    tk_subpixel left = tk_subpixel_of(search->box->low.x, y);
    tk_subpixel right = tk_subpixel_of(search->box->high.x, y);
    tk_interval inside = tk_walkbox_clip(search->box, left, right);
    if (inside.from <= inside.to) {
        int32_t from = tk_subpixel_between(left, right, (uint32_t)inside.from, TK_WHOLE_LINE).x;
        int32_t to = tk_subpixel_between(left, right, (uint32_t)inside.to, TK_WHOLE_LINE).x;
        int32_t x = search->point.x < from ? from : search->point.x > to ? to : search->point.x;
        for (int32_t step = -1; step <= 1 && search->least; step++) {
            try_pixel(search, tk_subpixel_of(nearest_pixel(x) + step, y));
        }
    }
}

/* The corners are whole pixels, so the nearest of them bounds the rows to be tried. */
tk_subpixel tk_walkbox_nearest_pixel(const tk_walkbox *box, tk_subpixel point, uint32_t reach) {
    pixel_search search = {box, point, point, reach};
    for (size_t i = 0; i < box->count && search.least; i++) {
        try_pixel(&search, tk_corner_point(box->corners[i]));
    }
    int32_t row = nearest_pixel(point.y);
    for (int32_t away = 0; search.least && (uint32_t)away <= search.least / TK_SUBPIXELS + 1;
         away++) {
        try_row(&search, row - away);
        try_row(&search, row + away);
    }
    return search.best;
}

/* The centroid, summed over a fan of triangles. A box with no area gives the middle of its bounds.
 * */
tk_subpixel tk_walkbox_centre(const tk_walkbox *box) {
    tk_corner hub = box->corners[0];
    int64_t area = 0;
    int64_t x = 0;
    int64_t y = 0;
    for (size_t i = 1; i + 1 < box->count; i++) {
        tk_corner b = box->corners[i];
        tk_corner c = box->corners[i + 1];
        int64_t share =
            (int64_t)(b.x - hub.x) * (c.y - hub.y) - (int64_t)(b.y - hub.y) * (c.x - hub.x);
        area += share;
        x += share * (hub.x + b.x + c.x);
        y += share * (hub.y + b.y + c.y);
    }
    if (area == 0) {
        return (tk_subpixel){(box->low.x + box->high.x) * (TK_SUBPIXELS / 2),
                             (box->low.y + box->high.y) * (TK_SUBPIXELS / 2)};
    }
    return (tk_subpixel){rounded_quotient(x * TK_SUBPIXELS, 3 * area),
                         rounded_quotient(y * TK_SUBPIXELS, 3 * area)};
}

bool tk_edge_passes(const tk_walkbox *box, size_t i, tk_subpixel point) {
    box_edge edge = edge_of_box(box, i);
    return depth_inside(edge, point) < (int64_t)EDGE_TOLERANCE * edge_span(edge);
}

bool tk_edges_meet(const tk_walkbox *a, size_t i, const tk_walkbox *b, size_t j,
                   tk_subpixel *point) {
    box_edge one = edge_of_box(a, i);
    box_edge other = edge_of_box(b, j);
    int32_t gap_x = other.from.x - one.from.x;
    int32_t gap_y = other.from.y - one.from.y;
    int32_t whole = one.dx * other.dy - one.dy * other.dx;
    int32_t along_one = gap_x * other.dy - gap_y * other.dx;
    int32_t along_other = gap_x * one.dy - gap_y * one.dx;
    if (whole < 0) {
        whole = -whole;
        along_one = -along_one;
        along_other = -along_other;
    }
    if (!whole || along_one < 0 || along_one > whole || along_other < 0 || along_other > whole) {
        return false;
    }
    *point = tk_subpixel_between(tk_subpixel_of(one.from.x, one.from.y),
                                 tk_subpixel_of(one.from.x + one.dx, one.from.y + one.dy),
                                 (uint32_t)along_one, (uint32_t)whole);
    return true;
}

/* Testing every corner against every edge also catches a star, whose turns all go one way. */
int tk_convex_winding(const tk_spot *corners, size_t count) {
    bool left = false;
    bool right = false;
    for (size_t i = 0; i < count; i++) {
        tk_spot from = corners[i];
        tk_spot to = corners[i + 1 == count ? 0 : i + 1];
        for (size_t j = 0; j < count; j++) {
            int32_t side = (to.x - from.x) * (corners[j].y - from.y) -
                           (to.y - from.y) * (corners[j].x - from.x);
            right |= side > 0;
            left |= side < 0;
        }
    }
    return right - left;
}
