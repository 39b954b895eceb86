/* The sections for tasks, and for what is tied to them. */
#include "archive.h"
#include "core/task/defer.h"
#include "core/task/task_end.h"
#include "core/task/task_resources.h"
#include "core/task/wait_group.h"
#include "core/world/timer.h"
#include "entity/action_types.h"
#include "stage/stage.h"
#include "vm/script_task.h"

_Static_assert(TK_STATE_POLL == 3 && TK_STATE_LAYER == 7 && TK_STATE_ENDED == 12 &&
                   TK_DISMISSAL_ACCEPTED == 3 && TK_REFUSED == 6 && TK_CAUSE_LEFT_FIELD == 6,
               "saves hold these numbers");

static void set_task_context(tk_archive *archive, const tk_task_record *task) {
    const tk_world *world = archive->world;
    tk_archive_set_context(archive, "task", tk_task_handle(world, task).slot,
                           task->self && tk_is_alive(task) ? tk_name_of(world, task) : NULL);
}

/* Its wait never returns, so this does what that would have done on its way out. */
static void restart_fiber(void *fiber) {
    tk_self *self = fiber;
    if (tk_record_of(self)->node.flags & TK_TASK_IN_RUN_LIST) {
        (void)tk_private_next_alerted(self);
    } else {
        (void)tk_wait_close(self);
    }
    tk_fiber_main(fiber);
}

static tk_self *make_restarted_task(tk_archive *archive, tk_task_record *task,
                                    const tk_save_name *named, const char *name) {
    tk_world *world = archive->world;
    tk_task_def def = {.fn = named->task,
                       .name = name,
                       .args_size = named->args_size,
                       .stack_size =
                           named->stack_size ? named->stack_size : world->stacks.default_size};
    if (def.stack_size < (tk_guard_size(world) ? 1 : TK_MIN_STACK) ||
        def.stack_size > TK_MAX_STACK || def.args_size > def.stack_size / 2) {
        tk_archive_refuse(archive, TK_ERR_ARGUMENT, "the stack_size of %s does not suit it",
                          named->name);
    }
    tk_fiber *fiber =
        tk_archive_ok(archive) ? (tk_fiber *)tk_create_fiber(world, &def, &task->sp) : NULL;
    if (!fiber) {
        return NULL;
    }
    fiber->self = (tk_self){.world = world, .task = tk_ref_of(world, task)};
    tk_stack_set_canary(world, fiber);
    char *top = (char *)fiber - tk_round_up(def.args_size, TK_ALIGN);
    tk_fill(top, 0, def.args_size);
    fiber->args = def.args_size ? top : NULL;
    task->sp = tk_port_prepare(fiber->base, top, restart_fiber, fiber);
    return &fiber->self;
}

static tk_self *serialize_c_task(tk_archive *archive, tk_task_record *task) {
    tk_fiber *fiber = tk_fiber_of(task);
    const tk_save_name *named =
        tk_serialize_function(archive, TK_NAMES_TASK, fiber ? (tk_any_function *)fiber->fn : NULL);
    const char *name = tk_serialize_name(archive, fiber ? fiber->name : NULL);
    if (!tk_archive_check(archive, named && name, "function")) {
        return NULL;
    }
    if (!fiber && (fiber = (tk_fiber *)make_restarted_task(archive, task, named, name)) == NULL) {
        return NULL;
    }
    if (fiber->args_size != named->args_size || (named->args_size && !named->args)) {
        tk_cannot_save(archive, "has args that its TK_SAVE_TASK does not describe", "");
    } else if (tk_in_wait_group(task)) {
        tk_cannot_save(archive, "is in a tk_call, tk_all or tk_race, so it cannot start again", "");
    } else if (named->args_size) {
        named->args(archive, fiber->args);
    } else {
        fiber->args = (void *)tk_serialize_data(archive, (intptr_t)fiber->args);
    }
    return &fiber->self;
}

/* What a wait gave lies in a union, whose members overlap differently from CPU to CPU. */
static void serialize_wait_result(tk_archive *archive, tk_task_record *task) {
    tk_self *self = task->self;
    bool in_wait_group = !tk_has_stack(task) && tk_script_was_in_wait_group(archive->world, self);
    in_wait_group = tk_serialize_flag(archive, in_wait_group || tk_in_wait_group(task));
    (void)tk_archive_check(archive, in_wait_group || !tk_in_wait_group(task), "wait");
    if (in_wait_group || self->why == TK_ABORTED) {
        tk_archive_i32(archive, &self->code);
    } else if (task->node.flags & TK_NODE_QUEUED) {
        int32_t value = (int32_t)self->value;
        tk_archive_i32(archive, &value);
        self->value = archive->loading ? value : self->value;
    }
    if (in_wait_group) {
        self->winner = tk_serialize(archive, self->winner + 1) - 1;
    }
}

