#include "bullet_cull.h"

/* In pixels. A pellet's path through a step lies within its reach of where it ends. */
enum { PELLET_RADIUS = 8, PELLET_STRIDE = 8, PELLET_REACH = PELLET_RADIUS + PELLET_STRIDE };
enum { SPURT = 4, WIDEST_PREY = 1024 };

TK_INLINE bool is_pellet_along(const tk_axis *axis, int16_t offset, int16_t size) {
    enum { MOST_LEAP = PELLET_STRIDE - 1, MOST_PACE = MOST_LEAP / TK_FEW_JIFFIES };
    return offset >= -PELLET_RADIUS && (int16_t)(offset + size) <= PELLET_RADIUS &&
           (uint16_t)(tk_pixel(axis->step_delta.whole) + MOST_LEAP) < 2 * MOST_LEAP &&
           (uint16_t)(tk_pixel(axis->velocity.whole) + MOST_PACE) < 2 * MOST_PACE;
}

bool tk_is_small_bullet(const tk_entity_record *entity, uint16_t hunted) {
    uint16_t hits = entity->hits;
    return hits && !(hits & (hits - 1)) && !(entity->kind & hunted) &&
           is_pellet_along(&entity->body.x, entity->box.x, entity->box.width) &&
           is_pellet_along(&entity->body.y, entity->box.y, entity->box.height);
}

TK_INLINE bool span_kept(int16_t start, int16_t length, int16_t low, int16_t high) {
    uint16_t first = (uint16_t)(low - PELLET_REACH - start);
    uint16_t last = (uint16_t)(high + PELLET_REACH - start);
    return (uint16_t)(high - low) <= WIDEST_PREY && first <= last && last < (uint16_t)length;
}

/* It may go on as fast as it went, and a little faster. */
TK_INLINE bool guess_span(int16_t low, int16_t high, int16_t *start, int16_t *length) {
    uint16_t swept = (uint16_t)(high - low);
    uint16_t margin = (uint16_t)(swept + SPURT + PELLET_REACH);
    *start = (int16_t)(low - margin);
    *length = (int16_t)(swept + 2 * margin);
    return swept <= WIDEST_PREY;
}

bool tk_bullet_cull_check(tk_bullet_cull *cull, const tk_broad *broad) {
    tk_box *area = &cull->area;
    bool right = true;
    const tk_proxy *prey = cull->kind ? broad->of_kind[cull->kind_index] : NULL;
    for (; prey && right; prey = prey->next) {
        right = span_kept(area->x, area->width, prey->bounds.left, prey->bounds.right) &&
                span_kept(area->y, area->height, prey->bounds.top, prey->bounds.bottom);
    }
    cull->kind = 0;
    cull->kind_index = 0;
    for (uint16_t kind = 1; kind && kind <= cull->pelted; kind = (uint16_t)(kind << 1)) {
        prey = broad->of_kind[cull->kind_index];
        if ((cull->pelted & kind) && !(prey && prey->next)) {
            area->height = 0;
            bool fits =
                !prey ||
                (guess_span(prey->bounds.left, prey->bounds.right, &area->x, &area->width) &&
                 guess_span(prey->bounds.top, prey->bounds.bottom, &area->y, &area->height));
            cull->kind = fits ? kind : 0;
            break;
        }
        cull->kind_index++;
    }
    return right;
}
