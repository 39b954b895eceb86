/* Measures the distance between two shapes, and finds when and where two moving shapes meet. */
#include "shape.h"

/* While a capsule turns, it is tested at least each time that it has moved this far. */
#define FINEST_STRIDE (TK_FIXED_ONE / 32)

/* A shape at one instant. Its core is a rectangle in its own frame, whose x runs along `axis`. */
typedef struct figure {
    tk_vec at, axis;
    tk_vec low, high;
    tk_fixed radius;
    unsigned corners; /* of the core: 1, 2 or 4 */
} figure;

/* How one figure's core lies from another's. */
typedef struct separation {
    tk_vec nearest;   /* the point of the second that is nearest to the first */
    tk_vec clearance; /* from that point to the first */
    uint64_t squared; /* the length of that, which is zero if the cores cross */
} separation;

TK_INLINE tk_fixed part_of_sweep(tk_fixed whole, int32_t share) {
    return (tk_fixed)((int64_t)whole * share >> TK_SWEEP_BITS);
}

TK_INLINE tk_vec move_of(const tk_mover *mover) {
    return tk_vec_sub(mover->to, mover->from);
}

TK_INLINE tk_vec place_in_sweep(const tk_mover *mover, int32_t share) {
    tk_vec move = move_of(mover);
    return tk_vec_add(mover->from,
                      tk_vec_of(part_of_sweep(move.x, share), part_of_sweep(move.y, share)));
}

static void pose_figure(figure *shape, const tk_mover *mover, int32_t share) {
    const tk_collider *collider = mover->collider;
    *shape = (figure){.at = place_in_sweep(mover, share), .axis.x = TK_FIXED_ONE, .corners = 1};
    if (!collider) {
        shape->radius = mover->radius;
    } else if (collider->flags & TK_IS_ROUND) {
        shape->radius = tk_radius_of(&collider->round);
    } else {
        shape->low = TK_VEC(collider->box.x, collider->box.y);
        shape->high = tk_vec_add(shape->low, TK_VEC(collider->box.width, collider->box.height));
        shape->corners = 4;
    }
    if (collider && (collider->flags & TK_IS_CAPSULE)) {
        tk_angle facing = (tk_angle)(mover->facing + part_of_sweep(mover->turn, share));
        tk_fixed length = TK_FIXED(collider->round.length);
        shape->axis = tk_vec_of(tk_cos(facing), tk_sin(facing));
        shape->low.x = collider->flags & TK_IS_CENTERED ? -length / 2 : 0;
        shape->high.x = shape->low.x + length;
        shape->corners = 2;
    }
}

TK_INLINE tk_vec turned_by(tk_vec vec, tk_fixed cosine, tk_fixed sine) {
    if (cosine == TK_FIXED_ONE && !sine) {
        return vec;
    }
    return tk_vec_of((tk_fixed)(((int64_t)vec.x * cosine - (int64_t)vec.y * sine) >> 16),
                     (tk_fixed)(((int64_t)vec.x * sine + (int64_t)vec.y * cosine) >> 16));
}

/* The first two corners are opposite, so they are also the ends of a line. */
TK_INLINE tk_vec corner_of(const figure *shape, unsigned index) {
    tk_vec corner = {index & 1 ? shape->high.x : shape->low.x,
                     (index + 1) & 2 ? shape->high.y : shape->low.y};
    return tk_vec_add(shape->at, turned_by(corner, shape->axis.x, shape->axis.y));
}

TK_INLINE tk_fixed past_span(tk_fixed at, tk_fixed low, tk_fixed high) {
    return at < low ? tk_wrap_sub(at, low) : at > high ? tk_wrap_sub(at, high) : 0;
}

TK_INLINE uint64_t square_of(tk_fixed value) {
    return (uint64_t)((int64_t)value * value);
}

/* Improves `best` with the corners of one core, which is the first unless `swapped`. Returns
 * whether they all lie beyond one side of the other core. */
static bool measure_corners(const figure *one, const figure *other, bool swapped,
                            separation *best) {
    unsigned beyond = 0xF;
    for (unsigned i = 0; i < one->corners; i++) {
        tk_vec corner = corner_of(one, i);
        tk_vec local = turned_by(tk_vec_sub(corner, other->at), other->axis.x, -other->axis.y);
        tk_vec past = {past_span(local.x, other->low.x, other->high.x),
                       past_span(local.y, other->low.y, other->high.y)};
        uint64_t squared = square_of(past.x) + square_of(past.y);
        beyond &=
            (unsigned)((past.x < 0) | (past.x > 0) << 1 | (past.y < 0) << 2 | (past.y > 0) << 3);
        if (squared < best->squared) {
            past = turned_by(past, other->axis.x, other->axis.y);
            best->squared = squared;
            best->clearance = swapped ? tk_vec_sub(tk_vec_of(0, 0), past) : past;
            best->nearest = swapped ? corner : tk_vec_sub(corner, past);
        }
    }
    return beyond != 0;
}

