/* Predicts where the target of small bullets will be, so that far bullets can skip the broad phase.
 * */
#include "broad_phase_cull.h"

#include "shape.h"

/* In pixels. All that a small bullet sweeps in a step is within BULLET_REACH of where it ends. */
enum { BULLET_RADIUS = 8, BULLET_REACH = BULLET_RADIUS + TK_SMALL_BULLET_STEP };
enum { SPEED_MARGIN = 4, WIDEST_TARGET = 1024 };

TK_INLINE bool is_small_along(int16_t offset, int16_t size) {
    return offset >= -BULLET_RADIUS && (int16_t)(offset + size) <= BULLET_RADIUS;
}

TK_INLINE bool is_slow_along(const tk_axis *axis) {
    enum { MAX_DELTA = TK_SMALL_BULLET_STEP - 1, MAX_VELOCITY = MAX_DELTA / TK_FEW_JIFFIES };
    return (uint16_t)(tk_pixel(axis->step_delta.whole) + MAX_DELTA) < 2 * MAX_DELTA &&
           (uint16_t)(tk_pixel(axis->velocity.whole) + MAX_VELOCITY) < 2 * MAX_VELOCITY;
}

bool tk_is_small_bullet(const tk_entity_record *entity, uint16_t target_kinds) {
    uint16_t hits = entity->hits;
    tk_box spare;
    const tk_box *box = tk_fast_path_bounds(entity, &spare);
    return hits && !(hits & (hits - 1)) && !(entity->kind & target_kinds) &&
           is_small_along(box->x, box->width) && is_small_along(box->y, box->height) &&
           ((!TK_SMALL && entity->body.mode == TK_BODY_FORCED) ||
            (is_slow_along(&entity->body.x) && is_slow_along(&entity->body.y)));
}

TK_INLINE bool span_was_predicted(int16_t start, int16_t length, int16_t low, int16_t high) {
    uint16_t first = (uint16_t)(low - BULLET_REACH - start);
    uint16_t last = (uint16_t)(high + BULLET_REACH - start);
    return (uint16_t)(high - low) <= WIDEST_TARGET && first <= last && last < (uint16_t)length;
}

/* Allows for the target moving as fast as it did in this step, and a little faster. */
TK_INLINE bool predict_span(int16_t low, int16_t high, int16_t *start, int16_t *length) {
    uint16_t swept = (uint16_t)(high - low);
    uint16_t margin = (uint16_t)(swept + SPEED_MARGIN + BULLET_REACH);
    *start = (int16_t)(low - margin);
    *length = (int16_t)(swept + 2 * margin);
    return swept <= WIDEST_TARGET;
}

bool tk_bullet_cull_check(tk_bullet_cull *cull, const tk_broad_phase *broad) {
    tk_box *area = &cull->area;
    bool right = true;
    const tk_proxy *target = cull->kind ? broad->of_kind[cull->kind_index] : NULL;
    for (; target && right; target = target->next) {
        right =
            span_was_predicted(area->x, area->width, target->bounds.left, target->bounds.right) &&
            span_was_predicted(area->y, area->height, target->bounds.top, target->bounds.bottom);
    }
    cull->kind = 0;
    cull->kind_index = 0;
    for (uint16_t kind = 1; kind && kind <= cull->bullet_targets; kind = (uint16_t)(kind << 1)) {
        target = broad->of_kind[cull->kind_index];
        if ((cull->bullet_targets & kind) && !(target && target->next)) {
            area->height = 0;
            bool fits =
                !target ||
                (predict_span(target->bounds.left, target->bounds.right, &area->x, &area->width) &&
                 predict_span(target->bounds.top, target->bounds.bottom, &area->y, &area->height));
            cull->kind = fits ? kind : 0;
            break;
        }
        cull->kind_index++;
    }
    return right;
}
