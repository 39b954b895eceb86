/* The narrow phase of collision: follows two entities together, such as a bullet and the player,
 * and sweeps their shapes from knot to knot. */
#include "narrow_phase.h"

#include "body.h"
#include "course.h"
#include "follower.h"

#define WHOLE_SWEEP 0x10000U

/* How two boxes pass each other along one axis. Their depth goes from `from` to `to` in the sweep,
 * and they overlap while 0 < depth < width. The axis is mirrored if need be, so that from <= to. */
typedef struct axis_sweep {
    tk_fixed from, to, width;
} axis_sweep;

TK_INLINE axis_sweep axis_sweep_of(tk_fixed gap_before, tk_fixed gap_after, int16_t a_offset,
                                   int16_t a_size, int16_t b_offset, int16_t b_size) {
    tk_fixed shift = TK_FIXED(b_offset + b_size - a_offset);
    axis_sweep sweep = {tk_wrap_add(gap_before, shift), tk_wrap_add(gap_after, shift),
                        TK_FIXED(a_size + b_size)};
    if (sweep.to < sweep.from) {
        sweep.from = tk_wrap_sub(sweep.width, sweep.from);
        sweep.to = tk_wrap_sub(sweep.width, sweep.to);
    }
    return sweep;
}

TK_INLINE bool passes_through(const axis_sweep *sweep) {
    return sweep->to > 0 && sweep->from < sweep->width;
}

static uint32_t time_of_entry(const axis_sweep *sweep) {
    return sweep->from < 0 ? tk_fraction(tk_gap(sweep->from, 0), tk_gap(sweep->from, sweep->to))
                           : 0;
}

static uint32_t time_of_exit(const axis_sweep *sweep) {
    return sweep->to > sweep->width
               ? tk_fraction(tk_gap(sweep->from, sweep->width), tk_gap(sweep->from, sweep->to))
               : WHOLE_SWEEP;
}

/* How two boxes pass each other, while the gap between their positions changes evenly. */
typedef struct box_sweep {
    axis_sweep x, y;
} box_sweep;

/* False if they never overlap along one of the axes, even if nearer by `slack`. */
TK_INLINE bool sweep_boxes(box_sweep *sweep, const tk_box *a, const tk_box *b, tk_vec before,
                           tk_vec after, tk_fixed slack) {
    sweep->y = axis_sweep_of(before.y, after.y, a->y, a->height, b->y, b->height);
    if (sweep->y.to <= -slack || sweep->y.from >= sweep->y.width + slack) {
        return false;
    }
    sweep->x = axis_sweep_of(before.x, after.x, a->x, a->width, b->x, b->width);
    return sweep->x.to > -slack && sweep->x.from < sweep->x.width + slack;
}

TK_INLINE tk_vec gap_between(const tk_position3 *a, const tk_position3 *b) {
    return (tk_vec){tk_wrap_sub(b->x, a->x), tk_wrap_sub(b->y, a->y)};
}

/* Whether they begin to overlap in the sweep, and when. If `fresh`, an overlap at the start counts.
 */
static bool begin_to_touch(const box_sweep *sweep, bool fresh, uint16_t *time) {
    *time = 0;
    if (sweep->x.from > 0 && sweep->y.from > 0) {
        return fresh;
    }
    uint32_t x_entry = time_of_entry(&sweep->x);
    uint32_t y_entry = time_of_entry(&sweep->y);
    *time = (uint16_t)(x_entry > y_entry ? x_entry : y_entry);
    /* They touch if the axis that entered first has not exited when the other enters. Each
     * comparison is between two axes, so rounding on one axis alone cannot lose a contact. */
    return x_entry > y_entry ? x_entry < time_of_exit(&sweep->y)
                             : x_entry == y_entry || y_entry < time_of_exit(&sweep->x);
}

/* When two entities hit each other, only one of them gets the contact. A shot is preferred.
 * Otherwise it is the one in the lower slot. */
