/* The narrow phase of collision: tests a hitter's moving box against each candidate's, such as a
 * bullet's against the player's, and sorts the contacts by time. */
#include "narrow_phase.h"

#define WHOLE_STEP 0x10000U

/* How two boxes pass each other along one axis. Their depth goes from `from` to `to` in the step,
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
               : WHOLE_STEP;
}

/* Whether two entities, each moving in a straight line, begin to overlap in this step, and when. */
static bool begin_to_touch(const tk_entity_record *a, const tk_entity_record *b, uint16_t *time) {
    axis_sweep x = axis_sweep_of(tk_wrap_sub(b->previous.x, a->previous.x),
                                 tk_wrap_sub(b->current.x, a->current.x), a->box.x, a->box.width,
                                 b->box.x, b->box.width);
    axis_sweep y = axis_sweep_of(tk_wrap_sub(b->previous.y, a->previous.y),
                                 tk_wrap_sub(b->current.y, a->current.y), a->box.y, a->box.height,
                                 b->box.y, b->box.height);
    if (!passes_through(&x) || !passes_through(&y)) {
        return false;
    }
    *time = 0;
    if (x.from > 0 && y.from > 0) {
        return ((a->state | b->state) & TK_CONTACTS_WERE_RESET) != 0;
    }
    uint32_t x_entry = time_of_entry(&x);
    uint32_t y_entry = time_of_entry(&y);
    *time = (uint16_t)(x_entry > y_entry ? x_entry : y_entry);
    /* They touch if the axis that entered first has not exited when the other enters. Each
     * comparison is between two axes, so rounding on one axis alone cannot lose a contact. */
    return x_entry > y_entry ? x_entry < time_of_exit(&y)
                             : x_entry == y_entry || y_entry < time_of_exit(&x);
}

static bool shot_passes_through(const tk_entity_record *shot, const tk_entity_record *other) {
    return (shot->flags & TK_FLAG_SHOT) && (other->flags & TK_FLAG_UNSHOOTABLE);
}

/* When two entities hit each other, only one of them gets the contact. A shot is preferred, so that
 * it meets its targets in order. Otherwise it is the one in the lower slot. */
static bool owns_contact(const tk_entity_record *hitter, const tk_entity_record *target) {
    if (!(target->hits & hitter->kind)) {
        return true;
    }
    bool one_shot = ((hitter->flags ^ target->flags) & TK_FLAG_SHOT) != 0;
    return one_shot ? (hitter->flags & TK_FLAG_SHOT) != 0 : hitter->slot < target->slot;
}

static bool comes_after(tk_candidate a, tk_candidate b) {
    return a.time != b.time ? a.time > b.time : a.entity > b.entity;
}

/* A Shell sort: most hitters have one contact, but a blast can have thousands. */
static void sort_contacts(tk_candidate *contacts, size_t count) {
    size_t gap = 1;
    while (4 * gap < count) {
        gap = 2 * gap + 1;
    }
    for (; gap; gap /= 2) {
        for (size_t i = gap; i < count; i++) {
            tk_candidate moved = contacts[i];
            size_t at = i;
            for (; at >= gap && comes_after(contacts[at - gap], moved); at -= gap) {
                contacts[at] = contacts[at - gap];
            }
            contacts[at] = moved;
        }
    }
}

tk_candidate *tk_find_contacts(const tk_world *world, const tk_entity_record *hitter,
                               tk_candidate *first, const tk_candidate *end) {
    tk_candidate *kept = first;
    for (const tk_candidate *near = first; near < end; near++) {
        const tk_entity_record *target = tk_at(world, near->entity);
        if (target != hitter && (hitter->state & target->state & TK_IS_COLLIDABLE) &&
            owns_contact(hitter, target) && !shot_passes_through(hitter, target) &&
            !shot_passes_through(target, hitter) && begin_to_touch(hitter, target, &kept->time)) {
            kept++->entity = near->entity;
        }
    }
    if (kept > first + 1) {
        sort_contacts(first, (size_t)(kept - first));
    }
    return kept;
}

bool tk_entities_overlap(const tk_world *world, tk_entity first, tk_entity second) {
    const tk_entity_record *a = tk_find_entity(world, first);
    const tk_entity_record *b = tk_find_entity(world, second);
    if (!a || !b || !a->box.width || !a->box.height || !b->box.width || !b->box.height) {
        return false;
    }
    tk_vec gap = tk_vec_sub(tk_entity_position(world, second), tk_entity_position(world, first));
    axis_sweep x = axis_sweep_of(gap.x, gap.x, a->box.x, a->box.width, b->box.x, b->box.width);
    axis_sweep y = axis_sweep_of(gap.y, gap.y, a->box.y, a->box.height, b->box.y, b->box.height);
    return passes_through(&x) && passes_through(&y);
}
