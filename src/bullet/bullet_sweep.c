/* Sweeps a bullet's circle against an entity, from knot to knot of both their ways. */
#include "bullet_sweep.h"

#include "bullet_targets.h"
#include "entity/body.h"
#include "entity/follower.h"

#define WHOLE_WAY 0x10000

/* A bullet's centre as it moves evenly past a collider, relative to the entity's position. */
typedef struct pass_by {
    const tk_collider *collider;
    tk_vec from, move;
} pass_by;

TK_INLINE tk_fixed beyond_span(tk_fixed at, int32_t start, int32_t size) {
    return at < TK_FIXED(start)          ? tk_wrap_sub(at, TK_FIXED(start))
           : at > TK_FIXED(start + size) ? tk_wrap_sub(at, TK_FIXED(start + size))
                                         : 0;
}

/* From the collider's nearest point to the centre, at a share of the way. */
TK_INLINE tk_vec clearance_at(const pass_by *pass, int32_t share) {
    const tk_box *box = &pass->collider->box;
    tk_fixed x = tk_wrap_add(pass->from.x, (int32_t)((int64_t)pass->move.x * share >> 16));
    tk_fixed y = tk_wrap_add(pass->from.y, (int32_t)((int64_t)pass->move.y * share >> 16));
    return (tk_vec){beyond_span(x, box->x, box->width), beyond_span(y, box->y, box->height)};
}

TK_INLINE bool is_within(tk_vec clearance, tk_fixed radius) {
    uint64_t x = tk_magnitude(clearance.x);
    uint64_t y = tk_magnitude(clearance.y);
    return x * x + y * y < (uint64_t)radius * (uint64_t)radius || !(x | y);
}

TK_INLINE bool is_closing(const pass_by *pass, tk_vec clearance) {
    return (int64_t)clearance.x * pass->move.x < -((int64_t)clearance.y * pass->move.y);
}

/* The distance to a convex shape falls and then rises, so halving finds the first share at which
 * the bullet is within the radius, or else has begun to draw away. Returns -1 for the second. */
static int32_t share_of_touch(const pass_by *pass, tk_fixed radius) {
    tk_vec first = clearance_at(pass, 0);
    if (is_within(first, radius) || !is_closing(pass, first)) {
        return is_within(first, radius) ? 0 : -1;
    }
    tk_vec last = clearance_at(pass, WHOLE_WAY);
    if (!is_within(last, radius) && is_closing(pass, last)) {
        return -1;
    }
    int32_t before = 0;
    for (int32_t step = WHOLE_WAY / 2; step; step /= 2) {
        tk_vec middle = clearance_at(pass, before + step);
        before += !is_within(middle, radius) && is_closing(pass, middle) ? step : 0;
    }
    return is_within(clearance_at(pass, before + 1), radius) ? before : -1;
}

/* The bullet on its way. Its flight is one jiffy ahead. */
typedef struct shot {
    tk_vec at, knot; /* its place, and where it was at the last whole jiffy */
    uint8_t type;    /* zero while it cannot hit */
    bool ended;
    tk_moment next;
    tk_flight flight;
} shot;

TK_INLINE void move_shot(shot *one, tk_moment to) {
    tk_fixed share = (tk_fixed)(to & (TK_MOMENT_JIFFY - 1) & ~TK_MOMENT_TURN);
    if (one->next == to) {
        one->at = one->flight.at;
    } else if (one->type && share) {
        one->at = tk_vec_lerp(one->knot, one->flight.at, share);
    }
}

TK_INLINE void pass_shots_knot(shot *one) {
    const tk_bullet *bullet = &one->flight.bullet;
    one->knot = one->at;
    one->type = tk_bullet_is_harmless(bullet) ? 0 : bullet->type;
    one->ended = !bullet->type;
    one->next = tk_flight_next(&one->flight) ? one->flight.jiffy * TK_MOMENT_JIFFY : TK_NO_MOMENT;
}

typedef struct impact_search {
    const tk_world *world;
    const tk_bullet_state *layer;
    uint32_t slot;
    const tk_swath *swath;
    tk_impact first;
} impact_search;

/* At one time a graze comes before a hit, and a lower entity before a higher. */
static void keep_if_first(impact_search *search, const tk_impact *impact) {
    const tk_impact *first = &search->first;
    if (!first->entity ||
        (impact->time != first->time           ? impact->time < first->time
         : impact->is_graze != first->is_graze ? impact->is_graze
                                               : impact->entity < first->entity)) {
        search->first = *impact;
    }
}

/* In the world. */
static tk_mover mover_of_shot(const tk_follower *target, const pass_by *pass, tk_fixed radius) {
    return (tk_mover){.radius = radius,
                      .from = tk_vec_add(target->mover.from, pass->from),
                      .to = tk_vec_add(target->mover.to, tk_vec_add(pass->from, pass->move))};
}

/* A circle is a box with no size, and a wider bullet. Only a capsule needs the general sweep. */
static int32_t share_of_round_touch(const tk_follower *target, const pass_by *pass,
                                    tk_fixed radius) {
    static const tk_collider dot = {0};
    if (!(pass->collider->flags & TK_IS_CAPSULE)) {
        return share_of_touch(&(pass_by){&dot, pass->from, pass->move},
                              radius + tk_radius_of(&pass->collider->round));
    }
    tk_mover bullet = mover_of_shot(target, pass, radius);
    int32_t share = tk_sweep(&bullet, &target->mover);
    return share > 0 ? (share - 1) >> (TK_SWEEP_BITS - 16) : share;
}

