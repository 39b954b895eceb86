/* Saves and loads what each task owns, with its children and its joiners: the TIES section. */
#include "archive.h"
#include "core/task/defer.h"
#include "core/task/task_end.h"
#include "core/task/task_resources.h"
#include "core/task/wait_group.h"
#include "core/world/timer.h"
#include "entity/action_types.h"
#include "stage/stage_state.h"
#include "vm/script_task.h"

static tk_resource *serialize_owned_timer(tk_archive *archive, tk_resource *resource,
                                          tk_task_record *task) {
    (void)task;
    const tk_world *world = archive->world;
    tk_timer_record *timer = tk_serialize_record(
        archive, TK_POOL_TIMERS, resource ? tk_timer_of_resource(world, resource) : NULL);
    if (!timer) {
        return NULL;
    }
    resource = &tk_timer_extra_of(world, timer)->resource;
    if (!(timer->node.flags & TK_TIMER_OWNED)) {
        timer->node.flags |= TK_TIMER_OWNED;
        *resource = (tk_resource){0};
    }
    return resource;
}

static tk_resource *serialize_owned_signal(tk_archive *archive, tk_resource *resource,
                                           tk_task_record *task) {
    (void)task;
    tk_signal_record *signal =
        tk_serialize_record(archive, TK_POOL_SIGNALS,
                            resource ? TK_CONTAINER(resource, tk_signal_record, resource) : NULL);
    return signal ? &signal->resource : NULL;
}

static tk_resource *serialize_time_limit(tk_archive *archive, tk_resource *resource,
                                         tk_task_record *task) {
    tk_time_limit *limit = resource ? TK_CONTAINER(resource, tk_time_limit, resource)
                                    : tk_archive_alloc(archive, sizeof *limit);
    if (!limit) {
        return NULL;
    }
    if (!resource) {
        tk_node_init(&limit->node, TK_NODE_LIMIT, task->node.group, task->node.priority);
    }
    tk_serialize_schedule(archive, &limit->node);
    return &limit->resource;
}

static tk_resource *serialize_mailbox(tk_archive *archive, tk_resource *resource,
                                      tk_task_record *task) {
    unsigned capacity = task->self->mailbox_size;
    tk_mailbox *box = resource
                          ? (tk_mailbox *)resource
                          : tk_archive_alloc(archive, sizeof *box + capacity * sizeof(intptr_t));
    if (!box) {
        return NULL;
    }
    box->count = (uint8_t)tk_serialize_up_to(archive, box->count, capacity, "mailbox");
    for (unsigned i = 0; i < box->count; i++) {
        intptr_t *message = &box->messages[(box->oldest + i) % capacity];
        *message = tk_serialize_data(archive, *message);
    }
    return &box->resource;
}

static tk_resource *serialize_deferral(tk_archive *archive, tk_resource *resource,
                                       tk_task_record *task) {
    (void)task;
    tk_deferral *deferral =
        resource ? (tk_deferral *)resource : tk_archive_alloc(archive, sizeof *deferral);
    if (!deferral) {
        return NULL;
    }
    if ((uintptr_t)deferral->data == (uintptr_t)deferral + TK_DEFERRAL_SIZE) {
        tk_cannot_save(archive, "has a tk_defer_copy, which a save cannot hold", "");
    }
    deferral->handler = tk_serialize_handler(archive, deferral->handler);
    deferral->data = tk_serialize_data(archive, deferral->data);
    return tk_archive_check(archive, deferral->handler != NULL, "handler") ? &deferral->resource
                                                                           : NULL;
}

/* Nothing: the action refers to the stage, so it is saved with that. */
static tk_resource *serialize_stage_wait(tk_archive *archive, tk_resource *resource,
                                         tk_task_record *task) {
    (void)archive, (void)task;
    return resource;
}

/* A save holds the index, so new kinds go at the end. */
static const struct saved_resource {
    const tk_resource_kind *kind;
    tk_resource_serializer *serialize;
} saved_resources[] = {{&tk_owned_timer_kind, serialize_owned_timer},
                       {&tk_owned_signal_kind, serialize_owned_signal},
                       {&tk_limit_kind, serialize_time_limit},
                       {&tk_mailbox_kind, serialize_mailbox},
                       {&tk_deferral_kind, serialize_deferral},
                       {&tk_script_defer_kind, tk_serialize_script_defer},
                       {&tk_owned_entity_kind, tk_serialize_owned_entity},
                       {&tk_own_action_kind, tk_serialize_own_action},
                       {&tk_task_hold_kind, tk_serialize_task_hold},
                       {&tk_wave_member_kind, tk_serialize_wave_member},
                       {&tk_cutscene_kind, tk_serialize_cutscene},
                       {&tk_stage_wait_kind, serialize_stage_wait}};
#define SAVED_RESOURCE_COUNT ((uint32_t)(sizeof saved_resources / sizeof *saved_resources))

static tk_link *serialize_resource(tk_archive *archive, tk_link *link, void *task) {
    tk_resource *resource = link ? TK_CONTAINER(link, tk_resource, link) : NULL;
    uint32_t index = 0;
    while (resource &&
           saved_resources[index].kind !=
               (tk_is_owned_entity(resource) ? &tk_owned_entity_kind : resource->kind)) {
        if (++index == SAVED_RESOURCE_COUNT) {
            tk_cannot_save(archive, "holds what a save cannot: a ", resource->kind->name);
            return NULL;
        }
    }
    index = tk_serialize_up_to(archive, index, SAVED_RESOURCE_COUNT - 1, "tie");
    resource =
        tk_archive_ok(archive) ? saved_resources[index].serialize(archive, resource, task) : NULL;
    if (resource && archive->loading) {
        resource->kind = saved_resources[index].kind;
    }
    return resource ? &resource->link : NULL;
}

static void check_wait_group_members(tk_archive *archive, const tk_task_record *task) {
    uint32_t members = 0;
    TK_EACH_LINK (link, archive->world, task->children) {
        const tk_task_record *child = tk_child_of_link(link);
        members += (child->node.flags & TK_TASK_MEMBER) && tk_is_alive(child);
    }
    (void)tk_archive_check(
        archive,
        (!tk_in_wait_group(task) || (members && members == task->self->members)) &&
            (!(task->node.flags & TK_TASK_MEMBER) || task->family.home),
        "member");
}

void tk_serialize_resources(tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_archive_ok(archive)) {
            tk_archive_set_task_context(archive, task);
            (void)tk_serialize_record_list(archive, &task->children, TK_POOL_TASKS,
                                           offsetof(tk_task_record, family));
            tk_serialize_waiters(archive, &task->joiners, TK_STATE_JOIN);
            (void)tk_serialize_list(archive, &task->resources, serialize_resource, task);
        }
    }
    tk_archive_set_context(archive, NULL, 0, NULL);
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        check_wait_group_members(archive, task);
    }
    tk_archive_check_forest(archive, TK_POOL_TASKS, offsetof(tk_task_record, family),
                            offsetof(tk_task_record, children));
}