TK_INLINE bool owns_contact(unsigned flags, unsigned others, bool mutual, bool lower) {
    bool one_shot = ((flags ^ others) & TK_FLAG_SHOT) != 0;
    return !tk_shot_passes_through(flags, others) &&
           (!mutual || (one_shot ? (flags & TK_FLAG_SHOT) != 0 : lower));
}

TK_INLINE bool can_hit(const tk_follower *a, const tk_follower *b) {
    return a->collider && b->collider && (a->collider->hits & b->collider->kind) &&
           owns_contact(a->collider->flags, b->collider->flags,
                        (b->collider->hits & a->collider->kind) != 0,
                        a->track.entity < b->track.entity);
}

TK_INLINE void describe_party(tk_party *party, const tk_follower *one) {
    const tk_entity_record *entity = one->track.entity;
    const tk_world *world = one->track.world;
    party->entity = tk_ref_of(world, entity);
    party->kind = one->collider->kind;
    party->flags = one->collider->flags;
    party->changed =
        entity->trail ? party->flags ^ tk_knot_at(world, entity->trail)->collider.flags : 0;
}

/* The contact came at `share` of the way from one moment to the other. */
static void offer_contact(const tk_follower *a, const tk_follower *b, tk_moment from, tk_moment to,
                          uint16_t share, tk_contact_queue *queue) {
    const tk_geometry *geometry = tk_geometry_of(a->track.world);
    tk_contact contact;
    if (geometry) {
        geometry->locate_contact(&a->mover, &b->mover, (int32_t)share << (TK_SWEEP_BITS - 16),
                                 &contact.where);
    }
    contact.time = to & ~TK_MOMENT_TURN;
    contact.turn = (to & TK_MOMENT_TURN) << 16 | share;
    if (!(to & TK_MOMENT_TURN)) {
        uint32_t length = to - (from & ~TK_MOMENT_TURN);
        contact.time = to - length + tk_mul16((uint16_t)(length >> 16), share) +
                       (tk_mul16((uint16_t)length, share) >> 16);
        contact.turn = TK_NO_MOMENT;
    }
    describe_party(&contact.hitter, a);
    describe_party(&contact.target, b);
    contact.mutual = (b->collider->hits & a->collider->kind) != 0;
    tk_contact_queue_offer(queue, &contact);
}

TK_INLINE bool is_fresh(const tk_follower *one, tk_moment moment) {
    return one->next == moment && (one->track.marks & TK_KNOT_FRESH);
}

/* Whether two shapes, of which one or both are round, begin to overlap in their stretch. */
static bool rounds_begin_to_touch(const tk_follower *a, const tk_follower *b, bool fresh,
                                  uint16_t *time) {
    int32_t share = tk_geometry_of(a->track.world)->sweep(&a->mover, &b->mover);
    *time = (uint16_t)(share > 0 ? (share - 1) >> (TK_SWEEP_BITS - 16) : 0);
    return share ? share > 0 : fresh;
}

/* Starts at this jiffy. If `once`, they cannot make a second contact. */
static TK_NOT_INLINE void follow_pair(const tk_world *world, const tk_entity_record *hitter,
                                      const tk_entity_record *target, uint16_t jiffy, bool once,
                                      tk_contact_queue *queue) {
    tk_follower a;
    tk_follower b;
    tk_follower_begin(&a, world, hitter, jiffy);
    tk_follower_begin(&b, world, target, jiffy);
    const tk_geometry *geometry = tk_geometry_of(world);
    for (tk_moment from = 0, to = 0; (to = a.next < b.next ? a.next : b.next) != TK_NO_MOMENT;
         from = to) {
        tk_vec a_from = a.at;
        tk_vec b_from = b.at;
        tk_follower_move(&a, from, to);
        tk_follower_move(&b, from, to);
        if (geometry) {
            a.mover.collider = a.collider;
            b.mover.collider = b.collider;
            tk_move_along(&a.mover, &a.track, a_from, a.at, from, to);
            tk_move_along(&b.mover, &b.track, b_from, b.at, from, to);
        }
        if (can_hit(&a, &b)) {
            box_sweep sweep;
            uint16_t share = 0;
            tk_vec gap = {tk_wrap_sub(b.at.x, a.at.x), tk_wrap_sub(b.at.y, a.at.y)};
            tk_vec before = {tk_wrap_sub(b_from.x, a_from.x), tk_wrap_sub(b_from.y, a_from.y)};
            if (geometry && ((a.collider->flags | b.collider->flags) & TK_IS_ROUND)
                    ? rounds_begin_to_touch(&a, &b, is_fresh(&a, to) || is_fresh(&b, to), &share)
                    : sweep_boxes(&sweep, &a.collider->box, &b.collider->box,
                                  tk_is_jump(to) ? gap : before, gap, 0) &&
                          begin_to_touch(&sweep, is_fresh(&a, to) || is_fresh(&b, to), &share)) {
                offer_contact(&a, &b, from, to, share, queue);
                if (once) {
                    return;
                }
            }
        }
        tk_follower_pass_knot(&a, a_from, to);
        tk_follower_pass_knot(&b, b_from, to);
    }
}

