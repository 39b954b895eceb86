/* Integrates an entity's motion: velocity, acceleration, drag, gravity and confinement. */
#include "body.h"

#include "timed_action.h"

#define PARTS TK_JIFFIES_PER_SECOND

/* `step_delta` is cached for frames of up to this many jiffies. */
#define MAX_SPAN 32

static tk_exact negated(tk_exact value) {
    return value.part ? (tk_exact){~value.whole, (uint16_t)(PARTS - value.part)}
                      : (tk_exact){tk_wrap_sub(0, value.whole), 0};
}

static bool is_exact_zero(tk_exact value) {
    return !value.whole && !value.part;
}

tk_exact tk_per_jiffy(tk_fixed per_second) {
    uint16_t rest = 0;
    uint32_t whole = per_second ? tk_divide16(tk_magnitude(per_second), PARTS, &rest) : 0;
    tk_exact velocity = {(int32_t)whole, rest};
    return per_second < 0 ? negated(velocity) : velocity;
}

tk_fixed tk_per_second(tk_exact per_jiffy) {
    return (tk_fixed)(tk_mul32x16((uint32_t)per_jiffy.whole, PARTS) + per_jiffy.part);
}

tk_exact tk_half_accel_of(tk_fixed acceleration) {
    if (!acceleration) {
        return (tk_exact){0, 0};
    }
    uint16_t rest = 0;
    tk_fixed gain = (tk_fixed)tk_divide16(tk_magnitude(acceleration) + PARTS, 2 * PARTS, &rest);
    return tk_per_jiffy(acceleration < 0 ? -gain : gain);
}

/* 1 - e^-x by its series, for an x that has been halved until that is accurate. */
uint16_t tk_drag_loss_of(tk_fixed drag) {
    if (!drag) {
        return 0;
    }
    const uint16_t ticks = PARTS / TK_DRAG_JIFFIES;
    uint16_t rest = 0;
    tk_fixed x = (tk_fixed)tk_divide16((uint32_t)drag + ticks / 2, ticks, &rest);
    int halvings = 0;
    for (; x > TK_FIXED_ONE / 8; x >>= 1) {
        halvings++;
    }
    tk_fixed square = tk_fixed_mul(x, x);
    tk_fixed loss = x - tk_fixed_mul(square, TK_FIXED_ONE / 2 - tk_fixed_mul(x, TK_FIXED_ONE / 6));
    for (; halvings; halvings--) {
        loss = 2 * loss - tk_fixed_mul(loss, loss);
    }
    return (uint16_t)(loss ? loss : 1);
}

void tk_body_begin_edit(tk_body *body) {
    if (!(body->mode & TK_BODY_FORCED)) {
        body->x.half_accel = body->y.half_accel = (tk_exact){0, 0};
    }
}

void tk_body_end_edit(tk_body *body) {
    unsigned mode = body->mode & (TK_BODY_AIRBORNE | TK_BODY_DRIVEN);
    if (body->drag || !is_exact_zero(body->x.half_accel) || !is_exact_zero(body->y.half_accel)) {
        mode |= TK_BODY_FORCED;
    } else if (!is_exact_zero(body->x.velocity) || !is_exact_zero(body->y.velocity)) {
        mode |= TK_BODY_STEADY;
    }
    body->mode = (uint8_t)mode;
    body->span = 0;
}

void tk_body_set_climb(tk_body *body, tk_fixed climb, tk_fixed gravity) {
    body->z.velocity = tk_per_jiffy(climb);
    body->z.half_accel = negated(tk_half_accel_of(gravity));
    body->mode = (uint8_t)(climb || gravity ? body->mode | TK_BODY_AIRBORNE
                                            : body->mode & ~TK_BODY_AIRBORNE);
}

TK_INLINE void set_step_delta(tk_axis *axis, uint16_t old_span, uint16_t span) {
    if (is_exact_zero(axis->velocity)) {
        return;
    }
    if (old_span && span == old_span + 1) {
        tk_exact_add(&axis->step_delta,
                     &axis->velocity); /* as when frames alternate between 2 and 3 jiffies */
    } else if (span == old_span - 1) {
        tk_exact back = negated(axis->velocity);
        tk_exact_add(&axis->step_delta, &back);
    } else {
        uint32_t carry =
            tk_divide16(tk_mul16(axis->velocity.part, span), PARTS, &axis->step_delta.part);
        axis->step_delta.whole =
            (int32_t)(tk_mul32x16((uint32_t)axis->velocity.whole, span) + carry);
    }
}

