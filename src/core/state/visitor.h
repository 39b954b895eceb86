/* The interface through which a record reports its fields, to be hashed or compared.
 * debug/state_visitor.c walks a whole world with it. */
#ifndef TICKLET_CORE_STATE_VISITOR_H
#define TICKLET_CORE_STATE_VISITOR_H

#include "core/base/hash_lanes.h"
#include "world_state.h"

/* Nothing in the stream may depend on an address, a size or the layout of a record. */
struct tk_state_visitor {
    /* The fields that follow are this object's. The name is for people alone, and may be null. */
    void (*object)(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name);
    void (*field)(tk_state_visitor *out, const char *name, uint32_t value);

    /* tk_hash's visitor has neither function, and mixes into these with no call. On bare metal it
     * has functions like any other, to save ROM. */
    tk_hash_lanes lanes;
};

TK_INLINE bool tk_mixes_inline(const tk_state_visitor *out) {
    return !TK_BARE_METAL && !out->field;
}

/* The value that stands for an object in a hash. */
static inline uint32_t tk_object_word(const char *kind, uint32_t slot) {
    return (uint32_t)(unsigned char)kind[0] << 24 ^ slot;
}

TK_HOT void tk_visit_object(tk_state_visitor *out, const char *kind, uint32_t slot,
                            const char *name) {
    if (tk_mixes_inline(out)) {
        tk_lanes_add(&out->lanes, tk_object_word(kind, slot));
    } else {
        out->object(out, kind, slot, name);
    }
}

TK_HOT void tk_visit_field(tk_state_visitor *out, const char *name, uint32_t value) {
    if (tk_mixes_inline(out)) {
        tk_lanes_add(&out->lanes, value);
    } else {
        out->field(out, name, value);
    }
}

/* visit(world, record, out), for the records that a world has by the thousand. The hash gets a copy
 * of `visit` that keeps the lanes in registers, so all that `visit` passes `out` to must be TK_HOT.
 */
#define TK_VISIT_RECORD(visit, world, record, out)                                                 \
    do {                                                                                           \
        if (tk_mixes_inline(out)) {                                                                \
            tk_state_visitor in_registers = {.lanes = (out)->lanes};                               \
            visit(world, record, &in_registers);                                                   \
            (out)->lanes = in_registers.lanes;                                                     \
        } else {                                                                                   \
            visit(world, record, out);                                                             \
        }                                                                                          \
    } while (0)

/* Whether a node is queued or armed, and for when. */
TK_HOT void tk_visit_schedule(const tk_world *world, const tk_node *node, tk_state_visitor *out) {
    bool queued = (node->flags & TK_NODE_QUEUED) != 0;
    bool armed = !queued && node->record.link.home &&
                 node->record.link.home != tk_ref_of(world, &world->live.batched);
    tk_visit_field(out, "queued", queued);
    tk_visit_field(out, "due", armed ? node->due : 0);
    tk_visit_field(out, "order of arming", armed ? node->order : 0);
}

/* A task's or a group's slot plus one, or zero for none. */
static inline uint32_t tk_visit_task_id(const tk_world *world, const tk_task_record *task) {
    return task ? tk_pool_slot(world, TK_TASKS(world), task, sizeof *task) + 1 : 0;
}

static inline uint32_t tk_visit_group_id(const tk_world *world, tk_ref group) {
    return group ? tk_pool_slot(world, TK_GROUPS(world), tk_at(world, group),
                                sizeof(tk_group_record)) +
                       1
                 : 0;
}

/* The slots of the tasks in a list of waiters. */
void tk_visit_waiters(const tk_world *world, tk_list waiters, tk_state_visitor *out);

#endif
