/* What the parts of the entity layer share. */
#ifndef TICKLET_ENTITY_ENTITY_HOOKS_H
#define TICKLET_ENTITY_ENTITY_HOOKS_H

#include "core/debug/state_visitor.h"
#include "entity_state.h"

#define TK_E_FAULT TK_ERR_ARGUMENT, "%s: %s"
#define TK_E_CREATE_ENTITY TK_ERR_ARGUMENT, "cannot create entity %s: %s"
#define TK_E_ENTITIES_FULL                                                                         \
    TK_ERR_CAPACITY, "cannot create entity %s: all %u are in use; raise max_entities"
#define TK_E_ASSET TK_ERR_ARGUMENT, "%s: invalid asset %u: must be 0 to %d"
#define TK_E_ASSET_UNLISTED                                                                        \
    TK_ERR_CAPACITY, "tk_assets_sync: asset %u is held, but count is %zu; raise count"

/* Makes the layer's state if need be. Null when the heap is full, which the caller reports. */
tk_entity_state *tk_entity_layer_take(tk_world *world);

/* The same, but it refuses in the name of `call`. */
tk_entity_state *tk_entity_layer_require(tk_world *world, const char *call);

/* The hooks of a world that has no entities yet, which do not bring in the code for them. */
void tk_step_unattached(tk_world *world);
void tk_sweep_unattached(tk_world *world);
void tk_visit_unattached(const tk_world *world, tk_state_visitor *out);

/* The hooks from its first entity on. */
extern const tk_layer tk_entity_hooks;
void tk_visit_entities(const tk_world *world, tk_state_visitor *out);

static inline void tk_visit_box(tk_state_visitor *out, const char *name, tk_box box) {
    tk_visit_field(out, name, (uint32_t)(uint16_t)box.x << 16 | (uint16_t)box.y);
    tk_visit_field(out, name, (uint32_t)(uint16_t)box.width << 16 | (uint16_t)box.height);
}

static inline void tk_visit_vec(tk_state_visitor *out, const char *name, tk_vec vec) {
    tk_visit_field(out, name, (uint32_t)vec.x);
    tk_visit_field(out, name, (uint32_t)vec.y);
}

static inline void tk_visit_period(tk_state_visitor *out, const tk_period *period,
                                   uint32_t remainder) {
    tk_visit_field(out, "period", period->whole);
    tk_visit_field(out, "period", period->part);
    tk_visit_field(out, "period", period->den);
    tk_visit_field(out, "fraction of a jiffy", remainder);
}

/* Frees it, and the children that go with it. No code of the game's runs. */
void tk_entity_free(tk_world *world, tk_entity_record *entity);

/* Dismisses its owner, or with none frees it. */
void tk_entity_finish(tk_world *world, tk_entity_record *entity, tk_cause cause);

/* Each gives why the value is invalid, or null. */
const char *tk_box_fault(tk_box box);
const char *tk_kind_fault(uint32_t kind, uint32_t hits);
const char *tk_flags_fault(uint32_t flags);
const char *tk_drag_fault(tk_fixed drag);
const char *tk_draw_layer_fault(int layer);

void tk_mark_all_dirty(const tk_world *world);
void tk_assign_kind(const tk_world *world, tk_entity_record *entity, uint32_t kind, uint32_t hits);

/* After a jump: neither it nor what it carries is swept or interpolated from where it was. */
void tk_entity_jumped(tk_world *world, tk_entity_record *entity);
void tk_detach_from_parent(tk_world *world, tk_entity_record *entity);

#endif
