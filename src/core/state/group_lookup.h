/* Finding a group: by handle, from the running code, or as a def asks. */
#ifndef TICKLET_CORE_STATE_GROUP_LOOKUP_H
#define TICKLET_CORE_STATE_GROUP_LOOKUP_H

#include "world_state.h"

/* Null if the handle is stale or none. */
static inline tk_group_record *tk_find_group(const tk_world *world, tk_group handle) {
    tk_group_record *group = tk_pool_find(world, TK_GROUPS(world), handle.slot, handle.generation);
    return group && !group->ending ? group : NULL;
}

tk_group tk_group_handle(const tk_world *world, tk_ref group);

/* The group of the running task or handler. For the host: the owner's, or else the top scene's. */
static inline tk_ref tk_callers_group(const tk_world *world, const tk_task_record *owner) {
    const tk_task_record *task = tk_running_task(world);
    tk_context context = world->context;
    if (task) {
        return task->node.group;
    }
    if (context.group &&
        ((tk_record *)tk_at(world, context.group))->generation == context.generation) {
        return context.group;
    }
    return owner ? owner->node.group : tk_top_scene(world)->group;
}

tk_ref tk_choose_named_group(tk_world *world, tk_group asked, bool persistent,
                             const tk_task_record *owner, const char *call);

/* The group that a def asks for. Zero after a refusal in the name of `call`. */
TK_INLINE tk_ref tk_choose_group(tk_world *world, tk_group asked, bool persistent,
                                 const tk_task_record *owner, const char *call) {
    if (TK_IS_NONE(asked) && !persistent) {
        return tk_callers_group(world, owner);
    }
    return tk_choose_named_group(world, asked, persistent, owner, call);
}

#endif
