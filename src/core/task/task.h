/* Finding tasks, their families, and the resources that they own. */
#ifndef TICKLET_CORE_TASK_TASK_H
#define TICKLET_CORE_TASK_TASK_H

#include "core/state/error.h"

/* Null unless it is alive. */
static inline tk_task_record *tk_find_task(const tk_world *world, tk_task handle) {
    tk_task_record *task = tk_pool_find(world, TK_TASKS(world), handle.slot, handle.generation);
    return task && tk_is_alive(task) ? task : NULL;
}

static inline tk_task tk_task_handle(const tk_world *world, const tk_task_record *task) {
    return TK_HANDLE(tk_task, world, TK_TASKS(world), task);
}

static inline tk_task_record *tk_record_of(const tk_self *self) {
    return tk_at(self->world, self->task);
}

static inline tk_task_record *tk_child_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_task_record, family);
}

static inline tk_task_record *tk_parent_of(const tk_world *world, const tk_task_record *task) {
    tk_ref home = task->family.home;
    return home ? TK_CONTAINER(tk_at(world, home), tk_task_record, children) : NULL;
}

/* The task must still have its self. */
const char *tk_name_of(const tk_world *world, const tk_task_record *task);

/* The task's record if it is the one running. Otherwise refuses in the name of `call`. */
static inline tk_task_record *tk_require_running(tk_self *self, const char *call) {
    tk_world *world = self->world;
    if (TK_UNLIKELY(world->running->task != self->task || !self->task)) {
        tk_refuse(world, TK_E_NOT_RUNNING, call);
        return NULL;
    }
    return tk_at(world, self->task);
}

/* For an optional parent or owner: false, after a refusal, if it is set but has ended. */
bool tk_require_owner(tk_world *world, tk_task handle, const char *call, tk_task_record **owner);

/* The resource is released after the task's deferred handlers. To detach it, call tk_list_leave on
 * its link. */
static inline void tk_resource_attach(tk_world *world, tk_task_record *task, tk_resource *resource,
                                      const tk_resource_kind *kind) {
    TK_ASSERT(kind->release);
    resource->kind = kind;
    tk_list_prepend(world, &task->resources, &resource->link);
}

/* Null if no task owns it. */
static inline tk_task_record *tk_resource_owner(const tk_world *world,
                                                const tk_resource *resource) {
    tk_ref home = resource->link.home;
    return home ? TK_CONTAINER(tk_at(world, home), tk_task_record, resources) : NULL;
}

/* The task's latest resource of this kind, or null. */
tk_resource *tk_find_resource(const tk_world *world, const tk_task_record *task,
                              const tk_resource_kind *kind);

static inline bool tk_has_task_slots(const tk_world *world, size_t count) {
    return count <= (size_t)(TK_TASKS(world)->capacity - TK_TASKS(world)->live);
}

/* Whether `count` tasks can be spawned. If the pool is short of slots, it asks the layers to free
 * some. The VM, for one, keeps ended tasks whose outcomes nobody has read. */
bool tk_find_task_slots(tk_world *world, size_t count);

#endif
