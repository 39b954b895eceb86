/* Checks of the values that a def, a setter or a save gives an entity. */
#include "entity_checks.h"

#define ALL_ENTITY_FLAGS (2U * TK_FLAG_CONFINED - 1)

const char *tk_box_fault(tk_box box) {
    bool fits = (uint16_t)box.width <= TK_MAX_EXTENT && (uint16_t)box.height <= TK_MAX_EXTENT &&
                tk_magnitude(box.x) <= TK_MAX_EXTENT && tk_magnitude(box.y) <= TK_MAX_EXTENT;
    return fits ? NULL : "a size must be 0 to 8191, and a box's offset within 8191";
}

bool tk_collider_is_valid(const tk_collider *collider) {
    unsigned shape = collider->flags & TK_SHAPE_FLAGS;
    const tk_round *round = &collider->round;
    if (tk_flags_fault(collider->flags ^ shape) || tk_kind_fault(collider->kind, collider->hits)) {
        return false;
    }
    if (!shape) {
        return !tk_box_fault(collider->box);
    }
    bool fits = round->radius && round->radius <= TK_MAX_HIT_RADIUS << TK_RADIUS_BITS &&
                round->length <= TK_MAX_CAPSULE_LENGTH;
    return fits &&
           (round->length ? (shape | TK_IS_CENTERED) == TK_SHAPE_FLAGS : shape == TK_IS_ROUND);
}

const char *tk_kind_fault(uint32_t kind, uint32_t hits) {
    if ((kind | hits) >> TK_KINDS) {
        return "kind and hits have 16 bits";
    }
    return kind & (kind - 1) ? "kind must be a single bit" : NULL;
}

const char *tk_flags_fault(uint32_t flags) {
    return flags & ~ALL_ENTITY_FLAGS ? "a flag is unknown" : NULL;
}

const char *tk_drag_fault(tk_fixed drag) {
    return drag < 0 || drag > TK_FIXED(256) ? "drag must be 0 to 256" : NULL;
}

const char *tk_draw_layer_fault(int layer) {
    return layer < 0 || layer >= TK_DRAW_LAYER_COUNT ? "layer must be 0 to 15" : NULL;
}
