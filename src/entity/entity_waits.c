/* The steps that the layer's waits share: find the entity, start an action that the task owns,
 * and close that action when the task resumes. */
#include "entity_waits.h"
#include "action_types.h"

tk_entity_record *tk_wait_find_entity(tk_task_record *task, tk_entity handle, const char *fault,
                                      const char *call) {
    if (fault || TK_IS_NONE(handle)) {
        tk_wait_refuse_because(task, call, fault ? fault : "the entity is none");
        return NULL;
    }
    tk_entity_record *entity = tk_find_entity(task->self->world, handle);
    if (!entity) {
        tk_begin_settled(task, TK_GONE, call);
    }
    return entity;
}

void *tk_wait_take_action(tk_task_record *task, size_t size, const char *call) {
    tk_world *world = task->self->world;
    if (!tk_action_may_start(task, call)) {
        return NULL;
    }
    void *action = tk_entity_action_take(world, size);
    if (!action) {
        tk_wait_refuse(task);
        tk_refuse(world, TK_E_HEAP_FULL, call, size);
    }
    return action;
}

static void release_own_action(tk_world *world, tk_resource *resource) {
    tk_entity_action *action = (tk_entity_action *)tk_action_of_resource(resource);
    bool ended = !action->link.home;
    tk_action_disown(world, &action->base, ended);
    if (!ended) {
        tk_entity_action_end(world, action, TK_GONE);
    }
}

const tk_resource_kind tk_own_action_kind = {"entity wait", release_own_action, NULL};

void tk_wait_for_own_action(tk_task_record *task, tk_entity_action *action, const char *call) {
    TK_ASSERT(!tk_action_has_owner(&action->base));
    tk_resource_attach(task->self->world, task, &action->base.resource, &tk_own_action_kind);
    tk_begin_await_action(task, &action->base, call);
}

void tk_close_entity_wait(tk_task_record *task, tk_entity_wait_result *result) {
    tk_world *world = task->self->world;
    tk_resource *resource = tk_find_resource(world, task, &tk_own_action_kind);
    if (result) {
        *result = (tk_entity_wait_result){0};
    }
    if (resource) {
        const tk_entity_action *action = (tk_entity_action *)tk_action_of_resource(resource);
        if (result && action->kind->report) {
            action->kind->report(action, result);
        }
        release_own_action(world, resource);
    }
}

bool tk_finish_entity_wait(tk_task_record *task, tk_entity_wait_result *result) {
    bool done = tk_wait_finish(task);
    tk_close_entity_wait(task, result);
    return done;
}
