/* Moving a body through time. Any two stretches of time give the same result as their sum. */
#ifndef TICKLET_ENTITY_BODY_H
#define TICKLET_ENTITY_BODY_H

#include "entity_hooks.h"

TK_INLINE void tk_exact_add(tk_exact *sum, const tk_exact *term) {
    uint16_t part = (uint16_t)(sum->part + term->part);
    uint32_t whole = (uint32_t)sum->whole + (uint32_t)term->whole;
    if (part >= TK_JIFFIES_PER_SECOND) {
        part = (uint16_t)(part - TK_JIFFIES_PER_SECOND);
        whole++;
    }
    sum->whole = (int32_t)whole;
    sum->part = part;
}

/* Between an amount per second and the same per jiffy. */
tk_exact tk_per_jiffy(tk_fixed per_second);
tk_fixed tk_per_second(tk_exact per_jiffy);

/* The `push` of an acceleration, and the `drag` of a drag. */
tk_exact tk_half_accel_of(tk_fixed acceleration);
uint16_t tk_drag_loss_of(tk_fixed drag);

/* Call these around a change to the pace, push or drag along x and y. Between them `push` is
 * valid, whatever the mode. */
void tk_body_begin_edit(tk_body *body);
void tk_body_end_edit(tk_body *body);

void tk_body_set_climb(tk_body *body, tk_fixed climb, tk_fixed gravity);

void tk_body_confine(const tk_box *field, const tk_entity_record *entity, tk_body *body);

/* Runs the entity's body, or a copy of it, to the present. */
void tk_body_run(const tk_world *world, const tk_entity_record *entity, tk_body *body);

/* Its body, to be changed from this very jiffy on. */
static inline tk_body *tk_body_catch_up(const tk_world *world, tk_entity_record *entity) {
    tk_mark_dirty(entity);
    tk_body_run(world, entity, &entity->body);
    return &entity->body;
}

/* The same, but a task in its turn acts before the frame's move. */
tk_body *tk_body_for_write(const tk_world *world, tk_entity_record *entity);

/* Its body as the caller should see it, which may be in `spare`. */
const tk_body *tk_body_for_read(const tk_world *world, const tk_entity_record *entity,
                                tk_body *spare);

/* Its place in the world, as the caller should see it. */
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

/* In 16 bits, which wrap as positions do. */
TK_INLINE bool tk_span_in_field(int16_t pixel, int16_t offset, int16_t size, int16_t start,
                                int16_t length) {
    return (uint16_t)(pixel + offset + size - start) < (uint16_t)(length + size);
}

/* Whether its extent touches the field, when it is at this pixel. */
TK_INLINE bool tk_in_field(const tk_entity_record *entity, int16_t x, int16_t y,
                           const tk_box *field) {
    const tk_box *extent = &entity->extent;
    return tk_span_in_field(x, extent->x, extent->width, field->x, field->width) &&
           tk_span_in_field(y, extent->y, extent->height, field->y, field->height);
}

TK_INLINE bool tk_entity_in_field(const tk_entity_record *entity, const tk_box *field) {
    return tk_in_field(entity, tk_pixel(entity->current.x), tk_pixel(entity->current.y), field);
}

#endif