static TK_NOT_INLINE void set_span(tk_body *body, uint16_t span) {
    TK_ASSERT(body->mode & TK_BODY_STEADY);
    set_step_delta(&body->x, body->span, span);
    set_step_delta(&body->y, body->span, span);
    body->span = span;
}

static void run_steady(tk_body *body, uint32_t jiffies) {
    while (jiffies) {
        uint16_t span = (uint16_t)(jiffies < MAX_SPAN ? jiffies : MAX_SPAN);
        if (span != body->span) {
            set_span(body, span);
        }
        tk_exact_add(&body->x.at, &body->x.step_delta);
        tk_exact_add(&body->y.at, &body->y.step_delta);
        jiffies -= span;
    }
}

/* The loss rounds up, so that drag comes to a full stop. */
static tk_exact dragged(tk_exact velocity, uint16_t drag) {
    tk_exact speed = velocity.whole < 0 ? negated(velocity) : velocity;
    uint32_t low = tk_mul16((uint16_t)speed.whole, drag);
    uint32_t parts = tk_mul16((uint16_t)low, PARTS) + tk_mul16(speed.part, drag);
    uint32_t whole = tk_mul16((uint16_t)((uint32_t)speed.whole >> 16), drag) + (low >> 16);
    tk_exact loss = {(int32_t)whole, 0};
    tk_exact more = {0, (uint16_t)((parts >> 16) + 1)};
    if (more.part >= PARTS) {
        more = (tk_exact){1, (uint16_t)(more.part - PARTS)};
    }
    tk_exact_add(&loss, &more);
    loss = negated(loss);
    tk_exact_add(&speed, &loss);
    if (speed.whole < 0) {
        return (tk_exact){0, 0};
    }
    return velocity.whole < 0 ? negated(speed) : speed;
}

/* Adding half the acceleration before the move and half after makes the result exact. */
TK_INLINE void accelerate_one_jiffy(tk_axis *axis) {
    tk_exact_add(&axis->velocity, &axis->half_accel);
    tk_exact_add(&axis->at, &axis->velocity);
    tk_exact_add(&axis->velocity, &axis->half_accel);
}

#if TK_SMALL
/* The same as accelerate_one_jiffy many times, with the halves between jiffies joined. For the few
 * jiffies of a frame, that is quicker on a small CPU than multiplying. */
static void accelerate(tk_axis *axis, uint32_t jiffies) {
    if (!jiffies) {
        return;
    }
    tk_exact at = {axis->at.whole, axis->at.part};
    tk_exact velocity = {axis->velocity.whole, axis->velocity.part};
    tk_exact gain = {axis->half_accel.whole, axis->half_accel.part};
    tk_exact_add(&gain, &axis->half_accel);
    tk_exact_add(&velocity, &axis->half_accel);
    tk_exact_add(&at, &velocity);
    while (--jiffies) {
        tk_exact_add(&velocity, &gain);
        tk_exact_add(&at, &velocity);
    }
    tk_exact_add(&velocity, &axis->half_accel);
    axis->at.whole = at.whole;
    axis->at.part = at.part;
    axis->velocity.whole = velocity.whole;
    axis->velocity.part = velocity.part;
}
#else
static void accelerate(tk_axis *axis, uint32_t jiffies) {
    for (; jiffies > TK_MOST_ACCELERATED; jiffies -= TK_MOST_ACCELERATED) {
        tk_accelerate(axis, TK_MOST_ACCELERATED);
    }
    tk_accelerate(axis, jiffies);
}
#endif

static TK_NOT_INLINE void run_forced(tk_axis *axis, const tk_body *body, uint32_t jiffies) {
    if (is_exact_zero(axis->velocity) && is_exact_zero(axis->half_accel)) {
        return;
    }
    if (!body->drag) {
        accelerate(axis, jiffies);
        return;
    }
    for (unsigned phase = body->drag_phase; jiffies; jiffies--) {
        accelerate_one_jiffy(axis);
        if (++phase % TK_DRAG_JIFFIES == TK_DRAG_JIFFIES / 2) {
            axis->velocity = dragged(axis->velocity, body->drag);
        }
    }
}

static TK_NOT_INLINE void run_airborne(tk_axis *axis, uint32_t jiffies) {
    for (; jiffies; jiffies--) {
        accelerate_one_jiffy(axis);
        if (axis->at.whole < 0 && axis->half_accel.whole < 0) {
            axis->at = axis->velocity = (tk_exact){0, 0};
            return;
        }
    }
}