TK_INLINE bool stands_still(const tk_entity_record *entity) {
    return entity->previous.x == entity->current.x && entity->previous.y == entity->current.y;
}

/* Whether the gap between them went along one straight line, and whether at an even pace. */
typedef enum pair_course { PAIR_CURVED, PAIR_STRAIGHT, PAIR_EVEN } pair_course;

TK_INLINE pair_course course_of_pair(const tk_world *world, const tk_entity_record *a,
                                     const tk_entity_record *b) {
    const tk_group_record *first = tk_at(world, a->group);
    const tk_group_record *second = tk_at(world, b->group);
    if ((a->body.course | b->body.course) & TK_COURSE_CURVED) {
        return PAIR_CURVED;
    }
    if (!(first->speed_part | second->speed_part) && !tk_entity_layer_of(world)->clock_changes) {
        return PAIR_EVEN;
    }
    return first == second || stands_still(a) || stands_still(b) ? PAIR_STRAIGHT : PAIR_CURVED;
}

/* How far from the line between its ends an entity may have been, in pixels. */
TK_INLINE uint32_t reach_of(const tk_entity_record *entity) {
    return entity->body.stray +
           tk_pixels_moved(entity->previous.x, entity->previous.y, &entity->current);
}

TK_INLINE bool starts_inside(const axis_sweep *sweep, tk_fixed slack) {
    return sweep->from > slack && sweep->from < sweep->width - slack;
}

/* Whether rounding cannot make it cross an edge more than once. */
TK_INLINE bool is_clear_cut(const axis_sweep *sweep, tk_fixed slack) {
    return tk_gap(sweep->from, sweep->to) > (uint32_t)slack || starts_inside(sweep, slack);
}

TK_INLINE uint16_t earliest_entry(const axis_sweep *sweep, tk_fixed slack) {
    return sweep->from < -slack
               ? tk_fraction(tk_gap(sweep->from, -slack), tk_gap(sweep->from, sweep->to))
               : 0;
}

/* For two entities with no trails, in a world that does not follow tracks. */
TK_INLINE void sweep_pair_once(const tk_world *world, const tk_entity_record *a,
                               const tk_entity_record *b, tk_contact_queue *queue) {
    box_sweep sweep;
    uint16_t share = 0;
    if (sweep_boxes(&sweep, &a->box, &b->box, gap_between(&a->previous, &b->previous),
                    gap_between(&a->current, &b->current), 0) &&
        begin_to_touch(&sweep, ((a->state | b->state) & TK_CONTACTS_WERE_RESET) != 0, &share)) {
        if (tk_geometry_of(world) && tk_trail_span(world)) {
            follow_pair(world, a, b, 0, true, queue); /* which also finds where they met */
            return;
        }
        tk_contact contact = {.time = tk_mul16(share, tk_trail_span(world)),
                              .turn = share,
                              .hitter = {tk_ref_of(world, a), a->kind, a->flags, 0},
                              .target = {tk_ref_of(world, b), b->kind, b->flags, 0},
                              .mutual = (b->hits & a->kind) != 0};
        tk_contact_queue_offer(queue, &contact);
    }
}

