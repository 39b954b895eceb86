/* Handles of groups, and the checks on a group that a def names. */
#include "group_lookup.h"

#include "error.h"

tk_group tk_group_handle(const tk_world *world, tk_ref group) {
    const tk_group_record *record = tk_at(world, group);
    return TK_HANDLE(tk_group, world, TK_GROUPS(world), record);
}

static bool is_persistent(const tk_world *world, tk_ref group) {
    return ((const tk_group_record *)tk_at(world, group))->scene == TK_NO_SCENE;
}

tk_ref tk_choose_named_group(tk_world *world, tk_group asked, bool persistent,
                             const tk_task_record *owner, const char *call) {
    if (TK_IS_NONE(asked)) {
        tk_ref own = tk_callers_group(world, owner);
        return is_persistent(world, own) ? own : world->live.persistent_group;
    }
    const tk_group_record *group = tk_find_group(world, asked);
    if (!group) {
        tk_refuse(world, TK_E_STALE, call, "group");
        return 0;
    }
    if (persistent && group->scene != TK_NO_SCENE) {
        tk_refuse(world, TK_E_NOT_PERSISTENT, call);
        return 0;
    }
    return tk_ref_of(world, group);
}