/* Speed would otherwise build up against the edge. Where a tween or a path sets the position, the
 * edge is met only when the body is run, which must not change the result. */
static bool edge_stops(const tk_world *world, const tk_entity_record *entity, const tk_body *body,
                       const tk_axis *axis) {
    return (body->mode & TK_BODY_FORCED) &&
           !(tk_has_rule(world, TK_RULE_EXACT_CONTACTS) &&
             tk_find_action(world, entity, axis == &body->x ? TK_CHANNEL_X : TK_CHANNEL_Y));
}

static TK_NOT_INLINE void stop_at_edge(tk_axis *axis, int32_t low, int32_t high, bool stops) {
    int32_t pixel = tk_fixed_floor(axis->at.whole);
    tk_axis_put(axis, TK_FIXED(pixel < low ? low : high));
    if (stops && (pixel < low) == (axis->velocity.whole < 0)) {
        axis->velocity = (tk_exact){0, 0};
    }
}

TK_INLINE void confine_axis(const tk_world *world, const tk_entity_record *entity,
                            const tk_body *body, tk_axis *axis, int32_t low, int16_t room) {
    int32_t pixel = tk_pixel(axis->at.whole);
    if (TK_UNLIKELY(pixel < low || pixel >= low + room)) {
        stop_at_edge(axis, low, room > 0 ? low + room : low, edge_stops(world, entity, body, axis));
    }
}

void tk_body_confine(const tk_world *world, const tk_entity_record *entity, tk_body *body) {
    const tk_box *field = &tk_entity_layer_of(world)->field;
    const tk_box *extent = &entity->extent;
    if (field->width && !entity->sibling.home) {
        confine_axis(world, entity, body, &body->x, field->x - extent->x,
                     (int16_t)(field->width - extent->width));
        confine_axis(world, entity, body, &body->y, field->y - extent->y,
                     (int16_t)(field->height - extent->height));
    }
}

static void apply_actions(const tk_world *world, const tk_entity_record *entity, tk_body *body) {
    body->mode &= (uint8_t)~TK_BODY_DRIVEN; /* set again if a tween or a path remains */
    TK_EACH_LINK (link, world, entity->actions) {
        const tk_entity_action *action = tk_entity_action_of_link(link);
        if (action->kind->apply) {
            body->mode |= TK_BODY_DRIVEN;
            action->kind->apply(action, body);
        }
    }
}

TK_INLINE void run_across(tk_body *body, uint32_t jiffies) {
    if (body->mode & TK_BODY_STEADY) {
        run_steady(body, jiffies);
    } else if (body->mode & TK_BODY_FORCED) {
        run_forced(&body->x, body, jiffies);
        run_forced(&body->y, body, jiffies);
        body->drag_phase = (uint8_t)((body->drag_phase + jiffies) % TK_DRAG_JIFFIES);
    }
}

/* The edges act before each jiffy, so the result is the same however the time is divided. A steady
 * body that has reached an edge stays there, so for it once is enough. */
static TK_NOT_INLINE void run_confined(const tk_world *world, const tk_entity_record *entity,
                                       tk_body *body, uint32_t jiffies) {
    uint32_t each = body->mode & TK_BODY_FORCED ? 1 : jiffies;
    for (; jiffies; jiffies -= each) {
        tk_body_confine(world, entity, body);
        run_across(body, each);
    }
}

TK_INLINE void run_body(const tk_world *world, const tk_entity_record *entity, tk_body *body,
                        uint32_t jiffies) {
    body->time += jiffies;
    if ((entity->flags & TK_FLAG_CONFINED) && tk_has_rule(world, TK_RULE_EXACT_CONTACTS)) {
        run_confined(world, entity, body, jiffies);
    } else {
        run_across(body, jiffies);
    }
    if (body->mode & TK_BODY_AIRBORNE) {
        run_airborne(&body->z, jiffies);
    }
    if (body->mode & TK_BODY_DRIVEN) {
        apply_actions(world, entity, body);
    }
    if (entity->flags & TK_FLAG_CONFINED) {
        tk_body_confine(world, entity, body);
    }
}

void tk_body_run(const tk_world *world, const tk_entity_record *entity, tk_body *body) {
    run_body(world, entity, body, tk_entity_now(world, entity) - body->time);
}