/* Two rectangles cross unless a side of one parts them. If they are apart, one of the nearest
 * points is a corner. */
static void measure_figures(const figure *a, const figure *b, separation *gap) {
    bool apart = false;
    *gap = (separation){.squared = (uint64_t)-1};
    if (a->corners == 1 || b->corners > 1) {
        apart = measure_corners(a, b, false, gap);
    }
    if (a->corners > 1) {
        apart |= measure_corners(b, a, true, gap);
    }
    gap->squared = apart ? gap->squared : 0;
}

/* Two movers, as they are at one share of their sweep. */
typedef struct encounter {
    const tk_mover *first, *second;
    figure a, b;
    separation gap;
} encounter;

/* Returns whether they overlap there. */
static bool advance_to(encounter *pair, int32_t share) {
    pose_figure(&pair->a, pair->first, share);
    pose_figure(&pair->b, pair->second, share);
    measure_figures(&pair->a, &pair->b, &pair->gap);
    return !pair->gap.squared || pair->gap.squared < square_of(pair->a.radius + pair->b.radius);
}

TK_INLINE tk_vec relative_move(const encounter *pair) {
    return tk_vec_sub(move_of(pair->first), move_of(pair->second));
}

static bool draws_nearer(const encounter *pair) {
    tk_vec move = relative_move(pair);
    return (int64_t)pair->gap.clearance.x * move.x < -((int64_t)pair->gap.clearance.y * move.y);
}

/* No more than the room between their outlines. */
static uint32_t room_between(const encounter *pair) {
    tk_fixed distance = tk_vec_length(pair->gap.clearance);
    tk_fixed room = distance - (distance >> 12) - 2 - pair->a.radius - pair->b.radius;
    return room > 0 ? (uint32_t)room : 0;
}

/* No less than the way that turning gives a capsule's tip, in 65536ths of a pixel. */
static uint32_t swing_of(const tk_mover *mover) {
    bool turns = mover->turn && mover->collider && (mover->collider->flags & TK_IS_CAPSULE);
    return turns ? tk_magnitude(mover->turn) * mover->collider->round.length * 7 : 0;
}

/* Without turning, the distance between convex shapes falls and then rises. So halving finds the
 * first share at which they overlap, or else have begun to draw apart. */
static int32_t sweep_straight(encounter *pair) {
    if (!draws_nearer(pair) || (!advance_to(pair, TK_WHOLE_SWEEP) && draws_nearer(pair))) {
        return advance_to(pair, TK_WHOLE_SWEEP) ? TK_WHOLE_SWEEP : TK_SWEEP_MISSES;
    }
    tk_vec move = relative_move(pair);
    uint32_t way = tk_magnitude(move.x) | tk_magnitude(move.y);
    int32_t before = 0;
    int32_t after = TK_WHOLE_SWEEP;
    for (; way > 1 && after - before > 1; way >>= 1) {
        int32_t middle = (before + after) >> 1;
        *(!advance_to(pair, middle) && draws_nearer(pair) ? &before : &after) = middle;
    }
    return advance_to(pair, after)            ? after
           : advance_to(pair, TK_WHOLE_SWEEP) ? TK_WHOLE_SWEEP
                                              : TK_SWEEP_MISSES;
}

/* Conservative advancement: each stride is too short to close the room that is left. */
static int32_t sweep_turning(encounter *pair, uint32_t way) {
    int32_t before = 0;
    int32_t after = 0;
    do {
        if (after == TK_WHOLE_SWEEP) {
            return TK_SWEEP_MISSES;
        }
        uint32_t room = room_between(pair);
        room = room > FINEST_STRIDE ? room : FINEST_STRIDE;
        before = after;
        after += room < way ? (tk_fraction(room, way) + 1) << (TK_SWEEP_BITS - 16) : TK_WHOLE_SWEEP;
        after = after < TK_WHOLE_SWEEP ? after : TK_WHOLE_SWEEP;
    } while (!advance_to(pair, after));
    while (after - before > TK_WHOLE_SWEEP >> 16) {
        int32_t middle = (before + after) >> 1;
        *(advance_to(pair, middle) ? &after : &before) = middle;
    }
    return after;
}

int32_t tk_sweep(const tk_mover *a, const tk_mover *b) {
    encounter pair;
    pair.first = a;
    pair.second = b;
    if (advance_to(&pair, 0)) {
        return 0;
    }
    tk_vec move = relative_move(&pair);
    uint64_t swing = (uint64_t)swing_of(a) + swing_of(b);
    uint64_t way = swing + tk_magnitude(move.x) + tk_magnitude(move.y);
    uint64_t reach = way + TK_FIXED_ONE + (uint32_t)(pair.a.radius + pair.b.radius);
    if (!way || (reach <= UINT32_MAX && pair.gap.squared > reach * reach)) {
        return TK_SWEEP_MISSES;
    }
    return swing ? sweep_turning(&pair, way < UINT32_MAX ? (uint32_t)way : UINT32_MAX)
                 : sweep_straight(&pair);
}