static void serialize_wait(tk_archive *archive, tk_task_record *task) {
    tk_world *world = archive->world;
    tk_self *self = task->self;
    tk_node *node = &task->node;
    self->why = (uint8_t)tk_serialize_up_to(archive, self->why, TK_REFUSED, "outcome");
    self->dismissal =
        (uint8_t)tk_serialize_up_to(archive, self->dismissal, TK_DISMISSAL_ACCEPTED, "dismissal");
    if (tk_serialize_flag(archive, (self->alert & TK_ALERT_DISMISSAL) != 0)) {
        self->alert |= TK_ALERT_DISMISSAL;
    }
    tk_archive_u8(archive, &self->mailbox_size);
    tk_archive_u32(archive, &self->remainder);
    tk_archive_u32(archive, &self->remainder_den);
    tk_serialize_schedule(archive, node);
    serialize_wait_result(archive, task);

    bool may_be_in_run_list = node->state == TK_STATE_ACTIVE || node->state == TK_STATE_POLL;
    bool in_run_list = tk_serialize_flag(
        archive, may_be_in_run_list && (task->wait.home || (node->flags & TK_TASK_IN_RUN_LIST)));
    bool valid = node->state == TK_STATE_ACTIVE
                     ? in_run_list ? !node->record.link.home : (node->flags & TK_NODE_QUEUED) != 0
                 : may_be_in_run_list ? tk_has_stack(task)
                                      : !in_run_list;
    if (tk_archive_check(archive, valid && self->mailbox_size, "wait") && archive->loading &&
        in_run_list) {
        tk_list_append(world, &world->live.pending_joins,
                       &task->wait); /* the next step sorts them */
    }
}

static void serialize_task(tk_archive *archive, tk_task_record *task) {
    tk_node *node = &task->node;
    node->state = (uint8_t)tk_serialize_up_to(archive, node->state, TK_STATE_ENDED, "state");
    node->cause = (uint8_t)tk_serialize_up_to(archive, node->cause, TK_CAUSE_LEFT_FIELD, "cause");
    node->group = tk_serialize_group(archive, node->group);
    tk_archive_i32(archive, &node->priority);
    task->age = tk_serialize_age(archive, task->age);
    tk_serialize_node_flag(archive, node, TK_TASK_STACKLESS);
    tk_serialize_node_flag(archive, node, TK_TASK_JOINABLE);
    tk_serialize_node_flag(archive, node, TK_TASK_MEMBER);
    if (archive->loading && !tk_has_stack(task)) {
        task->stackless = &tk_script_task_type;
    }
    if (!tk_archive_check(archive,
                          node->state != TK_STATE_DYING &&
                              (tk_has_stack(task) || tk_is_script_task(task)),
                          "state")) {
        return;
    }
    if (node->state == TK_STATE_ENDED) {
        int32_t code = tk_code_of(task);
        node->order = tk_serialize_up_to(archive, node->order, TK_REFUSED, "outcome");
        tk_archive_i32(archive, &code);
        node->due = (uint32_t)code;
        return;
    }
    tk_self *self = tk_has_stack(task) ? serialize_c_task(archive, task)
                                       : tk_serialize_script_task(archive, task->self);
    if (self && tk_archive_ok(archive)) {
        task->self = self;
        self->task = tk_ref_of(archive->world, task);
        serialize_wait(archive, task);
    }
}

void tk_serialize_tasks(tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_archive_ok(archive)) {
            set_task_context(archive, task);
            serialize_task(archive, task);
        }
    }
}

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
                       {&tk_cutscene_kind, tk_serialize_cutscene}};
#define SAVED_RESOURCE_COUNT ((uint32_t)(sizeof saved_resources / sizeof *saved_resources))

static tk_link *serialize_resource(tk_archive *archive, tk_link *link, void *task) {
    tk_resource *resource = link ? TK_CONTAINER(link, tk_resource, link) : NULL;
    uint32_t index = 0;
    while (resource && saved_resources[index].kind != resource->kind) {
        if (++index == SAVED_RESOURCE_COUNT) {
            tk_cannot_save(archive, "is in a wait that cannot start again: ", resource->kind->name);
            return NULL;
        }
    }
    index = tk_serialize_up_to(archive, index, SAVED_RESOURCE_COUNT - 1, "tie");
    resource =
        tk_archive_ok(archive) ? saved_resources[index].serialize(archive, resource, task) : NULL;
    if (resource) {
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
            set_task_context(archive, task);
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

void tk_restart_tasks(const tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_has_stack(task)) {
            tk_any_function *function = (tk_any_function *)tk_fiber_of(task)->fn;
            bool finishes = tk_find_function(archive, TK_NAMES_TASK, function)->finishes_wait;
            if (!finishes || task->node.state == TK_STATE_POLL) {
                tk_wake(world, task, TK_DONE);
            }
        }
    }
}
