/* The interface through which a record reports its fields, to be hashed or compared.
 * debug/state_visitor.c walks a whole world with it. */
#ifndef TICKLET_CORE_STATE_VISITOR_H
#define TICKLET_CORE_STATE_VISITOR_H

#include "world_state.h"

/* Nothing in the stream may depend on an address, a size or the layout of a record. */
struct tk_state_visitor {
    /* The fields that follow are this object's. The name is for people alone, and may be null. */
    void (*object)(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name);
    void (*field)(tk_state_visitor *out, const char *name, uint32_t value);
};

static inline void tk_visit_object(tk_state_visitor *out, const char *kind, uint32_t slot,
                                   const char *name) {
    out->object(out, kind, slot, name);
}

static inline void tk_visit_field(tk_state_visitor *out, const char *name, uint32_t value) {
    out->field(out, name, value);
}

/* Whether a node is queued or armed, and for when. */
static inline void tk_visit_schedule(const tk_world *world, const tk_node *node,
                                     tk_state_visitor *out) {
    bool queued = (node->flags & TK_NODE_QUEUED) != 0;
    bool armed = !queued && node->record.link.home &&
                 node->record.link.home != tk_ref_of(world, &world->live.batched);
    tk_visit_field(out, "queued", queued);
    tk_visit_field(out, "due", armed ? node->due : 0);
    tk_visit_field(out, "order of arming", armed ? node->order : 0);
}

/* A task's or a group's slot plus one, or zero for none. */
uint32_t tk_visit_task_id(const tk_world *world, const tk_task_record *task);
uint32_t tk_visit_group_id(const tk_world *world, tk_ref group);

/* The slots of the tasks in a list of waiters. */
void tk_visit_waiters(const tk_world *world, tk_list waiters, tk_state_visitor *out);

#endif
