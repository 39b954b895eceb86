/* Creating the entity layer's state, and the hooks by which the core steps, sweeps and visits it.
 * */
#ifndef TICKLET_ENTITY_ENTITY_HOOKS_H
#define TICKLET_ENTITY_ENTITY_HOOKS_H

#include "core/debug/state_visitor.h"
#include "entity_messages.h"
#include "entity_state.h"

/* Makes the layer's state if need be. Null when the heap is full, which the caller reports. */
tk_entity_state *tk_entity_layer_take(tk_world *world);

/* The same, but it refuses in the name of `call`. */
tk_entity_state *tk_entity_layer_require(tk_world *world, const char *call);

/* For a call that has failed: frees the layer's state, unless it `existed` before the call. */
void tk_entity_layer_undo(tk_world *world, bool existed);

/* The hooks of a world that has had no entity. They handle the actions that have no entity, so a
 * game that uses only those does not link the entity step. */
void tk_step_unattached(tk_world *world);
void tk_sweep_unattached(tk_world *world);
void tk_visit_unattached(const tk_world *world, tk_state_visitor *out);

/* The hooks once the world has had an entity. */
extern const tk_layer tk_entity_hooks;
void tk_show_entities(tk_world *world);
void tk_visit_entities(const tk_world *world, tk_state_visitor *out);

TK_HOT void tk_visit_box(tk_state_visitor *out, const char *name, tk_box box) {
    tk_visit_field(out, name, (uint32_t)(uint16_t)box.x << 16 | (uint16_t)box.y);
    tk_visit_field(out, name, (uint32_t)(uint16_t)box.width << 16 | (uint16_t)box.height);
}

TK_HOT void tk_visit_vec(tk_state_visitor *out, const char *name, tk_vec vec) {
    tk_visit_field(out, name, (uint32_t)vec.x);
    tk_visit_field(out, name, (uint32_t)vec.y);
}

TK_HOT void tk_visit_period(tk_state_visitor *out, const tk_period *period, uint32_t remainder) {
    tk_visit_field(out, "period", period->whole);
    tk_visit_field(out, "period", period->part);
    tk_visit_field(out, "period", period->den);
    tk_visit_field(out, "fraction of a jiffy", remainder);
}

/* Takes every entity off the fast path. */
void tk_mark_all_dirty(const tk_world *world);

/* The layer's part of the validator, in a checked build. */
void tk_validate_entities(tk_validator *check);

#endif
