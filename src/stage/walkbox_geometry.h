/* The geometry of convex walkboxes and straight lines, in integers. */
#ifndef TICKLET_STAGE_WALKBOX_GEOMETRY_H
#define TICKLET_STAGE_WALKBOX_GEOMETRY_H

#include "core/base/list.h"

#define TK_SUBPIXELS 256

/* A point to 1/256 of a pixel. */
typedef struct tk_subpixel {
    TK_HASHED_SAVED int32_t x;
    TK_HASHED_SAVED int32_t y;
} tk_subpixel;

typedef struct tk_corner {
    TK_HASHED_SAVED int16_t x;
    TK_HASHED_SAVED int16_t y;
} tk_corner;

/* A convex polygon in which actors can walk. Its corners run clockwise on the screen. */
typedef struct tk_walkbox {
    TK_HASHED_SAVED tk_link link; /* in its scene's list, which is sorted by number */
    TK_HASHED_SAVED int32_t number;
    /* low, high: its bounds */
    TK_DERIVED tk_corner low;
    TK_DERIVED tk_corner high;
    TK_HASHED_SAVED uint8_t count; /* of corners */
    TK_HASHED_SAVED tk_corner corners[];
} tk_walkbox;

static inline tk_walkbox *tk_walkbox_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_walkbox, link);
}

/* A part of a line, where 0 is its start and TK_WHOLE_LINE its end. */
#define TK_WHOLE_LINE ((int32_t)1 << 23)
typedef struct tk_interval {
    int32_t from, to;
} tk_interval;

static inline tk_subpixel tk_subpixel_of(int32_t x, int32_t y) {
    return (tk_subpixel){x * TK_SUBPIXELS, y * TK_SUBPIXELS};
}

static inline bool tk_same_subpixel(tk_subpixel a, tk_subpixel b) {
    return a.x == b.x && a.y == b.y;
}

static inline tk_subpixel tk_corner_point(tk_corner corner) {
    return tk_subpixel_of(corner.x, corner.y);
}

/* Edge i runs from corner i to this one. */
static inline tk_corner tk_corner_after(const tk_walkbox *box, size_t i) {
    return box->corners[i + 1 == box->count ? 0 : i + 1];
}

static inline int32_t tk_abs(int32_t value) {
    return value < 0 ? -value : value;
}

tk_spot tk_spot_of(tk_subpixel point);

/* Rounded up, so that no detour is ever shorter than the straight line. */
uint32_t tk_subpixel_distance(tk_subpixel a, tk_subpixel b);

/* Whether that distance is at most `most`. It takes no square root. */
bool tk_subpixels_within(tk_subpixel a, tk_subpixel b, uint32_t most);

/* The point that lies part / whole of the way from a to b. */
tk_subpixel tk_subpixel_between(tk_subpixel a, tk_subpixel b, uint32_t part, uint32_t whole);

/* A point where slanted edges cross has to be rounded, so these two count any point within 1/64 of
 * a pixel of a box as inside it. The second gives the part of the line from a to b that is inside.
 * If there is none, `to` is less than `from`. */
bool tk_walkbox_contains(const tk_walkbox *box, tk_subpixel point);
tk_interval tk_walkbox_clip(const tk_walkbox *box, tk_subpixel a, tk_subpixel b);

/* Whether the point is inside by at least that 1/64 of a pixel. */
bool tk_walkbox_strictly_contains(const tk_walkbox *box, tk_subpixel point);

tk_subpixel tk_walkbox_nearest(const tk_walkbox *box, tk_subpixel point);

/* The whole pixel in the box that is nearest to a point in it. If none is nearer than `reach`
 * subpixels, the point itself. */
tk_subpixel tk_walkbox_nearest_pixel(const tk_walkbox *box, tk_subpixel point, uint32_t reach);

tk_subpixel tk_walkbox_centre(const tk_walkbox *box);

/* Whether a point that the box contains is on edge i's line. An edge of no length has none. */
bool tk_edge_passes(const tk_walkbox *box, size_t i, tk_subpixel point);

/* Where edge i of one box meets edge j of another. Parallel edges never do. */
bool tk_edges_meet(const tk_walkbox *a, size_t i, const tk_walkbox *b, size_t j,
                   tk_subpixel *point);

/* 1 for a convex polygon that runs clockwise, -1 for one that runs the other way, else 0. */
int tk_convex_winding(const tk_spot *corners, size_t count);

#endif
