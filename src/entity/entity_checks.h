/* Checks of the values that a def, a setter or a save gives an entity. */
#ifndef TICKLET_ENTITY_ENTITY_CHECKS_H
#define TICKLET_ENTITY_ENTITY_CHECKS_H

#include "trail.h"

/* Each gives why the value is invalid, or null. */
const char *tk_box_fault(tk_box box);
const char *tk_kind_fault(uint32_t kind, uint32_t hits);
const char *tk_flags_fault(uint32_t flags);
const char *tk_drag_fault(tk_fixed drag);
const char *tk_draw_layer_fault(int layer);

/* For one that a load or the validator has not seen made. */
bool tk_collider_is_valid(const tk_collider *collider);

#endif
