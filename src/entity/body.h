/* Moving a body through time. Running it for a jiffies and then for b gives the same result as
 * running it for a + b. */
#ifndef TICKLET_ENTITY_BODY_H
#define TICKLET_ENTITY_BODY_H

#include "trail.h"

/* Drag needs multiplies, so it acts only once in this many jiffies, half way through them. */
#define TK_DRAG_JIFFIES 4

/* Whether there is a carry cannot be predicted, so only a CPU with no pipeline branches on it. */
TK_INLINE void tk_exact_add(tk_exact *sum, const tk_exact *term) {
    uint16_t part = (uint16_t)(sum->part + term->part);
    uint32_t whole = (uint32_t)sum->whole + (uint32_t)term->whole;
#if TK_SMALL
    if (part >= TK_JIFFIES_PER_SECOND) {
        part = (uint16_t)(part - TK_JIFFIES_PER_SECOND);
        whole++;
    }
#else
    uint32_t carry = part >= TK_JIFFIES_PER_SECOND;
    part = (uint16_t)(part - (TK_JIFFIES_PER_SECOND & (0U - carry)));
    whole += carry;
#endif
    sum->whole = (int32_t)whole;
    sum->part = part;
}

/* Up to this many jiffies, the parts in tk_accelerate cannot overflow. */
#define TK_MOST_ACCELERATED 2048U

TK_INLINE void tk_exact_set(tk_exact *value, uint32_t whole, uint32_t parts) {
    value->whole = (int32_t)(whole + parts / TK_JIFFIES_PER_SECOND);
    value->part = (uint16_t)(parts % TK_JIFFIES_PER_SECOND);
}

/* In n jiffies the place gains n v + n^2 h, and the velocity 2 n h, where h is half_accel. */
TK_INLINE void tk_accelerate(tk_axis *axis, uint32_t jiffies) {
    uint32_t gain = jiffies * (uint32_t)axis->half_accel.whole;
    uint32_t gain_parts = jiffies * axis->half_accel.part;
    uint32_t mean = (uint32_t)axis->velocity.whole + gain;
    uint32_t mean_parts = axis->velocity.part + gain_parts;
    tk_exact_set(&axis->at, (uint32_t)axis->at.whole + jiffies * mean,
                 axis->at.part + jiffies * mean_parts);
    tk_exact_set(&axis->velocity, mean + gain, mean_parts + gain_parts);
}

/* These convert between an amount per second and the same amount per jiffy. */
tk_exact tk_per_jiffy(tk_fixed per_second);
tk_fixed tk_per_second(tk_exact per_jiffy);

/* These convert the game's acceleration and drag to a body's `half_accel` and `drag`. */
tk_exact tk_half_accel_of(tk_fixed acceleration);
uint16_t tk_drag_loss_of(tk_fixed drag);

/* Call these around a change to the velocity, acceleration or drag along x and y. Between them
 * `half_accel` is valid, whatever the mode. */
void tk_body_begin_edit(tk_body *body);
void tk_body_end_edit(tk_body *body);

/* Stops the body without changing its velocity. */
TK_INLINE void tk_body_freeze(tk_body *body) {
    body->x.half_accel = body->y.half_accel = body->z.half_accel = (tk_exact){0, 0};
    body->drag = body->span = 0;
    body->mode = 0;
}

void tk_body_set_climb(tk_body *body, tk_fixed climb, tk_fixed gravity);

/* Moves the body back inside the field, unless the entity has a parent. */
void tk_body_confine(const tk_world *world, const tk_entity_record *entity, tk_body *body);

/* Runs the entity's body, or a copy of it, to the present. */
void tk_body_run(const tk_world *world, const tk_entity_record *entity, tk_body *body);

/* Whether running the body loses what is needed to tell where it was before. */
TK_INLINE bool tk_forgets_its_way(const tk_entity_record *entity) {
    return entity->body.drag || ((entity->flags & TK_FLAG_CONFINED) &&
                                 (entity->body.mode & (TK_BODY_STEADY | TK_BODY_FORCED)));
}

/* Adds the offset from its parent that the entity's present motion gives it at a tick of its
 * group's clock, which may be before the body's own time. */
void tk_add_offset_at(const tk_world *world, const tk_entity_record *entity, tk_time tick,
                      tk_vec *sum);

/* Runs the entity's body to the present, for a change that holds from this jiffy on. */
static inline tk_body *tk_body_catch_up(tk_world *world, tk_entity_record *entity) {
    tk_trail_write(world, entity, TK_CHANGE_NOW);
    tk_mark_dirty(entity);
    if (entity->children) {
        tk_forget_still_chain(world);
    }
    tk_body_run(world, entity, &entity->body);
    return &entity->body;
}

/* The same, except while the run list runs: those tasks act before the frame's move, so the body
 * stays where the last step left it. */
tk_body *tk_body_for_write(tk_world *world, tk_entity_record *entity);

/* The body as the caller should see it. If it has to be run ahead, `spare` holds the copy. */
const tk_body *tk_body_for_read(const tk_world *world, const tk_entity_record *entity,
                                tk_body *spare);

/* The entity's position in the world, as the caller should see it. */
tk_position3 tk_position3_of(const tk_world *world, const tk_entity_record *entity);

TK_INLINE void tk_position3_add(tk_position3 *position, const tk_body *body) {
    position->x = tk_wrap_add(position->x, body->x.at.whole);
    position->y = tk_wrap_add(position->y, body->y.at.whole);
    position->z = tk_wrap_add(position->z, body->z.at.whole);
}

TK_INLINE void tk_axis_put(tk_axis *axis, tk_fixed at) {
    axis->at.whole = at;
    axis->at.part = 0;
}

/* Whether two spans touch along one axis. It works in 16 bits, which wrap as positions do. */
TK_INLINE bool tk_span_in_field(int16_t pixel, int16_t offset, int16_t size, int16_t start,
                                int16_t length) {
    return (uint16_t)(pixel + offset + size - start) < (uint16_t)(length + size);
}

/* Whether the entity's extent touches the field, when its position is this pixel. */
TK_INLINE bool tk_in_field(const tk_entity_record *entity, int16_t x, int16_t y,
                           const tk_box *field) {
    const tk_box *extent = &entity->extent;
    return tk_span_in_field(x, extent->x, extent->width, field->x, field->width) &&
           tk_span_in_field(y, extent->y, extent->height, field->y, field->height);
}

TK_INLINE bool tk_entity_in_field(const tk_entity_record *entity, const tk_box *field) {
    return tk_in_field(entity, tk_pixel(entity->current.x), tk_pixel(entity->current.y), field);
}

/* Whether the entity is outside the field, and this move took it further out. */
bool tk_heads_away(const tk_entity_record *entity, tk_vec from, tk_vec to, const tk_box *field);

#endif
