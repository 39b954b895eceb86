/* Groups, as the rest of the core and the layers see them. */
#ifndef TICKLET_CORE_WORLD_GROUP_H
#define TICKLET_CORE_WORLD_GROUP_H

#include "core/state/world_state.h"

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

/* The pool keeps room for these, until all its slots are retired. */
tk_ref tk_group_create_built_in(tk_world *world, uint8_t scene);

/* Those that tk_group_create made. */
uint32_t tk_count_own_groups(const tk_world *world);

/* Starts and stops the groups after a pause, a resume, a push or a pop. */
void tk_refresh_groups(tk_world *world);

/* Ends the groups of a scene, or with TK_NO_SCENE the persistent ones, at the next tk_clean_up. */
void tk_end_groups_of(tk_world *world, uint8_t scene);

/* For tk_clean_up: dooms the tasks of ending groups or, once there are none, frees the rest. */
void tk_sweep_groups(tk_world *world);

#endif