/* For two entities with no trails. The ends of their ways rule out most pairs, and tell where to
 * start following two that fly straight. */
static TK_NOT_INLINE void test_pair(const tk_world *world, const tk_entity_record *a,
                                    const tk_entity_record *b, tk_contact_queue *queue) {
    pair_course course = course_of_pair(world, a, b);
    uint16_t span = tk_trail_span(world);
    uint32_t reach = course == PAIR_CURVED ? reach_of(a) + reach_of(b) : 0;
    if (reach >= TK_STRAYS_FAR) {
        follow_pair(world, a, b, 0, false, queue);
        return;
    }
    box_sweep sweep;
    /* Each position is rounded down, which can bend a straight line by a unit or two. */
    tk_fixed slack = TK_FIXED(reach & TK_STRAYS_FAR) + 2 * (tk_fixed)span + 4;
    if (!sweep_boxes(&sweep, &a->box, &b->box, gap_between(&a->previous, &b->previous),
                     gap_between(&a->current, &b->current), slack)) {
        return;
    }
    unsigned state = a->state | b->state;
    if (!(state & TK_CONTACTS_WERE_RESET) && starts_inside(&sweep.x, slack) &&
        starts_inside(&sweep.y, slack) &&
        (course != PAIR_CURVED ||
         (sweep.x.to < sweep.x.width - slack && sweep.y.to < sweep.y.width - slack))) {
        return;
    }
    bool once =
        course != PAIR_CURVED && is_clear_cut(&sweep.x, slack) && is_clear_cut(&sweep.y, slack);
    uint16_t entry = 0;
    if (once && course == PAIR_EVEN && !(state & TK_IS_LEAVING)) {
        uint16_t x_entry = earliest_entry(&sweep.x, sweep.x.to > 0 ? slack : INT32_MAX);
        uint16_t y_entry = earliest_entry(&sweep.y, sweep.y.to > 0 ? slack : INT32_MAX);
        entry = x_entry > y_entry ? x_entry : y_entry;
    }
    follow_pair(world, a, b, (uint16_t)(tk_mul16(entry, span) >> 16), once, queue);
}

void tk_find_contacts(const tk_world *world, const tk_entity_record *hitter,
                      const tk_candidate *first, const tk_candidate *end, tk_contact_queue *queue) {
    for (const tk_candidate *near = first; near < end; near++) {
        const tk_entity_record *target = tk_at(world, near->entity);
        if (target == hitter || !(hitter->state & target->state & TK_IS_COLLIDABLE)) {
            continue;
        }
        if (hitter->trail | target->trail | ((hitter->flags | target->flags) & TK_IS_ROUND)) {
            follow_pair(world, hitter, target, 0, false, queue);
        } else if (owns_contact(hitter->flags, target->flags, (target->hits & hitter->kind) != 0,
                                hitter < target)) {
            if (tk_follows_tracks(world)) {
                test_pair(world, hitter, target, queue);
            } else {
                sweep_pair_once(world, hitter, target, queue);
            }
        }
    }
}

bool tk_entities_overlap(const tk_world *world, tk_entity first, tk_entity second) {
    const tk_entity_record *a = tk_find_entity(world, first);
    const tk_entity_record *b = tk_find_entity(world, second);
    if (!a || !b || !tk_has_hit_shape(a) || !tk_has_hit_shape(b)) {
        return false;
    }
    if ((a->flags | b->flags) & TK_IS_ROUND) {
        return tk_geometry_of(world)->entities_overlap(world, a, b);
    }
    tk_vec gap = tk_vec_sub(tk_entity_position(world, second), tk_entity_position(world, first));
    axis_sweep x = axis_sweep_of(gap.x, gap.x, a->box.x, a->box.width, b->box.x, b->box.width);
    axis_sweep y = axis_sweep_of(gap.y, gap.y, a->box.y, a->box.height, b->box.y, b->box.height);
    return passes_through(&x) && passes_through(&y);
}