/* A bullet must graze before it can hit, so only the wider circle is swept. */
static bool sweep_stretch(impact_search *search, const shot *bullet, const tk_follower *target,
                          const pass_by *pass, tk_moment from, tk_moment to) {
    const tk_bullet_type_record *type = tk_type_record(search->world, search->layer, bullet->type);
    if (!(type->hits & pass->collider->kind) || (pass->collider->flags & TK_FLAG_UNSHOOTABLE)) {
        return false;
    }
    bool is_graze = type->graze && !(bullet->flight.bullet.state & TK_SHOT_HAS_GRAZED);
    tk_fixed radius = type->radius + (is_graze ? type->graze : 0);
    int32_t share = pass->collider->flags & TK_IS_ROUND ? share_of_round_touch(target, pass, radius)
                                                        : share_of_touch(pass, radius);
    if (share < 0) {
        return false;
    }
    uint32_t end = to & ~TK_MOMENT_TURN;
    uint32_t length = to & TK_MOMENT_TURN ? 0 : end - (from & ~TK_MOMENT_TURN);
    tk_impact impact = {.slot = search->slot,
                        .entity = tk_ref_of(search->world, target->track.entity),
                        .time = end - length + ((length >> 8) * (uint32_t)share >> 8),
                        .is_graze = is_graze,
                        .type = bullet->type,
                        .flags = pass->collider->flags};
    if (target->track.entity->actions) {
        tk_mover mover = mover_of_shot(target, pass, radius);
        tk_locate_contact(&mover, &target->mover, share << (TK_SWEEP_BITS - 16), &impact.where);
        impact.where.normal = tk_vec_sub(tk_vec_of(0, 0), impact.where.normal);
    }
    keep_if_first(search, &impact);
    return true;
}

static TK_NOT_INLINE void follow_together(impact_search *search, const tk_entity_record *entity) {
    shot bullet;
    tk_follower target;
    tk_flight_begin(&bullet.flight, search->world, search->layer, search->slot);
    bullet.at = bullet.flight.at;
    bullet.type = bullet.ended = 0;
    bullet.next = bullet.flight.jiffy * TK_MOMENT_JIFFY;
    tk_follower_begin(&target, search->world, entity, 0);
    for (tk_moment from = 0, to = 0;
         !bullet.ended &&
         (to = bullet.next < target.next ? bullet.next : target.next) != TK_NO_MOMENT;
         from = to) {
        tk_vec target_from = target.at;
        tk_vec before = tk_vec_sub(bullet.at, target.at);
        move_shot(&bullet, to);
        tk_follower_move(&target, from, to);
        target.mover.collider = target.collider;
        tk_move_along(&target.mover, &target.track, target_from, target.at, from, to);
        tk_vec gap = tk_vec_sub(bullet.at, target.at);
        before = tk_is_jump(to) ? gap : before;
        pass_by pass = {target.collider, before, tk_vec_sub(gap, before)};
        if (bullet.type && target.collider &&
            sweep_stretch(search, &bullet, &target, &pass, from, to)) {
            return;
        }
        if (bullet.next == to) {
            pass_shots_knot(&bullet);
        }
        tk_follower_pass_knot(&target, target_from, to);
    }
}

TK_INLINE bool passes_beside(tk_fixed from, tk_fixed to, int32_t start, int32_t size,
                             tk_fixed around) {
    tk_fixed low = TK_FIXED(start) - around;
    tk_fixed high = TK_FIXED(start + size) + around;
    return ((from < low) & (to < low)) | ((from > high) & (to > high));
}

/* If the gap between them changed along one straight line, its ends rule out most near misses. */
TK_INLINE bool surely_misses(const tk_world *world, const tk_swath *swath,
                             const tk_entity_record *entity) {
    const tk_group_record *own = tk_at(world, swath->group);
    const tk_group_record *other = tk_at(world, entity->group);
    if (!swath->group || entity->trail || (entity->body.course & TK_COURSE_CURVED) ||
        (own != other &&
         (own->speed_part || other->speed_part || tk_entity_layer_of(world)->clock_changes))) {
        return false;
    }
    tk_box spare;
    const tk_box *box = tk_entity_bounds(entity, &spare);
    tk_vec from = tk_vec_sub(swath->from, tk_vec_of(entity->previous.x, entity->previous.y));
    tk_vec to = tk_vec_sub(swath->to, tk_vec_of(entity->current.x, entity->current.y));
    return (int)passes_beside(from.x, to.x, box->x, box->width, swath->around) |
           (int)passes_beside(from.y, to.y, box->y, box->height, swath->around);
}

static void sweep_against(void *context, const tk_entity_record *entity) {
    impact_search *search = context;
    if ((entity->state & TK_IS_COLLIDABLE) &&
        !surely_misses(search->world, search->swath, entity)) {
        follow_together(search, entity);
    }
}

tk_impact tk_find_impact(const tk_world *world, const tk_bullet_state *layer, uint32_t slot,
                         const tk_swath *swath) {
    impact_search search = {world, layer, slot, swath, {0}};
    tk_each_target_in(world, layer, swath, sweep_against, &search);
    return search.first;
}
