/* Looks up a task's name, parent, group and resources. */
#include "task.h"

#include "core/state/group_lookup.h"

const char *tk_name_of(const tk_world *world, const tk_task_record *task) {
    TK_ASSERT(task->self);
    if (tk_has_stack(task)) {
        return tk_fiber_of(task)->name;
    }
    return task->stackless->name(world, tk_stackless_state(task->self));
}

bool tk_require_owner(tk_world *world, tk_task handle, const char *call, tk_task_record **owner) {
    *owner = TK_IS_NONE(handle) ? NULL : tk_find_task(world, handle);
    if (!*owner && !TK_IS_NONE(handle)) {
        tk_refuse(world, TK_E_STALE, call, "owner");
        return false;
    }
    return true;
}

tk_resource *tk_find_resource(const tk_world *world, const tk_task_record *task,
                              const tk_resource_kind *kind) {
    TK_EACH_LINK (link, world, task->resources) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        if (resource->kind == kind) {
            return resource;
        }
    }
    return NULL;
}

static bool has_slots(const tk_world *world, size_t count) {
    return tk_has_task_slots(world, count) && !tk_pool_full(TK_TASKS(world));
}

bool tk_find_task_slots(tk_world *world, size_t count) {
    count += world->main_reserved;
    for (size_t i = 0; i < TK_LAYER_COUNT && !has_slots(world, count); i++) {
        const tk_layer *layer = world->live.layers[i].hooks;
        if (layer && layer->free_task_slots) {
            layer->free_task_slots(world, count);
        }
    }
    return has_slots(world, count);
}

bool tk_task_alive(const tk_world *world, tk_task task) {
    return tk_find_task(world, task) != NULL;
}

const char *tk_task_name(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    return task ? tk_name_of(world, task) : "";
}

tk_task tk_task_parent(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    const tk_task_record *parent = task ? tk_parent_of(world, task) : NULL;
    return parent ? tk_task_handle(world, parent) : (tk_task){0};
}

tk_group tk_task_group(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    return task ? tk_group_handle(world, task->node.group) : (tk_group){0};
}

tk_world *tk_world_of(tk_self *self) {
    return self->world;
}

tk_task tk_task_of(tk_self *self) {
    return self->task ? tk_task_handle(self->world, tk_record_of(self)) : (tk_task){0};
}

bool tk_restarted(tk_self *self) {
    return self->task && (tk_record_of(self)->node.flags & TK_TASK_RESTARTED);
}

tk_duration tk_dt(tk_self *self) {
    return self->task ? tk_group_of(self->world, &tk_record_of(self)->node)->dt
                      : self->world->frame;
}