/* How far a's span reaches into b's from each side. Its middle is that of the part they share. */
typedef struct shared_span {
    tk_fixed depth, middle, sign;
} shared_span;

static shared_span share_span(tk_fixed gap, tk_fixed a_low, tk_fixed a_high, tk_fixed b_low,
                              tk_fixed b_high) {
    a_low = tk_wrap_add(a_low, gap);
    a_high = tk_wrap_add(a_high, gap);
    tk_fixed from_below = tk_wrap_sub(a_high, b_low);
    tk_fixed from_above = tk_wrap_sub(b_high, a_low);
    tk_fixed low = a_low > b_low ? a_low : b_low;
    tk_fixed high = a_high < b_high ? a_high : b_high;
    return (shared_span){from_below < from_above ? from_below : from_above,
                         tk_wrap_add(low, tk_wrap_sub(high, low) / 2),
                         from_below < from_above ? -TK_FIXED_ONE : TK_FIXED_ONE};
}

/* For cores that do not turn. The normal is along the axis on which they are least deep. Returns
 * whether they overlap along both. */
static bool locate_upright(const figure *a, const figure *b, tk_contact_info *info) {
    tk_vec gap = tk_vec_sub(a->at, b->at);
    shared_span x = share_span(gap.x, a->low.x, a->high.x, b->low.x, b->high.x);
    shared_span y = share_span(gap.y, a->low.y, a->high.y, b->low.y, b->high.y);
    info->point = tk_vec_add(b->at, tk_vec_of(x.middle, y.middle));
    info->normal = x.depth < y.depth ? tk_vec_of(x.sign, 0) : tk_vec_of(0, y.sign);
    return x.depth > 0 && y.depth > 0;
}

bool tk_movers_overlap(const tk_mover *a, const tk_mover *b) {
    encounter pair;
    tk_contact_info unused;
    pair.first = a;
    pair.second = b;
    return advance_to(&pair, 0) &&
           (pair.a.corners + pair.b.corners < 8 || locate_upright(&pair.a, &pair.b, &unused));
}

/* The cores must be apart. The point is on b's outline, unless a's core is inside that. */
static void locate_between(const encounter *pair, tk_contact_info *info) {
    tk_vec clearance = pair->gap.clearance;
    info->normal = tk_vec_polar(tk_vec_angle(clearance), TK_FIXED_ONE);
    if (pair->gap.squared > square_of(pair->b.radius)) {
        clearance = tk_vec_scale(info->normal, pair->b.radius);
    }
    info->point = tk_vec_add(pair->gap.nearest, clearance);
}

/* For a capsule whose core crosses another's, as when a laser is switched on: the contact is where
 * its line, from its start, enters the other shape. The normal points out of that shape. */
static void locate_entry(const figure *capsule, const tk_mover *other, int32_t share,
                         tk_contact_info *info) {
    tk_mover line = {.from = corner_of(capsule, 0), .to = corner_of(capsule, 1)};
    tk_mover still = *other;
    still.from = still.to = place_in_sweep(other, share);
    still.facing = (tk_angle)(other->facing + part_of_sweep(other->turn, share));
    still.turn = 0;
    int32_t entry = tk_sweep(&line, &still);
    encounter pair;
    pair.first = &line;
    pair.second = &still;
    (void)advance_to(&pair, entry > 0 ? entry : 0);
    if (entry > 0 && pair.b.corners == 4) {
        (void)locate_upright(&pair.a, &pair.b, info);
    } else if (entry > 0 && pair.gap.squared) {
        locate_between(&pair, info);
    } else {
        info->point = entry < 0 ? pair.gap.nearest : pair.a.at;
        info->normal = tk_vec_sub(tk_vec_of(0, 0), capsule->axis);
    }
}

void tk_locate_contact(const tk_mover *a, const tk_mover *b, int32_t share, tk_contact_info *info) {
    encounter pair;
    pair.first = a;
    pair.second = b;
    pose_figure(&pair.a, a, share);
    pose_figure(&pair.b, b, share);
    pair.gap.squared = 0;
    if (pair.a.corners + pair.b.corners < 8) {
        measure_figures(&pair.a, &pair.b, &pair.gap);
    }
    if (pair.gap.squared) {
        locate_between(&pair, info);
    } else if (pair.a.corners == 2) {
        locate_entry(&pair.a, b, share, info);
    } else if (pair.b.corners == 2) {
        locate_entry(&pair.b, a, share, info);
        info->normal = tk_vec_sub(tk_vec_of(0, 0), info->normal);
    } else {
        (void)locate_upright(&pair.a, &pair.b, info);
    }
}