/* Adds `term` this many times, which may be negative. */
static void add_times(tk_exact *sum, const tk_exact *term, int32_t times) {
    tk_exact each = times < 0 ? negated(*term) : (tk_exact){term->whole, term->part};
    uint32_t left = tk_magnitude(times);
    for (; left; left >>= 1) {
        if (left & 1) {
            tk_exact_add(sum, &each);
        }
        tk_exact_add(&each, &each);
    }
}

TK_INLINE tk_fixed extrapolate(const tk_axis *axis, unsigned mode, int32_t ticks) {
    if (!ticks || !(mode & (TK_BODY_STEADY | TK_BODY_FORCED))) {
        return axis->at.whole;
    }
    tk_exact at = {axis->at.whole, axis->at.part};
    tk_exact mean = {axis->velocity.whole, axis->velocity.part};
    if (mode & TK_BODY_FORCED) {
        add_times(&mean, &axis->half_accel, ticks);
    }
    add_times(&at, &mean, ticks);
    return at.whole;
}

static void apply_moves_at(const tk_world *world, const tk_entity_record *entity, tk_body *body,
                           tk_time tick) {
    TK_EACH_LINK (link, world, entity->actions) {
        const tk_entity_action *action = tk_entity_action_of_link(link);
        if (action->channels & (TK_CHANNEL_X | TK_CHANNEL_Y)) {
            tk_time start = ((const tk_timed_action *)action)->start;
            body->time = (int32_t)(tick - start) < 0 ? start : tick;
            action->kind->apply(action, body);
        }
    }
}

TK_NOT_INLINE void tk_add_offset_at(const tk_world *world, const tk_entity_record *entity,
                                    tk_time tick, tk_vec *sum) {
    const tk_body *body = &entity->body;
    int32_t ticks = (int32_t)(tick - body->time);
    tk_body then;
    if (ticks > 0 && (body->mode & TK_BODY_FORCED) && tk_forgets_its_way(entity)) {
        then = *body;
        run_body(world, entity, &then, (uint32_t)ticks);
    } else {
        bool confined = (entity->flags & TK_FLAG_CONFINED) != 0;
        if (confined && ticks > 0) {
            then = *body;
            tk_body_confine(world, entity, &then);
            body = &then;
        }
        ticks = body->drag ? 0 : ticks;
        then.x.at.whole = extrapolate(&body->x, body->mode, ticks);
        then.y.at.whole = extrapolate(&body->y, body->mode, ticks);
        if (body->mode & TK_BODY_DRIVEN) {
            apply_moves_at(world, entity, &then, tick);
        }
        if (confined) {
            then.mode = 0;
            tk_body_confine(world, entity, &then);
        }
    }
    sum->x = tk_wrap_add(sum->x, then.x.at.whole);
    sum->y = tk_wrap_add(sum->y, then.y.at.whole);
}

bool tk_heads_away(const tk_entity_record *entity, tk_vec from, tk_vec to, const tk_box *field) {
    int32_t x = tk_fixed_floor(to.x) + entity->extent.x;
    int32_t y = tk_fixed_floor(to.y) + entity->extent.y;
    return (x + entity->extent.width < field->x && to.x < from.x) ||
           (x >= field->x + field->width && to.x > from.x) ||
           (y + entity->extent.height < field->y && to.y < from.y) ||
           (y >= field->y + field->height && to.y > from.y);
}

/* Whether the body must be run to the present before the caller sees it. */
static bool is_behind(const tk_world *world, const tk_entity_record *entity) {
    return !world->in_run_list && entity->body.time != tk_entity_now(world, entity);
}

tk_body *tk_body_for_write(tk_world *world, tk_entity_record *entity) {
    if (is_behind(world, entity)) {
        return tk_body_catch_up(world, entity);
    }
    tk_trail_write(world, entity, TK_CHANGE_MOTION);
    tk_mark_dirty(entity);
    if (entity->children) {
        tk_forget_still_chain(world);
    }
    return &entity->body;
}

const tk_body *tk_body_for_read(const tk_world *world, const tk_entity_record *entity,
                                tk_body *spare) {
    bool stands = !entity->body.mode && !(entity->flags & TK_FLAG_CONFINED);
    if (stands || !is_behind(world, entity)) {
        return &entity->body;
    }
    *spare = entity->body;
    tk_body_run(world, entity, spare);
    return spare;
}

tk_position3 tk_position3_of(const tk_world *world, const tk_entity_record *entity) {
    tk_position3 position = {0, 0, 0};
    tk_body spare;
    for (; entity; entity = tk_entity_parent_of(world, entity)) {
        tk_position3_add(&position, tk_body_for_read(world, entity, &spare));
    }
    return position;
}
